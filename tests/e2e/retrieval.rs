//! Wrong statements, and the past fixes that fix them.

use aprd_api::{GeneratorName, PairSource, Repair};
use serde_json::Value;

use crate::support::faults::Fault;
use crate::support::{Project, Tool, User};

const METER: &str = "src/main/java/org/example/parking/Meter.java";
const ROUNDING: Fault = Fault {
    file: "src/main/java/org/example/parking/Tariff.java",
    correct: "(ticket.getMinutes() + 59) / 60",
    broken: "ticket.getMinutes() / 60",
    failing_test: "org.example.parking.TariffTest#everyStartedHourCounts",
    right_conditions: &[],
    right_lines: &[],
};

fn meter(hours: &str) -> String {
    format!(
        "package org.example.parking;\n\nclass Meter {{\n  int coins(Ticket ticket) {{\n    \
         int paidHours = {hours};\n    return 2 * paidHours;\n  }}\n}}\n"
    )
}

#[test]
fn a_bug_whose_twin_was_fixed_in_the_history_is_repaired_and_the_patch_names_that_commit() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    project.write(METER, meter(ROUNDING.broken));
    project.git("add -A");
    project.start_with(&ROUNDING);
    project.write(METER, meter(ROUNDING.correct));
    project.git("commit -a -m Round");
    let twin = project.git("rev-parse HEAD");
    project.git("commit --allow-empty -m Later");

    let repair: Repair = project.aprd("repair --only retrieval --first --json").succeeds().json();

    let patch = project.assert_branch_passes(&repair, &ROUNDING);
    assert!(
        patch.generator == GeneratorName::Retrieval && patch.diff.contains(ROUNDING.correct),
        "{patch:#?}"
    );
    let past = patch.evidence.past_fix.as_ref().unwrap();
    assert_eq!((past.source, past.commit.as_ref()), (PairSource::History, Some(&twin)));
    project.aprd("show").succeeds().says(&format!("{}, Round", &twin[..10]));

    project.aprd("apply").succeeds();
    let listed: Value = project.aprd("corpus list --json").succeeds().json();
    let pairs = |kind: &str| {
        listed["sources"].as_array().unwrap().iter().find(|source| source["kind"] == kind).unwrap()["pairs"]
            .clone()
    };
    assert_eq!([pairs("history"), pairs("learnt")], [1, 1]);
}

#[test]
#[ignore = "tests/run --full"]
fn with_no_history_the_model_fixes_a_statement_and_a_constant() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    let source = project.read(ROUNDING.file);
    project.aprd("start").succeeds();
    for (correct, broken) in
        [("startedHours * centsPerHour;", "startedHours + centsPerHour;"), ("MINUTES = 15;", "MINUTES = 16;")]
    {
        project.write(ROUNDING.file, source.replace(correct, broken));
        project.git("commit -a --amend --no-edit");

        let repair: Repair =
            project.aprd("repair --only retrieval --min-probability 0 --confirm 0 --json").succeeds().json();

        let restores =
            |commit: &str| project.git(&format!("show {commit}:{}", ROUNDING.file)) == source.trim_end();
        assert!(repair.patches.iter().any(|patch| restores(&patch.commit)), "{repair:#?}");
    }
}

#[test]
fn a_file_of_pairs_is_added_listed_and_removed_and_a_bad_one_is_refused() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    project.write("../good.jsonl", r#"{"bug": "go(1);", "fix": "go(2);"}"#);
    project.write("../bad.jsonl", "\n{\"bug\": 1}");

    project.aprd("corpus add ../good.jsonl").succeeds().says("1 pair");
    project.aprd("corpus add ../bad.jsonl").exits(2).says("line 2");
    project.aprd("corpus list").succeeds().says("good.jsonl: 1 pair");
    project.aprd("corpus remove ../good.jsonl").succeeds();
    project.aprd("corpus remove ../good.jsonl").exits(2).says("was not added");
}
