//! Test frameworks whose names, filters or suites the workers must follow.

use std::fs;

use aprd_api::Repair;

use crate::support::gate::*;
use crate::support::pom::*;
use crate::support::{Project, Tool, User};

const GATE_TEST: &str = "src/test/java/app/GateTest.java";

fn cucumber(user: &User) -> Project<'_> {
    let project = gate(user, Tool::Maven);
    fs::remove_file(project.root.join(GATE_TEST)).unwrap();
    test_with(
        &project,
        &[
            "io.cucumber:cucumber-java:7.20.1",
            "io.cucumber:cucumber-junit-platform-engine:7.20.1",
            "org.junit.platform:junit-platform-suite:1.11.4",
            "org.junit.jupiter:junit-jupiter:5.11.4",
        ],
    );
    project.write(
        "src/test/java/app/StoriesTest.java",
        r#"package app; import org.junit.platform.suite.api.*;
        @Suite @IncludeEngines("cucumber") @SelectClasspathResource("app") @ConfigurationParameter(key = "cucumber.glue", value = "app")
        public class StoriesTest {}"#,
    );
    project.write(
        "src/test/java/app/Steps.java",
        r#"package app; public class Steps {
          @io.cucumber.java.en.Then("a guest of {int} is {word}")
          public void guest(int age, String verdict) {
            org.junit.jupiter.api.Assertions.assertEquals(verdict.equals("admitted"), Gate.admits(age));
          }
        }"#,
    );
    let scenario =
        |(age, verdict)| format!("  Scenario: Aged {age}\n    Then a guest of {age} is {verdict}\n");
    let scenarios = [(17, "refused"), (18, "admitted"), (19, "admitted")].map(scenario).concat();
    project.write("src/test/resources/app/entry.feature", format!("Feature: Entry at the gate\n{scenarios}"));
    project
}

#[test]
#[ignore = "tests/run --full"]
fn cucumbers_scenarios_are_repaired_under_each_name_that_surefire_gives_them() {
    for surefire in ["3.5.2", "3.5.4"] {
        let user = User::new();
        let project = cucumber(&user);
        project.replace("pom.xml", "3.5.3", surefire);
        assert_repaired(&project);
    }
}

#[test]
#[ignore = "tests/run --full"]
fn the_surefire_that_reports_no_scenarios_is_named() {
    let user = User::new();
    let project = cucumber(&user);
    project.start_here();
    project.aprd(REPAIR).exits(3).says("Surefire 3.5.3 does not report");
}

#[test]
#[ignore = "tests/run --full"]
fn junit_4_categories_match_by_their_last_part_and_in_expressions() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    test_with(&project, &["junit:junit:4.13.2"]);
    configure_surefire(&project, "<groups>Fast AND !Old</groups>");
    project.write(
        GATE_TEST,
        format!(
            "package app; import static org.junit.Assert.*; import org.junit.Test; import org.junit.experimental.categories.Category;
            interface Fast {{}} interface Old {{}}
            public class GateTest {{
              @Test @Category(Fast.class) public void admitsAdults() {{ {CHECKS} }}
              @Test @Category({{Fast.class, Old.class}}) public void refuses() {{ assertFalse(Gate.admits(18)); }}
            }}"
        ),
    );
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn a_testng_suite_gives_its_parameters_to_a_test_that_is_not_public() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    test_with(&project, &["org.testng:testng:7.11.0"]);
    configure_surefire(&project, "<suiteXmlFiles><file>suite.xml</file></suiteXmlFiles>");
    project.write(
        "suite.xml",
        r#"<suite name="all"><parameter name="adult" value="18"/><test name="gate"><classes><class name="app.GateTest"/></classes></test></suite>"#,
    );
    project.write(
        GATE_TEST,
        r#"package app; import org.testng.annotations.*;
        public class GateTest {
          int adult;
          @BeforeClass @Parameters("adult") void setUp(int adult) { this.adult = adult; }
          @Test void admitsAdults() { org.testng.Assert.assertTrue(Gate.admits(adult) && Gate.admits(19) && !Gate.admits(17)); }
        }"#,
    );
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn surefire_3_6_adds_to_the_class_path_and_withholds_a_variable() {
    let user = User::new().with_variable("WITHHELD", "1");
    let project = gate(&user, Tool::Maven);
    project.replace("pom.xml", "3.5.3", "3.6.0-M1");
    configure_surefire(
        &project,
        "<additionalClasspathElements><element>${basedir}/extra</element></additionalClasspathElements>\
         <excludedEnvironmentVariables>WITHHELD</excludedEnvironmentVariables>",
    );
    project.write("extra/there.txt", "");
    let surroundings =
        r#"assertNotNull(GateTest.class.getResource("/there.txt")); assertNull(System.getenv("WITHHELD"));"#;
    project.write_tests("GateTest", &format!("@Test void admitsAdults() {{ {surroundings} {CHECKS} }}"));
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn a_test_that_runs_out_of_memory_is_not_reproduced_again_and_again() {
    let user = User::new();
    let (project, tally) = (gate(&user, Tool::Maven), user.home.join("tally"));
    fs::create_dir(&tally).unwrap();
    add_properties(&project, "<argLine>-Xmx64m</argLine>");
    project.write_tests(
        "GateTest",
        &format!(
            r#"@Test void admitsAdults() throws Exception {{
              java.io.File.createTempFile("run", "", new java.io.File({tally:?}));
              java.util.List<long[]> queue = new java.util.ArrayList<>();
              try {{
                while (!Gate.admits(18)) queue.add(new long[1 << 16]);
              }} catch (OutOfMemoryError full) {{
                queue.clear();
                throw new AssertionError(full);
              }}
            }}"#
        ),
    );
    project.write("aprd.toml", "allow = ['write ~/tally']");
    project.start_here();

    let repair: Repair = project.aprd("locate --json").succeeds().json();

    let runs = fs::read_dir(tally).unwrap().count();
    assert!(repair.locations[0].file.ends_with("Gate.java") && runs <= 5, "{runs} runs for {repair:#?}");
}
