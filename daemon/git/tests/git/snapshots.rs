use std::fs;

use aprd_git::{Worktree, changed_lines, edited_since, export, snapshot};

use crate::repo::{CART, Repo, contents, git, make_executable, scramble, try_git, write};

#[test]
fn a_clean_tree_is_head_itself_on_a_branch_or_detached() {
    let repo = Repo::with(&[(CART, "1")]);
    let (head, taken) = (repo.git("rev-parse HEAD"), repo.snapshot());
    assert_eq!((&taken.head, &taken.commit, taken.dirty), (&head, &head, false));
    assert_eq!(taken.branch.as_deref(), Some("main"));
    repo.git("checkout --detach");
    assert_eq!(repo.snapshot(), aprd_api::Snapshot { branch: None, ..taken });
}

#[test]
fn a_dirty_tree_is_a_child_of_head_whose_id_does_not_depend_on_the_clock() {
    let repo = Repo::with(&[(CART, "1")]);
    repo.write(CART, "2");
    let taken = repo.snapshot();
    assert!(taken.dirty);
    assert_eq!(repo.git(&format!("log -1 --format=%P,%an {}", taken.commit)), format!("{},aprd", taken.head));
    std::thread::sleep(std::time::Duration::from_millis(1100));
    repo.git("add -A");
    assert_eq!(repo.snapshot(), taken);
}

#[test]
fn nothing_of_the_users_changes_not_even_a_stale_stat_cache() {
    let repo = Repo::with(&[(CART, "1\n"), ("notes.txt", "1"), ("touched.txt", "1")]);
    repo.write(CART, "stashed\n");
    repo.git("stash");
    repo.write("notes.txt", "staged");
    repo.git("add notes.txt");
    repo.write("notes.txt", "staged, then edited");
    repo.write("src/New.java", "new");
    fs::remove_file(repo.root.join("touched.txt")).unwrap();
    repo.write("touched.txt", "1");
    let before = repo.users_state();

    let fix = repo.fix(CART, "2\n");
    export(&repo.root, &fix.commit, &repo.outside.join("export"), &Default::default()).unwrap();
    let mut worktree =
        Worktree::create(&repo.root, &repo.outside.join("worktree"), "HEAD", &Default::default()).unwrap();
    worktree.switch_to(&fix.commit).unwrap();
    drop(worktree);
    changed_lines(&repo.root, "HEAD", &fix.commit).unwrap();

    assert_eq!(repo.users_state(), before);
    repo.git("fsck --strict");
}

#[test]
fn branches_hold_sources_and_tracked_scripts_and_a_build_gets_the_rest_too() {
    let tracked =
        ["pom.xml", "gradle.properties", "src/main/resources/app.yml", "src/test/resources/gone.csv"];
    let repo = Repo::with(&[(".gitignore", "*.key\n"), ("out/Old.java", "")]);
    for path in &tracked {
        repo.write(path, "committed");
    }
    repo.commit();
    let committed =
        ["core/src/main/java/build/resources/Step.java", "flat/Main.java", "out/New.java", "pom.xml"];
    let left_out = [
        ".env",
        ".mvn/settings.xml",
        "core/build.gradle.kts",
        "fixtures/input.txt",
        "gradle.properties",
        "src/main/resources/app.yml",
        "src/main/resources/config.groovy",
        "src/test/resources/gone.csv",
    ];
    let strays = [
        "aprd.toml",
        "notes.txt",
        "core/passwords.txt",
        "core/src/main/resources/signing.key",
        "core/src/main/java/.Step.java.swp",
        "core/build/generated/src/Made.java",
        "target/generated-sources/Made.java",
    ];
    for path in &committed {
        repo.write(path, path);
    }
    for path in left_out.iter().chain(&strays) {
        repo.write(path, format!("hunter2 {path}"));
    }
    fs::remove_file(repo.root.join(tracked[3])).unwrap();
    let roots = [repo.root.join("fixtures"), repo.root.clone(), repo.root.join("core"), repo.outside.clone()];

    let taken = snapshot(&repo.root, &roots, &Default::default()).unwrap();

    let added = repo.git(&format!("diff --name-only HEAD {}", taken.commit));
    assert_eq!(
        (added.lines().collect(), taken.left_out),
        (committed.to_vec(), left_out.map(String::from).to_vec())
    );
    assert!(!repo.git("cat-file --batch-all-objects --batch").contains("hunter2"));
    let copy = repo.export_snapshot();
    assert_eq!(fs::read_to_string(copy.join(tracked[2])).unwrap(), "hunter2 src/main/resources/app.yml");
    assert!(
        copy.join(".env").exists() && !copy.join(tracked[3]).exists() && !copy.join("notes.txt").exists()
    );

    repo.write(".env", "another");
    assert_ne!(
        snapshot(&repo.root, &roots, &Default::default()).unwrap().left_out_digest,
        taken.left_out_digest
    );
}

#[test]
fn staging_makes_a_script_tracked_and_commits_no_other_file() {
    let repo = Repo::with(&[("Untracked.java", "old"), ("Local.java", "shared"), (".gitignore", "")]);
    for path in ["build.gradle", "staged.txt", "intended.gradle", "Deleted.java"] {
        repo.write(path, "on disk");
    }
    repo.git("add build.gradle staged.txt Deleted.java");
    repo.git("add -N intended.gradle");
    fs::remove_file(repo.root.join("Deleted.java")).unwrap();
    repo.git("rm --cached Untracked.java");
    repo.write(".git/info/exclude", "Untracked.java");
    repo.git("update-index --skip-worktree Local.java");
    repo.write("Local.java", "my password");

    let taken = repo.snapshot();
    assert_eq!(repo.paths_in(&taken.commit), [".gitignore", "Local.java", "build.gradle", "intended.gradle"]);
    assert_eq!(repo.git(&format!("show {}:intended.gradle", taken.commit)), "on disk");
    assert_eq!(repo.git(&format!("show {}:Local.java", taken.commit)), "shared");
    assert_eq!(taken.left_out, ["Local.java", "staged.txt"]);
}

#[test]
fn what_git_ignores_by_any_configuration_stays_out() {
    let repo = Repo::with(&[(CART, "1")]);
    let at = |name: &str| repo.outside.join(name).display().to_string();
    write(&repo.outside.join("ignore"), "Keys.java\n*.properties\n");
    write(&repo.outside.join("excludes"), format!("[core]\nexcludesFile = {}\n", at("ignore")));
    let by_remote = format!("[includeIf \"hasconfig:remote.*.url:work\"]\npath = {}\n", at("excludes"));
    write(&repo.outside.join("by-remote"), by_remote);
    repo.git("remote add origin work");
    repo.write("src/Keys.java", "hunter2");
    repo.write("src/local.properties", "hunter2");
    let pair = |name: &str, value: &str| (name.to_owned(), value.to_owned());
    for variables in [
        vec![pair("GIT_CONFIG_GLOBAL", &at("excludes"))],
        vec![pair("GIT_CONFIG_GLOBAL", &at("by-remote"))],
        vec![
            pair("GIT_CONFIG_COUNT", "1"),
            pair("GIT_CONFIG_KEY_0", "core.excludesFile"),
            pair("GIT_CONFIG_VALUE_0", &at("ignore")),
        ],
    ] {
        let taken = snapshot(&repo.root, &[], &aprd_api::Values(variables.into_iter().collect())).unwrap();
        assert!(!taken.dirty && taken.left_out.is_empty(), "{taken:?}");
    }
    assert!(repo.snapshot().dirty);
}

#[test]
fn an_edit_or_a_deletion_after_a_given_time_is_found_and_a_stray_file_is_not() {
    let repo = Repo::with(&[(CART, "1"), ("src/Other.java", "1"), ("notes.txt", "1")]);
    let edited_by = |edit: &dyn Fn()| {
        let started = aprd_host::now_ms();
        std::thread::sleep(std::time::Duration::from_millis(30));
        edit();
        edited_since(&repo.root, &repo.snapshot(), &[], started).unwrap()
    };
    assert_eq!(edited_by(&|| repo.write("notes.txt", "2")), None);
    assert_eq!(edited_by(&|| repo.write(CART, "2")).unwrap(), CART);
    let deleted = edited_by(&|| fs::remove_file(repo.root.join("src/Other.java")).unwrap());
    assert_eq!(deleted.unwrap(), "src/Other.java");
}

#[test]
fn a_file_that_git_stores_in_another_encoding_reaches_copies_as_the_user_has_it() {
    let repo = Repo::with(&[(".gitattributes", "*.txt working-tree-encoding=UTF-16LE\n")]);
    repo.write("src/words.txt", b"h\0i\0");
    repo.commit();
    assert_eq!(repo.git("show HEAD:src/words.txt"), "hi");
    assert_eq!(fs::read(repo.export_snapshot().join("src/words.txt")).unwrap(), b"h\0i\0");
}

#[test]
fn files_outside_a_sparse_checkout_are_not_taken_for_deleted() {
    let repo = Repo::with(&[(CART, ""), ("docs/guide.md", "")]);
    repo.git("sparse-checkout set --no-sparse-index src");
    assert!(!repo.root.join("docs").exists());
    assert!(!repo.snapshot().dirty && repo.snapshot().left_out.is_empty());
}

#[test]
fn a_file_in_conflict_is_taken_as_it_is_on_disk() {
    let repo = Repo::with(&[(CART, "base\n")]);
    for (checkout, text) in [("checkout -b side", "side\n"), ("checkout main", "main\n")] {
        repo.git(checkout);
        repo.write(CART, text);
        repo.commit();
    }
    assert!(!try_git(&repo.root, "rebase side").status.success());
    repo.write(CART, "resolved, not yet added\n");
    assert_eq!(repo.git(&format!("show {}:{CART}", repo.snapshot().commit)), "resolved, not yet added");
}

#[test]
fn modes_are_ignored_where_git_ignores_them() {
    let repo = Repo::with(&[(CART, "1")]);
    repo.git("config core.filemode false");
    repo.write(CART, "2");
    make_executable(&repo.root.join(CART));
    assert!(repo.git(&format!("ls-tree -r {}", repo.snapshot().commit)).starts_with("100644"));
}

#[test]
fn the_users_own_linked_worktree_is_snapshotted_with_its_own_head() {
    let repo = Repo::with(&[(CART, "1")]);
    repo.git("worktree add -b feature ../linked");
    let linked = aprd_git::discover(&repo.outside.join("linked/src")).unwrap();
    write(&linked.join(CART), "2");
    let taken = snapshot(&linked, &[], &Default::default()).unwrap();
    assert_eq!(taken.branch.as_deref(), Some("feature"));
    assert!(!repo.snapshot().dirty);
    let worktree =
        Worktree::create(&linked, &repo.outside.join("ours"), &taken.commit, &Default::default()).unwrap();
    assert_eq!(git(worktree.path(), &format!("show HEAD:{CART}")), "2");
}

#[test]
fn a_submodule_is_recorded_at_the_commit_that_it_has_checked_out() {
    let repo = Repo::with(&[(CART, "1")]);
    repo.add_submodule();
    assert!(!repo.snapshot().dirty);
    repo.write("lib/Lib.java", "lib 2");
    git(&repo.root.join("lib"), "commit -am next");
    let recorded = repo.git(&format!("rev-parse {}:lib", repo.snapshot().commit));
    assert_eq!(recorded, git(&repo.root.join("lib"), "rev-parse HEAD"));
    repo.git("submodule deinit -f lib");
    assert!(!repo.snapshot().dirty);
}

#[test]
fn the_plain_text_of_a_filtered_file_reaches_copies_and_no_commit() {
    let repo = Repo::with(&[(".gitattributes", "*.enc filter=cipher\n")]);
    repo.git("config filter.cipher.clean base64");
    repo.write("src/a.enc", "plain");
    repo.commit();
    repo.write("src/a.enc", "plain, edited");
    repo.write("src/b.enc", "plain, new");
    let taken = repo.snapshot();
    assert!(!taken.dirty);
    export(&repo.root, &taken.commit, &repo.outside.join("copy"), &Default::default()).unwrap();
    assert_eq!(fs::read(repo.outside.join("copy/src/a.enc")).unwrap(), b"plain, edited");
}

#[test]
fn after_any_changes_a_build_gets_the_working_tree_and_the_commit_changes_sources_only() {
    let repo = Repo::with(&[(CART, "1")]);
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..120 {
        scramble(&repo.root.join("src"), &mut random);
        let files = |folder: &std::path::Path| {
            let mut found = contents(&folder.join("src"));
            found.retain(|_, (kind, _)| *kind != "folder");
            found
        };
        assert_eq!(
            files(&repo.export_snapshot()),
            files(&repo.root),
            "round {round}: {}",
            repo.git("status --short")
        );
        let added = repo
            .git(&format!("diff --name-only --no-renames --diff-filter=d HEAD {}", repo.snapshot().commit));
        assert!(added.lines().all(|path| path.ends_with(".java")), "round {round}: {added}");
        match random.u8(..4) {
            0 => drop(repo.commit()),
            1 => drop(repo.git("add -A")),
            _ => {}
        }
    }
}

#[test]
fn changed_lines_are_those_added_edited_or_beside_a_gap_and_follow_renames() {
    let lines = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n";
    let repo = Repo::with(&[("A", lines), ("Before", &lines.to_uppercase()), ("Gone", "x\n")]);
    repo.write("A", "two\nthree!\nfour\nsix\nseven\n");
    repo.git("rm Gone");
    repo.git("mv Before After");
    repo.write("After", lines.to_uppercase() + "NINE");
    repo.write("New", "1\n2\n");
    let changed = changed_lines(&repo.root, "HEAD~1", &repo.commit()).unwrap();
    let expected = [("A", vec![1, 2, 3, 4, 5]), ("After", vec![9]), ("New", vec![1, 2])];
    assert_eq!(changed, expected.map(|(path, lines)| (path.to_owned(), lines)).into());

    repo.write("After", lines.to_uppercase().replace("FOUR\n", "") + "NINE");
    let changed = changed_lines(&repo.root, "HEAD~1", &repo.commit()).unwrap();
    assert_eq!(changed, [("After".to_owned(), vec![3, 4])].into());
}
