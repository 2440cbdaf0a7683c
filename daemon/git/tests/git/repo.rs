//! A scratch repository.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use aprd_git::Fix;
use aprd_host::UserError;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const CART: &str = "src/main/java/Cart.java";

pub struct Repo {
    pub root: PathBuf,
    /// For files outside the repository.
    pub outside: PathBuf,
    _folder: TempDir,
}

impl Repo {
    pub fn empty(init_arguments: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let outside = folder.path().canonicalize().unwrap();
        let root = outside.join("my café");
        fs::create_dir(&root).unwrap();
        git(&root, format!("init -b main {init_arguments}").trim());
        git(&root, "config core.autocrlf false");
        Self { root, outside, _folder: folder }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let repo = Self::empty("");
        for (path, content) in files {
            repo.write(path, content);
        }
        repo.commit();
        repo
    }

    pub fn git(&self, arguments: &str) -> String {
        git(&self.root, arguments)
    }

    pub fn commit(&self) -> String {
        self.git("add -A");
        self.git("commit --allow-empty -m work");
        self.git("rev-parse HEAD")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        write(&self.root.join(path), content);
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.root.join(path)).unwrap()
    }

    pub fn snapshot(&self) -> aprd_api::Snapshot {
        aprd_git::snapshot(&self.root, &[], &Default::default()).unwrap()
    }

    /// What a build gets of the working tree.
    pub fn export_snapshot(&self) -> PathBuf {
        let (taken, folder) = (self.snapshot(), self.outside.join("copy"));
        let local = aprd_git::LocalFiles::read(&self.root, &taken.left_out, &[]).unwrap();
        assert_eq!(local.digest, taken.left_out_digest);
        aprd_git::export(&self.root, &taken.commit, &folder, &local).unwrap();
        folder
    }

    pub fn fix(&self, path: &str, content: impl AsRef<[u8]>) -> Fix {
        let files = [(path.to_owned(), Some(content.as_ref().to_vec()))];
        aprd_git::commit_fix(&self.root, &self.snapshot(), &files, "Fix it").unwrap()
    }

    pub fn paths_in(&self, commit: &str) -> Vec<String> {
        self.git(&format!("ls-tree -r --name-only {commit}")).lines().map(str::to_owned).collect()
    }

    /// Adds a repository with one file, `Lib.java`, as the submodule `lib`.
    pub fn add_submodule(&self) {
        let origin = self.outside.join("origin");
        write(&origin.join("Lib.java"), "lib 1");
        for arguments in ["init", "add .", "commit -m lib"] {
            git(&origin, arguments);
        }
        self.git(&format!("-c protocol.file.allow=always submodule add {} lib", origin.display()));
        self.commit();
    }

    /// Every byte that is the user's: all but git's object store.
    pub fn users_state(&self) -> Contents {
        let mut state = contents(&self.root);
        state.retain(|path, _| !path.starts_with(".git/objects"));
        state
    }
}

pub fn try_git(folder: &Path, arguments: &str) -> Output {
    Command::new("git")
        .args(["-c", "user.name=Tester", "-c", "user.email=tester@localhost", "-c", "core.quotePath=false"])
        .args(arguments.split(' '))
        .current_dir(folder)
        .envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")])
        .output()
        .unwrap()
}

#[track_caller]
pub fn git(folder: &Path, arguments: &str) -> String {
    let output = try_git(folder, arguments);
    assert!(output.status.success(), "git {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
}

pub fn write(file: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
}

pub fn make_executable(file: &Path) {
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
}

pub type Contents = BTreeMap<PathBuf, (&'static str, Vec<u8>)>;

pub fn contents(folder: &Path) -> Contents {
    let describe = |entry: walkdir::Result<walkdir::DirEntry>| {
        let entry = entry.unwrap();
        let (path, metadata) = (entry.path(), entry.metadata().unwrap());
        let item = if metadata.is_symlink() {
            ("link", fs::read_link(path).unwrap().as_os_str().as_bytes().to_vec())
        } else if metadata.is_dir() {
            ("folder", Vec::new())
        } else {
            (
                if metadata.permissions().mode() & 0o100 == 0 { "file" } else { "program" },
                fs::read(path).unwrap(),
            )
        };
        (path.strip_prefix(folder).unwrap().to_owned(), item)
    };
    WalkDir::new(folder).min_depth(1).into_iter().map(describe).collect()
}

/// Makes a few random changes below `folder`, among so few names that files, links and folders swap places.
pub fn scramble(folder: &Path, random: &mut fastrand::Rng) {
    for _ in 0..random.usize(1..6) {
        let mut path = folder.to_owned();
        for _ in 0..random.usize(1..4) {
            if !fs::symlink_metadata(&path).is_ok_and(|found| found.is_dir()) {
                let _ = fs::remove_file(&path);
                fs::create_dir(&path).unwrap();
            }
            path.push(["a", "a.java", "é c"][random.usize(..3)]);
        }
        let is_file = fs::symlink_metadata(&path).is_ok_and(|found| found.is_file());
        let content = random.u32(100..1000).to_string();
        match random.u8(..6) {
            0 | 1 if is_file => fs::write(&path, content).unwrap(),
            2 if is_file => make_executable(&path),
            choice => {
                let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
                match choice {
                    3 => symlink(["a", ".", "nowhere"][random.usize(..3)], &path).unwrap(),
                    4 => {}
                    _ => fs::write(&path, content).unwrap(),
                }
            }
        }
    }
}

#[track_caller]
pub fn problem<T: std::fmt::Debug>(result: anyhow::Result<T>) -> UserError {
    result.unwrap_err().downcast().unwrap()
}
