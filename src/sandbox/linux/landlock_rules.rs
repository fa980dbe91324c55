//! The `landlock` level's view of the file system. Seccomp covers what old kernels' Landlock cannot.

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, Scope, path_beneath_rules,
};

use super::channel::Order;
use super::{DEVICES, existing, step};

/// The newest ABI whose rights were considered here.
const NEWEST: i32 = 6;

pub fn confine(order: &Order) -> Result<(), String> {
    let abi = ABI::from(order.landlock_abi.unwrap_or(NEWEST).min(NEWEST));
    if abi == ABI::Unsupported
        || step("apply Landlock", restrict(order, abi))? == RulesetStatus::NotEnforced
    {
        return Err("this kernel has no Landlock".to_owned());
    }
    Ok(())
}

fn restrict(order: &Order, abi: ABI) -> Result<RulesetStatus, RulesetError> {
    let mut rules = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
    if abi >= ABI::V4 {
        rules = rules.handle_access(AccessNet::from_all(abi))?;
    }
    if abi >= ABI::V6 {
        rules = rules.scope(Scope::from_all(abi))?;
    }
    let read = AccessFs::from_read(abi);
    let restricted = rules
        .create()?
        .add_rules(path_beneath_rules(existing(&order.launch.readable), read))?
        // Landlock itself hides the environment, memory and files of processes outside.
        .add_rules(path_beneath_rules(
            ["/proc", "/sys/devices/system/cpu"],
            read,
        ))?
        .add_rules(path_beneath_rules(
            DEVICES,
            AccessFs::ReadFile | AccessFs::WriteFile,
        ))?
        .add_rules(path_beneath_rules([&order.root], AccessFs::from_all(abi)))?
        .restrict_self()?;
    Ok(restricted.ruleset)
}
