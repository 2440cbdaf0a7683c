use std::fs;

use aprd_api::ErrorCategory;
use aprd_git::{discover, read_file, resolve};

use crate::repo::{CART, Repo, problem};

#[track_caller]
fn assert_refused(folder: &std::path::Path, cause: &str) {
    let problem = problem(discover(folder));
    assert_eq!(problem.kind, ErrorCategory::Setup);
    assert!(problem.cause.contains(cause), "{problem}");
}

#[test]
fn the_root_is_found_from_a_subfolder_and_through_a_link() {
    let repo = Repo::with(&[(CART, "")]);
    std::os::unix::fs::symlink(repo.root.join("src"), repo.outside.join("link")).unwrap();
    assert_eq!(discover(&repo.outside.join("link/main")).unwrap(), repo.root);
}

#[test]
fn a_folder_without_a_usable_repository_is_refused_with_the_cause() {
    let unborn = Repo::empty("");
    assert_refused(&unborn.outside, "not in a git repository");
    assert_refused(&unborn.root, "no commits");
    assert_refused(&Repo::empty("--bare").root, "bare");
    assert_eq!(problem(discover(&unborn.root.join("missing"))).kind, ErrorCategory::Usage);
}

#[test]
fn formats_that_libgit2_cannot_read_are_named() {
    assert_refused(&Repo::empty("--object-format=sha256").root, "SHA-256");

    // Set by hand, since git before 2.45 cannot make one.
    let reftable = Repo::with(&[(CART, "")]);
    let config = "[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\n";
    fs::write(reftable.root.join(".git/config"), config).unwrap();
    assert_refused(&reftable.root, "reftable");

    let split = Repo::with(&[(CART, "")]);
    split.git("update-index --split-index");
    assert_refused(&split.root, "split index");

    let sparse = Repo::with(&[(CART, ""), ("docs/guide.md", "")]);
    sparse.git("sparse-checkout set --sparse-index src");
    assert_refused(&sparse.root, "sparse index");
}

#[test]
fn revisions_resolve_to_commits_whose_files_can_be_read() {
    let repo = Repo::with(&[(CART, "old")]);
    repo.git("tag -a v1 -m release");
    repo.write(CART, "new");
    repo.commit();
    let old = resolve(&repo.root, "v1").unwrap();
    assert_eq!(old, repo.git("rev-parse HEAD~1"));
    assert_eq!(read_file(&repo.root, &old, CART).unwrap().unwrap(), b"old");
    for absent in ["src", "src/Missing.java"] {
        assert_eq!(read_file(&repo.root, &old, absent).unwrap(), None);
    }
    for wrong in ["v2", "HEAD:src", ""] {
        assert_eq!(problem(resolve(&repo.root, wrong)).kind, ErrorCategory::Usage);
    }
}
