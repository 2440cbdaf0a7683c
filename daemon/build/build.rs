//! Makes Cargo notice changes to the Java sources that this crate embeds.

fn main() {
    for folder in ["daemon/build/plugin-common", "daemon/jvm/watchdog", "gradle-plugin", "maven-plugin"] {
        println!("cargo::rerun-if-changed=../../{folder}/src");
    }
}
