//! Builds that the user starts, after `init`.

use std::fs;
use std::path::Path;

use aprd_api::TestOutcome::{Failed, Passed};
use aprd_api::{BuildTool, TestRun};
use aprd_build::{BuildJob, fill_results, run_tests};
use aprd_host::{Cancel, Jdk};
use walkdir::WalkDir;

use crate::daemon::{MESSAGE, MockDaemon, listen};
use crate::fixture::{Fixture, outcomes, write};

pub fn a_wired_build_describes_its_run_and_can_be_replayed(fixture: &Fixture) {
    let files = || WalkDir::new(&fixture.project.directory).into_iter().count();
    let (before, started) = (files(), std::time::SystemTime::now());
    assert_eq!(fixture.wiring().add(&fixture.root.join("aprd")).unwrap().len(), 2);
    assert_eq!(fixture.wiring().add(&fixture.root.join("aprd")).unwrap(), [""; 0]);
    assert_eq!(files(), before);
    let daemon = MockDaemon::start(&fixture.folders.home);

    let arguments: &[&str] = fixture.choose(
        &["test", "--continue", "-Ptoken=s3cret value", "-Dshop.mode=plain"],
        &["test", "-Dmaven.test.failure.ignore", "-Pnorth", "-Dshop.token=s3cret value", "-Dshop.mode=plain"],
    );
    let output = fixture.build(arguments).output;
    assert!(output.contains(MESSAGE) && !output.contains("deprecated"));
    let mut run = daemon.only_run();
    fill_results(&mut run).unwrap();
    check_description(fixture, &run, &fixture.project.directory);
    assert_eq!(run.invocation.environment.0["SHOP_SHELL"], "from the shell");
    assert_eq!(run.invocation.arguments, fixture.choose(&[][..], &["-Pnorth"]));
    let properties: Vec<_> = run.invocation.system_properties.0.keys().collect();
    assert_eq!(
        properties,
        fixture.choose(&["shop.mode"][..], &["maven.test.failure.ignore", "shop.mode", "shop.token"])
    );

    if fixture.project.tool == BuildTool::Gradle {
        assert!(fixture.build(arguments).output.contains("Reusing configuration cache"));
        let again = daemon.only_run();
        assert_eq!(
            again.tasks.iter().map(|task| &task.name).collect::<Vec<_>>(),
            [":core:test"],
            "app is up to date, which a build that fails does not report"
        );
        assert_eq!(Some(&again.modules[0]), run.modules.iter().find(|module| module.name == ":core"));
        assert_eq!(again.invocation.project_properties, run.invocation.project_properties);
    }

    // The same folder too, where `init` is in force, Gradle is up to date and old reports lie about.
    let (directory, worktree) = (&fixture.project.directory, fixture.checkout("work tree"));
    let built = run_tests(
        &fixture.folders,
        &BuildJob::new(&run.invocation, directory, &worktree),
        &Cancel::default(),
    )
    .unwrap();
    assert!(built.completed, "{}", built.errors);
    check_description(fixture, &built.run, &worktree);
    let (tasks, tests) = ([fixture.task("app")], ["Ca*Test#sees*".to_owned()]);
    let job =
        BuildJob { tasks: &tasks, tests: &tests, ..BuildJob::new(&run.invocation, directory, directory) };
    let built = run_tests(&fixture.folders, &job, &Cancel::default()).unwrap();
    assert_eq!(outcomes(&built.run), [("seesTheBuildsSettings".to_owned(), Passed)], "{}", built.errors);
    assert!(!built.run.tasks[0].filters.command_line.is_empty());
    assert_eq!(daemon.runs().len(), 0, "aprd's own builds never notify");
    let is_log = |entry: &walkdir::DirEntry| entry.file_name().to_string_lossy().ends_with(".out.log");
    let is_new = |entry: &walkdir::DirEntry| entry.metadata().unwrap().modified().unwrap() > started;
    let cached = WalkDir::new(&fixture.folders.cache).into_iter().flatten();
    assert_eq!(cached.filter(is_log).filter(is_new).count(), 0, "the docs say to cache this folder");

    let green = fixture.choose(&["test", "--tests", "*.adds*"][..], &["test", "-Dtest=*#adds*"]);
    assert!(fixture.build_in(&directory.join("core"), green).succeeded());
    let run = daemon.only_run();
    assert_eq!(&run.invocation.directory, directory);
    assert_eq!(run.tasks[0].filters.command_line, [fixture.choose("*.adds*", "*#adds*")]);
    assert!(run.invocation.system_properties.0.is_empty(), "{:?}", run.invocation.system_properties);
    assert!(fixture.build_in(&worktree.join("core"), green).succeeded());
    assert_eq!(daemon.runs().len(), 0, "another folder is not wired");
}

fn check_description(fixture: &Fixture, run: &TestRun, root: &Path) {
    let expected = [
        ("addsPostage", Passed),
        ("asksForThePrice", Passed),
        ("nothingIsFree", Failed),
        ("seesTheBuildsSettings", Passed),
    ];
    assert_eq!(outcomes(run), expected.map(|(name, outcome)| (name.to_owned(), outcome)));
    assert_eq!((run.invocation.tool, run.invocation.directory.as_path()), (fixture.project.tool, root));
    assert!(run.invocation.executable.is_file() && run.started_at_ms < run.finished_at_ms);
    assert_eq!((run.tasks.len(), run.modules.len()), (2, 2), "no test reaches `unused`");

    let module = |name| run.modules.iter().find(|module| module.directory == root.join(name)).unwrap();
    let (core, app) = (module("core"), module("app"));
    assert_eq!(core.source_roots, [root.join("core/src/main/java")]);
    assert!(core.other_roots.contains(&root.join("core/src/test/java")));
    assert!(core.other_roots.iter().all(|other| other.starts_with(root.join("core/src"))), "{core:?}");
    assert!(core.output_dirs[0].join("shop/Price.class").is_file());
    assert_eq!(app.compiler.options, ["--release", "8", "-parameters"]);
    assert_eq!(app.compiler.encoding.as_deref(), Some("UTF-8"));
    assert_eq!(app.compiler.class_path, core.output_dirs[..1]);
    assert_eq!(app.compiler.processor_path, fixture.choose(Some(Vec::new()), None));
    Jdk::at(&app.compiler.java_home).unwrap();

    let task = run.tasks.iter().find(|task| task.name == fixture.task("app")).unwrap();
    assert_eq!(task.module, app.name);
    Jdk::at(&task.java_home).unwrap();
    assert!(task.class_path.contains(fixture.choose(core.archive.as_ref().unwrap(), &core.output_dirs[0])));
    assert!(task.class_path.iter().any(|entry| entry.ends_with("junit-jupiter-engine-5.14.2.jar")));
    assert!(task.test_class_dirs[0].join("shop/CartTest.class").is_file());
    let mut arguments: Vec<_> =
        task.jvm_arguments.iter().filter(|argument| !argument.starts_with("-D")).collect();
    arguments.sort();
    assert_eq!(arguments, ["-Xmx200m", "-Xss2m", "-ea"]);
    assert_eq!(task.system_properties.0["shop.flavour"], "crème brûlée");
    assert_eq!(task.system_properties.0["shop.token"], "s3cret value");
    let built_in = |name: &String| {
        ["java.", "user.", "maven.home", "maven.ext"].iter().any(|start| name.starts_with(start))
    };
    assert!(!task.system_properties.0.keys().any(built_in), "{:?}", task.system_properties);
    assert_eq!(task.environment.0.keys().collect::<Vec<_>>(), ["SHOP_REGION"]);
    assert_eq!(task.working_directory, root.join("app/src"));
    assert_eq!(task.filters.exclude_tags, ["slow"]);
    assert!(
        task.filters.exclude_tests.contains(&"*Manual*.*".to_owned()) && task.filters.command_line.is_empty()
    );
}

pub fn a_wired_build_survives_whatever_happens_to_aprd(fixture: &Fixture) {
    let rc = fixture.root.join("home/.mavenrc");
    write(&rc, "SHOP_RC=kept");
    let binary = fixture.root.join("aprd");
    fixture.wiring().add(&binary).unwrap();
    let core = fixture.project.directory.join("core");
    let failing_build = || {
        let finished = fixture.build_in(&core, &["test"]);
        assert!(
            finished.status.is_some_and(|status| !status.success())
                && finished.output.contains("nothingIsFree")
        );
        finished.output
    };

    assert!(failing_build().contains("aprd: notify in "), "without a daemon, the binary is called");
    let run: TestRun = serde_json::from_slice(&fs::read(binary.with_extension("json")).unwrap()).unwrap();
    assert_eq!(run.tasks[0].name, fixture.task("core"));
    assert_eq!(fs::read_to_string(binary.with_extension("mode")).unwrap(), "-rw-------\n");

    let _never_answers = listen(&fixture.folders.home);
    assert!(failing_build().contains("aprd: the daemon has not answered yet"));

    write(
        &core.join("src/main/java/shop/Price.java"),
        "package shop; class Price { static int total(int n) { return n * 11 / 2; } }",
    );
    fs::remove_file(&binary).unwrap();
    fs::remove_dir_all(&fixture.folders.home).unwrap();
    assert!(!fixture.wiring().is_in_force());
    let finished = fixture.build_in(&core, &["test"]);
    assert!(finished.succeeded() && !finished.output.contains("aprd:"));

    assert_eq!(fixture.wiring().remove().unwrap().len(), 1);
    assert_eq!(fixture.wiring().remove().unwrap(), [""; 0]);
    assert_eq!(fs::read_to_string(rc).unwrap(), "SHOP_RC=kept");
}
