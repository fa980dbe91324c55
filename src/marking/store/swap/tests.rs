use std::fs;
use std::path::Path;

use super::{COMPLETE_FOLDER, GENERATED_NAMES, Places, finish_interrupted, move_back};

/// Returns the path of the one file that stands for a generated file or folder.
fn sample_file(name: &str) -> String {
    if name.contains('.') {
        name.to_owned()
    } else {
        format!("{name}/page")
    }
}

fn fill(folder: &Path, content: &str) {
    for name in GENERATED_NAMES {
        let path = folder.join(sample_file(name));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

/// Returns a results folder as it is after the first `move_count` moves of a swap.
fn interrupted_after(move_count: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fill(folder.path(), "old");
    fill(&folder.path().join(COMPLETE_FOLDER), "new");
    let moves = GENERATED_NAMES.iter().flat_map(|name| {
        let Places { new, current, old } = Places::of(folder.path(), name);
        [(current.clone(), old), (new, current)]
    });
    for (from, to) in moves.take(move_count) {
        fs::rename(from, to).unwrap();
    }
    folder
}

#[track_caller]
fn assert_all_hold(folder: &Path, content: &str) {
    for name in GENERATED_NAMES {
        let found = fs::read_to_string(folder.join(sample_file(name))).unwrap();
        assert_eq!(found, content, "{name}");
    }
}

#[test]
fn a_swap_can_be_finished_or_undone_from_any_point() {
    for move_count in 0..2 * GENERATED_NAMES.len() - 1 {
        let finished = interrupted_after(move_count);
        finish_interrupted(finished.path()).unwrap();
        assert_all_hold(finished.path(), "new");
        let entry_count = fs::read_dir(finished.path()).unwrap().count();
        assert_eq!(entry_count, GENERATED_NAMES.len());

        let undone = interrupted_after(move_count);
        move_back(undone.path()).unwrap();
        assert_all_hold(undone.path(), "old");
    }
}
