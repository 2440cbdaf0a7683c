use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use aprd_api::ErrorCategory;
use aprd_git::{LocalFiles, export};

use crate::repo::{CART, Repo, contents, problem, scramble, write};

#[test]
fn whatever_was_done_to_the_folder_it_becomes_what_git_checks_out() {
    let repo = Repo::with(&[(CART, "1")]);
    let mut random = fastrand::Rng::with_seed(2);
    let commits: Vec<_> = (0..12)
        .map(|number| {
            scramble(&repo.root.join("src"), &mut random);
            let commit = repo.commit();
            repo.git(&format!("checkout-index --all --prefix=../reference{number}/"));
            (commit, contents(&repo.outside.join(format!("reference{number}"))))
        })
        .collect();
    let folder = repo.outside.join("export");
    let mut current = &commits[0];
    for round in 0..300 {
        if random.bool() {
            current = &commits[random.usize(..commits.len())];
        }
        export(&repo.root, &current.0, &folder, &Default::default()).unwrap();
        assert_eq!(contents(&folder), current.1, "round {round}");
        scramble(&folder.join("src"), &mut random);
    }
}

#[test]
fn an_untouched_file_is_not_written_again_and_a_changed_one_is_never_backdated() {
    let repo = Repo::with(&[(CART, "1"), ("same.txt", "same")]);
    let folder = repo.outside.join("export");
    let identity =
        || fs::metadata(folder.join("same.txt")).map(|file| (file.ino(), file.ctime_nsec())).unwrap();
    export(&repo.root, "HEAD", &folder, &Default::default()).unwrap();
    let before = identity();
    for number in 2..10 {
        let started = std::time::SystemTime::now();
        export(&repo.root, &repo.fix(CART, number.to_string()).commit, &folder, &Default::default()).unwrap();
        assert!(fs::metadata(folder.join(CART)).unwrap().modified().unwrap() >= started);
    }
    assert_eq!(identity(), before);
}

#[test]
fn a_link_left_in_the_folder_never_leads_a_write_or_removal_outside_it() {
    let repo = Repo::with(&[(CART, "committed"), ("pom.xml", "committed")]);
    repo.write(CART, "the user's edit");
    repo.write("pom.xml", "the user's edit");
    let (before, folder) = (repo.users_state(), repo.outside.join("export"));
    fs::create_dir(&folder).unwrap();
    for (destination, name) in [("src", "src"), ("pom.xml", "pom.xml"), ("src", "extra")] {
        symlink(repo.root.join(destination), folder.join(name)).unwrap();
    }
    export(&repo.root, "HEAD", &folder, &Default::default()).unwrap();
    assert_eq!(fs::read(folder.join(CART)).unwrap(), b"committed");
    assert!(export(&repo.root, "HEAD", &repo.root, &Default::default()).is_err());
    assert!(export(&repo.root, "HEAD", &repo.outside, &Default::default()).is_err());
    assert_eq!(repo.users_state(), before);
}

#[test]
fn listed_ignored_files_are_copied_kept_fresh_and_kept_private() {
    let repo = Repo::with(&[(".gitignore", "*.local\n"), ("conf/shared", "committed")]);
    repo.write("conf/shared", "edited");
    repo.write("conf/db.local", "1");
    repo.write("key.local", "1");
    repo.write("unlisted.local", "1");
    fs::set_permissions(repo.root.join("key.local"), fs::Permissions::from_mode(0o600)).unwrap();
    let (folder, copy) = (repo.outside.join("export"), ["./key.local", "conf/", "absent"].map(str::to_owned));
    let copy = LocalFiles::read(&repo.root, &[], &copy).unwrap();
    export(&repo.root, "HEAD", &folder, &copy).unwrap();
    repo.write("conf/db.local", "22");
    write(&folder.join("key.local"), "3");
    export(&repo.root, "HEAD", &folder, &copy).unwrap();

    for (path, content) in [("conf/shared", "committed"), ("conf/db.local", "22"), ("key.local", "1")] {
        assert_eq!(fs::read_to_string(folder.join(path)).unwrap(), content);
    }
    assert_eq!(fs::metadata(folder.join("key.local")).unwrap().mode() & 0o777, 0o600);
    assert!(!folder.join("unlisted.local").exists());
    for wrong in ["../elsewhere", repo.outside.to_str().unwrap(), ".git/config", "."] {
        assert_eq!(
            problem(export(
                &repo.root,
                "HEAD",
                &folder,
                &LocalFiles::read(&repo.root, &[], &[wrong.to_owned()]).unwrap()
            ))
            .kind,
            ErrorCategory::Usage
        );
    }
}

#[test]
fn a_submodule_brings_its_files_if_it_has_them() {
    let repo = Repo::with(&[(CART, "1")]);
    repo.add_submodule();
    let folder = repo.outside.join("export");
    export(&repo.root, "HEAD", &folder, &Default::default()).unwrap();
    assert_eq!(contents(&folder.join("lib")), [("Lib.java".into(), ("file", b"lib 1".to_vec()))].into());
    repo.git("submodule deinit lib");
    export(&repo.root, "HEAD", &folder, &Default::default()).unwrap();
    assert_eq!(fs::read_dir(folder.join("lib")).unwrap().count(), 0);
}
