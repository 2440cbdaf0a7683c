use std::fs;

use aprd_git::{Worktree, remove_stale_worktrees};

use crate::repo::{CART, Repo, git, write};

#[test]
fn git_sees_a_clean_detached_worktree_and_no_new_ref() {
    let repo = Repo::with(&[(CART, "1")]);
    repo.add_submodule();
    let (refs, fix) = (repo.git("for-each-ref"), repo.fix(CART, "2"));
    let folder = repo.outside.join("not/yet/there");
    let worktree = Worktree::create(&repo.root, &folder, &fix.commit, &Default::default()).unwrap();

    let listed = format!("worktree {}\nHEAD {}\ndetached", folder.display(), fix.commit);
    assert!(repo.git("worktree list --porcelain").contains(&listed));
    assert_eq!(git(&folder, "status --porcelain"), "");
    assert_eq!(repo.git("for-each-ref"), refs);
    repo.git("fsck");

    drop(worktree);
    assert!(!folder.exists() && !repo.root.join(".git/worktrees").exists());
}

#[test]
fn switching_restores_tracked_files_and_keeps_build_outputs() {
    let repo = Repo::with(&[(CART, "1"), ("pom.xml", "pom"), ("Old.java", ""), (".gitignore", "target\n")]);
    let mut worktree =
        Worktree::create(&repo.root, &repo.outside.join("worktree"), "HEAD", &Default::default()).unwrap();
    write(&worktree.path().join("target/Cart.class"), "compiled");
    write(&worktree.path().join("pom.xml"), "rewritten by the build");
    repo.git("rm Old.java");
    let next = repo.fix(CART, "2").commit;
    worktree.switch_to(&next).unwrap();
    assert_eq!(git(worktree.path(), "rev-parse HEAD"), next);
    assert_eq!(git(worktree.path(), "status --porcelain --ignored"), "!! target/");
}

#[test]
fn an_unlinked_worktree_is_resumed_with_its_outputs_only_if_java_sources_alone_were_edited_or_added() {
    let changes = [
        (CART, Some("2"), true),
        ("New.java", Some(""), true),
        ("Old.java", None, false),
        ("pom.xml", Some("other"), false),
        ("new.properties", Some(""), false),
    ];
    for (file, text, is_resumed) in changes {
        let repo =
            Repo::with(&[(CART, "1"), ("pom.xml", "pom"), ("Old.java", "old"), (".gitignore", "target\n")]);
        let folder = repo.outside.join("worktree");
        let worktree = Worktree::create(&repo.root, &folder, "HEAD", &Default::default()).unwrap();
        write(&folder.join("target/Cart.class"), "compiled");
        let checkout = worktree.unlink().unwrap();
        assert!(!repo.root.join(".git/worktrees").exists());

        match text {
            Some(text) => write(&repo.root.join(file), text),
            None => fs::remove_file(repo.root.join(file)).unwrap(),
        }
        repo.git("add .");
        repo.git("commit -m next");
        let resumed = checkout.resume("HEAD", &Default::default()).unwrap();
        assert_eq!((resumed.is_some(), folder.exists()), (is_resumed, is_resumed), "{file}");
        if is_resumed {
            assert_eq!(git(&folder, "rev-parse HEAD"), repo.git("rev-parse HEAD"));
            assert_eq!(git(&folder, "status --porcelain --ignored"), "!! target/");
        }
    }
}

#[test]
fn only_abandoned_worktrees_of_aprds_own_are_cleared_away() {
    let repo = Repo::with(&[(CART, "1")]);
    let under = repo.outside.join("scratch");
    repo.git("worktree add --detach ../scratch/users");
    let live = Worktree::create(&repo.root, &under.join("live"), "HEAD", &Default::default()).unwrap();
    assert!(Worktree::create(&repo.root, live.path(), "HEAD", &Default::default()).is_err());
    for folder in [under.join("abandoned"), repo.outside.join("another-homes")] {
        std::mem::forget(Worktree::create(&repo.root, &folder, "HEAD", &Default::default()).unwrap());
        // A new file carries no lock, as when the owner has died.
        let owner = std::path::Path::new(&git(&folder, "rev-parse --absolute-git-dir")).join("aprd-owner");
        fs::remove_file(&owner).unwrap();
        write(&owner, "");
    }

    remove_stale_worktrees(&repo.root, &under).unwrap();
    let listed = repo.git("worktree list");
    assert!(!listed.contains("abandoned") && !under.join("abandoned").exists());
    for kept in ["scratch/users", "scratch/live", "another-homes"] {
        assert!(listed.contains(kept) && repo.outside.join(kept).join(CART).exists(), "{kept}");
    }
}
