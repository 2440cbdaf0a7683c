//! What the daemon remembers, and whom it answers.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use aprd_api::{Outcome, Repair};
use serde_json::Value;

use crate::support::faults::*;
use crate::support::{Project, Tool, User};

#[test]
fn results_survive_a_restart_and_answer_an_unchanged_failure_without_a_search() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    project.write("aprd.toml", "first = true\npatches = 1\n");
    project.start_with(&PARKING_WRAP);
    project.aprd("init").succeeds();
    project.build("test").exits(1).says("aprd: repairing");
    let repair = project.await_outcome(1, Outcome::Repaired);
    let (pid, branches) = (daemon_status(&project)["pid"].clone(), project.git("for-each-ref"));

    project.aprd("stop").succeeds();
    assert_eq!(daemon_status(&project)["running"], false);
    assert_eq!(project.repairs(), std::slice::from_ref(&repair));
    project.aprd(&format!("show {}", repair.patches[0].id)).succeeds().says(&repair.patches[0].branch);

    project.build("test").exits(1).says(&format!("nothing has changed since {}", repair.id));
    let daemon = daemon_status(&project);
    assert!(daemon["running"] == true && daemon["pid"] != pid, "{daemon}");
    let again: Repair = project.aprd("repair --json").succeeds().json();
    assert!(again.stats.cached && !repair.stats.cached);
    assert_eq!((&again.id, &again.patches), (&repair.id, &repair.patches));
    assert_eq!((project.repairs().len(), project.git("for-each-ref")), (1, branches));

    project.replace(PARKING_WRAP.file, "What a stay costs.", "The price of a stay.");
    let edited: Repair = project.aprd("repair --json").succeeds().json();
    assert!(!edited.stats.cached && edited.id != repair.id);
}

fn daemon_status(project: &Project) -> Value {
    project.aprd("status --json").succeeds().json::<Value>()["daemon"].take()
}

#[test]
fn the_daemon_listens_on_loopback_and_needs_a_secret_that_only_this_user_can_read() {
    let user = User::new();
    user.aprd(&user.home, "start").succeeds();
    let address = user.address();
    let mode = fs::metadata(user.aprd_home().join("daemon.json")).unwrap().permissions().mode();
    assert_eq!(mode & 0o077, 0);
    #[cfg(target_os = "linux")]
    assert_eq!(listening_addresses(address.port), ["0100007F"], "only 127.0.0.1");

    let (right, wrong) = (format!("Bearer {}", address.secret), format!("Bearer {}0", address.secret));
    for (path, body) in [("/api/status", None), ("/api/runs", Some("{}"))] {
        assert_eq!(user.request(path, &[], body).0, 401);
        assert_eq!(user.request(path, &[("Authorization", &wrong)], body).0, 401);
    }
    assert!(!user.request("/", &[], None).1.contains(&address.secret));

    let (code, answer) = user.request("/api/status", &[("Authorization", &right)], None);
    let printed: Value = user.aprd(&user.home, "status --json").succeeds().json();
    assert_eq!((code, serde_json::from_str(&answer).unwrap()), (200, printed));
}

/// As the kernel lists them.
#[cfg(target_os = "linux")]
fn listening_addresses(port: u16) -> Vec<String> {
    const LISTENING: &str = "0A";
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"]
        .map(|table| fs::read_to_string(table).unwrap_or_default())
        .concat();
    let rows = tables.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
    rows.filter(|row| row[3] == LISTENING)
        .filter_map(|row| row[1].strip_suffix(&format!(":{port:04X}")).map(str::to_owned))
        .collect()
}
