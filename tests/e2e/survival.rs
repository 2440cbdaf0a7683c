//! Hangs, kills, full disks and crowds.

use std::time::{Duration, Instant};
use std::{fs, thread};

use aprd_api::{Outcome, Repair};
use serde_json::Value;

use crate::support::faults::*;
use crate::support::{Project, Tool, User, files_below, installed, wait_for};

const QUICKLY: &str = "repair --only template --first --patches 2 --json";

fn break_the_bound(project: &Project) {
    project.replace(PARKING_WRAP.file, "<= FREE", "< FREE");
}

fn an_endless_loop_is_repaired(user: &User) {
    let project = Project::new(user, "parking", Tool::Maven);
    let counting =
        "0;\n    for (int left = ticket.getMinutes(); left > 0; left -= 60) {\n      startedHours++;\n    }";
    project.replace(
        PARKING_WRAP.file,
        "(ticket.getMinutes() + 59) / 60;",
        &counting.replace("left > 0", "left != 0"),
    );
    project.replace(PARKING_WRAP.file, "int left", "long left");
    // Where the JVM has to end, no later test tells `>` from `>=`.
    project.replace(
        "src/test/java/org/example/parking/TariffTest.java",
        "    assertEquals(600,",
        "    assertEquals(400, tariff.feeInCents(new Ticket(\"CD 45\", 120, false)));\n    assertEquals(600,",
    );
    project.start_here();

    let repair: Repair = project.aprd(&format!("{QUICKLY} --test-timeout 1")).succeeds().json();

    assert!(repair.failures[0].message.contains("ran longer than 1 s"), "{repair:#?}");
    assert!(repair.patches[0].diff.contains("left > 0"), "{repair:#?}");
}

#[test]
#[ignore = "tests/run --full"]
fn a_junit_4_test_that_loops_for_ever_is_named_and_repaired() {
    an_endless_loop_is_repaired(&User::new());
}

#[test]
#[ignore = "tests/run --full"]
fn a_test_that_loops_for_ever_is_repaired_on_a_jdk_that_cannot_stop_a_thread() {
    an_endless_loop_is_repaired(
        &User::new().with_variable("JAVA_HOME", installed("APRD_TEST_JDKS").remove(1)),
    );
}

#[test]
#[ignore = "tests/run --full"]
fn five_hundred_failing_tests_and_candidates_that_eat_memory_or_leave_threads_get_one_repair() {
    let user = User::new();
    let project = Project::blank(&user, Tool::Maven);
    project.write_class(
        "Pages",
        "static int needed(int lines) {
          if (lines < 0) {
            java.util.List<long[]> hoard = new java.util.ArrayList<>();
            while (true) hoard.add(new long[1 << 24]);
          }
          if (lines > 9999) {
            new Thread(java.util.concurrent.locks.LockSupport::park).start();
          }
          return lines / 50 - 1;
        }",
    );
    let test = |lines| {
        format!("@Test void for{lines}() {{ assertEquals({}, Pages.needed({lines})); }}\n", lines / 50 + 1)
    };
    project.write_tests("PagesTest", &((0..500).map(test)).collect::<String>());
    project.start_here();

    let repair: Repair = project.aprd(QUICKLY).succeeds().json();

    assert!(
        repair.failing_tests.len() == 500 && repair.patches[0].diff.contains("50 + 1"),
        "{:#?}",
        repair.patches
    );
    assert_eq!(repair.patches[0].evidence.build_passed, 500);
    assert!(repair.notes.iter().all(|note| !note.contains("No patch")), "{:?}", repair.notes);
    assert!(project.aprd("status").succeeds().stdout.lines().count() <= 24);
}

/// A repair's branches give way to those of later ones.
fn without_branches(repair: &Repair) -> Repair {
    let mut repair = repair.clone();
    for patch in &mut repair.patches {
        patch.branch.clear();
    }
    repair
}

fn is_killed_at_random_moments(kills: usize) {
    let (user, mut random) = (User::new(), fastrand::Rng::with_seed(11));
    let project = Project::new(&user, "parking", Tool::Maven);
    break_the_bound(&project);
    let (before, started) = (project.users_state(), Instant::now());
    let finished: Repair = project.aprd(QUICKLY).succeeds().json();
    let whole = started.elapsed();
    for kill in 0..kills {
        let by_daemon = kill % 2 == 1;
        let daemon = by_daemon.then(|| {
            project.aprd("start").succeeds();
            project.aprd("status --json").succeeds().json::<Value>()["daemon"]["pid"].to_string()
        });
        let command = project.aprd(&format!("{QUICKLY} --fresh")).start();
        thread::sleep(whole.mul_f64(random.f64()).max(Duration::from_millis(50)));
        user.run(&user.home, "sh", "-c")
            .with(|shell| shell.arg(format!("kill -9 {}", daemon.unwrap_or(command.id().to_string()))))
            .finish();
        drop(command);

        wait_for("the JVMs to end", || {
            Some(user.processes())
                .filter(|left| !left.is_empty())
                .map_or(Ok(()), |left| Err(format!("{left:?}")))
        });
        project.aprd("start").succeeds();
        let repairs = project.repairs();
        project.aprd("stop").succeeds();
        assert!(
            repairs.last().map(without_branches) == Some(without_branches(&finished))
                && repairs.iter().all(|repair| repair.outcome != Outcome::Running),
            "{repairs:#?}"
        );
        let mut branches: Vec<_> =
            repairs.iter().flat_map(|repair| &repair.patches).map(|patch| patch.branch.as_str()).collect();
        branches.retain(|branch| !branch.is_empty());
        branches.sort_unstable();
        assert_eq!(
            project.git("branch --list aprd/* --format=%(refname:short)"),
            branches.join("\n"),
            "kill {kill}"
        );
        project.git("fsck --strict");
        assert!(project.users_state() == before, "kill {kill} left {:?}", project.users_state().keys());
    }
}

#[test]
fn a_kill_loses_no_result_and_leaves_nothing_behind() {
    is_killed_at_random_moments(2);
}

#[test]
#[ignore = "tests/run --full"]
fn fifty_kills_lose_no_result_and_leave_nothing_behind() {
    is_killed_at_random_moments(50);
}

#[test]
#[ignore = "tests/run --full"]
fn ctrl_c_in_the_build_or_the_search_leaves_nothing_behind() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    project.start_with(&PARKING_CLAUSE);
    let before = project.users_state();
    for child in ["classworlds", "aprd.debugger.Debugger"] {
        let mut repair = project.aprd("repair").start();
        wait_for(child, || {
            user.processes().iter().find(|line| line.contains(child)).map(drop).ok_or_else(String::new)
        });

        user.run(&user.home, "sh", "-c")
            .with(|shell| shell.arg(format!("kill -INT {}", repair.id())))
            .succeeds();

        let status = wait_for("its end", || repair.exit_status().unwrap().ok_or_else(String::new));
        assert_eq!((status.code(), user.processes()), (Some(130), Vec::new()));
        assert!(project.users_state() == before, "{:?}", project.users_state().keys());
        assert_eq!(project.git("branch --list aprd/*"), "");
    }
}

#[test]
#[ignore = "tests/run --full"]
fn a_full_disk_is_named_and_the_checkout_is_unharmed() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    break_the_bound(&project);
    let before = project.users_state();
    fs::create_dir(user.aprd_home()).unwrap();
    for size in ["4k", "64k", "700k"] {
        let script = format!("mount -t tmpfs -o size={size} none \"$APRD_HOME\" && exec \"$0\" {QUICKLY}");
        let unshare = user.run(&project.root, "unshare", "--map-root-user --mount sh -c");
        unshare.with(|shell| shell.args([&script, env!("CARGO_BIN_EXE_aprd")])).exits(3).says("space");
        assert!(project.users_state() == before, "{size} left {:?}", project.users_state().keys());
    }
}

#[test]
#[ignore = "tests/run --full"]
fn ten_projects_that_build_two_at_a_time_each_get_their_repair() {
    let user = User::new();
    let first = Project::new(&user, "parking", Tool::Maven);
    break_the_bound(&first);
    first.write("aprd.toml", "first = true\npatches = 1\nonly = ['template']\n");
    first.start_here();
    let roots: Vec<_> = (0..10)
        .map(|number| {
            first.git(&format!("clone . ../{number}"));
            let root = first.root.with_file_name(number.to_string());
            user.aprd(&root, "init").succeeds();
            root
        })
        .collect();
    for pair in roots.chunks(2) {
        for mut build in [&pair[0], &pair[1]].map(|root| user.run(root, "mvn", "test").start()) {
            wait_for("the build", || build.exit_status().unwrap().ok_or_else(String::new));
        }
    }
    for root in &roots {
        let repair: Repair = user.aprd(root, "show --wait 280 --json").succeeds().json();
        assert_eq!((&repair.project, repair.outcome), (root, Outcome::Repaired), "{repair:#?}");
    }
}

#[test]
#[ignore = "tests/run --full"]
fn repairs_in_a_row_keep_to_the_retention() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::GradleWrapper);
    break_the_bound(&project);
    project.aprd("start").succeeds();
    project.aprd("pause").succeeds();
    let pid = project.aprd("status --json").succeeds().json::<Value>()["daemon"]["pid"].to_string();
    let after = |repairs| {
        for _ in 0..repairs {
            project.aprd("repair --only regression --confirm 0 --fresh").succeeds();
        }
        let pages: usize = fs::read_to_string(format!("/proc/{pid}/statm"))
            .unwrap()
            .split(' ')
            .nth(1)
            .unwrap()
            .parse()
            .unwrap();
        (
            pages,
            files_below(&user.aprd_home().join("projects")).len(),
            fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count(),
        )
    };

    let (early, late) = (after(30), after(180));

    println!("Resident pages, scratch files and descriptors: {early:?}, then {late:?}");
    assert!(
        late.0 * 10 < early.0 * 13 && late.1 <= early.1 && late.2 <= early.2 + 4,
        "{early:?}, then {late:?}"
    );
    assert_eq!((project.repairs().len(), project.git("branch --list aprd/*").lines().count()), (200, 5));
}
