//! Each mistake gets its cause, a remedy and the documented exit status.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;

use aprd_api::{Outcome, Repair};
use serde_json::Value;

use crate::support::faults::*;
use crate::support::{Project, Tool, User};

const USAGE: i32 = 2;
const UNUSABLE: i32 = 3;

#[test]
fn a_folder_without_a_repository_or_without_commits_is_unusable() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    let commands = ["repair", "locate", "init", "watch"];
    fs::remove_dir_all(project.root.join(".git")).unwrap();
    for command in commands {
        project.aprd(command).exits(UNUSABLE).says("not in a git repository").says("git init");
    }
    project.git("init");
    for command in commands {
        project.aprd(command).exits(UNUSABLE).says("no commits").says("Commit");
    }
}

#[test]
fn a_machine_without_a_jdk_is_told_to_install_one() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    let path = user.home.join("bin");
    fs::create_dir(&path).unwrap();
    for program in ["git", "mvn", "sh", "dirname", "uname", "ls", "expr", "tr"] {
        symlink(which::which(program).unwrap(), path.join(program)).unwrap();
    }
    for command in ["repair", "doctor"] {
        let run = project.aprd(command).with(|aprd| aprd.env("PATH", &path).env_remove("JAVA_HOME"));
        run.exits(UNUSABLE).says("No JDK").says("JAVA_HOME");
    }
}

#[test]
fn a_gradle_that_is_too_old_is_named_and_the_projects_other_build_is_still_wired_in() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::GradleWrapper);
    project.write("gradlew", "#!/bin/sh\necho 'Gradle 6.3'\n");
    project.write("gradle/wrapper/gradle-wrapper.jar", "");
    project.start_here();
    for command in ["doctor", "init", "repair"] {
        project
            .aprd(command)
            .exits(UNUSABLE)
            .says("is Gradle 6.3, and aprd needs Gradle 7")
            .says("gradle-wrapper.properties");
    }
    project.write("pom.xml", include_str!("../fixtures/parking/pom.xml"));
    project.aprd("init").succeeds().says("is Gradle 6.3").says("Run `mvn test` as usual");
}

#[test]
fn code_that_does_not_compile_is_reported_with_the_compilers_error() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    project.replace(PARKING_WRAP.file, "return fee;", "return fees;");
    project.aprd("repair").exits(UNUSABLE).says("Tariff.java").says("cannot find symbol");
    let repair: Repair = project.aprd("repair --json").exits(UNUSABLE).json();
    assert_eq!(repair.outcome, Outcome::BuildFailed);
}

#[test]
fn a_whole_report_is_read_and_a_half_written_one_is_refused_by_name() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    project.introduce(&PARKING_GUARD);
    project.build("test").exits(1);
    let report = project.read("target/surefire-reports/TEST-org.example.parking.TariffTest.xml");

    project.write("whole.xml", &report);
    let read: Value = project.aprd("report --json whole.xml").succeeds().json();
    assert_eq!((read["passed"].as_u64(), read["failed"].as_u64()), (Some(3), Some(1)));

    // Also between two tests, where what is there looks like a shorter run.
    for length in [0, report.len() / 2, report.rfind("<testcase").unwrap()] {
        project.write("half.xml", &report.as_bytes()[..length]);
        let refused = project.aprd("report --json half.xml").exits(USAGE);
        assert!(refused.stderr.contains("half.xml") && !refused.stdout.contains("passed"), "{refused}");
    }
}

#[test]
fn without_a_network_the_missing_model_is_named() {
    // A hub of the test's own, which hangs up on everyone.
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", hub.local_addr().unwrap());
    std::thread::spawn(move || hub.incoming().for_each(drop));
    let empty = tempfile::tempdir().unwrap();
    let user = User::new()
        .with_variable("HF_ENDPOINT", endpoint)
        .with_variable("HF_HUB_CACHE", empty.path().join("hub"))
        .with_variable("APRD_CACHE", empty.path().join("aprd"));
    let project = Project::new(&user, "parking", Tool::Maven);
    project.start_with(&PARKING_WRAP);
    project.aprd("repair").exits(UNUSABLE).says("SmolLM2").says("network");
}

#[test]
fn asking_for_cuda_without_a_gpu_fails_instead_of_falling_back() {
    let user = User::new().with_variable("CUDA_VISIBLE_DEVICES", "-1");
    let project = Project::new(&user, "parking", Tool::Maven);
    project.start_with(&PARKING_WRAP);
    project.aprd("repair --device cuda").exits(UNUSABLE).says("CUDA");
    assert_eq!(project.git("branch --list aprd/*"), "");
    let status: Value = project.aprd("status --json").succeeds().json();
    assert_eq!(status["daemon"]["device"], "cpu");
}

#[test]
fn wrong_arguments_are_usage_errors() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    for (arguments, named) in [
        ("repair --budget soon", "soon"),
        ("repair --since no-such-revision", "no-such-revision"),
        ("repair --at Missing.java:3", "Missing.java"),
        ("show r99", "r99"),
        ("report missing.xml", "missing.xml"),
    ] {
        project.aprd(arguments).exits(USAGE).says(named);
    }
}
