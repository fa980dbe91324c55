//! What a results folder remembers of an assignment's earlier runs. It holds no mark and is not
//! part of the JSON report. Without it, a run drops nobody.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::HandIn;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// What came from each folder or download, by its path from the results folder.
    pub origins: BTreeMap<String, Delivery>,
    /// The details of work that was dropped or replaced, in case it is graded again. They are by
    /// student, and then by the fingerprint of the work.
    pub former_hand_ins: BTreeMap<String, BTreeMap<String, HandIn>>,
    /// The fingerprint of the reference in the last run. It is empty if it is not known.
    #[serde(default)]
    pub reference_hash: String,
    /// The group of each person who handed in nothing, by the name in the list of the missing.
    #[serde(default)]
    pub groups_of_missing: BTreeMap<String, String>,
}

impl Ledger {
    /// Returns the folder or download that a student's result came from.
    pub fn origin_of(&self, student: &str) -> Option<&str> {
        let mut origins = self.origins.iter();
        let (path, _) = origins.find(|(_, delivery)| delivery.students.contains(student))?;
        Some(path.as_str()).filter(|path| !path.is_empty())
    }
}

/// The part of the results that came from one folder or download.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    pub students: BTreeSet<String>,
    /// The files in it that belong to no student.
    pub unassigned: Vec<String>,
}
