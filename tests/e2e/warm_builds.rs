//! What one repair's build leaves for the next.

use std::fs;
use std::path::PathBuf;

use aprd_api::Outcome;

use crate::support::gate::{assert_fixed, gate};
use crate::support::{Tool, User, files_below, source_of, wait_for};

fn kept_files(user: &User) -> Vec<PathBuf> {
    let projects = user.aprd_home().join("projects");
    let builds = fs::read_dir(projects).unwrap().map(|project| project.unwrap().path().join("builds"));
    let files = |folder: PathBuf| files_below(&folder).into_keys().map(move |file| folder.join(file));
    builds.filter(|folder| folder.exists()).flat_map(files).collect()
}

#[track_caller]
fn assert_no_report_is_kept(user: &User) {
    let files = kept_files(user);
    let is_a_report = |file: &&PathBuf| {
        file.to_string_lossy().contains("Gate")
            && file.extension().is_some_and(|it| it == "xml" || it == "html")
    };
    assert!(files.iter().any(|file| file.ends_with("Gate.class")), "{files:#?}");
    assert_eq!(files.iter().find(is_a_report), None);
}

fn a_build_stays_warm_until_more_than_java_changes(tool: Tool, script: &str) {
    let user = User::new();
    let (project, source) = (gate(&user, tool), source_of("Gate"));
    project.write("aprd.toml", "first = true\npatches = 1\n");
    project.start_here();
    project.aprd("init").succeeds();
    let repair = |number| {
        project.build("test").exits(1);
        assert_fixed(&project.await_outcome(number, Outcome::Repaired));
        let classes = kept_files(&user).into_iter().find(|file| file.ends_with("Gate.class")).unwrap();
        classes.ancestors().find(|folder| folder.join(script).exists()).unwrap().join("mark")
    };

    let mark = repair(1);
    fs::write(&mark, "").unwrap();
    // Builds take their project's name from its folder.
    assert_eq!(mark.parent().unwrap().file_name(), project.root.file_name());
    assert_eq!(project.git("worktree list").lines().count(), 1);
    assert_no_report_is_kept(&user);

    project.replace(&source, "age > 18", "age == 18");
    assert!(repair(2).exists());

    project.write(script, project.read(script) + "\n");
    assert!(!repair(3).exists());

    project.aprd("apply").succeeds();
    project.build("test").succeeds();
    wait_for("the green run", || {
        project.repairs()[0].patches[0].expired.then_some(()).ok_or_else(String::new)
    });
    project.aprd("status").succeeds().says("r3 tests passed since");
    project.aprd("stop").succeeds();
    assert_eq!(kept_files(&user), [""; 0].map(PathBuf::from));
}

#[test]
fn mavens_build_stays_warm_until_more_than_java_changes() {
    a_build_stays_warm_until_more_than_java_changes(Tool::Maven, "pom.xml");
}

#[test]
#[ignore = "tests/run --full"]
fn gradles_build_stays_warm_until_more_than_java_changes() {
    a_build_stays_warm_until_more_than_java_changes(Tool::GradleWrapper, "build.gradle");
}

#[test]
#[ignore = "tests/run --full"]
fn no_report_stays_of_a_confirmation_that_took_two_builds() {
    let user = User::new();
    let project = gate(&user, Tool::GradleWrapper);
    let task = "
        tasks.register('smokeTest', Test) {
          useJUnitPlatform()
          testClassesDirs = sourceSets.test.output.classesDirs
          classpath = sourceSets.test.runtimeClasspath
        }";
    project.write("build.gradle", project.read("build.gradle") + task);
    project.write("aprd.toml", "first = true\npatches = 1\ntasks = [':smokeTest']\n");
    project.start_here();
    project.aprd("init").succeeds();

    project.build("test").exits(1);

    assert_fixed(&project.await_outcome(1, Outcome::Repaired));
    assert_no_report_is_kept(&user);
}
