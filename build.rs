//! Cargo cannot see which files `include_dir!` embeds, so it is told here.

fn main() {
    println!("cargo::rerun-if-changed=src/java/host");
}
