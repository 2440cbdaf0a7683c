//! `aprd init`: wires a plugin in for one user and one project, outside the project's folder.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::{BuildTool, Values};
use aprd_host::{Cancel, Folders, UserError, fingerprint, own_environment};

use crate::request::Properties;
use crate::{Project, gradle, mavenrc, plugin, tool};

/// Says what it changed: nothing, if the project was wired in already.
pub fn init(folders: &Folders, project: &Project, aprd_binary: &Path) -> Result<Vec<String>> {
    Wiring::new(folders, project, own_environment()).add(aprd_binary)
}

/// Undoes `init`, and says what it changed.
pub fn remove(folders: &Folders, project: &Project) -> Result<Vec<String>> {
    Wiring::new(folders, project, own_environment()).remove()
}

/// Whether this user's builds of the project load the plugin.
pub fn is_wired(folders: &Folders, project: &Project) -> bool {
    let is_gradle = project.tool == BuildTool::Gradle;
    Wiring::new(folders, project, own_environment()).is_in_force()
        || is_gradle && Wiring::for_all_builds(folders, project, own_environment()).is_in_force()
}

/// The wiring of one project, for the user whose environment this is.
pub struct Wiring<'a> {
    folders: &'a Folders,
    project: &'a Project,
    environment: Values,
    id: String,
    /// `None` covers every Gradle build.
    only: Option<&'a Path>,
}

impl<'a> Wiring<'a> {
    pub fn new(folders: &'a Folders, project: &'a Project, environment: Values) -> Self {
        let id = fingerprint([project.directory.as_os_str().as_encoded_bytes()]);
        Self { folders, project, environment, id, only: Some(&project.directory) }
    }

    /// `project` only supplies the Gradle to compile the plugin against.
    pub fn for_all_builds(folders: &'a Folders, project: &'a Project, environment: Values) -> Self {
        Self { folders, project, environment, id: "user".into(), only: None }
    }

    pub fn add(&self, aprd_binary: &Path) -> Result<Vec<String>> {
        let directory = &self.project.directory;
        let (jar, jar_is_new) = self.install_jar(aprd_binary)?;
        let entry = self.entry(self.project.tool)?;
        let mut changes = Vec::new();
        if jar_is_new {
            changes.push(format!(
                "Installed the {} plugin as {}",
                tool::name(self.project.tool),
                jar.display()
            ));
        }
        if self.project.tool == BuildTool::Gradle {
            let removal = if self.only.is_some() { "--remove` in the project" } else { "--user --remove`" };
            let script = format!(
                "// Written by `aprd init`; `aprd init {removal} deletes it.\n{}",
                gradle::init_script(&jar, self.only)
            );
            if write_if_changed(&entry, script.as_bytes())? {
                let covered = self
                    .only
                    .map_or("all your Gradle builds".into(), |only| format!("{} only", only.display()));
                changes.push(format!("Wrote {}, which applies it to {covered}", entry.display()));
            }
        } else {
            let hook = self.folder().join("mavenrc.sh");
            write_if_changed(&hook, mavenrc::hook_script(&jar, directory).as_bytes())?;
            let _lock = lock_folder_of(&entry)?;
            let edited = mavenrc::with_block(read(&entry)?.as_deref(), &self.id, &hook);
            if write_if_changed(&entry, &edited)? {
                let (entry, directory) = (entry.display(), directory.display());
                changes.push(format!("Added a marked block to {entry}, which loads it for {directory} only"));
            }
        }
        Ok(changes)
    }

    /// Looks at both tools, since the project may have changed its tool since.
    pub fn remove(&self) -> Result<Vec<String>> {
        let mut changes = Vec::new();
        if let Some(script) = self.entry(BuildTool::Gradle).ok().filter(|script| script.exists()) {
            fs::remove_file(&script).map_err(|error| unwritable(&script, &error))?;
            // Only an empty folder goes.
            let _ = script.parent().map(fs::remove_dir);
            changes.push(format!("Deleted {}", script.display()));
        }
        if let Some(rc) = self.entry(BuildTool::Maven).ok().filter(|rc| rc.exists()) {
            let _lock = lock_folder_of(&rc)?;
            if let Some(text) = read(&rc)?.filter(|text| mavenrc::has_block(text, &self.id)) {
                match mavenrc::without_block(&text, &self.id) {
                    Some(rest) => drop(write_if_changed(&rc, &rest)?),
                    None => fs::remove_file(&rc).map_err(|error| unwritable(&rc, &error))?,
                }
                changes.push(format!("Removed the project's block from {}", rc.display()));
            }
        }
        if fs::remove_dir_all(self.folder()).is_ok() {
            changes.push(format!("Deleted {}", self.folder().display()));
        }
        Ok(changes)
    }

    pub fn is_in_force(&self) -> bool {
        let entry = self.entry(self.project.tool).ok().and_then(|entry| fs::read(entry).ok());
        let is_gradle = self.project.tool == BuildTool::Gradle;
        self.folder().is_dir() && entry.is_some_and(|text| is_gradle || mavenrc::has_block(&text, &self.id))
    }

    /// In aprd's home, so that deleting the cache does not switch the plugin off.
    fn folder(&self) -> PathBuf {
        self.folders.home.join("plugins").join(&self.id)
    }

    /// The file of the user's through which the tool finds the plugin.
    fn entry(&self, tool: BuildTool) -> Result<PathBuf> {
        let entry = match tool {
            BuildTool::Gradle => gradle::user_home(&self.environment)
                .map(|home| home.join(format!("init.d/aprd-{}.gradle", self.id))),
            BuildTool::Maven => {
                tool::variable(&self.environment, "HOME").map(|home| Path::new(&home).join(".mavenrc"))
            }
        };
        entry.ok_or_else(|| UserError::setup("This user has no home folder.", "Set HOME.").into())
    }

    /// Named after its content, since a running Gradle daemon goes on using a jar that it has opened.
    fn install_jar(&self, aprd_binary: &Path) -> Result<(PathBuf, bool)> {
        let invocation = self.project.invocation(self.environment.clone())?;
        if invocation.tool == BuildTool::Gradle {
            tool::require_supported(&invocation, &Cancel::default())?;
        }
        let plain = plugin::jar(self.folders, &invocation, &Cancel::default())?;
        let mut installation = Properties::default();
        let binary = std::path::absolute(aprd_binary)?;
        let Folders { home, cache } = self.folders;
        let project = self.only.map(|only| ("project", only));
        for (name, path) in
            [("binary", &*binary), ("home", home), ("cache", cache)].into_iter().chain(project)
        {
            installation.set(name, &path.to_string_lossy());
        }
        let content = plugin::with_installation(&plain, &installation.0)?;
        let prefix = |tool| format!("aprd-{}-", tool::name(tool).to_lowercase());
        let jar = self.folder().join(format!("{}{}.jar", prefix(self.project.tool), fingerprint([&content])));
        let others = self.project.other_build().map(|other| prefix(other.tool));
        let is_new = write_if_changed(&jar, &content)?;
        for older in fs::read_dir(self.folder())?.flatten().map(|entry| entry.path()) {
            let name = older.file_name().unwrap_or_default().to_string_lossy();
            let is_others = others.as_ref().is_some_and(|prefix| name.starts_with(prefix));
            if older != jar && !is_others && older.extension().is_some_and(|ending| ending == "jar") {
                fs::remove_file(older)?;
            }
        }
        Ok((jar, is_new))
    }
}

/// Replaces the file whole or not at all. It keeps its mode, and a link to it stays a link.
pub fn write_if_changed(file: &Path, content: &[u8]) -> Result<bool> {
    if fs::read(file).is_ok_and(|present| present == content) {
        return Ok(false);
    }
    let target = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    // Gradle fails on an init script that it cannot read, and its home may be shared with another user.
    let readable = std::os::unix::fs::PermissionsExt::from_mode(0o644);
    let permissions = target.metadata().map_or(readable, |present| present.permissions());
    aprd_host::write_atomically(&target, content, permissions).map_err(|error| unwritable(file, &error))?;
    Ok(true)
}

fn read(file: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(file) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unwritable(file, &error).into()),
    }
}

/// Two projects may be wired in at once. Not every file system can lock a folder.
fn lock_folder_of(file: &Path) -> Result<File> {
    let folder = File::open(file.parent().unwrap_or(file)).map_err(|error| unwritable(file, &error))?;
    let _ = folder.lock();
    Ok(folder)
}

fn unwritable(file: &Path, error: &io::Error) -> UserError {
    let cause = format!("Cannot change {}: {error}.", file.display());
    UserError::setup(cause, "Make it writable, or use `aprd watch`, which changes nothing.")
}
