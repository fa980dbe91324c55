//! Remembers what the sandbox observed, so that nothing is compiled or run twice. Those entries hold
//! no mark, so changing points, caps or hints costs no run. Whole results are kept beside them.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::build::Build;
use crate::model::observation::Observation;
use crate::support::digest::Digest;
use crate::support::files;
use crate::support::limits::MEGABYTE;

/// An entry's file holds this, then a checksum, then the entry.
const FILE_HEADER: &[u8] = b"grader cache 1\n";
const DEFAULT_MAX_MEGABYTES: u64 = 1024;
/// An entry's modification time says when it was last used, to within this much.
const LAST_USE_PRECISION: Duration = Duration::from_secs(3600);

/// A kind of entry.
pub trait Cached: Serialize + DeserializeOwned {
    /// This follows the key in the name of an entry's file.
    const FILE_ENDING: &str;
}

/// All that is known of one set of sources.
#[derive(Default, Serialize, Deserialize)]
pub struct CacheEntry {
    pub build: Option<Build>,
    /// The observations, by the digest of their request.
    pub observations: BTreeMap<Digest, Arc<Observation>>,
}

impl Cached for CacheEntry {
    const FILE_ENDING: &str = "";
}

pub struct Cache {
    folder: PathBuf,
    max_bytes: u64,
    written_bytes: AtomicU64,
}

/// Returns GRADER_CACHE_DIR, or else the grader's folder in the platform's cache.
pub fn root() -> Option<PathBuf> {
    match std::env::var_os("GRADER_CACHE_DIR") {
        Some(chosen) if !chosen.is_empty() => Some(chosen.into()),
        _ => Some(dirs::cache_dir()?.join("grader")),
    }
}

/// Returns the folder of entries. It holds hidden answers and students' output, so no program may
/// read it.
pub fn observations_folder() -> Option<PathBuf> {
    Some(root()?.join("observations"))
}

impl Cache {
    /// Returns `None` if the folder cannot be made, since a run without a cache is only slower.
    pub fn open() -> Option<Self> {
        let folder = observations_folder()?;
        fs::create_dir_all(&folder).ok()?;
        files::set_mode(&folder, 0o700).ok()?;
        let chosen = std::env::var("GRADER_CACHE_MB").unwrap_or_default();
        let max_megabytes = chosen.parse().unwrap_or(DEFAULT_MAX_MEGABYTES);
        Some(Self {
            folder,
            max_bytes: max_megabytes.saturating_mul(MEGABYTE),
            written_bytes: 0.into(),
        })
    }

    /// Returns `None` for a damaged entry too.
    pub fn get<Entry: Cached>(&self, key: Digest) -> Option<Entry> {
        let path = self.path_of::<Entry>(key);
        let stored = fs::read(&path).ok()?;
        let (checksum, body) = stored
            .strip_prefix(FILE_HEADER)?
            .split_first_chunk::<32>()?;
        if *checksum != checksum_of(key, body) {
            return None;
        }
        if last_used(&path)
            .elapsed()
            .is_ok_and(|age| age > LAST_USE_PRECISION)
        {
            let _ = record_use(&path);
        }
        postcard::from_bytes(body).ok()
    }

    /// Failing to store is no error. The file is not synced either, since the checksum catches a
    /// torn one.
    pub fn put<Entry: Cached>(&self, key: Digest, entry: &Entry) {
        let Ok(body) = postcard::to_stdvec(entry) else {
            return;
        };
        let content = [FILE_HEADER, &checksum_of(key, &body), &body].concat();
        if let Ok(mut file) = tempfile::NamedTempFile::new_in(&self.folder)
            && file.write_all(&content).is_ok()
        {
            let _ = file.persist(self.path_of::<Entry>(key));
            self.written_bytes
                .fetch_add(body.len() as u64, Ordering::Relaxed);
        }
    }

    fn path_of<Entry: Cached>(&self, key: Digest) -> PathBuf {
        self.folder.join(format!("{key}{}", Entry::FILE_ENDING))
    }

    /// Removes the entries that were used longest ago, until the rest fit in `max_bytes`.
    fn trim(&self) {
        let mut paths = files::entries(&self.folder).unwrap_or_default();
        paths.sort_by_cached_key(|path| last_used(path));
        let mut total_bytes = 0;
        for path in paths.iter().rev() {
            total_bytes += path.metadata().map_or(0, |metadata| metadata.len());
            if total_bytes > self.max_bytes {
                let _ = fs::remove_file(path);
            }
        }
    }
}

impl Drop for Cache {
    /// Trimming looks at every entry, which would be most of the time of a small run. So a file
    /// counts the bytes written since the last trim, and a trim is due at a hundredth of the bound.
    fn drop(&mut self) {
        let written_now = *self.written_bytes.get_mut();
        if written_now == 0 {
            return;
        }
        let counter = self.folder.with_extension("untrimmed");
        let written_before: u64 = fs::read_to_string(&counter)
            .unwrap_or_default()
            .parse()
            .unwrap_or(0);
        let untrimmed = written_before + written_now;
        let is_due = untrimmed > self.max_bytes / 100;
        let new_count = if is_due { 0 } else { untrimmed };
        let is_counted = fs::write(counter, new_count.to_string()).is_ok();
        if is_due || !is_counted {
            self.trim();
        }
    }
}

/// The checksum covers the key too, so that an entry under another's name counts as damaged.
fn checksum_of(key: Digest, body: &[u8]) -> [u8; 32] {
    Digest::of(&(key, Digest::of_bytes(body))).0
}

fn last_used(path: &Path) -> SystemTime {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    modified.unwrap_or(SystemTime::UNIX_EPOCH)
}

fn record_use(path: &Path) -> io::Result<()> {
    let file = fs::File::options().append(true).open(path)?;
    file.set_modified(SystemTime::now())
}
