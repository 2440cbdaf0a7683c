//! What aprd learns of a patch beyond the tests, and what it then offers.

use std::fs;

use aprd_api::{Outcome, PatchKind, Repair};
use serde_json::Value;

use crate::support::faults::*;
use crate::support::gate::*;
use crate::support::{Browser, Project, Tool, User, source_of};

const FEES: &str = "private final int perDay;
Fees(int perDay) {
  this.perDay = perDay;
}
int fee(int days) {
  if (days <= 3) {
    return 0;
  }
  return Math.min(days * perDay, 100);
}";

/// The branch in the constructor's argument puts a half-made object into a stack frame.
const FEES_TESTS: &str = "boolean isCheap = true;
Fees fees;
@BeforeEach void open() { fees = new Fees(isCheap ? 5 : 9); }
@Test void late() { assertEquals(50, fees.fee(10)); }
@Test void grace() { assertEquals(0, fees.fee(3)); }";

fn candidates(project: &Project) -> Vec<Value> {
    project.read("../candidates.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn of_the_edits_that_pass_the_one_that_behaves_as_the_last_green_version_is_offered_with_its_evidence() {
    let user = User::new();
    let project = Project::blank(&user, Tool::Maven);
    project.write_class("Fees", FEES);
    project.write_tests("FeesTest", FEES_TESTS);
    project.start_here();
    let refactored = FEES.replace("if (days <= 3)", "boolean isFree = days < 3;\n  if (isFree)");
    project.write_class("Fees", &refactored);

    let flags = "--only template --confirm 0 --candidates ../candidates.jsonl --json";
    let repair: Repair = project.aprd(&format!("repair {flags}")).succeeds().json();

    let [patch] = &repair.patches[..] else { panic!("{repair:#?}") };
    assert!(
        patch.diff.contains("+  boolean isFree = days <= 3;") && patch.kind == Some(PatchKind::Revert),
        "{patch:#?}"
    );
    assert!(patch.probability > Some(0.5) && patch.evidence.inputs_tried > 20, "{patch:#?}");
    assert_eq!(project.git("branch --list aprd/*").lines().count(), 1);
    project.aprd("show").succeeds().says("fee(3): was 15, now 0").says("likely to be right");
    let all = candidates(&project);
    let departs = |candidate: &&Value| candidate["features"]["departs_from_last_green"] == 1.0;
    let damaging = all.iter().find(departs).unwrap_or_else(|| panic!("{all:#?}"));
    let offered = all.iter().find(|candidate| candidate["summary"] == patch.summary).unwrap();
    assert!(
        offered["features"]["same_as_last_green"] == 1.0 && offered["behaviour"] != damaging["behaviour"]
    );
}

#[test]
fn where_the_tests_do_not_pin_the_fix_down_there_are_only_guesses_and_they_are_shown_on_request() {
    let user = User::new();
    let project = Project::blank(&user, Tool::Maven);
    project.write_class(
        "Crate",
        "static int size(int a, int b, int c, int d) {\n  var since = java.time.LocalDate.of(2024, 2, 29);\n  var kinds = java.util.List.of(\"oak\", \"ash\");\n  return a * a;\n}",
    );
    project.write_tests("CrateTest", "@Test void flat() {\n  assertEquals(12, Crate.size(6, 2, 2, 2));\n}");
    project.start_here();
    let address = project.aprd("open --print").succeeds().stdout;

    let finished = project.aprd("repair --only template").exits(1);

    let repair = project.await_outcome(1, Outcome::NoPatch);
    assert!(repair.patches.is_empty() && repair.guesses.len() > 1, "{repair:#?}");
    assert_eq!(project.git("branch --list aprd/*"), "");
    let guess = &repair.guesses[0].summary;
    assert!(!finished.stdout.contains(guess), "{finished}");
    finished
        .says("CrateTest.java:6  assertEquals(12, Crate.size(6, 2, 2, 2));")
        .says("a = 6")
        .says("since = 2024-02-29")
        .says(r#"kinds = ["oak", "ash"]"#)
        .says("none is likely enough")
        .says("aprd show --guesses");
    project.aprd("show --guesses").succeeds().says(guess).says("size(6, 2, 2, 2): was 36, now 12");
    project.aprd("apply").exits(2).says("has no patch");

    let mut browser = Browser::open(&user, address.trim());
    assert!(!browser.await_text("aprd does not trust").contains(guess));
    // The event has the page drawn anew, right after the click.
    browser.evaluate("document.querySelector('summary').click(); dispatchEvent(new Event('hashchange'))");
    assert!(browser.await_text(guess).contains("was 36, now 12"));

    let daring: Repair =
        project.aprd("repair --only template --min-probability 0 --confirm 0 --json").succeeds().json();
    assert!(daring.patches.len() > 1 && daring.guesses.len() < repair.guesses.len(), "{daring:#?}");
}

#[test]
fn a_test_class_that_was_too_slow_to_measure_for_the_search_still_has_its_say_before_a_patch_is_offered() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    let objection =
        "@Test void edge() throws Exception { Thread.sleep(2000); assertFalse(Gate.admits(18)); }";
    project.write_tests("SlowTest", objection);
    project.start_here();

    let repair: Repair = project
        .aprd("repair --only template --budget 10 --min-probability 0 --confirm 0 --json")
        .exits(1)
        .json();

    assert!(repair.patches.is_empty() && repair.stats.first_screened_ms.is_none(), "{repair:#?}");
}

#[test]
fn no_input_is_made_up_for_code_that_may_write_outside_its_sandbox() {
    let (user, outside) = (User::new(), tempfile::tempdir().unwrap());
    let project = Project::blank(&user, Tool::Maven);
    let folder = outside.path().canonicalize().unwrap();
    let admit = "static boolean admit(String name, int age) {";
    project.write_class("Door", &format!("{admit}\n  Book.sign(name);\n  return age > 18;\n}}"));
    project.write_class(
        "Book",
        &format!("static void sign(String name) {{ new java.io.File({folder:?}, name).mkdir(); }}"),
    );
    project.write_tests(
        "DoorTest",
        r#"@Test void adult() { assertTrue(Door.admit("guest", 18)); assertFalse(Door.admit("guest", 17)); }"#,
    );
    project.write("aprd.toml", format!("allow = ['write {}']\nmin_probability = 0.0\n", folder.display()));
    project.start_here();

    let at = format!("{}:6", source_of("Door"));
    let repair: Repair =
        project.aprd(&format!("repair --only template --at {at} --confirm 0 --json")).succeeds().json();

    let names: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!((names, repair.patches[0].evidence.inputs_tried), (vec!["guest".into()], 1));
}

#[test]
fn junit_4_tests_give_inputs_too_and_a_patch_names_the_tests_that_it_leaves_red() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    project.replace(PARKING_GUARD.file, "<= FREE", "< FREE");
    project.introduce(&PARKING_CLAUSE);

    let repair: Repair =
        project.aprd("repair --only regression --min-probability 0 --confirm 0 --json").succeeds().json();

    let patch = repair.patches.iter().find(|patch| patch.file == PARKING_GUARD.file).unwrap();
    assert!(patch.evidence.inputs_tried > 20 && patch.evidence.examples[0].after == "0", "{patch:#?}");
    assert_eq!(patch.leaves_failing, [PARKING_CLAUSE.failing_test]);
    project.aprd(&format!("show {}", patch.id)).succeeds().says("still red");
}
