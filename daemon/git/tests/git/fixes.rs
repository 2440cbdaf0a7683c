use std::fs;

use aprd_git::{Fix, changes_of, commit_fix, export, read_file, why_unpatchable};

use crate::repo::{CART, Repo, make_executable, problem, write};

fn apply(root: &std::path::Path, commit: &str) -> anyhow::Result<Vec<String>> {
    aprd_git::apply(root, &changes_of(root, commit)?)
}

fn undo(root: &std::path::Path, commit: &str) -> anyhow::Result<Vec<String>> {
    aprd_git::undo(root, &changes_of(root, commit)?)
}

fn git_apply(repo: &Repo, fix: &Fix) {
    write(&repo.outside.join("fix.diff"), &fix.diff);
    repo.git("apply ../fix.diff");
}

#[test]
fn a_fix_is_one_commit_on_the_snapshot_and_keeps_the_files_mode() {
    let repo = Repo::with(&[(CART, "a\n")]);
    repo.git("config diff.noprefix true");
    repo.write(CART, "a\nuncommitted\n");
    make_executable(&repo.root.join(CART));
    let fix = repo.fix(CART, "a\nuncommitted\nfix\n");
    let log = repo.git(&format!("log --format=%an:%s {}", fix.commit));
    assert_eq!(log, "aprd:Fix it\naprd:Snapshot uncommitted work\nTester:work");
    assert_eq!(fix.diff.trim_end(), repo.git(&format!("-c diff.noprefix=false diff {0}~1 {0}", fix.commit)));
    assert!(fix.diff.contains("100755") && !fix.diff.contains("new mode"), "{}", fix.diff);
}

#[test]
fn git_apply_and_our_own_reproduce_any_edit_in_any_encoding_byte_for_byte() {
    let path = "src/Café [au] lait.java";
    let repo = Repo::with(&[(path, "")]);
    let words: [&[u8]; 7] =
        [b"", b"\tif (x) {", b"}", b"// caf\xe9", "// café".as_bytes(), b"@@ -1 +1 @@", b"-- a/x"];
    let mut random = fastrand::Rng::with_seed(4);
    let mut binary_patches = 0;
    for round in 0..100 {
        let ending: &[u8] = if random.bool() { b"\n" } else { b"\r\n" };
        let mut lines: Vec<_> =
            (0..random.usize(1..20)).map(|_| words[random.usize(..words.len())]).collect();
        let old = lines.join(ending);
        let start = random.usize(..lines.len());
        lines.splice(start..start + random.usize(..2), [b"the fix", words[random.usize(..words.len())]]);
        let new = lines.join(ending);
        repo.write(path, &old);
        let fix = repo.fix(path, &new);
        binary_patches += usize::from(fix.diff.contains("GIT binary patch"));
        assert!(fix.diff.contains("+the fix"), "round {round} cannot be read:\n{}", fix.diff);

        git_apply(&repo, &fix);
        assert_eq!(repo.read(path), new, "round {round}");
        assert_eq!(undo(&repo.root, &fix.commit).unwrap(), [path]);
        assert_eq!(repo.read(path), old, "round {round}");
        assert_eq!(apply(&repo.root, &fix.commit).unwrap(), [path]);
        assert_eq!(repo.read(path), new, "round {round}");
    }
    assert!((1..100).contains(&binary_patches), "both forms must be tried");
}

#[test]
fn where_git_converts_line_endings_commits_hold_lf_and_every_copy_holds_crlf() {
    for (autocrlf, attributes) in [("true", ""), ("input", ""), ("false", "*.java text eol=crlf\n")] {
        let repo = Repo::with(&[(CART, "a\nb\n"), (".gitattributes", attributes)]);
        repo.git(&format!("config core.autocrlf {autocrlf}"));
        repo.write(CART, "a\r\nb\r\n");
        assert!(!repo.snapshot().dirty);
        repo.write(CART, "a\r\nb\r\nc\r\n");
        assert_eq!(read_file(&repo.root, &repo.snapshot().commit, CART).unwrap().unwrap(), repo.read(CART));

        let fixed = b"a\r\nfix\r\nb\r\nc\r\n";
        let fix = repo.fix(CART, fixed);
        assert_eq!(repo.git(&format!("show {}:{CART}", fix.commit)), "a\nfix\nb\nc");
        export(&repo.root, &fix.commit, &repo.outside.join("export"), &Default::default()).unwrap();
        assert_eq!(fs::read(repo.outside.join("export").join(CART)).unwrap(), fixed);
        apply(&repo.root, &fix.commit).unwrap();
        assert_eq!(repo.read(CART), fixed);
        undo(&repo.root, &fix.commit).unwrap();
        git_apply(&repo, &fix);
        assert!(repo.read(CART).windows(3).any(|word| word == b"fix"));
    }
}

#[test]
fn a_file_committed_with_crlf_keeps_it_under_autocrlf() {
    let repo = Repo::with(&[(CART, "a\r\nb\r\n")]);
    repo.git("config core.autocrlf true");
    repo.write(CART, "a\r\nb\r\nc\r\n");
    let fix = repo.fix(CART, "a\r\nfix\r\nb\r\nc\r\n");
    assert_eq!(repo.git(&format!("diff --numstat HEAD {}", fix.commit)), format!("2\t0\t{CART}"));
}

#[test]
fn a_fix_merges_with_later_edits_and_touches_only_its_file() {
    let repo = Repo::with(&[(CART, "1\n2\n3\n4\n5\n")]);
    let fix = repo.fix(CART, "1\nfix\n2\n3\n4\n5\n");
    repo.write(CART, "1\n2\n3\n4\n5\nlater\n");
    make_executable(&repo.root.join(CART));
    let before = repo.users_state();
    apply(&repo.root, &fix.commit).unwrap();
    assert_eq!(repo.read(CART), b"1\nfix\n2\n3\n4\n5\nlater\n");
    assert_eq!(apply(&repo.root, &fix.commit).unwrap(), [""; 0]);
    undo(&repo.root, &fix.commit).unwrap();
    assert_eq!(repo.users_state(), before);
}

#[test]
fn a_conflict_in_one_file_changes_none() {
    let repo = Repo::with(&[("A.java", "a\n"), ("B.java", "b\n")]);
    let files = ["A.java", "B.java"].map(|path| (path.to_owned(), Some(b"fix\n".to_vec())));
    let fix = commit_fix(&repo.root, &repo.snapshot(), &files, "Fix both").unwrap();
    for deleted in [false, true] {
        repo.write("B.java", "the user's\n");
        if deleted {
            fs::remove_file(repo.root.join("B.java")).unwrap();
        }
        let before = repo.users_state();
        assert!(problem(apply(&repo.root, &fix.commit)).cause.contains("B.java"));
        assert_eq!(repo.users_state(), before);
    }
}

#[test]
fn a_fix_inside_a_submodule_is_refused() {
    let repo = Repo::with(&[(CART, "1")]);
    repo.add_submodule();
    let files = [("lib/Lib.java".to_owned(), Some(b"fix".to_vec()))];
    assert!(problem(commit_fix(&repo.root, &repo.snapshot(), &files, "Fix")).cause.contains("submodule"));
}

#[test]
fn a_read_only_or_linked_file_is_left_alone_with_the_true_cause() {
    type Protect = fn(&Repo);
    let protect: [(&str, Protect); 4] = [
        ("read-only", |repo| {
            let mode = std::os::unix::fs::PermissionsExt::from_mode(0o444);
            fs::set_permissions(repo.root.join(CART), mode).unwrap();
        }),
        ("hard links", |repo| fs::hard_link(repo.root.join(CART), repo.outside.join("other")).unwrap()),
        ("Cart.java is a symbolic link", |repo| move_behind_link(repo, CART)),
        ("src/main is a symbolic link", |repo| move_behind_link(repo, "src/main")),
    ];
    for (cause, protect) in protect {
        let repo = Repo::with(&[(CART, "1\n")]);
        let fix = repo.fix(CART, "2\n");
        protect(&repo);
        let problem = problem(apply(&repo.root, &fix.commit));
        assert!(problem.cause.contains(cause), "{problem}");
        assert_eq!(repo.read(CART), b"1\n");
    }
}

fn move_behind_link(repo: &Repo, path: &str) {
    fs::rename(repo.root.join(path), repo.outside.join("moved")).unwrap();
    std::os::unix::fs::symlink(repo.outside.join("moved"), repo.root.join(path)).unwrap();
}

#[test]
fn a_committed_link_is_named_as_the_reason_for_no_patch() {
    let repo = Repo::with(&[(CART, "1")]);
    assert_eq!(why_unpatchable(&repo.root, "HEAD", CART).unwrap(), None);
    move_behind_link(&repo, "src/main");
    let why = why_unpatchable(&repo.root, &repo.commit(), CART).unwrap().unwrap();
    assert!(why.starts_with("src/main is a symbolic link to /"), "{why}");
}
