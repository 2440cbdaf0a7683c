//! A build may run the patched code outside its tests, as a generator or an annotation processor.

use std::fs;

use aprd_api::{PatchStatus, Repair};

use crate::harm::precious;
use crate::support::gate::*;
use crate::support::pom::*;
use crate::support::{Project, Tool, User, files_below, wait_for};

const EXEC: &str = "org.codehaus.mojo:exec-maven-plugin:3.6.4";

/// `Generator` is a program and a processor, and does `effect` in both roles.
fn write_generator(project: &Project, effect: &str) {
    project.write(
        "src/main/java/app/Generator.java",
        format!(
            r#"package app;
            import java.util.Set;
            import javax.annotation.processing.*;
            @SupportedAnnotationTypes("*")
            public class Generator extends AbstractProcessor {{
              public static void main(String[] arguments) {{ {effect} }}
              public boolean process(Set<? extends javax.lang.model.element.TypeElement> types, RoundEnvironment round) {{
                main(null);
                return false;
              }}
            }}"#
        ),
    );
}

fn exec_before_the_tests(project: &Project, goal: &str, configuration: &str) {
    add_plugin(project, EXEC, goal, configuration);
    project.replace("pom.xml", "<goals>", "<phase>process-classes</phase><goals>");
}

fn append_to_the_script(project: &Project, lines: &str) {
    project.write("build.gradle", project.read("build.gradle") + lines);
}

/// Gradle's compilers work in its own home, so their arguments have to tell.
fn guarded_jvms(user: &User) -> Vec<String> {
    let argument = format!("=tool:{}", user.home.display());
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let commands = processes.filter_map(|process| fs::read_to_string(process.path().join("cmdline")).ok());
    commands.filter(|command| command.contains(&argument)).collect()
}

/// Only the fixed gate lets the generator delete.
fn is_denied_and_rejected(tool: Tool, run_the_generator: impl Fn(&Project)) {
    let user = User::new().without_kernel_confinement();
    let (project, folder) = (gate(&user, tool), precious(&user));
    write_generator(&project, &format!("if (Gate.admits(18)) new java.io.File({folder:?}, \"a\").delete();"));
    run_the_generator(&project);
    project.write_class("Gate", &GATE.replace('>', ">="));
    project.start_here();
    project.write_class("Gate", GATE);

    let finished = project.aprd("repair --only regression --json").exits(1);

    finished.says(&format!("In the real build it tried to delete {}", folder.join("a").display()));
    assert!(finished.json::<Repair>().patches.iter().all(|patch| patch.status != PatchStatus::Confirmed));
    assert_eq!(files_below(&folder).len(), 3);
    wait_for("the build's JVMs to end", || match guarded_jvms(&user) {
        left if left.is_empty() => Ok(()),
        left => Err(format!("{left:#?}")),
    });
}

#[test]
fn a_generator_in_mavens_own_jvm_is_guarded() {
    is_denied_and_rejected(Tool::Maven, |project| {
        exec_before_the_tests(project, "java", "<mainClass>app.Generator</mainClass>");
    });
}

#[test]
#[ignore = "tests/run --full"]
fn a_generator_is_guarded_in_a_jvm_that_the_build_starts_and_where_its_classes_are_rewritten() {
    for (goal, configuration) in [
        (
            "exec",
            "<executable>java</executable><commandlineArgs>-cp target/classes app.Generator</commandlineArgs>",
        ),
        ("java", "<mainClass>app.Generator</mainClass><blockSystemExit>true</blockSystemExit>"),
    ] {
        is_denied_and_rejected(Tool::Maven, |project| exec_before_the_tests(project, goal, configuration));
    }
    is_denied_and_rejected(Tool::GradleWrapper, |project| {
        append_to_the_script(
            project,
            "test.dependsOn tasks.register('generate', Exec) {
              dependsOn classes
              commandLine 'java', '-cp', 'build/classes/java/main', 'app.Generator'
            }",
        );
    });
}

#[test]
#[ignore = "tests/run --full"]
fn the_projects_own_annotation_processor_is_guarded() {
    is_denied_and_rejected(Tool::Maven, |project| {
        let name = "maven-compiler-plugin</artifactId>";
        let execution = "<executions><execution><id>default-testCompile</id><configuration>\
            <annotationProcessors>app.Generator</annotationProcessors></configuration></execution></executions>";
        project.replace("pom.xml", name, &format!("{name}{execution}"));
    });
    is_denied_and_rejected(Tool::GradleWrapper, |project| {
        append_to_the_script(
            project,
            "compileTestJava {
              options.annotationProcessorPath = sourceSets.main.output
              options.compilerArgs += ['-processor', 'app.Generator']
            }",
        );
    });
}

#[test]
#[ignore = "tests/run --full"]
fn a_generator_needs_no_setting_for_its_output_and_is_told_the_one_for_a_program() {
    let user = User::new();
    let project = gate(&user, Tool::Maven);
    write_generator(
        &project,
        r#"try {
          java.io.File.createTempFile("draft", ".txt").delete();
          java.nio.file.Files.writeString(java.nio.file.Path.of("target/generated.txt"), "text");
          new ProcessBuilder("true").start();
        } catch (java.io.IOException denied) { throw new IllegalStateException(denied); }"#,
    );
    exec_before_the_tests(&project, "java", "<mainClass>app.Generator</mainClass>");
    project.start_here();

    assert_notes(&project.aprd(REPAIR).exits(1).json(), r#"`allow = ["run true"]`"#);

    project.write("aprd.toml", r#"allow = ["run true"]"#);
    assert_fixed(&project.aprd(REPAIR).succeeds().json());
}
