use std::fs;

use aprd_git::{Worktree, changed_lines, export, snapshot};

use crate::repo::{CART, Repo, git, make_executable, scramble, try_git, write};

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
    export(&repo.root, &fix.commit, &repo.outside.join("export"), &[]).unwrap();
    let mut worktree = Worktree::create(&repo.root, &repo.outside.join("worktree"), "HEAD", &[]).unwrap();
    worktree.switch_to(&fix.commit).unwrap();
    drop(worktree);
    changed_lines(&repo.root, "HEAD", &fix.commit).unwrap();

    assert_eq!(repo.users_state(), before);
    repo.git("fsck --strict");
}

#[test]
fn untracked_sources_and_build_files_are_in_and_strays_are_out() {
    let repo = Repo::with(&[(".gitignore", "*.key\n"), ("out/Old.java", "")]);
    let wanted = [
        ".mvn/maven.config",
        "build/pom.xml",
        "core/build.gradle.kts",
        "core/src/main/java/build/Step.java",
        "core/src/test/resources/data.csv",
        "fixtures/input.txt",
        "flat/Main.java",
        "gradle/libs.versions.toml",
        "out/New.java",
    ];
    let strays = [
        ".env",
        "notes.txt",
        "core/passwords.txt",
        "core/src/main/resources/signing.key",
        "core/src/main/java/.Step.java.swp",
        "core/build/generated/src/Made.java",
        "target/generated-sources/Made.java",
    ];
    wanted.iter().chain(&strays).for_each(|path| repo.write(path, path));
    let roots = [repo.root.join("fixtures"), repo.root.clone(), repo.root.join("core"), repo.outside.clone()];
    let taken = snapshot(&repo.root, &roots).unwrap();
    let added = repo.git(&format!("diff --name-only HEAD {}", taken.commit));
    assert_eq!(added.lines().collect::<Vec<_>>(), wanted);
}

#[test]
fn what_the_user_has_staged_or_unstaged_decides_what_is_tracked() {
    let repo = Repo::with(&[("secret.env", "old"), ("local.properties", "shared")]);
    for path in ["staged.txt", "intended.txt", "staged-then-deleted.txt"] {
        repo.write(path, "on disk");
    }
    repo.git("add staged.txt staged-then-deleted.txt");
    repo.git("add -N intended.txt");
    fs::remove_file(repo.root.join("staged-then-deleted.txt")).unwrap();
    repo.git("rm --cached secret.env");
    repo.git("update-index --skip-worktree local.properties");
    repo.write("local.properties", "my password");

    let commit = repo.snapshot().commit;
    assert_eq!(repo.paths_in(&commit), ["intended.txt", "local.properties", "staged.txt"]);
    assert_eq!(repo.git(&format!("show {commit}:intended.txt")), "on disk");
    assert_eq!(repo.git(&format!("show {commit}:local.properties")), "shared");
}

#[test]
fn files_outside_a_sparse_checkout_are_not_taken_for_deleted() {
    let repo = Repo::with(&[(CART, ""), ("docs/guide.md", "")]);
    repo.git("sparse-checkout set --no-sparse-index src");
    assert!(!repo.root.join("docs").exists());
    assert!(!repo.snapshot().dirty);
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
    let taken = snapshot(&linked, &[]).unwrap();
    assert_eq!(taken.branch.as_deref(), Some("feature"));
    assert!(!repo.snapshot().dirty);
    let worktree = Worktree::create(&linked, &repo.outside.join("ours"), &taken.commit, &[]).unwrap();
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
    export(&repo.root, &taken.commit, &repo.outside.join("copy"), &[]).unwrap();
    assert_eq!(fs::read(repo.outside.join("copy/src/a.enc")).unwrap(), b"plain, edited");
}

#[test]
fn after_any_changes_to_sources_the_tree_is_the_one_that_git_add_makes() {
    let repo = Repo::with(&[(CART, "1")]);
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..120 {
        scramble(&repo.root.join("src"), &mut random);
        let tree = repo.snapshot().tree;
        repo.git("add -A");
        assert_eq!(tree, repo.git("write-tree"), "round {round}");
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
