use super::*;
use crate::testing::TestService;

#[test]
fn records_survive_reopening_and_come_back_in_key_order() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::open(home.path()).unwrap();
    for (key, value) in [("a/2", 2), ("b/1", 3), ("a/1", 1)] {
        store.put(key, &value).unwrap();
    }
    drop(store);
    assert_eq!(Store::open(home.path()).unwrap().scan::<u32>("a/").unwrap(), [1, 2]);
}

#[test]
fn a_store_from_a_newer_aprd_is_refused_and_left_in_place() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::open(home.path()).unwrap();
    store.database().unwrap().insert(WRITES, r#"{"version":99,"other":[]}"#).unwrap();
    store.database().unwrap().flush().unwrap();
    drop(store);
    let message = Store::open(home.path()).err().unwrap().to_string();
    assert!(message.contains("version 99") && message.contains("Upgrade aprd"), "{message}");
    assert!(Store::open(home.path()).is_err());
}

#[test]
fn an_unreadable_record_is_kept_aside_and_the_others_still_read() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::open(home.path()).unwrap();
    store.database().unwrap().insert("a/1", "{cut").unwrap();
    store.put("a/2", &2).unwrap();
    assert_eq!(store.scan::<u32>("a/").unwrap(), [2]);
    assert_eq!(store.database().unwrap().get("damaged/a/1").unwrap().unwrap(), "{cut");
}

#[test]
fn a_corrupt_store_is_set_aside_with_its_bytes() {
    for file in ["conf", "db"] {
        let home = tempfile::tempdir().unwrap();
        Store::open(home.path()).unwrap().put("a", &1).unwrap();
        let mut random = fastrand::Rng::with_seed(7);
        let garbage: Vec<u8> = (0..9000).map(|_| random.u8(..)).collect();
        fs::write(home.path().join("store").join(file), &garbage).unwrap();

        let store = Store::open(home.path()).unwrap();
        let backup_dir = store.set_aside.as_ref().unwrap_or_else(|| panic!("{file} went unnoticed"));
        assert!(fs::read(backup_dir.join(file)).unwrap() == garbage, "{file} was changed");
        store.put("a", &2).unwrap();
        drop(store);
        let store = Store::open(home.path()).unwrap();
        assert_eq!((store.get::<u32>("a").unwrap(), store.set_aside), (Some(2), None));
    }
}

/// As `du` counts it.
fn size(home: &Path) -> u64 {
    compaction::size(&home.join("store"))
}

#[test]
fn identical_green_runs_of_many_tests_do_not_grow_the_store() {
    let (fixture, tests) =
        (TestService::new(), (0..4000).map(|number| format!("+test{number} ")).collect::<String>());
    assert_bounded(&fixture, &tests, 150);
}

#[test]
#[ignore = "tests/run --full"]
fn a_thousand_green_runs_of_twenty_thousand_tests_leave_the_store_under_twice_its_size_after_ten() {
    let (fixture, tests) =
        (TestService::new(), (0..20_000).map(|number| format!("+test{number} ")).collect::<String>());
    assert_bounded(&fixture, &tests, 1000);
}

fn assert_bounded(fixture: &TestService, tests: &str, runs: usize) {
    let sizes: Vec<_> = (0..runs)
        .map(|_| {
            fixture.run(tests);
            size(&fixture.service.folders.home)
        })
        .collect();
    let (after_ten, largest) = (sizes[9], sizes[10..].iter().max().unwrap());
    println!("{after_ten} bytes after ten runs, at most {largest} later, {} at the end", sizes[runs - 1]);
    assert!(*largest < 2 * after_ten, "{after_ten} bytes after ten runs, {largest} later");
}

#[test]
fn a_store_that_has_grown_shrinks_when_it_is_opened_and_loses_nothing() {
    let home = tempfile::tempdir().unwrap();
    let database = open_database(&home.path().join("store")).unwrap().unwrap();
    for round in 0..100 {
        let value = format!(r#"{{"version":1,"value":"{}"}}"#, round.to_string().repeat(100_000));
        database.insert("large", value.as_bytes()).unwrap();
        database.insert(format!("small/{round:02}"), r#"{"version":1,"value":1}"#).unwrap();
        database.flush().unwrap();
    }
    drop(database);
    let grown = size(home.path());

    let store = Store::open(home.path()).unwrap();
    assert!(size(home.path()) < grown / 10, "{grown} bytes became {}", size(home.path()));
    assert_eq!(store.get::<String>("large").unwrap().unwrap(), "99".repeat(100_000));
    assert_eq!((store.scan::<u32>("small/").unwrap().len(), store.set_aside), (100, None));
}

#[test]
fn a_compaction_that_is_killed_at_any_step_loses_nothing() {
    let steps: [&[(&str, &str)]; 3] =
        [&[], &[("store", "store.old")], &[("store", "store.old"), ("store.new", "store")]];
    for renames in steps {
        let home = tempfile::tempdir().unwrap();
        Store::open(home.path()).unwrap().put("a", &1).unwrap();
        compaction::await_release(&home.path().join("store")).unwrap();
        copy_files(&home.path().join("store"), &home.path().join("store.new")).unwrap();
        for (from, to) in renames {
            fs::rename(home.path().join(from), home.path().join(to)).unwrap();
        }

        let store = Store::open(home.path()).unwrap();
        assert_eq!((store.get::<u32>("a").unwrap(), store.set_aside), (Some(1), None));
        assert_eq!(fs::read_dir(home.path()).unwrap().count(), 1);
    }
}
