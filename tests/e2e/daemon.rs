//! What the daemon remembers, and whom it answers.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use aprd_api::{Outcome, Repair};
use serde_json::Value;

use crate::support::faults::*;
use crate::support::{Project, Tool, User, wait_for};

#[test]
#[ignore = "tests/run --full"]
fn results_survive_a_restart_and_answer_an_unchanged_failure_without_a_search() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    project.write("aprd.toml", "first = true\npatches = 1\n");
    project.replace(PARKING_WRAP.file, "<= FREE", "< FREE");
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

#[test]
fn an_idle_daemon_measures_the_other_tests_and_lets_its_jvms_go_and_an_edit_makes_only_its_own_tests_stale() {
    const SHOP: &str = "src/main/java/org/example/shop/Shop.java";
    let user = User::new().with_variable("APRD_QUIET_SECONDS", "1");
    let project = Project::new(&user, "shop", Tool::Maven);
    let locate = || -> Repair { project.aprd("locate --json").succeeds().json() };
    project.replace("src/main/java/org/example/shop/Kiln.java", "if (pots.size() >= shelves)", "if (false)");
    project.aprd("start").succeeds();
    assert_eq!(locate().stats.tests_reused, 0);

    let log = || fs::read_to_string(user.aprd_home().join("aprd.log")).unwrap();
    wait_for("the quiet spell", || log().contains("releasing the model").then_some(()).ok_or_else(log));
    #[cfg(target_os = "linux")]
    {
        let pid = &daemon_status(&project)["pid"];
        let is_child = |process: &fs::DirEntry| {
            let status = fs::read_to_string(process.path().join("status"));
            status.is_ok_and(|status| status.contains(&format!("PPid:\t{pid}\n")))
        };
        wait_for("the JVMs to end", || match fs::read_dir("/proc").unwrap().flatten().find(is_child) {
            Some(child) => Err(format!("{child:?}")),
            None => Ok(()),
        });
        // Not every kernel groups processes by session.
        let share = fs::read_to_string(format!("/proc/{pid}/autogroup"));
        assert!(share.is_err() || share.is_ok_and(|share| share.ends_with("nice 3\n")));
    }

    // `ShopTest` cannot reach the kiln, so only idle time has measured it.
    project.git("restore .");
    project.write(
        "src/test/java/org/example/shop/NameTest.java",
        r#"package org.example.shop;
        class NameTest {
          @org.junit.jupiter.api.Test
          void givesBothInitials() {
            org.junit.jupiter.api.Assertions.assertEquals("AL", Shop.initials("ann lee"));
          }
        }"#,
    );
    let kept = locate();
    assert!(kept.stats.tests_reused > 10 && kept.stats.tests_measured == 0, "{:?}", kept.stats);
    let filtered: Repair = project.aprd("locate --test NameTest --json").succeeds().json();
    assert!(filtered.stats.tests_reused > 10 && filtered.stats.tests_measured == 0, "{:?}", filtered.stats);

    project.replace(SHOP, "package ", "// Every line moves.\npackage ");
    project.replace(SHOP, "amount > balance", "balance < amount");
    let edited = locate();
    assert!((1..4).contains(&edited.stats.tests_measured), "{:?}", edited.stats);
    assert_eq!(edited.stats.tests_measured + edited.stats.tests_reused, kept.stats.tests_reused);
    let ranking = |repair: &Repair, shift: u32| -> Vec<(u32, f64)> {
        repair.locations.iter().map(|line| (line.line + shift, line.ochiai)).collect()
    };
    assert_eq!(ranking(&edited, 0), ranking(&kept, 1));
    assert!(kept.locations.iter().all(|line| line.ochiai < 1.0), "the kept tests count");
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
