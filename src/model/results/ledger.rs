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
}

/// The part of the results that came from one folder or download.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    pub students: BTreeSet<String>,
    /// The files in it that belong to no student.
    pub unassigned: Vec<String>,
}
