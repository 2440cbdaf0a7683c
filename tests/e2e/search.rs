//! What the search finds, and what it survives.

use std::fs;

use aprd_api::{PatchStatus, Repair};
use serde_json::Value;

use crate::support::{Project, Tool, User};

const SHOP: &str = "src/main/java/org/example/shop/Shop.java";
const ROOMS: &str = "src/main/java/org/example/hotel/Rooms.java";
const KILN: &str = "src/main/java/org/example/shop/Kiln.java";

/// Something taken out of `Shop`.
struct Loss {
    correct: &'static str,
    /// `None` takes out the `if` whose condition is `correct`: whole if it jumps, or else only around its body.
    broken: Option<&'static str>,
}

const fn no_if(correct: &'static str) -> Loss {
    Loss { correct, broken: None }
}

const fn edited(correct: &'static str, broken: &'static str) -> Loss {
    Loss { correct, broken: Some(broken) }
}

const LOSSES: [Loss; 19] = [
    no_if("!stock.containsKey(name)"),
    no_if("Character.isDigit(text.charAt(i))"),
    no_if("names.size() >= limit"),
    no_if("!(other instanceof Item)"),
    no_if("items.size() >= capacity"),
    no_if("items.isEmpty()"),
    no_if("amount > balance"),
    no_if("!tags.contains(tag)"),
    no_if("status == Status.PAID"),
    no_if("values[i] < 0"),
    no_if("name == null || name.isEmpty()"),
    no_if("offset + length > text.length()"),
    no_if("out.length() > 0"),
    no_if("index < 0 || index >= items.size()"),
    edited("item.getPrice() <= maxPrice && item.getQuantity() > 0", "item.getPrice() <= maxPrice"),
    edited("value >= min && value <= max", "value >= min"),
    edited("value >= min && value <= max", "value > min && value <= max"),
    edited("name == null || name.isEmpty()", "name.isEmpty()"),
    edited("index < 0 || index >= items.size()", "index < 0"),
];

fn without_if(source: &str, condition: &str) -> String {
    let mut lines: Vec<&str> = source.lines().collect();
    let start = lines.iter().position(|line| line.trim() == format!("if ({condition}) {{")).unwrap();
    let jumps =
        ["return", "throw", "break", "continue"].iter().any(|word| lines[start + 1].trim().starts_with(word));
    let body = lines.drain(start..start + 3).nth(1).unwrap();
    if !jumps {
        lines.insert(start, &body[2..]);
    }
    lines.join("\n") + "\n"
}

/// What this source of `Shop` does with inputs that its tests do not have.
fn behaviour(user: &User, source: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Shop.java"), source).unwrap();
    fs::write(folder.path().join("ShopJudge.java"), include_str!("../fixtures/judges/ShopJudge.java"))
        .unwrap();
    user.run(folder.path(), "javac", "-d . Shop.java ShopJudge.java").succeeds();
    user.run(folder.path(), "java", "-cp . org.example.shop.ShopJudge").succeeds().stdout
}

/// The losses for which none of the five patches behaves as the original does.
fn missed(losses: &[Loss]) -> Vec<&'static str> {
    let user = User::new();
    let project = Project::new(&user, "shop", Tool::Maven);
    let source = project.read(SHOP);
    let right = behaviour(&user, &source);
    project.aprd("start").succeeds();
    let is_missed = |loss: &&Loss| {
        let broken = loss
            .broken
            .map_or_else(|| without_if(&source, loss.correct), |broken| source.replace(loss.correct, broken));
        assert_ne!(behaviour(&user, &broken), right, "the judge cannot see the loss of {}", loss.correct);
        // An import that is left behind would give the exception away.
        let unused = "import java.util.NoSuchElementException;\n";
        project.write(SHOP, if broken.contains("new NoSuch") { broken } else { broken.replace(unused, "") });
        project.git("commit -a --amend --no-edit");
        let repair: Repair =
            project.aprd("repair --only predicate --min-probability 0 --confirm 0 --json").finish().json();
        let rank = repair.patches.iter().position(|patch| behaviour(&user, &project.patched(patch)) == right);
        println!("{:?} {}", rank.map(|rank| rank + 1), loss.correct);
        rank.is_none()
    };
    losses.iter().filter(is_missed).map(|loss| loss.correct).collect()
}

#[test]
#[ignore = "tests/run --full"]
fn a_throw_a_call_with_a_call_inside_and_a_break_are_found() {
    assert_eq!(missed(&LOSSES[..3]), [""; 0]);
}

#[test]
#[ignore = "tests/run --full"]
fn the_right_condition_is_nearly_always_among_the_five() {
    let missed = missed(&LOSSES);
    assert!(missed.len() <= 2, "{missed:?}");
}

#[test]
fn candidates_that_loop_exit_or_delete_cost_nothing_and_no_patch_has_a_side_effect() {
    let outside = tempfile::tempdir().unwrap();
    let logbook = outside.path().join("logbook.txt");
    fs::write(&logbook, "fired on Monday").unwrap();
    let user = User::new().with_variable("LOGBOOK", &logbook);
    let project = Project::new(&user, "shop", Tool::Maven);
    project.write(KILN, without_if(&project.read(KILN), "pots.size() >= shelves"));

    let repair: Repair =
        project.aprd("repair --only predicate --min-probability 0 --confirm 0 --json").succeeds().json();

    assert_eq!(fs::read_to_string(&logbook).unwrap(), "fired on Monday");
    assert!(
        repair
            .patches
            .iter()
            .all(|patch| !patch.diff.contains("(isFull()") && !patch.diff.contains("(isPacked()")),
        "{repair:#?}"
    );
    let right = repair
        .patches
        .iter()
        .find(|patch| patch.diff.contains("pots.size() >= shelves"))
        .unwrap_or_else(|| panic!("{repair:#?}"));
    let seen = |name: &str| {
        right.evidence.values.iter().find(|value| value.name == name).map(|value| value.value.as_str())
    };
    assert_eq!(
        [seen("pots"), seen("shelves"), seen("doorOpenings")],
        [Some("[\"vase\"]"), Some("1"), Some("0")]
    );
}

#[test]
#[ignore = "tests/run --full"]
fn a_test_that_runs_far_longer_once_it_is_fixed_is_not_taken_for_an_endless_loop() {
    let user = User::new();
    let project = Project::new(&user, "shop", Tool::Maven);
    project.write(SHOP, project.read(SHOP).replace("name == null || name.isEmpty()", "name.isEmpty()"));
    project.write(
        "src/test/java/org/example/shop/BulkTest.java",
        r#"package org.example.shop;
        class BulkTest {
          @org.junit.jupiter.api.Test
          void manyNames() {
            org.junit.jupiter.api.Assertions.assertEquals("", Shop.initials(null));
            for (int i = 0; i < 400_000; i++) {
              org.junit.jupiter.api.Assertions.assertNotEquals("", Shop.initials("Ada"));
            }
          }
        }"#,
    );

    let repair: Repair = project
        .aprd("repair --only predicate --min-probability 0 --test BulkTest --first --confirm 0 --json")
        .succeeds()
        .json();

    assert!(repair.patches.iter().any(|patch| patch.summary.contains("name == null")), "{repair:#?}");
}

#[test]
#[ignore = "tests/run --full"]
fn a_guard_in_code_that_a_static_initialiser_runs_is_restored_and_each_verdict_is_logged() {
    let user = User::new();
    let project = Project::new(&user, "hotel", Tool::Maven);
    project.write(ROOMS, without_if(&project.read(ROOMS), "floor == PLANT_FLOOR"));
    let command =
        "repair --only predicate --min-probability 0 --confirm 0 --json --verdicts ../verdicts.jsonl";

    let repair: Repair = project.aprd(command).succeeds().json();

    assert!(
        repair.patches.iter().any(|patch| patch.summary.ends_with("floor == PLANT_FLOOR")),
        "{repair:#?}"
    );
    let log = project.read("../verdicts.jsonl");
    let verdicts: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(verdicts.len() as u64, repair.stats.executed);
    for passed in [true, false] {
        assert!(
            verdicts.iter().any(|verdict| verdict["static_state"] == true && verdict["passed"] == passed)
        );
    }
    project.aprd(command).exits(2).says("verdicts.jsonl");
    assert_eq!(project.read("../verdicts.jsonl"), log);
}

#[test]
fn static_state_that_one_candidate_set_up_passes_no_other() {
    let user = User::new();
    let project = Project::new(&user, "hotel", Tool::Maven);
    let broken = without_if(&project.read(ROOMS), "floor == PLANT_FLOOR");
    let lookup = 1 + broken.lines().position(|line| line.contains("NUMBERS.contains")).unwrap();
    project.write(ROOMS, broken);
    project.write("aprd.toml", "workers = 1\n");
    project.start_here();

    project.aprd("repair --only template --confirm 0 --verdicts ../verdicts.jsonl").finish();

    // The failing test counts the rooms too, which no edit of the lookup can change.
    let log = project.read("../verdicts.jsonl");
    let verdicts = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let (passed, failed): (Vec<_>, Vec<_>) =
        verdicts.filter(|verdict| verdict["line"] == lookup).partition(|verdict| verdict["passed"] == true);
    assert!(passed.is_empty() && !failed.is_empty(), "{passed:#?}");
}

#[test]
#[ignore = "tests/run --full"]
fn each_part_of_the_search_can_be_switched_off() {
    let user = User::new();
    let project = Project::new(&user, "shop", Tool::Maven);
    project.write(SHOP, without_if(&project.read(SHOP), "items.isEmpty()"));
    let without = |part: &str| -> Repair {
        project
            .aprd(&format!(
                "repair --only predicate --min-probability 0 --first --confirm 0 --json --without {part}"
            ))
            .succeeds()
            .json()
    };
    project.aprd("start").succeeds();

    let [model, grammar, debugger] = ["model", "grammar", "debugger"].map(without);

    assert!(model.stats.model_tokens == 0 && grammar.stats.model_tokens > 0);
    assert!(grammar.stats.candidates < model.stats.candidates, "nothing is enumerated without the grammar");
    assert!(debugger.patches[0].evidence.values.is_empty() && !model.patches[0].evidence.values.is_empty());
}

#[test]
fn two_faults_in_one_run_get_a_patch_each() {
    let user = User::new();
    let project = Project::new(&user, "shop", Tool::Maven);
    project.write(
        SHOP,
        without_if(&without_if(&project.read(SHOP), "status == Status.PAID"), "!tags.contains(tag)"),
    );

    let repair: Repair = project.aprd("repair --first --confirm 0 --json").succeeds().json();

    let mut fixed: Vec<&str> =
        repair.patches[..2].iter().flat_map(|patch| &patch.fixes).map(String::as_str).collect();
    fixed.sort_unstable();
    assert_eq!(fixed, ["org.example.shop.ShopTest#paidStays", "org.example.shop.ShopTest#tagsOnce"]);
}

#[test]
fn a_patch_that_the_real_build_rejects_is_withdrawn_and_the_test_that_it_broke_joins_the_screening() {
    let user = User::new();
    let project = Project::blank(&user, Tool::Maven);
    project.write_class("Parcel", "static int fee(int grams) {\n    return 5 + grams / 100;\n  }");
    project.write_tests(
        "ParcelTest",
        "@Test void emptyIsFree() { assertEquals(0, Parcel.fee(0)); }
         @Test void heavyCostsMore() { assertEquals(10, Parcel.fee(500)); }",
    );
    // The repair is not told of this class, which forbids every guard but `grams == 0`.
    project.write_tests(
        "StrictTest",
        "@Test void othersPay() { assertEquals(10, Parcel.fee(-1) + Parcel.fee(1)); }",
    );
    project.start_here();

    let finished = project
        .aprd("repair --test ParcelTest --only predicate --min-probability 0 --confirm 5 --json")
        .succeeds();

    let repair: Repair = finished.json();
    // Several guards are too wide. The real build sees one, and screening finds the others.
    assert_eq!(finished.stderr.matches("othersPay").count(), 1, "{finished}");
    finished.says("more tests were run");
    assert!(repair.patches.iter().all(|patch| patch.status == PatchStatus::Confirmed), "{repair:#?}");
    assert!(repair.patches.iter().all(|patch| patch.diff.contains("grams == 0")), "{repair:#?}");
    assert_eq!(project.git("branch --list aprd/*").lines().count(), repair.patches.len());
}
