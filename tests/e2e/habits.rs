//! Habits of tests, and of the JVMs that run them, which trip up tools that run them again.

use aprd_api::Repair;

use crate::support::gate::*;
use crate::support::pom::*;
use crate::support::{Tool, User, distribution, installed, source_of};

const GATE_TEST: &str = "src/test/java/app/GateTest.java";

#[test]
fn the_worker_has_the_builds_arguments_folder_assertions_and_filters_and_adds_no_member() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    add_properties(
        &project,
        "<late>-Dadult=18</late><argLine>@{late} -Xss2m</argLine><excludedGroups>old</excludedGroups>",
    );
    project.write("src/test/resources/junit-platform.properties", "junit.jupiter.execution.parallel.enabled=true\njunit.jupiter.execution.parallel.mode.default=concurrent");
    project.write("src/test/resources/child.txt", "17");
    project.write_tests(
        "GateTest",
        r#"@Test void admitsAdults() throws Exception {
          int child = Integer.parseInt(java.nio.file.Files.readString(java.nio.file.Path.of("src/test/resources/child.txt")));
          assertEquals(1, Gate.class.getDeclaredMethods().length + Gate.class.getDeclaredFields().length);
          assert Gate.admits(Integer.getInteger("adult")) && Gate.admits(19) && !Gate.admits(child);
        }
        @Test void refusesChildren() { assertFalse(Gate.admits(3)); }
        @Test @Tag("old") void refusesAtTheEdge() { assertFalse(Gate.admits(18)); }"#,
    );
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn a_class_that_fails_before_its_tests() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project.write_tests(
        "GateTest",
        &format!("@BeforeAll static void open() {{ {CHECKS} }} @Test void runs() {{}}"),
    );
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn a_patch_that_turns_a_failure_into_a_skip_is_none() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project.write_tests(
        "GateTest",
        "@Test void admitsAdults() { Assumptions.assumeTrue(Gate.admits(40) && !Gate.admits(17)); assertTrue(Gate.admits(18)); }",
    );
    project.start_here();

    let repair: Repair = project.aprd("repair --only template --confirm 5 --json").succeeds().json();

    assert_fixed(&repair);
    let skips = |diff: &str| ["age == 18", "age <= 18", "age < 18"].iter().any(|code| diff.contains(code));
    assert!(repair.notes.is_empty() && !repair.patches.iter().any(|patch| skips(&patch.diff)), "{repair:#?}");
}

#[test]
#[ignore = "tests/run --full"]
fn a_test_that_needs_the_one_before_it() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project.write_tests(
        "GateTest",
        &format!("static boolean open; @Test void a() {{ open = true; }} @Test void b() {{ if (open) {{ {CHECKS} }} }}"),
    );
    project.replace(GATE_TEST, "class ", "@TestMethodOrder(MethodOrderer.MethodName.class) class ");
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn a_test_that_loads_its_own_copy_of_the_class() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project.write_tests(
        "GateTest",
        r#"static boolean admits(int age) throws Exception {
          java.net.URL[] classes = {Gate.class.getProtectionDomain().getCodeSource().getLocation()};
          Class<?> copy = new java.net.URLClassLoader(classes, null).loadClass("app.Gate");
          return (boolean) copy.getMethod("admits", int.class).invoke(null, age);
        }
        @Test void admitsAdults() throws Exception { assertTrue(admits(18) && admits(19) && !admits(17)); }"#,
    );
    project.write_class("Gate", &GATE.replace(">", ">="));
    project.start_here();
    project.write_class("Gate", GATE);

    assert_fixed(&project.aprd(REPAIR).succeeds().json());
}

#[test]
#[ignore = "tests/run --full"]
fn a_class_too_large_to_measure_is_named_and_costs_only_itself() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project
        .write_class("Table", &format!("static int sum(int n) {{\n{}return n;\n}}", "n++;\n".repeat(20_000)));
    project.replace(GATE_TEST, "assertTrue", "Table.sum(0); assertTrue");
    project.start_here();

    let repair: Repair = project.aprd(REPAIR).succeeds().json();

    assert_fixed(&repair);
    assert_notes(&repair, "app.Table is too large");
}

#[test]
#[ignore = "tests/run --full"]
fn generated_code_is_never_patched() {
    let user = User::new();
    let project = gate(&user, Tool::GradleWrapper);
    project.write("Gate.template", project.read(&source_of("Gate")));
    std::fs::remove_file(project.root.join(source_of("Gate"))).unwrap();
    let generator = "sourceSets.main.java.srcDir(tasks.register('expand', Copy) {
        from 'Gate.template'; rename { 'app/Gate.java' }; into layout.buildDirectory.dir('expanded') })";
    project.write("build.gradle", project.read("build.gradle") + generator);
    project.start_here();

    project.aprd(REPAIR).exits(1).says("no Java code that aprd may edit");
}

#[test]
#[ignore = "tests/run --full"]
fn a_class_path_longer_than_any_argument_on_java_8_and_later() {
    for home in &installed("APRD_TEST_JDKS")[..2] {
        let user = User::new().with_variable("JAVA_HOME", home);
        let project = gate(&user, Tool::Maven);
        let jars: Vec<_> = (0..600)
            .map(|number| {
                let jar = user.home.join(format!("many jars/{number:0>220}.jar"));
                project.write(&jar, [&b"PK\x05\x06"[..], &[0; 18]].concat());
                jar.display().to_string()
            })
            .collect();
        let name = "maven.test.additionalClasspath";
        add_properties(&project, &format!("<{name}>{}</{name}>", jars.join(",")));
        project.replace("pom.xml", "release>17<", "release>8<");
        assert_repaired(&project);
    }
}

#[test]
#[ignore = "tests/run --full"]
fn a_project_with_mavens_wrapper_is_built_through_it() {
    let user = User::new();
    let wrappers_home = user.home.join("wrapper");
    let user = user.with_variable("MAVEN_USER_HOME", &wrappers_home);
    let project = gate(&user, Tool::Maven);
    let address = distribution(&user, &installed("APRD_TEST_MAVENS")[1]);
    project.build("org.apache.maven.plugins:maven-wrapper-plugin:3.3.4:wrapper -Dtype=bin").succeeds();
    project.write(".mvn/wrapper/maven-wrapper.properties", format!("distributionUrl={address}\n"));

    assert_repaired(&project);

    assert!(wrappers_home.join("wrapper/dists").is_dir());
}
