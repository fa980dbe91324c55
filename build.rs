//! Cargo cannot see which files `include_dir!` embeds, so it is told here.

fn main() {
    for folder in [
        "src/languages/java/host",
        "rubrics",
        "reference",
        "submissions",
    ] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
