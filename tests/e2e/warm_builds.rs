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
    assert_eq!(project.git("worktree list").lines().count(), 1);
    let is_a_report = |file: &&PathBuf| {
        file.to_string_lossy().contains("GateTest")
            && file.extension().is_some_and(|it| it == "xml" || it == "html")
    };
    assert_eq!(kept_files(&user).iter().find(is_a_report), None);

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
