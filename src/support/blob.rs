//! The content of a file, which may be large and need not be text.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::digest::Digest;

/// Files by their relative paths, with `/` between folders. A path that ends in `/` is a folder.
pub type Files = BTreeMap<String, Blob>;

/// Bytes with their hash. Cloning, comparing and hashing one takes the same short time however
/// large it is, since a data file is part of every case of every submission.
#[derive(Clone)]
pub struct Blob {
    bytes: Arc<[u8]>,
    digest: Digest,
}

impl Blob {
    pub fn digest(&self) -> Digest {
        self.digest
    }
}

pub fn total_bytes(files: &Files) -> u64 {
    files.values().map(|content| content.len() as u64).sum()
}

impl<Bytes: Into<Vec<u8>>> From<Bytes> for Blob {
    fn from(bytes: Bytes) -> Self {
        let bytes: Vec<u8> = bytes.into();
        Self {
            digest: Digest::of_bytes(&bytes),
            bytes: bytes.into(),
        }
    }
}

impl Default for Blob {
    fn default() -> Self {
        Self::from("")
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes with the hash {}", self.len(), self.digest)
    }
}

/// Only the hash is written. A blob is serialised to make a cache key, and never read back.
impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.digest.serialize(serializer)
    }
}
