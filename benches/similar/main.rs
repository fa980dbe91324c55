//! Measures `grader similar`. `docs/similarity.md` has the method.
//!
//! Without arguments it times made-up classes. With the folders of IR-Plag and of SOCO it measures
//! how well the scores agree with their labels.

mod accuracy;
mod class;
mod made_up;
#[path = "../common/measure.rs"]
mod measure;

use std::path::Path;

use class::Class;

const CLASS_SIZES: [usize; 3] = [200, 2000, 20_000];
/// One student in this many has the program of another, under other names.
const STUDENTS_PER_COPY: usize = 50;

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|each| each != "--bench"));
    match &arguments[..] {
        [] => CLASS_SIZES.into_iter().for_each(time_class),
        [ir_plag, soco] => {
            accuracy::of_ir_plag(Path::new(ir_plag));
            accuracy::of_soco(Path::new(soco));
        }
        _ => panic!("give no arguments, or the folders of IR-Plag and of SOCO"),
    }
}

fn time_class(size: usize) {
    let class = Class::new();
    let mut planted = Vec::new();
    for number in 0..size {
        // The author is far from the copier in the order of the names.
        let is_copy = number % STUDENTS_PER_COPY == 0;
        let author = if is_copy {
            (number + size / 2 + 1) % size
        } else {
            number
        };
        class.add(
            &format!("s{number}"),
            &made_up::program(author, &format!("v{number}_")),
        );
        if is_copy {
            planted.push([format!("s{number}"), format!("s{author}")]);
        }
    }
    let (seconds, megabytes) = measure::seconds_and_megabytes(&mut class.command(&[]));
    let pairs = class.pairs();
    let found = planted
        .iter()
        .filter(|[a, b]| pairs.get(a, b).is_suspicious)
        .count();
    println!(
        "{size} submissions: {seconds:.2} s and {megabytes} MB; found {found} of {} copies, and {} other pairs",
        planted.len(),
        pairs.suspicious_count() - found
    );
}
