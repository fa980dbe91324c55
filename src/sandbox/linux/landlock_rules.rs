//! The `landlock` level's view of the file system. Seccomp covers what Landlock on an old kernel
//! cannot.

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, Scope, path_beneath_rules,
};

use super::channel::Instructions;
use super::{DEVICES, existing_paths, step};

/// The newest ABI whose rights were considered here.
const NEWEST_ABI: i32 = 6;

pub fn confine(instructions: &Instructions) -> Result<(), String> {
    let requested_abi = instructions.landlock_abi.unwrap_or(NEWEST_ABI);
    let abi = ABI::from(requested_abi.min(NEWEST_ABI));
    if abi == ABI::Unsupported
        || step("apply Landlock", restrict(instructions, abi))? == RulesetStatus::NotEnforced
    {
        return Err("this kernel has no Landlock".to_owned());
    }
    Ok(())
}

fn restrict(instructions: &Instructions, abi: ABI) -> Result<RulesetStatus, RulesetError> {
    let mut rules = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
    if abi >= ABI::V4 {
        rules = rules.handle_access(AccessNet::from_all(abi))?;
    }
    if abi >= ABI::V6 {
        rules = rules.scope(Scope::from_all(abi))?;
    }
    let read = AccessFs::from_read(abi);
    let toolchain = existing_paths(&instructions.readable);
    // Landlock itself hides the environment, memory and files of processes outside.
    let kernel_information = ["/proc", "/sys/devices/system/cpu"];
    let read_and_write = AccessFs::ReadFile | AccessFs::WriteFile;
    let everything = AccessFs::from_all(abi);
    let restricted = rules
        .create()?
        .add_rules(path_beneath_rules(toolchain, read))?
        .add_rules(path_beneath_rules(kernel_information, read))?
        .add_rules(path_beneath_rules(DEVICES, read_and_write))?
        .add_rules(path_beneath_rules([&instructions.root], everything))?
        .restrict_self()?;
    Ok(restricted.ruleset)
}
