//! One slip in builds, frameworks and repositories of many shapes.

use std::fs;

use aprd_api::{Outcome, Repair};

use crate::support::gate::*;
use crate::support::pom::*;
use crate::support::{Project, Tool, User, installed, source_of};

#[test]
#[ignore = "tests/run --full"]
fn testng_with_a_data_provider_and_an_excluded_group() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project.replace("pom.xml", "org.junit.jupiter<", "org.testng<");
    project.replace("pom.xml", ">junit-jupiter<", ">testng<");
    project.replace("pom.xml", "5.14.2", "7.11.0");
    project.replace("pom.xml", "<properties>", "<properties><excludedGroups>old</excludedGroups>");
    project.write(
        "src/test/java/app/GateTest.java",
        r#"package app; import org.testng.Assert; import org.testng.annotations.*;
        public class GateTest {
          @DataProvider Object[][] ages() { return new Object[][] {{17, false}, {18, true}, {19, true}}; }
          @Test(dataProvider = "ages") public void admits(int age, boolean is) { Assert.assertEquals(Gate.admits(age), is); }
          @Test(groups = "old") public void refuses() { Assert.assertFalse(Gate.admits(18)); }
        }"#,
    );
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn a_failure_that_needs_the_module_path_is_screened_through_the_build_tool() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project.write("src/main/java/module-info.java", "module app {}");
    let checks =
        format!("boolean warm = Gate.admits(3); if (Gate.class.getModule().isNamed()) {{ {CHECKS} }}");
    project.write_tests("GateTest", &format!("@Test void admitsAdults() {{ {checks} }}"));
    project.start_here();

    let repair: Repair = project.aprd(REPAIR).succeeds().json();

    assert_fixed(&repair);
    assert!(
        repair.notes.iter().any(|note| note.contains("slower")) && repair.set_aside.is_empty(),
        "{repair:#?}"
    );
}

#[test]
#[ignore = "tests/run --full"]
fn a_class_that_a_library_loads_by_itself_is_named_and_screened_through_the_build_tool() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project.write_tests(
        "GateTest",
        r#"@Test void admitsAdults() throws Exception {
          var admits = Assertions.class.getClassLoader().loadClass("app.Gate").getMethod("admits", int.class);
          assertEquals("[false, true, true]", "" + java.util.List.of(admits.invoke(null, 17), admits.invoke(null, 18), admits.invoke(null, 19)));
        }"#,
    );
    project.start_here();

    let repair: Repair = project.aprd(REPAIR).succeeds().json();

    assert_fixed(&repair);
    assert_notes(&repair, "loads app.Gate through the system class loader");
}

#[test]
#[ignore = "tests/run --full"]
fn a_modular_project_with_nested_parameterised_and_dynamic_tests() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    project.write("src/main/java/module-info.java", "module app { requires java.logging; }");
    project.write_tests(
        "GateTest",
        &format!(
            r#"@Nested class Adults {{
              @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {{18, 19}})
              void enter(int age) {{ assertTrue(Gate.admits(age)); }}
            }}
            @TestFactory DynamicTest edge() {{ return DynamicTest.dynamicTest("at the edge", () -> {{ {CHECKS} }}); }}"#
        ),
    );
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn lombok_with_mockitos_spies_and_static_mocks() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    depend_on(
        &project,
        &["org.projectlombok:lombok:1.18.42:provided", "org.mockito:mockito-core:5.20.0:test"],
    );
    project.write_class(
        "Gate",
        "@lombok.Getter @lombok.Setter private boolean open;\nstatic int year() {\n  return 0;\n}\n\
         boolean admits(int born) {\n  int age = year() - born;\n  return isOpen() && age > 18;\n}",
    );
    project.write_tests(
        "GateTest",
        "@Test void admitsAdults() {
          Gate gate = org.mockito.Mockito.spy(new Gate());
          gate.setOpen(true);
          try (var statics = org.mockito.Mockito.mockStatic(Gate.class)) {
            statics.when(Gate::year).thenReturn(2020);
            assertTrue(gate.admits(2002) && gate.admits(2001) && !gate.admits(2003));
          }
        }",
    );
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn a_spring_boot_test() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    depend_on(&project, &["org.springframework.boot:spring-boot-starter-test:3.5.6"]);
    project.replace("pom.xml", "5.14.2", "5.12.2");
    project.write(source_of("Gate"), format!("package app;\n@org.springframework.boot.autoconfigure.SpringBootApplication\npublic class Gate {{\n{}\n}}\n", GATE.replace("static ", "")));
    let members = format!(
        "@org.springframework.beans.factory.annotation.Autowired Gate gate; @Test void admitsAdults() {{ {} }}",
        CHECKS.replace("Gate", "gate")
    );
    project.write_tests("GateTest", &members);
    project.replace(
        "src/test/java/app/GateTest.java",
        "class ",
        "@org.springframework.boot.test.context.SpringBootTest class ",
    );
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn a_spock_specification() {
    let user = User::new();
    let project = gate(&user, Tool::GradleWrapper);
    fs::remove_dir_all(project.root.join("src/test")).unwrap();
    project.replace("build.gradle", "java-library", "groovy");
    project.replace(
        "build.gradle",
        "org.junit.jupiter:junit-jupiter:5.14.2",
        "org.spockframework:spock-core:2.3-groovy-4.0",
    );
    project.write(
        "src/test/groovy/app/GateSpec.groovy",
        "package app\nclass GateSpec extends spock.lang.Specification {\n def 'admits #age'() {\n expect:\n Gate.admits(age) == is\n \
         where:\n age | is\n 17 | false\n 18 | true\n 19 | true\n }\n}",
    );
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn a_kotlin_test() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    fs::remove_dir_all(project.root.join("src/test")).unwrap();
    depend_on(&project, &["org.jetbrains.kotlin:kotlin-stdlib:2.1.20:test"]);
    add_plugin(
        &project,
        "org.jetbrains.kotlin:kotlin-maven-plugin:2.1.20",
        "test-compile",
        "<sourceDirs><dir>src/test/kotlin</dir></sourceDirs>",
    );
    project.write(
        "src/test/kotlin/GateTest.kt",
        format!("package app\nimport org.junit.jupiter.api.Assertions.*\nclass GateTest {{ @org.junit.jupiter.api.Test fun `admits adults`() {{ {CHECKS} }} }}"),
    );
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn failsafe_only_once_it_is_opted_in() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    add_plugin(&project, "org.apache.maven.plugins:maven-failsafe-plugin:3.5.3", "integration-test", "");
    project.write_tests("GateTest", "@Test void refusesChildren() { assertFalse(Gate.admits(3)); }");
    project.write_tests("GateIT", &format!("@Test void admitsAdults() {{ {CHECKS} }}"));
    project.write("aprd.toml", "first = true\nonly = ['template']\n");
    project.start_here();
    project.aprd("init").succeeds();

    assert!(!project.build("verify").succeeds().stdout.contains("aprd: repairing"));
    project.build("verify -Daprd.tasks=integration-test").succeeds().says("aprd: repairing");

    assert_fixed(&project.await_outcome(1, Outcome::Repaired));
}

#[test]
#[ignore = "tests/run --full"]
fn a_build_plugin_that_cannot_read_a_linked_worktree() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    add_plugin(&project, "pl.project13.maven:git-commit-id-plugin:2.2.1", "revision", "");
    assert_repaired(&project);
    assert_eq!(project.git("worktree list").lines().count(), 1);
    project.git("fsck --strict");
}

#[test]
#[ignore = "tests/run --full"]
fn java_8_to_25_with_records_sealed_types_and_pattern_switches() {
    const MODERN: &str = "sealed interface Guest {}\nrecord Person(int age) implements Guest {}\nrecord Pet() implements Guest {}\n\
        static boolean admits(int years) {\n  Guest guest = new Person(years);\n  return switch (guest) {\n    \
        case Person(int age) -> age > 18;\n    case Pet pet -> false;\n  };\n}";
    for (version, home) in [8, 21, 25].into_iter().zip(installed("APRD_TEST_JDKS")) {
        let user = User::new().with_variable("JAVA_HOME", home);
        let project = gate(&user, Tool::Maven);
        project.replace("pom.xml", "release>17<", &format!("release>{version}<"));
        project.write_class("Gate", if version == 8 { GATE } else { MODERN });
        assert_repaired(&project);
    }
}

/// The bug is in one module and the test in another, in a subfolder, on another JDK than Gradle's.
#[test]
#[ignore = "tests/run --full"]
fn every_gradle_with_kotlin_scripts_the_configuration_cache_and_a_toolchain() {
    let toolchain = installed("APRD_TEST_JDKS").remove(1);
    for gradle in installed("APRD_TEST_GRADLES") {
        let user = User::new().with_first_on_the_path(&gradle).with_variable("LC_ALL", "C.UTF-8");
        let project = gate(&user, Tool::Maven);
        let build = project.root.join("café app");
        for (part, module) in [("main", "core"), ("test", "checks")] {
            fs::create_dir_all(build.join(module).join("src")).unwrap();
            fs::rename(project.root.join("src").join(part), build.join(module).join("src").join(part))
                .unwrap();
        }
        fs::remove_file(project.root.join("pom.xml")).unwrap();
        let java = "plugins { `java-library` }\nrepositories { mavenCentral() }\njava { toolchain { languageVersion.set(JavaLanguageVersion.of(21)) } }\n\
            tasks.withType<JavaCompile> { options.release.set(17) }\n";
        let tests = r#"dependencies { implementation(project(":core")); testImplementation("org.junit.jupiter:junit-jupiter:5.14.2")
            testRuntimeOnly("org.junit.platform:junit-platform-launcher") }
            tasks.test { useJUnitPlatform() }"#;
        let properties = format!(
            "org.gradle.unsafe.configuration-cache=true\norg.gradle.java.installations.paths={}\n",
            toolchain.display()
        );
        for (file, text) in [
            ("settings.gradle.kts", r#"include("core", "checks")"#),
            ("core/build.gradle.kts", java),
            ("checks/build.gradle.kts", &format!("{java}{tests}")),
            ("gradle.properties", &properties),
            ("aprd.toml", "first = true\nonly = ['template']\n"),
            (".gitignore", "build/\n.gradle/\n"),
        ] {
            project.write(build.join(file), text);
        }
        project.start_here();
        user.aprd(&build, "init --user").succeeds();

        user.run(&build, &gradle, "test").exits(1).says("aprd: repairing");

        assert_fixed(&project.await_outcome(1, Outcome::Repaired));
        user.aprd(&build, "init --user --remove").succeeds().says("Deleted");
    }
}

#[test]
#[ignore = "tests/run --full"]
fn tests_that_run_on_a_newer_jdk_than_the_compiler() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    let java = installed("APRD_TEST_JDKS").remove(2).join("bin/java");
    project.replace("pom.xml", "<properties>", &format!("<properties><jvm>{}</jvm>", java.display()));
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn a_shallow_clones_linked_worktree_in_a_rebase_with_autocrlf() {
    let user = User::new();
    let origin = gate(&user, Tool::Maven);
    origin.start_here();
    origin.git("commit --allow-empty -m Second");
    user.run(&origin.root, "git", "clone --depth 1 --no-local -c core.autocrlf=true . ../shallow").succeeds();
    origin.git("-C ../shallow worktree add -b work ../linked");
    origin.git("-C ../linked commit --allow-empty -m Third");
    let linked = origin.root.with_file_name("linked");
    user.run(&linked, "git", "-c user.name=Dev -c user.email=dev@example.org rebase --exec false HEAD~")
        .exits(1);

    assert_fixed(&user.aprd(&linked, REPAIR).succeeds().json());

    user.aprd(&linked, "apply").succeeds();
    assert!(fs::read_to_string(linked.join(source_of("Gate"))).unwrap().contains("age >= 18;\r\n"));
    assert!(origin.git("-C ../linked status").contains("rebase in progress"));
}

fn is_confirmed_beside_a_broken_module(project: &Project, build: &str) {
    project.write("broken/src/main/java/Broken.java", "class Broken { Missing field; }");
    project.write("aprd.toml", "first = true\n");
    project.start_here();
    project.aprd("init").succeeds();

    project.build(build).exits(1).says("aprd: repairing");

    let repair = project.await_outcome(1, Outcome::Repaired);
    assert_fixed(&repair);
    assert_notes(&repair, "The whole project does not build");
}

#[test]
fn a_broken_maven_module_that_the_user_leaves_out() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    let pom = project.read("pom.xml");
    project.write("gate/pom.xml", &pom);
    fs::rename(project.root.join("src"), project.root.join("gate/src")).unwrap();
    project.write("broken/pom.xml", pom.replace(">lending<", ">broken<"));
    project.write(
        "pom.xml",
        "<project><modelVersion>4.0.0</modelVersion><groupId>app</groupId><artifactId>all</artifactId>\
         <version>1</version><packaging>pom</packaging>\
         <modules><module>gate</module><module>broken</module></modules></project>",
    );
    is_confirmed_beside_a_broken_module(&project, "test -pl gate");
}

#[test]
#[ignore = "tests/run --full"]
fn a_broken_gradle_project_that_the_user_leaves_out() {
    let user = User::new();
    let project = gate(&user, Tool::GradleWrapper);
    project.write("settings.gradle", project.read("settings.gradle") + "\ninclude 'broken'\n");
    project.write("broken/build.gradle", "plugins { id 'java' }");
    is_confirmed_beside_a_broken_module(&project, ":test");
}

#[test]
#[ignore = "tests/run --full"]
fn java_tool_options_with_another_collector() {
    let user = User::new().with_variable("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC");
    // An empty cache, so that aprd's own Java is compiled under it too.
    let cache = user.home.join("cache");
    let shared = aprd_host::Folders::from_environment().unwrap().cache;
    fs::create_dir(&cache).unwrap();
    for download in ["models", "onnxruntime", "encoders"].iter().filter(|name| shared.join(name).exists()) {
        std::os::unix::fs::symlink(shared.join(download), cache.join(download)).unwrap();
    }
    let user = user.with_variable("APRD_CACHE", cache);
    let project = gate(&user, Tool::Maven);
    project.aprd("init").succeeds();
    assert_repaired(&project);
}

#[test]
#[ignore = "tests/run --full"]
fn the_multi_release_copy_that_the_tests_run_is_the_one_patched() {
    for tool in [Tool::Maven, Tool::GradleWrapper] {
        let user = User::new();
        let project = gate(&user, tool);
        let newer = "src/main/java17/app/Gate.java";
        project.write(newer, project.read(&source_of("Gate")));
        project.write_class("Gate", &GATE.replace("age > 18", "17 < age"));
        if tool == Tool::Maven {
            let execution = "<executions><execution><id>java17</id><goals><goal>compile</goal></goals><configuration>\
                <compileSourceRoots><root>${basedir}/src/main/java17</root></compileSourceRoots>\
                <multiReleaseOutput>true</multiReleaseOutput></configuration></execution></executions>";
            project.replace("pom.xml", "3.13.0</version>", &format!("3.13.0</version>{execution}"));
            configure_surefire(
                &project,
                "<classesDirectory>target/classes/META-INF/versions/17</classesDirectory>\
                 <additionalClasspathElements><element>${basedir}/target/classes</element></additionalClasspathElements>",
            );
        } else {
            let set = "sourceSets { java17 { java.srcDirs = ['src/main/java17'] } }
                test.classpath = sourceSets.java17.output + test.classpath";
            project.write("build.gradle", project.read("build.gradle") + set);
        }
        assert_repaired(&project);
        assert_eq!(project.repairs()[0].patches[0].file, newer);
    }
}

#[test]
#[ignore = "tests/run --full"]
fn a_source_that_is_a_link_is_named_as_the_cause() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    let (link, target) = (project.root.join(source_of("Gate")), user.home.join("Gate.java"));
    fs::rename(&link, &target).unwrap();
    std::os::unix::fs::symlink(target, link).unwrap();
    project.start_here();

    project.aprd(REPAIR).exits(1).says("Gate.java is a symbolic link to");
}
