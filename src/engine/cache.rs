//! Remembers what the sandbox observed, so that nothing is compiled or run twice. It holds no mark,
//! so changing points, caps or hints costs no run.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::model::observation::{Build, Observation};
use crate::support::digest::Digest;
use crate::support::files;
use crate::support::limits::MEGABYTE;

const MAGIC: &[u8] = b"grader cache 1\n";
const DEFAULT_BOUND: u64 = 1024 * MEGABYTE;
/// An entry's time says when it was last used, to about this.
const USE_PRECISION: Duration = Duration::from_secs(3600);

/// All that is known of one set of sources.
#[derive(Default, Serialize, Deserialize)]
pub struct Entry {
    pub build: Option<Build>,
    /// By the digest of the request.
    pub observations: BTreeMap<Digest, Arc<Observation>>,
}

pub struct Cache {
    folder: PathBuf,
    most_bytes: u64,
    written_bytes: AtomicU64,
}

/// The grader's folder in the platform's cache, or GRADER_CACHE_DIR.
pub fn root() -> Option<PathBuf> {
    let chosen = std::env::var_os("GRADER_CACHE_DIR")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from);
    chosen.or_else(|| Some(dirs::cache_dir()?.join("grader")))
}

impl Cache {
    /// `None` if the folder cannot be made: a run without a cache is only slower.
    pub fn open(root: &Path) -> Option<Self> {
        let folder = root.join("observations");
        // It holds hidden answers and students' output.
        fs::create_dir_all(&folder)
            .and_then(|()| files::set_mode(&folder, 0o700))
            .ok()?;
        let megabytes = std::env::var("GRADER_CACHE_MB")
            .ok()
            .and_then(|bound| bound.parse::<u64>().ok());
        Some(Self {
            folder,
            most_bytes: megabytes.map_or(DEFAULT_BOUND, |bound| bound.saturating_mul(MEGABYTE)),
            written_bytes: 0.into(),
        })
    }

    /// A damaged entry is a miss.
    pub fn get(&self, key: Digest) -> Option<Entry> {
        let path = self.folder.join(key.to_string());
        let stored = fs::read(&path).ok()?;
        let (checksum, body) = stored.strip_prefix(MAGIC)?.split_first_chunk::<32>()?;
        if *checksum != checksum_of(key, body) {
            return None;
        }
        if last_used(&path)
            .elapsed()
            .is_ok_and(|age| age > USE_PRECISION)
        {
            let _ = fs::File::options()
                .append(true)
                .open(&path)
                .and_then(|file| file.set_modified(SystemTime::now()));
        }
        postcard::from_bytes(body).ok()
    }

    /// Failing to store is no error. There is no sync either, since the checksum catches a torn file.
    pub fn put(&self, key: Digest, entry: &Entry) {
        let Ok(body) = postcard::to_stdvec(entry) else {
            return;
        };
        if let Ok(mut file) = tempfile::NamedTempFile::new_in(&self.folder)
            && file
                .write_all(&[MAGIC, &checksum_of(key, &body), &body].concat())
                .is_ok()
        {
            let _ = file.persist(self.folder.join(key.to_string()));
            self.written_bytes
                .fetch_add(body.len() as u64, Ordering::Relaxed);
        }
    }

    /// Removes the entries used longest ago until the rest are within the bound.
    fn trim(&self) {
        let mut entries: Vec<(SystemTime, u64, PathBuf)> = files::entries(&self.folder)
            .unwrap_or_default()
            .into_iter()
            .map(|path| {
                (
                    last_used(&path),
                    path.metadata().map_or(0, |about| about.len()),
                    path,
                )
            })
            .collect();
        entries.sort();
        let mut total = 0;
        for (_, bytes, path) in entries.iter().rev() {
            total += bytes;
            if total > self.most_bytes {
                let _ = fs::remove_file(path);
            }
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        // Trimming looks at every entry, so small runs only add to a tally until there is enough to trim.
        let (tally, written) = (
            self.folder.with_extension("untrimmed"),
            *self.written_bytes.get_mut(),
        );
        if written > 0 {
            let untrimmed = written
                + fs::read_to_string(&tally)
                    .ok()
                    .and_then(|bytes| bytes.parse::<u64>().ok())
                    .unwrap_or(0);
            let is_due = untrimmed > self.most_bytes / 100;
            if fs::write(tally, if is_due { 0 } else { untrimmed }.to_string()).is_err() || is_due {
                self.trim();
            }
        }
    }
}

/// Covers the key too, so that an entry under another's name is damaged.
fn checksum_of(key: Digest, body: &[u8]) -> [u8; 32] {
    Digest::of(&(key, Digest::of_bytes(body))).0
}

fn last_used(path: &Path) -> SystemTime {
    path.metadata()
        .and_then(|about| about.modified())
        .unwrap_or(SystemTime::UNIX_EPOCH)
}
