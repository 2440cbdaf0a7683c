//! `aprd repair` and its relatives, in the foreground.

use std::collections::BTreeSet;
use std::fs;

use aprd_api::{Outcome, Repair, SetAsideReason};
use serde_json::Value;

use crate::support::faults::*;
use crate::support::{Project, Tool, User, files_below};

#[test]
fn the_demo_prints_a_fix_its_branch_and_the_pages_address() {
    let user = User::new();
    let demo = user.aprd(&user.home, "demo").succeeds();
    let status: Value = user.aprd(&user.home, "status --json").succeeds().json();
    let repair: Repair = serde_json::from_value(status["repairs"][0].clone()).unwrap();
    assert_eq!(repair.outcome, Outcome::Repaired);

    let patch = &repair.patches[0];
    let condition = patch.diff.lines().find(|line| line.starts_with('+') && line.contains("if (")).unwrap();
    let page = user.aprd(&user.home, "open --print").succeeds().stdout;
    for wanted in [condition, &patch.branch, page.trim()] {
        assert!(demo.stdout.contains(wanted), "{wanted:?} is missing from {demo}");
    }
    user.run(&repair.project, "git", &format!("rev-parse --verify {}", patch.branch)).succeeds();
}

#[test]
fn the_users_files_index_head_and_stash_stay_byte_for_byte_and_their_secrets_stay_theirs() {
    const TOKEN: &str = "token-that-only-the-environment-holds";
    let user = User::new().with_variable("DEPLOY_TOKEN", TOKEN);
    let project = Project::new(&user, "parking", Tool::Maven);
    project.replace("pom.xml", "1.0-SNAPSHOT", "2.0-SNAPSHOT");
    project.git("stash");
    project.write("NOTES.md", "staged\n");
    project.git("add NOTES.md");
    project.write("NOTES.md", "staged, then edited\n");
    project.write(".env", "PASSWORD=in-a-stray-file\n");
    project.write("src/main/resources/untracked.txt", "a new resource\n");
    project.introduce(&PARKING_WRAP);
    let before = project.users_state();

    let repair: Repair = project.aprd("repair --first --json").succeeds().json();

    assert_eq!(project.users_state(), before);
    project.git("fsck --strict");
    let branches: BTreeSet<_> = repair.patches.iter().map(|patch| patch.branch.as_str()).collect();
    assert_eq!(
        project.git("branch --list aprd/* --format=%(refname:short)").lines().collect::<BTreeSet<_>>(),
        branches
    );

    let branch = &project.assert_branch_passes(&repair, &PARKING_WRAP).branch;
    assert_eq!(project.git(&format!("rev-parse {branch}~2")), project.git("rev-parse HEAD"));
    let snapshotted = project.git(&format!("diff --name-only HEAD {branch}~1"));
    assert_eq!(snapshotted, PARKING_WRAP.file);
    assert_eq!(repair.snapshot.left_out, [".env", "NOTES.md", "src/main/resources/untracked.txt"]);
    project.aprd(&format!("show {}", repair.id)).succeeds().says("uncommitted");

    project.aprd("stop").succeeds();
    let objects = project.git("cat-file --batch-all-objects --batch");
    assert!(!objects.contains(TOKEN) && !objects.contains("in-a-stray-file"));
    for (path, content) in files_below(&user.aprd_home()) {
        assert!(!String::from_utf8_lossy(&content).contains(TOKEN), "{} holds the token", path.display());
    }
}

#[test]
#[ignore = "tests/run --full"]
fn a_crlf_latin_1_source_with_tabs_is_patched_in_its_own_style_with_every_other_byte_kept() {
    let user = User::new();
    let project = Project::new(&user, "lending", Tool::Maven);
    project.introduce(&LENDING_GUARD);
    project.replace("pom.xml", "sourceEncoding>UTF-8", "sourceEncoding>ISO-8859-1");
    project.replace(LENDING_GUARD.file, "rounded down.", "rounded down: 4½ is 4, naïvely.");
    let text = project.read(LENDING_GUARD.file).replace("  ", "\t").replace('\n', "\r\n");
    let original: Vec<u8> = text.chars().map(|letter| u8::try_from(letter).unwrap()).collect();
    project.write(LENDING_GUARD.file, &original);
    project.git("commit -a --amend --no-edit");

    // A guard adds whole lines, which need indentation and line ends.
    let repair: Repair = project.aprd("repair --first --only predicate --json").succeeds().json();
    let patch = project.assert_branch_passes(&repair, &LENDING_GUARD);
    let read = || fs::read(project.root.join(LENDING_GUARD.file)).unwrap();
    project.aprd(&format!("apply {}", patch.id)).succeeds();
    let patched = read();
    assert_eq!(project.git(&format!("diff {}", patch.branch)), "");

    let (mut kept, mut added) = (original.split_inclusive(|&byte| byte == b'\n').peekable(), Vec::new());
    for line in patched.split_inclusive(|&byte| byte == b'\n') {
        if kept.next_if_eq(&line).is_none() {
            added.push(String::from_utf8_lossy(line));
        }
    }
    assert_eq!(kept.next(), None, "a line was changed or lost:\n{}", patch.diff);
    assert!(!added.is_empty());
    for line in added {
        assert!(line.starts_with("\t\t") && !line.contains("\t ") && line.ends_with("\r\n"), "{line:?}");
    }

    project.aprd("undo").succeeds();
    assert_eq!(read(), original);
    project.write("../fix.diff", &patch.diff);
    project.git("apply ../fix.diff");
    assert_eq!(read(), patched);
}

#[test]
#[ignore = "tests/run --full"]
fn a_junit_6_project_is_located_and_repaired() {
    let user = User::new();
    let project = Project::new(&user, "lending", Tool::Maven);
    project.replace("pom.xml", "5.14.2", "6.0.1");
    project.start_here();
    project.introduce(&LENDING_WRAP);

    let located: Repair = project.aprd("locate --json").succeeds().json();
    let first = &located.locations[0];
    assert!(first.file == LENDING_WRAP.file && first.ochiai > 0.0, "{located:#?}");
    assert!(
        located.locations.iter().take(3).any(|line| line.source == LENDING_WRAP.broken.trim()),
        "{located:#?}"
    );
    assert_eq!(project.git("branch --list aprd/*"), "");

    let repair: Repair = project.aprd("repair --first --json").succeeds().json();
    project.assert_branch_passes(&repair, &LENDING_WRAP);
}

#[test]
#[ignore = "tests/run --full"]
fn the_debugger_and_the_inserted_call_rank_alike() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    project.start_with(&PARKING_CLAUSE);
    let line =
        project.read(PARKING_CLAUSE.file).lines().position(|line| line.contains("if (closed)")).unwrap() + 1;

    let [debugger, inline] = ["debugger", "inline"].map(|ranker| {
        // With time to spare, both searches run to their end instead of being cut at different points.
        let arguments = format!(
            "repair --only predicate --min-probability 0 --json --confirm 0 --budget 240 --ranker {ranker} --at {}:{line}",
            PARKING_CLAUSE.file
        );
        let repair: Repair = project.aprd(&arguments).succeeds().json();
        assert!(
            !repair.stats.cached && repair.patches.iter().any(|patch| PARKING_CLAUSE.is_undone_by(patch)),
            "{repair:#?}"
        );
        let scores = repair
            .patches
            .into_iter()
            .map(|patch| (patch.summary, patch.evidence.passing_reached, patch.evidence.passing_changed));
        scores.collect::<Vec<_>>()
    });
    assert_eq!(debugger, inline);
}

#[test]
fn a_flaky_test_is_named_and_gets_no_patch() {
    let user = User::new();
    let project = Project::new(&user, "lending", Tool::Maven);
    project.add_test("ColdStartTest");
    let repair: Repair = project.aprd("repair --json").exits(1).json();
    assert_eq!((repair.outcome, repair.patches.len()), (Outcome::Flaky, 0), "{repair:#?}");
    let set_aside: Vec<_> =
        repair.set_aside.iter().map(|aside| (aside.test.as_str(), aside.reason)).collect();
    assert_eq!(set_aside, [("org.example.lending.ColdStartTest#answersInTime", SetAsideReason::Flaky)]);
}

#[test]
fn without_onnx_runtime_a_repair_goes_without_the_model_and_says_so() {
    let user = User::new().with_variable("ORT_DYLIB_PATH", "/no/such/libonnxruntime.so");
    let project = Project::new(&user, "parking", Tool::Maven);
    project.replace(PARKING_WRAP.file, "<= FREE", "< FREE");
    let repair: Repair = project.aprd("repair --budget 10 --json").succeeds().json();
    assert_eq!((repair.outcome, repair.stats.model_tokens), (Outcome::Repaired, 0), "{repair:#?}");
    assert!(repair.notes.iter().any(|note| note.contains("no ONNX Runtime at /no/such/")), "{repair:#?}");
}

#[test]
fn green_tests_need_no_repair() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    let repair: Repair = project.aprd("repair --json").succeeds().json();
    assert_eq!((repair.outcome, repair.stats.candidates), (Outcome::Green, 0));
}
