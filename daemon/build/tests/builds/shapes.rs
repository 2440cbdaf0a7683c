//! Builds of less usual shapes, and the plugins as their own builds publish them.

use std::fs;
use std::path::Path;

use aprd_api::TestOutcome::{Failed, Passed};
use aprd_api::{BuildTool, TestRun};
use aprd_build::{BuildJob, Project, fill_results, run_tests};
use aprd_host::{Cancel, Jdk};

use crate::daemon::{MESSAGE, MockDaemon};
use crate::fixture::{Fixture, copy, outcomes, write};

fn edit(file: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(old));
    write(file, text.replacen(old, new, 1));
}

fn wire(fixture: &Fixture) -> MockDaemon {
    fixture.wiring().add(&fixture.root.join("aprd")).unwrap();
    MockDaemon::start(&fixture.folders.home)
}

fn task_names(run: &TestRun) -> Vec<&str> {
    let mut names: Vec<_> = run.tasks.iter().map(|task| task.name.as_str()).collect();
    names.sort();
    names
}

/// A JDK at another path, which is all that a toolchain needs to be told from the build's own.
fn second_jdk(folder: &Path) -> std::path::PathBuf {
    let (real, home) = (Jdk::find().unwrap().home, folder.join("jdk"));
    for tool in ["bin/java", "bin/javac"] {
        write(&home.join(tool), format!("#!/bin/sh\nexec '{}' \"$@\"\n", real.join(tool).display()));
        fs::set_permissions(home.join(tool), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }
    home
}

#[test]
#[ignore = "tests/run --full"]
fn old_surefires_junit_4_toolchains_and_second_executions_are_described() {
    let mut fixture = Fixture::new(BuildTool::Maven, None);
    // Surefire 2.22 cannot start a JVM in a path with an apostrophe, as the fixture's has.
    let scratch = tempfile::tempdir().unwrap();
    fixture.project.directory = scratch.path().canonicalize().unwrap();
    let root = &fixture.project.directory;
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/vintage"), root);
    let jdk = second_jdk(root);
    let toolchains = format!(
        "<toolchains><toolchain><type>jdk</type><provides><id>second</id></provides>\
         <configuration><jdkHome>{}</jdkHome></configuration></toolchain></toolchains>",
        jdk.display()
    );
    write(&root.join("toolchains.xml"), toolchains);
    let daemon = wire(&fixture);
    for version in ["2.12.4", "2.22.2", "3.2.5"] {
        fixture.build(&[
            "test",
            "-t",
            "toolchains.xml",
            "-Dmaven.test.failure.ignore",
            &format!("-Dsurefire={version}"),
        ]);
        let mut run = daemon.only_run();
        fill_results(&mut run).unwrap();
        assert_eq!(task_names(&run), ["shop:vintage:checks", "shop:vintage:test"]);
        assert_eq!(run.tasks.iter().map(|task| task.results.len()).collect::<Vec<_>>(), [1, 1]);
        assert_eq!((&run.tasks[0].java_home, &run.modules[0].compiler.java_home), (&jdk, &jdk));
        assert!(run.tasks[0].class_path.iter().any(|jar| jar.ends_with("junit-4.13.2.jar")));
        assert!(run.tasks[0].class_path.contains(&root.join("extra")));
        assert!(run.tasks[1].filters.include_tests.contains(&"*Check.*".to_owned()));

        let tasks = ["shop:vintage:checks".to_owned()];
        let job = BuildJob { tasks: &tasks, ..BuildJob::new(&run.invocation, root, root) };
        let built = run_tests(&fixture.folders, &job, &Cancel::default()).unwrap();
        assert_eq!((built.errors.as_str(), outcomes(&built.run)), ("", vec![("fails".to_owned(), Failed)]));

        let check = root.join("src/test/java/shop/StockCheck.java");
        edit(&check, "assertEquals(1", "System.exit(3); assertEquals(1");
        let built = run_tests(&fixture.folders, &job, &Cancel::default()).unwrap();
        assert!(!built.completed && built.errors.contains("forked VM"), "{version}: {}", built.errors);
        edit(&check, "System.exit(3); ", "");
    }
}

#[test]
#[ignore = "tests/run --full"]
fn a_wrapper_an_included_build_and_an_opted_in_task_are_described() {
    let mut fixture = Fixture::new(BuildTool::Gradle, None);
    let root = fixture.project.directory.clone();
    // Builds that run before the root build has its settings or its projects.
    let logic = "pluginManagement { includeBuild 'logic' }\nplugins { id 'early' }";
    write(&root.join("settings.gradle"), format!("{logic}\ninclude 'app'\nincludeBuild 'core'\n"));
    let early = "gradlePlugin.plugins.create('early') { id = 'early'; implementationClass = 'Early' }";
    write(&root.join("logic/build.gradle"), format!("plugins {{ id 'java-gradle-plugin' }}\n{early}"));
    let class =
        "public class Early implements org.gradle.api.Plugin<Object> { public void apply(Object target) {} }";
    write(&root.join("logic/src/main/java/Early.java"), class);
    write(&root.join("buildSrc/src/main/java/Helper.java"), "class Helper {}");
    write(&root.join("core/settings.gradle"), "");
    edit(&root.join("core/build.gradle"), "def stamp", "group = 'shop'\ndef stamp");
    let checks = "tasks.register('checks', Test) { useJUnitPlatform(); filter.includeTestsMatching '*.asks*'\n\
                  testClassesDirs = sourceSets.test.output.classesDirs; classpath = sourceSets.test.runtimeClasspath }";
    edit(&root.join("app/build.gradle"), "project(':core')\n}", &format!("'shop:core'\n}}\n{checks}"));
    write(&root.join("gradle.properties"), "aprd.tasks=checks\norg.gradle.unsafe.isolated-projects=true\n");
    add_wrapper(&fixture);
    fixture.project = Project::detect(&root, &root).unwrap();
    assert_eq!(fixture.invocation().executable, root.join("gradlew"));

    // An empty cache, so that the plugin is compiled against the wrapper's Gradle.
    let shared_cache = std::mem::replace(&mut fixture.folders.cache, fixture.root.join("cache"));
    let daemon = wire(&fixture);
    fixture.folders.cache = shared_cache;
    let output = fixture.build(&["test", "checks", "--continue"]).output;
    assert!(output.contains(MESSAGE) && output.contains("Configuration cache entry stored."));
    let run = daemon.only_run();
    assert_eq!(task_names(&run), [":app:checks", ":app:test"]);
    let core = run.modules.iter().find(|module| module.name == ":core").unwrap();
    assert_eq!(core.source_roots[0], root.join("core/src/main/java"));

    let built =
        run_tests(&fixture.folders, &BuildJob::new(&fixture.invocation(), &root, &root), &Cancel::default())
            .unwrap();
    assert_eq!((built.errors.as_str(), task_names(&built.run)), ("", vec![":app:checks", ":app:test"]));
}

fn add_wrapper(fixture: &Fixture) {
    let home = fixture.invocation().executable.canonicalize().unwrap().ancestors().nth(2).unwrap().to_owned();
    let archive =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(home.file_name().unwrap()).with_added_extension("zip");
    let mut zip = zip::ZipWriter::new(fs::File::create(&archive).unwrap());
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for entry in walkdir::WalkDir::new(&home).into_iter().flatten() {
        let name = entry.path().strip_prefix(home.parent().unwrap()).unwrap().to_string_lossy();
        if entry.file_type().is_dir() {
            zip.add_directory(name, stored).unwrap();
        } else {
            zip.start_file(name, stored).unwrap();
            std::io::copy(&mut fs::File::open(entry.path()).unwrap(), &mut zip).unwrap();
        }
    }
    zip.finish().unwrap();
    let address = format!("file://{}", archive.display());
    assert!(fixture.build(&[":wrapper", "--gradle-distribution-url", &address]).succeeded());
}

fn a_published_plugin_reports(mut fixture: Fixture) {
    let plugin = fixture.choose("gradle-plugin", "maven-plugin");
    for folder in [plugin, "daemon/build/plugin-common"] {
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder), &fixture.root.join(folder));
    }
    let root = fixture.project.directory.clone();
    let scratch = tempfile::tempdir().unwrap();
    let repository = format!("file://{}", scratch.path().display());
    if fixture.project.tool == BuildTool::Gradle {
        assert!(
            fixture
                .build_in(&fixture.root.join(plugin), &["publish", &format!("-Prepository={repository}")])
                .succeeded()
        );
        let management = format!(
            "pluginManagement {{ repositories {{ maven {{ url = '{repository}' }} }} }}\nrootProject"
        );
        edit(&root.join("settings.gradle"), "rootProject", &management);
        for module in ["core", "app"] {
            edit(
                &root.join(module).join("build.gradle"),
                "apply",
                "plugins { id 'aprd' version '0.1.0' }\napply",
            );
        }
    } else {
        // A local repository of its own, since Maven never asks twice for one version.
        let local = format!(" -Dmaven.repo.local={}", scratch.path().join("local").display());
        fixture.environment.0.get_mut("MAVEN_OPTS").unwrap().push_str(&local);
        assert!(fixture.build_in(&fixture.root.join(plugin), &["install"]).succeeded());
        let extension = "<build><extensions><extension><groupId>aprd</groupId>\
                         <artifactId>aprd-maven-plugin</artifactId><version>0.1.0</version></extension></extensions>";
        edit(&root.join("pom.xml"), "<build>", extension);
    }
    fixture.environment.0.insert("APRD_HOME".into(), fixture.folders.home.display().to_string());
    let daemon = MockDaemon::start(&fixture.folders.home);
    assert!(
        fixture
            .build(&["test", fixture.choose("--continue", "-Dmaven.test.failure.ignore")])
            .output
            .contains(MESSAGE)
    );
    let mut run = daemon.only_run();
    fill_results(&mut run).unwrap();
    assert_eq!(
        (task_names(&run), run.modules.len()),
        (vec![fixture.task("app").as_str(), &fixture.task("core")], 2)
    );
    assert!(outcomes(&run).contains(&("asksForThePrice".to_owned(), Passed)));
}

#[test]
#[ignore = "tests/run --full"]
fn the_published_gradle_plugin_reports_without_init() {
    a_published_plugin_reports(Fixture::new(BuildTool::Gradle, None));
}

#[test]
#[ignore = "tests/run --full"]
fn the_published_maven_extension_reports_without_init() {
    a_published_plugin_reports(Fixture::new(BuildTool::Maven, None));
}
