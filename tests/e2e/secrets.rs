//! No secret leaves by any way, whichever way it came in.

use std::path::Path;

use aprd_api::{Outcome, Repair};

use crate::support::gate::*;
use crate::support::pom::*;
use crate::support::{Project, Tool, User, files_below, source_of};

/// Every made-up secret starts with this, and no source holds it.
const MARK: &str = "canary0";

fn made_up(kind: &str) -> String {
    format!("{MARK}{kind}{}", "k3Jx9".repeat(15))
}

/// Its tests quote a variable of the shell's, one that only the test task has, and a value from a file.
fn leaky_project(user: &User) -> Project<'_> {
    let project = gate(user, Tool::Maven);
    // Too short and too plain to look like a token, and in no file as a whole.
    let (start, end) = MARK.split_at(3);
    add_properties(&project, &format!("<a>{start}</a><b>{end}</b><c>task</c>"));
    configure_surefire(
        &project,
        "<environmentVariables><TASK_TOKEN>${a}${b}${c}</TASK_TOKEN></environmentVariables>",
    );
    project.write_class("Gate", &GATE.replace("{\n", "{\n  String held = System.getenv(\"SHELL_TOKEN\");\n"));
    project.write_tests(
        "GateTest",
        &format!(
            r#"static String[] tokens() {{ return new String[] {{System.getenv("SHELL_TOKEN"), System.getenv("TASK_TOKEN")}}; }}
            @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.MethodSource("tokens")
            void admitsWith(String token) {{ {CHECKS} }}
            @Test void admitsAdults() throws Exception {{
              String file = new String(GateTest.class.getResourceAsStream("/local.properties").readAllBytes());
              assertTrue(Gate.admits(18), file + String.join(" ", tokens()) + " " + tokens()[0].substring(0, 20) + "...");
            }}"#
        ),
    );
    let reporter = "org.apache.maven.plugin.surefire.extensions.junit5.JUnit5Xml30StatelessReporter";
    let phrased = format!(
        r#"<statelessTestsetReporter implementation="{reporter}"><usePhrasedTestCaseMethodName>true</usePhrasedTestCaseMethodName></statelessTestsetReporter>"#
    );
    project.replace("pom.xml", "<environmentVariables>", &format!("{phrased}<environmentVariables>"));
    project.write("aprd.toml", "first = true\nonly = ['template']\n");
    project.start_here();
    project.write("src/test/resources/local.properties", format!("db.password={}\n", made_up("file")));
    project
}

fn user_with_a_secret() -> User {
    User::new().with_variable("SHELL_TOKEN", made_up("shell")).with_variable("APRD_LOG", "aprd=debug")
}

fn files_with_the_mark(folder: &Path) -> Vec<String> {
    let holds = |bytes: &[u8]| bytes.windows(MARK.len()).any(|part| part == MARK.as_bytes());
    files_below(folder)
        .into_iter()
        .filter(|(_, bytes)| holds(bytes))
        .map(|(path, _)| path.display().to_string())
        .collect()
}

fn assert_nothing_leaked(user: &User, project: &Project, repair: &Repair) {
    assert_fixed(repair);
    assert_eq!(repair.snapshot.left_out, ["src/test/resources/local.properties"]);
    let quoting = repair.failures.iter().find(|failure| failure.test.contains("admitsAdults")).unwrap();
    for name in ["${db.password}", "${SHELL_TOKEN} ${TASK_TOKEN} ${SHELL_TOKEN}"] {
        assert!(quoting.message.contains(name), "{quoting:?}");
    }
    assert_eq!(repair.failing_tests.len(), 3, "{repair:#?}");

    project.aprd("start").succeeds();
    let page = user.request(&format!("/api/status?secret={}", user.address().secret), &[], None).1;
    project.aprd("stop").succeeds();
    let objects = project.git("cat-file --batch-all-objects --batch");
    for text in [page, objects, project.git("for-each-ref"), project.aprd("show").succeeds().stdout] {
        assert!(text.len() > 50 && !text.contains(MARK), "{text}");
    }
    assert_eq!(files_with_the_mark(&user.aprd_home()), [""; 0]);
}

#[test]
fn aprd_repair_leaks_no_secret() {
    let user = user_with_a_secret();
    let project = leaky_project(&user);
    let finished = project.aprd("repair --json --out ../out").succeeds();
    assert!(!finished.to_string().contains(MARK), "{finished}");
    assert_eq!(files_with_the_mark(&project.root.join("../out")), [""; 0]);
    assert_nothing_leaked(&user, &project, &finished.json());
}

#[test]
#[ignore = "tests/run --full"]
fn a_plugins_run_and_a_watched_one_leak_no_secret() {
    for way_in in ["init", "watch"] {
        let user = user_with_a_secret();
        let project = leaky_project(&user);
        project.aprd(way_in).succeeds();
        project.build("test").exits(1).says(MARK);
        assert_nothing_leaked(&user, &project, &project.await_outcome(1, Outcome::Repaired));
    }
}

#[test]
#[ignore = "tests/run --full"]
fn uncommitted_settings_reach_the_tests_and_no_git_object() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project.write("src/test/resources/adult.txt", "99");
    let read =
        r#"new String(GateTest.class.getResourceAsStream("/adult.txt").readAllBytes()).substring(0, 2)"#;
    project.write_tests(
        "GateTest",
        &format!("@Test void admitsAdults() throws Exception {{ assertEquals(\"18\", {read}); {CHECKS} }}"),
    );
    project.start_here();
    project.write("src/test/resources/adult.txt", format!("18 {MARK}"));
    project.write(".mvn/settings.xml", format!("<settings><!-- {MARK} --></settings>"));
    project.write(source_of("Draft"), "package app; class Draft {}");
    project.write(source_of("Private"), format!("package app; class Private {{ /* {MARK} */ }}"));
    project.write("../ignored", "Private.java\n");
    project.write(
        "../config",
        format!("[core]\nexcludesFile = {}\n", project.root.with_file_name("ignored").display()),
    );

    let config = project.root.with_file_name("config");
    let repair: Repair =
        project.aprd(REPAIR).with(|aprd| aprd.env("GIT_CONFIG_GLOBAL", config)).succeeds().json();

    assert_fixed(&repair);
    assert_eq!(repair.snapshot.left_out, [".mvn/settings.xml", "src/test/resources/adult.txt"]);
    assert_eq!(
        project.git(&format!("diff --name-only HEAD {}~", repair.patches[0].branch)),
        source_of("Draft")
    );
    assert!(!project.git("cat-file --batch-all-objects --batch").contains(MARK));
}
