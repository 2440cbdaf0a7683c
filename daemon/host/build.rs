//! The guard's Java sources are embedded in the crate, and Cargo cannot see that for itself.

fn main() {
    println!("cargo::rerun-if-changed=../jvm/guard");
}
