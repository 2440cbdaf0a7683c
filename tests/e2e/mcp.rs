//! `aprd mcp`, driven by the official client.

use aprd_api::Outcome;
use serde_json::{Value, json};

use crate::support::{Agent, Project, Tool, User, source_of};

const SHARE: &str = "static int share(int total, int people) {\n  return total / people;\n}";

/// `share` lacks a guard against nobody.
fn bill(user: &User) -> Project<'_> {
    let project = Project::blank(user, Tool::Maven);
    project.write_class("Bill", SHARE);
    project.write_tests(
        "BillTest",
        "@Test void isSplit() {\n  assertEquals(5, Bill.share(10, 2));\n  assertEquals(7, Bill.share(7, 1));\n}\n\
         @Test void nobodyPaysNothing() {\n  assertEquals(0, Bill.share(9, 0));\n}",
    );
    project.start_here();
    project
}

fn diff_with(guard: &str) -> Value {
    let diff = format!(
        "--- a/{0}\n+++ b/{0}\n@@ -4,3 +4,4 @@\n static int share(int total, int people) {{\n+  {guard}\n   return total / people;\n }}",
        source_of("Bill")
    );
    json!({"diff": diff})
}

#[track_caller]
fn assert_verdict(answer: &Value, verdict: &str) {
    assert_eq!(answer["verdict"], verdict, "{answer:#}");
}

#[test]
fn an_agent_locates_a_fault_checks_a_right_and_a_wrong_edit_and_applies_a_repair() {
    let user = User::new();
    let project = bill(&user);
    let state = project.users_state();
    let mut agent = Agent::connect(&user, &project, "2026-07-28");
    assert_eq!(agent.greeting["protocol"], "2026-07-28");
    let tools: Vec<&Value> =
        agent.greeting["tools"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(tools, ["apply", "check", "failures", "locate", "repair"]);

    let located = agent.finish("locate", json!({}));
    assert_verdict(&located, "located");
    let line = &located["suspicious_lines"][0];
    assert_eq!(line["source"], "return total / people;", "{located:#}");
    assert!(line["values"].as_array().unwrap().contains(&json!("people = 0")), "{located:#}");
    let failures = agent.finish("failures", json!({}));
    assert_verdict(&failures, "failed");
    assert_eq!(failures["failures"][0]["test"], "app.BillTest#nobodyPaysNothing");

    assert_verdict(&agent.finish("check", diff_with("if (people == 0) return;")), "does_not_compile");
    assert_verdict(&agent.finish("check", diff_with("if (people < 2) return 0;")), "failed");
    let right = agent.finish("check", diff_with("if (people == 0) return 0;"));
    assert_verdict(&right, "passed");
    let example = json!({"call": "share(9, 0)", "before": "ArithmeticException", "after": "0"});
    assert_eq!(
        (&right["evidence"]["examples"][0], &right["evidence"]["is_damaging"]),
        (&example, &json!(false))
    );
    let wrong = agent.finish("check", diff_with("if (people / total == 0 && total == 9) return 0;"));
    assert_verdict(&wrong, "passed");
    let evidence = &wrong["evidence"];
    assert_eq!(evidence["damage"][0]["after"], "ArithmeticException", "{wrong:#}");
    assert!(
        evidence["is_damaging"] == true && evidence["warnings"][0].as_str().unwrap().contains('9'),
        "{wrong:#}"
    );

    let repair = agent.finish("repair", json!({}));
    assert_verdict(&repair, "repaired");
    assert_eq!(project.users_state(), state);
    let refusal = agent.call("apply", json!({"patch": "r99.1"}));
    assert_eq!(refusal["error"]["cause"], "There is no repair or patch r99.1.");
    let applied = agent.call("apply", json!({"patch": repair["patches"][0]["id"]}));
    assert_eq!(applied["files_changed"], json!([source_of("Bill")]), "{applied:#}");
    assert_verdict(&agent.finish("check", json!({})), "passed");
    project.aprd("check --evidence").succeeds().says("share(9, 0): was ArithmeticException, now 0");
    project.build("test").succeeds();
}

#[test]
fn a_check_does_not_wait_for_a_search_which_outlives_the_agents_edits() {
    let user = User::new();
    let project = bill(&user);
    // The build of a repair stops in this test for as long as the file is there.
    let hold = user.home.join("hold");
    std::fs::write(&hold, "").unwrap();
    let wait = format!("while (new java.io.File({hold:?}).exists()) Thread.sleep(50);");
    let mut agent = Agent::connect(&user, &project, "legacy");
    assert!(agent.greeting["protocol"].as_str().unwrap() < "2026-07-28");
    project.write_tests("SlowTest", &format!("@Test void waits() throws Exception {{ {wait} }}"));
    let search = agent.call("repair", json!({"wait_seconds": 0}));
    assert_eq!(search["status"], "running", "{search:#}");
    assert_eq!(agent.call("repair", json!({"wait_seconds": 0}))["id"], search["id"]);
    project.await_repair(1, |repair| repair.stage.is_some());

    project.write_tests("SlowTest", "@Test void waits() {}");
    project.replace(&source_of("Bill"), "return total", "return people == 0 ? 0 : total");
    assert_verdict(&agent.finish("check", json!({})), "passed");
    assert_eq!(project.repairs()[0].outcome, Outcome::Running);

    std::fs::remove_file(hold).unwrap();
    let repair = agent.finish("repair", json!({"id": search["id"]}));
    assert_verdict(&repair, "repaired");
    assert!(repair["outdated"].is_string(), "{repair:#}");

    // Only the build tells that this folder matters.
    let resources = "<build><resources><resource><directory>data</directory></resource></resources>";
    project.replace("pom.xml", "<build>", resources);
    project.write("data/rates.txt", "1");
    agent.finish("check", json!({}));
    project.write("data/rates.txt", "2");
    let id = json!({"id": agent.call("check", json!({"wait_seconds": 0}))["id"]});
    assert!(agent.finish("check", id.clone())["outdated"].is_null());
    project.write("data/rates.txt", "3");
    assert!(agent.finish("check", id)["outdated"].is_string());

    project.replace(&source_of("Bill"), "? 0 :", "? 0");
    assert_verdict(&agent.finish("failures", json!({})), "does_not_compile");
    assert_verdict(&agent.finish("locate", json!({})), "build_failed");
    assert_eq!(agent.call("check", json!({"id": "job-99"}))["status"], "error");
}
