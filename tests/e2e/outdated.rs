//! Tests that a deliberate change has outdated.

use aprd_api::{Outcome, PatchKind, PatchStatus, Repair};

use crate::support::pom::depend_on;
use crate::support::{Browser, Project, Tool, User, source_of};

const FEES: &str = r#"  static final int RATE = 10;
  static int fee(int net) {
    return net * RATE / 100;
  }
  static java.math.BigDecimal exact(int net) {
    return java.math.BigDecimal.valueOf(net * RATE, 2);
  }
  static String note(int net) {
    return "Fee\n  " + fee(net) + " EUR\n";
  }
  static java.util.List<Integer> fees(int... nets) {
    return java.util.Arrays.stream(nets).mapToObj(Fees::fee).collect(java.util.stream.Collectors.toList());
  }"#;
const TESTS: &str = "src/test/java/app/FeesTest.java";

/// `§` is the fee on 200, and `¶` that on 500.
fn fees<'a>(user: &'a User, tool: Tool, tests: &str) -> Project<'a> {
    let project = Project::blank(user, tool);
    project.write_class("Fees", FEES);
    project.write_tests("FeesTest", &tests.replace('§', "20").replace('¶', "50"));
    project
}

#[test]
fn a_raised_rate_gets_an_update_of_each_kind_of_assertion_that_has_to_be_asked_for_by_name() {
    let tests = r#"
    @Test void junit() {
      assertEquals(0, Fees.fee(0));
      assertEquals(§, Fees.fee(200));
      assertAll(() -> assertEquals(¶, Fees.fee(500)), () -> assertEquals("Fee\n  § EUR\n", Fees.note(200)));
      assertEquals(0, new java.math.BigDecimal("§.00").compareTo(Fees.exact(200)));
    }
    @Test void assertj() {
      org.assertj.core.api.Assertions.assertThat(Fees.note(500)).startsWith("Fee").isEqualTo("Fee\n  ¶ EUR\n");
      org.assertj.core.api.Assertions.assertThat(Fees.fees(200, 500)).hasSize(2).containsExactly(§, ¶);
    }
    @Test void hamcrest() {
      org.hamcrest.MatcherAssert.assertThat(Fees.note(200), org.hamcrest.Matchers.is("Fee\n  § EUR\n"));
      org.hamcrest.MatcherAssert.assertThat(Fees.fees(200, 500), org.hamcrest.Matchers.contains(§, ¶));
    }
    @org.junit.jupiter.params.ParameterizedTest
    @org.junit.jupiter.params.provider.CsvSource({"0, 0", "200, §", "500, ¶"})
    void rows(int net, int fee) { assertEquals(fee, Fees.fee(net)); }"#;
    let user = User::new();
    let project = fees(&user, Tool::Maven, tests);
    depend_on(&project, &["org.assertj:assertj-core:3.27.7:test", "org.hamcrest:hamcrest:2.2:test"]);
    project.start_here();
    let wanted = project
        .read(TESTS)
        .replace(&tests.replace('§', "20").replace('¶', "50"), &tests.replace('§', "24").replace('¶', "60"));
    project.replace(&source_of("Fees"), "RATE = 10", "RATE = 12");
    let mut browser = Browser::open(&user, project.aprd("open --print").succeeds().stdout.trim());

    let repair: Repair =
        project.aprd("repair --only outdated,regression --json --out ../out").exits(1).json();

    let [patch] = &repair.patches[..] else { panic!("{repair:#?}") };
    assert_eq!(
        (repair.outcome, patch.kind, patch.status),
        (Outcome::OutdatedTest, Some(PatchKind::TestUpdate), PatchStatus::Confirmed)
    );
    assert_eq!(project.patched(patch), wanted);
    project.aprd("show").succeeds().says("outdated test").says("20 → 24");
    browser.await_text("was 50, now 60");
    assert!(
        project.root.join("../out/test-updates/0001.patch").exists()
            && !project.root.join("../out/patches").exists()
    );
    for vague in ["apply", "apply r1"] {
        project.aprd(vague).exits(2).says("aprd apply r1.1");
    }
    project.aprd("apply r1.1").succeeds();
    assert_eq!(project.read(TESTS), wanted);
}

#[test]
fn a_slip_gets_no_update_and_a_change_that_may_be_either_gets_both_sides() {
    let user = User::new();
    let project = fees(
        &user,
        Tool::Maven,
        "@Test void fee() { assertEquals(§, Fees.fee(200)); assertEquals(¶, Fees.fee(500)); }",
    );
    project.start_here();
    project.aprd("start").succeeds();
    let repair = |old: &str, new: &str| -> Repair {
        project.write_class("Fees", &FEES.replacen(old, new, 1));
        project.aprd("repair --only outdated,regression --confirm 0 --json").finish().json()
    };

    let slip = repair("net * RATE /", "net + RATE /");
    assert_eq!(
        (slip.outcome, slip.patches.len(), slip.guesses.len()),
        (Outcome::Repaired, 1, 0),
        "{slip:#?}"
    );

    let either = repair("return net * RATE / 100;", "return Math.min(net, 300) * RATE / 100;");
    let shown = project.aprd("show").succeeds();
    shown.says("unclear whether the code or the test is wrong").says("broken by").says("50 → 30");
    assert!(either.patches.iter().all(|patch| patch.probability < Some(0.85)), "{either:#?}");
}

#[test]
#[ignore = "tests/run --full"]
fn an_update_is_confirmed_where_the_build_names_a_case_after_its_expected_value() {
    let tests = r#"@org.junit.jupiter.params.ParameterizedTest
    @org.junit.jupiter.params.provider.CsvSource({"0, 0", "200, §"})
    void rows(int net, int fee) { assertEquals(fee, Fees.fee(net)); }"#;
    let user = User::new();
    let project = fees(&user, Tool::GradleWrapper, tests);
    project.start_here();
    project.replace(&source_of("Fees"), "RATE = 10", "RATE = 12");

    let repair: Repair = project.aprd("repair --only outdated --json").exits(1).json();

    assert_eq!(repair.outcome, Outcome::OutdatedTest, "{repair:#?}");
}
