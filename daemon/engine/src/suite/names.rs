//! Matches the names in a build's reports with the worker's.

use std::sync::LazyLock;

use aprd_api::TestResult;
use aprd_host::Redactor;
use aprd_syntax::{outermost, simple_name};
use regex::Regex;

use crate::jvm::{ClassIndex, TestExecution};

/// What an argument's text may hold that no two runs share.
static VOLATILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x)
          @[0-9a-f]{1,8}\b | \$\$Lambda[$/0-9a-fx]*             # identity hashes and lambdas
        | [0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}             # UUIDs
        | [0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:]+\.[0-9]+            # the time of day
        | (/[^/\s,]+)+/                                         # folders, which move with the checkout
        | [0-9]{12,}                                            # temporary names and clock readings
        ",
    )
    .expect("the pattern is valid")
});

pub(crate) fn without_volatile_parts(text: &str) -> String {
    VOLATILE.replace_all(text, "…").into_owned()
}

/// Reports may add a suffix to a class's name, as in `CartTest(H2)`.
pub(crate) fn class_name(reported: &str) -> &str {
    reported.split('(').next().unwrap_or(reported)
}

/// The classes to run for a reported one. Reports drop packages, and name a Cucumber scenario's feature instead.
pub(crate) fn classes_behind(reported: &str, index: &ClassIndex) -> Vec<String> {
    let reported = class_name(reported);
    let tests = || index.classes.iter().filter(|class| class.test);
    let mut found: Vec<_> = tests().filter(|class| class.name == reported).collect();
    if found.is_empty() {
        found.extend(tests().filter(|class| simple_name(&class.name) == reported));
    }
    if found.is_empty() {
        found.extend(tests().filter(|class| class.suite));
    }
    if found.is_empty() {
        return vec![reported.to_owned()];
    }
    found.into_iter().map(|class| class.name.clone()).collect()
}

/// Gradle reports display names; Surefire reports methods, with parameters and an index.
pub(crate) fn is_named(reported: &TestResult, execution: &TestExecution, redactor: &Redactor) -> bool {
    let (name, class) = (&execution.name, outermost(class_name(&reported.class)));
    let display = || {
        let mut display = name.display.trim_end_matches("()").to_owned();
        redactor.test_name(&mut display);
        display
    };
    // A scenario has no method. Some reports put its feature's name in front.
    if name.method.is_empty() && execution.started {
        return reported.name == display() || reported.name.ends_with(&format!(" - {}", display()));
    }
    if class != outermost(&name.class) && class != simple_name(outermost(&name.class)) {
        return false;
    }
    if name.method.is_empty() {
        return ["", "initializationError", "executionError", "classMethod", &name.class]
            .contains(&reported.name.as_str());
    }
    // Redacting is dear, and a class may have thousands of cases to compare.
    if [name.method.as_str(), name.display.trim_end_matches("()")].contains(&reported.name.as_str())
        || Redactor::may_have_changed(&reported.name) && reported.name == display()
    {
        return true;
    }
    let Some(rest) =
        reported.name.strip_prefix(&name.method).filter(|rest| rest.starts_with(['(', '[', '{']))
    else {
        return false;
    };
    let index = rest.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')).map(|(_, index)| index);
    let own_index = name.id.strip_suffix(']').and_then(|id| id.rsplit_once(":#")).map(|(_, index)| index);
    !name.display.starts_with(&format!("{}[", name.method))
        && (index.is_none() || own_index.is_none() || index == own_index)
}

#[cfg(test)]
mod tests {

    use aprd_api::TestOutcome;

    use super::*;
    use crate::jvm::{ClassInfo, TestName};

    fn matches(reported: &str, [id, method, display]: [&str; 3]) -> bool {
        let reported = TestResult {
            class: "p.CartTest".into(),
            name: reported.into(),
            outcome: TestOutcome::Failed,
            duration_ms: 0,
            message: None,
        };
        let name = TestName {
            id: id.into(),
            class: "p.CartTest$Inner".into(),
            method: method.into(),
            display: display.into(),
        };
        let started = !method.is_empty() || id.contains("scenario");
        is_named(
            &reported,
            &TestExecution { name, started, ..TestExecution::default() },
            &Redactor::default(),
        )
    }

    #[test]
    fn each_tools_name_for_a_test_is_recognised() {
        let second_case = ["[test-template:adds(int)]/[test-template-invocation:#2]", "adds", "[2] 5"];
        assert!(
            matches("[2] 5", second_case)
                && matches("adds(int)[2]", second_case)
                && matches("adds{int}[2]", second_case)
        );
        assert!(!matches("adds(int)[1]", second_case) && !matches("addsMore", second_case));
        assert!(matches("adds[0]", ["", "adds", "adds[0]"]) && !matches("adds[1]", ["", "adds", "adds[0]"]));
        let with_a_token = ["", "signs", "[1] key=Zx81kQ9vLm2Pq7Rt5Yw3Ab6Cd0Ef4Gh"];
        assert!(matches("[1] key=…", with_a_token) && !matches("[2] key=…", with_a_token));
        assert!(matches("", ["", "", "CartTest"]) && !matches("", ["", "adds", "adds()"]));
    }

    #[test]
    fn a_scenario_is_found_by_its_name_in_the_suite_that_runs_it() {
        let scenario = ["[scenario:3]", "", "A small order pays"];
        assert!(matches("A small order pays", scenario) && matches("Postage - A small order pays", scenario));
        assert!(!matches("A large order is free", scenario) && !matches("", scenario));

        let class =
            |name: &str, suite| ClassInfo { name: name.into(), test: true, suite, ..ClassInfo::default() };
        let index = ClassIndex {
            classes: vec![class("p.CartTest", false), class("p.Features", true)],
            ..ClassIndex::default()
        };
        for (reported, behind) in
            [("p.CartTest(H2)", "p.CartTest"), ("CartTest", "p.CartTest"), ("Postage", "p.Features")]
        {
            assert_eq!(classes_behind(reported, &index), [behind]);
        }
    }
}
