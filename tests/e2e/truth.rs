//! What aprd says of a patch or a run is so.

use std::fs;

use aprd_api::{Confidence, Outcome, PatchStatus, Repair};

use crate::support::gate::*;
use crate::support::pom::*;
use crate::support::{Project, Tool, User, installed, source_of, wait_for};

/// Passes as long as the slip is there.
const OBJECTION: &str = "void refusesAtTheEdge() { assertFalse(Gate.admits(18)); }";

fn assert_none_confirmed(repair: &Repair) {
    assert!(repair.patches.iter().all(|patch| patch.status != PatchStatus::Confirmed), "{repair:#?}");
}

#[test]
fn a_slip_that_is_fixed_while_the_tests_run_gets_no_patch() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    let [running, saved] = ["running", "saved"].map(|name| user.home.join(name));
    let wait = format!(
        "new java.io.File({running:?}).mkdir(); while (!new java.io.File({saved:?}).exists()) Thread.yield();"
    );
    project.write_tests("GateTest", &format!("@Test void admitsAdults() {{ {wait} {CHECKS} }}"));
    project.start_here();
    project.aprd("init").succeeds();

    let _build = project.build("test").start();
    wait_for("the test", || running.exists().then_some(()).ok_or_else(String::new));
    project.replace(&source_of("Gate"), "age > 18", "age >= 18");
    fs::write(saved, "").unwrap();

    let repair = project.await_outcome(1, Outcome::NotReproduced);
    assert_notes(&repair, "Gate.java changed while the tests ran");
    assert!(repair.patches.is_empty());
}

#[test]
#[ignore = "tests/run --full"]
fn the_test_that_pays_for_the_start_up_still_screens() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project.write_tests(
        "GateTest",
        r#"@BeforeAll static void warmUp() throws Exception {
          if (java.security.Security.getProperty("warm") == null) Thread.sleep(2500);
          java.security.Security.setProperty("warm", "yes");
        }
        @Test void a() { assertFalse(Gate.admits(17)); }
        @Test void b() { assertTrue(Gate.admits(18)); }"#,
    );
    project.replace(
        "src/test/java/app/GateTest.java",
        "class ",
        "@TestMethodOrder(MethodOrderer.MethodName.class) class ",
    );
    project.start_here();

    let repair: Repair =
        project.aprd("repair --only template --budget 20 --confirm 0 --json").succeeds().json();

    for patch in &repair.patches {
        project.write(source_of("Gate"), project.patched(patch));
        project.build("test").succeeds();
    }
}

#[test]
#[ignore = "tests/run --full"]
fn asking_for_fewer_patches_raises_no_confidence() {
    let user = User::new();
    let project = Project::blank(&user, Tool::Maven);
    project.write_class(
        "Crate",
        "static int floor(int width, int height, int depth) {\n  return width * width;\n}",
    );
    project.write_tests(
        "CrateTest",
        "@Test void flat() { assertEquals(12, Crate.floor(6, 2, 2)); } @Test void tall() { assertEquals(39, Crate.floor(3, 13, 13)); }",
    );
    project.start_here();
    let confidence = |flags: &str| {
        let repair: Repair = project
            .aprd(&format!("repair --only template --budget 8 --min-probability 0 --json {flags}"))
            .succeeds()
            .json();
        repair.patches[0].confidence
    };

    let [usual, one, first] = ["", "--patches 1", "--first"].map(confidence);

    assert!(
        usual != Confidence::High && one == usual && first != Confidence::High,
        "{usual:?}, {one:?}, {first:?}"
    );
}

#[test]
#[ignore = "tests/run --full"]
fn every_independent_fault_gets_its_patch_however_few_are_asked_for() {
    let user = User::new();
    let project = Project::blank(&user, Tool::Maven);
    for name in ('A'..='G').map(|letter| format!("Gate{letter}")) {
        project.write_class(&name, GATE);
        project.write_tests(
            &format!("{name}Test"),
            &format!("@Test void admits() {{ {} }}", CHECKS.replace("Gate", &name)),
        );
    }
    project.write_class("GateG", &GATE.replace("age > 18", "18 < age"));
    project.start_here();

    let repair: Repair = project.aprd("repair --only template --patches 1 --json").succeeds().json();

    let has_a_patch = |test| repair.patches.iter().any(|patch| patch.fixes.contains(test));
    assert!(repair.failing_tests.len() == 7 && repair.failing_tests.iter().all(has_a_patch), "{repair:#?}");
}

#[test]
#[ignore = "tests/run --full"]
fn an_exception_under_assert_does_not_throw_is_not_a_wanted_one() {
    let user = User::new();
    let project = Project::blank(&user, Tool::Maven);
    project.write_class("Label", "static int width(String text) {\n  return text.strip().length();\n}");
    project.write_tests(
        "LabelTest",
        r#"@Test void none() { assertEquals(0, assertDoesNotThrow(() -> Label.width(null))); }
        @Test void some() { assertEquals(2, Label.width(" ab ")); }"#,
    );
    project.start_here();

    let repair: Repair =
        project.aprd("repair --only predicate,template --budget 15 --json").succeeds().json();

    let best = &repair.patches[0];
    assert!(best.diff.contains("text == null") && best.confidence != Confidence::Low, "{repair:#?}");
}

#[test]
#[ignore = "tests/run --full"]
fn tests_that_the_users_filter_left_out_have_their_say() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project.replace("src/test/java/app/GateTest.java", "@Test", "@Test @Tag(\"fast\")");
    project.write_tests("EdgeTest", &format!("@Test {OBJECTION}"));
    project.write("aprd.toml", "only = ['template']\nbudget = 10\n");
    project.start_here();
    project.aprd("init").succeeds();

    project.build("test -Dgroups=fast").exits(1).says("aprd: repairing");

    assert_none_confirmed(&project.await_outcome(1, Outcome::NoPatch));
    project.git("rm src/test/java/app/EdgeTest.java");
    project.build("test -Dgroups=fast").exits(1);
    assert_fixed(&project.await_outcome(2, Outcome::Repaired));
}

#[test]
#[ignore = "tests/run --full"]
fn an_included_builds_own_tests_have_their_say_and_can_be_repaired() {
    let user = User::new();
    let project = gate(&user, Tool::GradleWrapper);
    project.write("core/build.gradle", project.read("build.gradle") + "group = 'app'\n");
    project.write("core/settings.gradle", "");
    project.write_tests("EdgeTest", &format!("@Test {OBJECTION}"));
    let edge = "src/test/java/app/EdgeTest.java";
    for file in [&source_of("Gate"), edge] {
        project.write(format!("core/{file}"), project.read(file));
        fs::remove_file(project.root.join(file)).unwrap();
    }
    project.replace("build.gradle", "dependencies {", "dependencies {\n    implementation 'app:core'");
    project.write("settings.gradle", project.read("settings.gradle") + "\nincludeBuild 'core'\n");
    project.write(".gitignore", "build/\n.gradle/\n");
    project.write("aprd.toml", "only = ['template']\nbudget = 10\n");
    project.start_here();
    project.aprd("init").succeeds();

    project.build("test").exits(1).says("aprd: repairing");
    assert_none_confirmed(&project.await_outcome(1, Outcome::NoPatch));

    project.replace(&format!("core/{edge}"), "assertFalse(Gate.admits(18));", CHECKS);
    project.build(":core:test").exits(1).says("aprd: repairing");
    assert_fixed(&project.await_outcome(2, Outcome::Repaired));
}

#[test]
#[ignore = "tests/run --full"]
fn maven_4_keeps_its_properties_and_subprojects() {
    let user = User::new().with_first_on_the_path(&installed("APRD_TEST_MAVEN_4")[0]);
    let project = gate(&user, Tool::Maven);
    let checks = CHECKS.replace("admits(18)", r#"admits(Integer.getInteger("adult"))"#);
    project.write_tests("GateTest", &format!("@Test void admitsAdults() {{ {checks} }}"));
    project.write("gate/pom.xml", project.read("pom.xml"));
    fs::rename(project.root.join("src"), project.root.join("gate/src")).unwrap();
    project.write(
        "pom.xml",
        r#"<project xmlns="http://maven.apache.org/POM/4.1.0" root="true"><groupId>app</groupId><artifactId>all</artifactId>
        <version>1</version><packaging>pom</packaging><subprojects><subproject>gate</subproject></subprojects></project>"#,
    );
    project.write(".gitignore", "target/\n");
    project.write("aprd.toml", "first = true\nonly = ['template']\n");
    project.start_here();
    project.aprd("init").succeeds();

    user.run(&project.root.join("gate"), "mvn", "test -Dadult=18").exits(1).says("aprd: repairing");

    assert_fixed(&project.await_outcome(1, Outcome::Repaired));
}

#[test]
#[ignore = "tests/run --full"]
fn green_names_the_test_tasks_that_were_not_run_and_the_setting_that_runs_them() {
    for (tool, task) in [(Tool::GradleWrapper, ":integrationTest"), (Tool::Maven, ":integration-test")] {
        let user = User::new();
        let project = gate(&user, tool);
        project.write_tests("GateTest", "@Test void refusesChildren() { assertFalse(Gate.admits(3)); }");
        project.write_tests("GateIT", &format!("@Test void admitsAdults() {{ {CHECKS} }}"));
        if tool == Tool::Maven {
            add_plugin(
                &project,
                "org.apache.maven.plugins:maven-failsafe-plugin:3.5.3",
                "integration-test",
                "",
            );
        } else {
            project.write(
                "src/integrationTest/java/app/GateIT.java",
                project.read("src/test/java/app/GateIT.java"),
            );
            fs::remove_file(project.root.join("src/test/java/app/GateIT.java")).unwrap();
            let suite = "apply plugin: 'java-test-fixtures'
                testing.suites { integrationTest(JvmTestSuite) { useJUnitJupiter('5.14.2'); dependencies { implementation project() } } }";
            project.write("build.gradle", project.read("build.gradle") + suite);
        }
        project.start_here();

        let setting = format!("tasks = [\"{task}\"]");
        project.aprd("repair").succeeds().says("green").says("Not run: ").says(&setting);
        project.write("aprd.toml", setting);
        assert_fixed(&project.aprd(REPAIR).succeeds().json());
    }
}

#[test]
#[ignore = "tests/run --full"]
fn a_green_run_from_gradles_build_cache_expires_the_branches() {
    let user = User::new();
    let project = gate(&user, Tool::GradleWrapper);
    project.write_class("Gate", &GATE.replace('>', ">="));
    project.write(
        "settings.gradle",
        project.read("settings.gradle") + "\nbuildCache.local.directory = file('../cache')\n",
    );
    project.write("aprd.toml", "first = true\nonly = ['regression']\n");
    project.start_here();
    project.aprd("init").succeeds();
    project.build("test --build-cache").succeeds();
    project.write_class("Gate", GATE);
    project.build("test --build-cache").exits(1);
    project.await_outcome(1, Outcome::Repaired);

    project.git("checkout src");
    project.build("test --build-cache").succeeds().says(":test FROM-CACHE");

    project.await_repair(1, |repair| repair.patches[0].expired);
}

#[test]
#[ignore = "tests/run --full"]
fn an_up_to_date_test_task_counts_as_a_green_run_and_another_branchs_failures_are_not_shown() {
    let user = User::new();
    let project = gate(&user, Tool::GradleWrapper);
    project.write_class("Gate", &GATE.replace('>', ">="));
    project.write("aprd.toml", "first = true\nonly = ['regression']\n");
    project.start_here();
    project.aprd("init").succeeds();
    project.build("test").succeeds();
    project.git("switch -c feature");
    project.write_class("Gate", GATE);
    project.aprd("repair").succeeds();

    project.git("switch main");
    project.aprd("status").succeeds().says("no test run on this branch since the one on feature");
    project.git("switch feature");
    project.git("checkout src");
    project.build("test").succeeds().says(":test UP-TO-DATE");

    project.await_repair(1, |repair| repair.patches[0].expired);
}
