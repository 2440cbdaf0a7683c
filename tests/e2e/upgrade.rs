//! What the released aprd stored, and the plugins that it wired in, work with this one.

use std::fs;

use aprd_api::{Outcome, Repair};
use serde_json::Value;

use crate::support::gate::*;
use crate::support::{Tool, User, installed, source_of};

/// Whether `new` has all that `old` has. Fields only grow.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

/// The starter corpus comes with the binary, so each release has its own.
fn stored_sources(corpus: Value) -> Vec<Value> {
    let sources = corpus["sources"].as_array().unwrap();
    sources.iter().filter(|source| source["kind"] != "starter").cloned().collect()
}

#[test]
#[ignore = "tests/run --full"]
fn a_home_folder_of_the_released_version_opens_whole() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project.start_here();
    let released =
        |arguments: &str| user.run(&project.root, &installed("APRD_TEST_RELEASE")[0], arguments).succeeds();
    let before: Repair = released("repair --only template --budget 10 --json").json();
    let (dismissed, applied) = (&before.patches[0], &before.patches[1]);
    project.write("../pairs.jsonl", r#"{"bug": "return a - b;", "fix": "return a + b;"}"#);
    for command in [
        &format!("dismiss {}", dismissed.id),
        "apply",
        "repair",
        "corpus add ../pairs.jsonl",
        "watch",
        "stop",
    ] {
        released(command);
    }
    let [status, corpus] =
        ["status --json", "corpus list --json"].map(|command| released(command).json::<Value>());
    assert_eq!(status["repairs"].as_array().unwrap().len(), 2);
    assert!(status["projects"][0]["watched"] == true && status["applied"][0] == applied.id, "{status:#}");

    let now: Value = project.aprd("status --json").succeeds().json();
    for part in ["repairs", "projects", "applied", "notices"] {
        assert!(holds(&now[part], &status[part]), "{:#}\nwas {:#}", now[part], status[part]);
    }
    assert_eq!(stored_sources(project.aprd("corpus list --json").succeeds().json()), stored_sources(corpus));
    project.aprd("undo").succeeds();
    assert!(project.read(&source_of("Gate")).contains("age > 18"));

    project.write("aprd.toml", "only = ['template']\nbudget = 10\n");
    project.aprd("start").succeeds();
    // The last green text stands for all patches that behave like it, so make it the dismissed one.
    assert!(dismissed.diff.contains("age >= 18"), "{}", dismissed.diff);
    project.replace(&source_of("Gate"), "age > 18", "age >= 18");
    project.aprd("repair").succeeds();
    project.replace(&source_of("Gate"), "age >= 18", "age > 18");
    project.build("test").exits(1);
    let watched = project.await_outcome(4, Outcome::NoPatch);
    assert_notes(&watched, &format!("since you dismissed it: {}", dismissed.summary));
    assert!(watched.patches.iter().all(|patch| !patch.diff.contains("age >= 18")), "{watched:#?}");
}

#[test]
#[ignore = "tests/run --full"]
fn the_plugins_of_the_released_version_start_a_repair() {
    for tool in [Tool::Maven, Tool::GradleWrapper] {
        let user = User::new();
        let (project, binary) = (gate(&user, tool), user.home.join("aprd-binary"));
        project.write("aprd.toml", "first = true\nonly = ['template']\n");
        project.start_here();
        fs::copy(&installed("APRD_TEST_RELEASE")[0], &binary).unwrap();
        user.run(&project.root, &binary, "init").succeeds();
        fs::copy(env!("CARGO_BIN_EXE_aprd"), &binary).unwrap();

        project.build("test").exits(1).says("aprd: repairing");

        assert_fixed(&project.await_outcome(1, Outcome::Repaired));
    }
}
