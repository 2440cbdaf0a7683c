//! Each way to install gives one binary that needs neither its checkout nor, in the end, a network.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use aprd_host::{Cancel, process};

use crate::support::{Project, Tool, User};

#[test]
#[ignore = "tests/run --full"]
fn every_installed_binary_runs_the_demo_and_init_with_the_checkout_deleted() {
    let (folder, repository) =
        (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap());
    let script = r#"git clone --quiet "$0" checkout
        cargo install --quiet --locked --path checkout/cli --root from-path
        mkdir -p from-archive/bin
        tar -xzf "$(checkout/cli/release dist)" --strip-components 1 -C from-archive/bin
        cargo install --quiet --locked --git "file://$PWD/checkout" --root from-git aprd"#;
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).arg(repository).current_dir(&folder);
    shell.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    let built = process::run(&mut shell, Duration::from_secs(3600), &Cancel::default()).unwrap();
    assert!(built.succeeded(), "{}", built.output);
    fs::remove_dir_all(folder.path().join("checkout")).unwrap();

    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    let binaries =
        ["from-path", "from-git", "from-archive"].map(|root| folder.path().join(root).join("bin/aprd"));
    for binary in &binaries {
        user.run(&user.home, binary, "demo").succeeds().says("build passes");
        user.run(&project.root, binary, "init").succeeds().says("Installed");
        user.run(&user.home, binary, "stop").succeeds();
    }
    let offline = user.run(&user.home, "unshare", "--map-root-user --net sh -ec");
    offline
        .with(|shell| shell.arg(r#"ip link set lo up; "$0" demo; "$0" stop"#).arg(&binaries[0]))
        .succeeds()
        .says("build passes");
}
