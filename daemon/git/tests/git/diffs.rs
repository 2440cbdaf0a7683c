use aprd_git::{commit_diff, read_file};

use crate::repo::{CART, Repo, problem, try_git};

#[test]
fn any_diff_of_the_working_tree_gives_the_edited_text_and_changes_nothing_of_the_users() {
    let mut random = fastrand::Rng::with_seed(7);
    let repo = Repo::with(&[(CART, "committed\n")]);
    for round in 0..24 {
        let ending = if round % 4 == 0 { "\r\n" } else { "\n" };
        let line = |random: &mut fastrand::Rng| format!("  é{};{ending}", random.u32(..));
        let mut lines: Vec<String> = (0..12).map(|_| line(&mut random)).collect();
        let before = lines.concat();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..lines.len());
            let added: Vec<String> = (0..random.usize(..3)).map(|_| line(&mut random)).collect();
            lines.splice(at..=at, added);
        }
        repo.write(CART, &before);
        repo.git("add -A");
        repo.write(CART, lines.concat());
        let form = ["diff", "diff --no-prefix", "diff -U0", "diff -U1 --no-prefix"][random.usize(..4)];
        let diff = try_git(&repo.root, form).stdout;
        repo.write(CART, &before);
        let (snapshot, state) = (repo.snapshot(), repo.users_state());

        let commit = commit_diff(&repo.root, &snapshot, &diff).unwrap();

        assert_eq!(
            read_file(&repo.root, &commit, CART).unwrap().unwrap(),
            lines.concat().as_bytes(),
            "{form}"
        );
        assert_eq!(repo.users_state(), state);
    }
}

#[test]
fn a_typed_diff_may_miscount_its_lines_and_create_and_delete_files() {
    let repo = Repo::with(&[("A.java", "a\nb\n"), ("Old.java", "old\n")]);
    let diff = "--- a/A.java\n+++ b/A.java\n@@ -1,7 +1,7 @@\n a\n-b\n+c\n\
        diff --git a/New.java b/New.java\nnew file mode 100644\n--- /dev/null\n+++ b/New.java\n@@ -0,0 +1 @@\n+new\n\
        diff --git a/Old.java b/Old.java\ndeleted file mode 100644\n--- a/Old.java\n+++ /dev/null\n@@ -1 +0,0 @@\n-old";
    let commit = commit_diff(&repo.root, &repo.snapshot(), diff.as_bytes()).unwrap();
    assert_eq!(repo.paths_in(&commit), ["A.java", "New.java"]);
    assert_eq!(repo.git(&format!("show {commit}:A.java")), "a\nc");
}

#[test]
fn what_is_no_diff_of_this_tree_is_refused() {
    let repo = Repo::with(&[("A.java", "a\n")]);
    let stale = "--- a/A.java\n+++ b/A.java\n@@ -1 +1 @@\n-other\n+b\n";
    let outside = "--- /dev/null\n+++ b/../Outside.java\n@@ -0,0 +1 @@\n+x\n";
    for diff in ["", "class A {}", stale, outside] {
        let error = problem(commit_diff(&repo.root, &repo.snapshot(), diff.as_bytes()));
        assert!(error.to_string().contains("The diff does not apply"), "{error}");
    }
}
