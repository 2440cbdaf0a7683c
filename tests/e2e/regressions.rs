//! "My edit broke a test."

use aprd_api::{Repair, Revert, WarningKind};

use crate::support::faults::*;
use crate::support::{Project, Tool, User};

const TARIFF: &str = PARKING_WRAP.file;

#[test]
fn the_breaking_expression_is_found_among_other_edits_and_only_it_is_taken_back() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    project.replace(PARKING_CLAUSE.file, "return parked.add(plate);", "return parked.add(plate.trim());");
    project.replace(
        TARIFF,
        "(ticket.getMinutes() + 59) / 60;",
        "Math.min((ticket.getMinutes() + 59) / 60, 12);",
    );
    project.replace(
        "src/test/java/org/example/parking/TariffTest.java",
        "  @Test\n  public void residents",
        r#"  @Test public void aDayIsCapped() { assertEquals(2400, tariff.feeInCents(new Ticket("A", 900, false))); }
  @Test public void residents"#,
    );
    let wanted = project.read(TARIFF);
    project.replace(TARIFF, "+ 59", "- 59");

    let repair: Repair = project.aprd("repair --only regression --json").succeeds().json();

    let [part] = &repair.breaking_changes[0].parts[..] else { panic!("{repair:#?}") };
    assert!(
        part.before.contains("min((ticket.getMinutes() + 59)") && part.after.contains("- 59"),
        "{part:?}"
    );
    assert_eq!((part.file.as_str(), part.line), (TARIFF, repair.locations[0].line));
    assert_eq!(
        (repair.patches[0].revert, project.patched(&repair.patches[0])),
        (Some(Revert::Partial), wanted)
    );
    assert!(repair.patches.iter().all(|patch| project.patched(patch).contains("Math.min")), "{repair:#?}");
    project.aprd("show").succeeds().says("broken by").says("a revert of part of your change");
}

#[test]
fn half_of_an_old_expression_is_neither_the_cause_nor_a_patch_and_a_failure_is_placed_in_its_own_test() {
    let user = User::new();
    let project = Project::blank(&user, Tool::Maven);
    let names = |condition| {
        format!(
            "public static int count(String name) {{\n  if ({condition}) {{\n    return 1;\n  }}\n  return 0;\n}}"
        )
    };
    project.write_class("Names", &names("!\"\".equals(name)"));
    project.write_tests("Checks", "static void isOne(int count) { assertEquals(1, count); }");
    project.write_tests("NamesTest", "@Test void counts() { Checks.isOne(Names.count(\"a\")); }");
    project.start_here();
    project.write_class("Names", &names("name.isEmpty()"));

    let repair: Repair = project.aprd("repair --only regression --confirm 0 --json").succeeds().json();

    assert_eq!(repair.breaking_changes[0].parts[0].before.trim(), "if (!\"\".equals(name)) {");
    assert!(repair.patches.iter().all(|patch| !patch.diff.contains("name.equals")), "{repair:#?}");
    assert!(repair.failures[0].at.as_ref().unwrap().file.ends_with("NamesTest.java"), "{repair:#?}");
}

#[test]
fn a_rewrite_is_not_undone_a_deliberate_value_is_doubted_and_the_user_learns_why_the_test_fails() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    let rate =
        "  private final java.math.BigDecimal rate = new java.math.BigDecimal(\"2.50\");\n  public Tariff";
    project.replace(TARIFF, "  public Tariff", rate);
    project.start_here();
    project.aprd("start").succeeds();
    project.replace(TARIFF, "fee /= 2;", "fee = Math.max(fee - 3 * centsPerHour, 50) + startedHours;");
    project.git("commit -a -m Discount");

    let rewritten: Repair = project.aprd("repair --since HEAD~ --only regression --json").exits(1).json();

    assert!(
        rewritten.patches.is_empty() && rewritten.breaking_changes[0].deliberate.is_none(),
        "{rewritten:#?}"
    );
    let seen = &rewritten.locations[0].values;
    for wanted in [("fee", "400"), ("rate", "2.50")] {
        assert!(seen.iter().any(|value| (value.name.as_str(), value.value.as_str()) == wanted), "{seen:?}");
    }

    project.git("reset --hard HEAD~");
    project.replace(TARIFF, "MINUTES = 15", "MINUTES = 10");

    let deliberate: Repair =
        project.aprd("repair --only regression,template --confirm 0 --budget 15 --json").finish().json();

    assert!(
        deliberate.breaking_changes[0].deliberate.as_ref().unwrap().contains("15 became 10"),
        "{deliberate:#?}"
    );
    assert!(deliberate.patches.is_empty() && !deliberate.guesses.is_empty(), "{deliberate:#?}");
    assert!(deliberate.notes.concat().contains("update the test's expected value"), "{deliberate:#?}");
    for guess in &deliberate.guesses {
        assert!(guess.warnings.iter().any(|warning| warning.kind == WarningKind::OutdatedTest), "{guess:#?}");
    }
}

#[test]
fn a_commit_since_the_last_green_run_is_named_if_it_broke_the_test_and_left_out_if_it_did_not() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    project.aprd("start").succeeds();
    project.aprd("repair").succeeds().says("green");
    project.replace(PARKING_CLAUSE.file, "return parked.add(plate);", "return parked.add(plate.trim());");
    project.git("commit -a -m Trim");
    project.replace(TARIFF, "+ 59", "- 59");
    let cause = || {
        let repair: Repair =
            project.aprd("repair --only regression --confirm 0 --fresh --json").succeeds().json();
        repair.breaking_changes[0].clone()
    };

    let own = cause();
    assert_eq!((own.since, own.commit), (project.git("rev-parse HEAD"), None));

    project.git("commit -a -m Round --author=Kim<kim@localhost>");
    let id = project.git("rev-parse HEAD");
    project.git("commit --allow-empty -m Later");
    assert_eq!(cause().commit.map(|commit| commit.id), Some(id.clone()));
    project.aprd("show").succeeds().says(&format!("commit {}, \"Round\", by Kim", &id[..10]));
}
