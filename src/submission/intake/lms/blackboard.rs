//! Blackboard names a file `ASSIGNMENT_USERNAME_attempt_TIME_FILE`, and adds a receipt for each
//! attempt, named `ASSIGNMENT_USERNAME_attempt_TIME.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;

use super::{Attribution, Item, name_pattern};
use crate::support::limits::MEGABYTE;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    name_pattern(r"(?<prefix>.+?)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)")
});
/// A receipt starts with a line such as `Name: Ann Example (aexample)`. The name may have
/// brackets of its own, round a nickname.
static RECEIPT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)\A[^:\n]+: *(?<name>.+?) *\((?<username>[^()\n]+)\) *$")
        .expect("the pattern is fixed")
});

pub struct Account {
    name: String,
    username: String,
}

pub fn attribute(item: &Item, accounts: &BTreeMap<String, Account>) -> Option<Attribution> {
    let fields = NAME.captures(&item.name)?;
    let account = accounts.get(&fields["prefix"])?;
    let uploads = match fields.name("file") {
        Some(file) => item.uploads(file.as_str()),
        None => Vec::new(),
    };
    Some(Attribution {
        name: account.name.clone(),
        id: account.username.clone(),
        uploads,
        local_time: DateTime::strptime("%Y-%m-%d-%H-%M-%S", &fields["time"]).ok(),
        ..Attribution::default()
    })
}

/// Returns the account for each `ASSIGNMENT_USERNAME`. Both halves may hold underscores, so the
/// receipt decides. Without one, the username is what follows the start that all the names share.
pub fn accounts(items: &[Item]) -> BTreeMap<String, Account> {
    let named: Vec<_> = items
        .iter()
        .filter_map(|item| Some((item, NAME.captures(&item.name)?)))
        .collect();
    let prefixes: Vec<&str> = named.iter().map(|(_, fields)| &fields["prefix"]).collect();
    let username_start = shared_start_length(&prefixes);
    let mut accounts = BTreeMap::new();
    for (item, fields) in &named {
        let prefix = &fields["prefix"];
        let is_receipt = fields.name("file").is_none();
        if is_receipt && let Some(account) = read_receipt(item) {
            accounts.insert(prefix.to_owned(), account);
        } else {
            let username = &prefix[username_start..];
            accounts.entry(prefix.to_owned()).or_insert(Account {
                name: username.to_owned(),
                username: username.to_owned(),
            });
        }
    }
    accounts
}

fn read_receipt(item: &Item) -> Option<Account> {
    let receipt = item.text(MEGABYTE)?;
    let fields = RECEIPT.captures(&receipt)?;
    Some(Account {
        name: fields["name"].to_owned(),
        username: fields["username"].to_owned(),
    })
}

/// Returns the length of the longest start that all `names` share and that ends in an underscore.
fn shared_start_length(names: &[&str]) -> usize {
    let first = names.first().copied().unwrap_or_default();
    first
        .match_indices('_')
        .map(|(index, _)| index + 1)
        .rfind(|length| names.iter().all(|name| name.starts_with(&first[..*length])))
        .unwrap_or(0)
}
