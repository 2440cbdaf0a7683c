//! The Java sources and the starter pairs are embedded in the crate, and Cargo cannot see that for itself.

fn main() {
    println!("cargo::rerun-if-changed=../jvm");
    println!("cargo::rerun-if-changed=starter");
}
