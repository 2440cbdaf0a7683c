//! Setting projects up, and steering the daemon.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{BuildTool, Done, ErrorReport, PatchChoice, Receipt};
use aprd_build::{Project, Wiring};
use aprd_host::{Folders, Jdk, UserError, error_of, own_environment, process, report_of, write_private};

use super::review::await_end;
use crate::arguments::ProjectFolder;
use crate::render::{self, Detail};
use crate::session::Session;
use crate::terminal::{Text, remark, say};

const OPENER: &str = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };

pub fn init(folders: &Folders, place: &ProjectFolder, remove: bool) -> Result<()> {
    let (_, project) = place.project()?;
    if remove {
        let changes = aprd_build::remove(folders, &project)?;
        say(if changes.is_empty() { "The plugin was not wired in here.".into() } else { changes.join("\n") });
        return Ok(());
    }
    place.options(folders)?;
    let binary = std::env::current_exe()?;
    let init = |project: &Project| aprd_build::init(folders, project, &binary);
    let first = init(&project);
    let (project, changes) = match (first, project.other_build().map(|other| (init(&other), other))) {
        (Ok(changes), Some((Ok(more), _))) => (project, [changes, more].concat()),
        (Ok(changes), Some((Err(error), _))) => {
            say(format!("The project's other build is left as it is: {error:#}"));
            (project, changes)
        }
        (Err(error), Some((Ok(changes), other))) => {
            say(format!("One of the project's two builds is left as it is: {error:#}"));
            (other, changes)
        }
        (first, _) => (project, first?),
    };
    say(if changes.is_empty() { "The plugin is wired in already.".into() } else { changes.join("\n") });
    explain_next_steps(folders, place, &project)
}

pub fn init_user(folders: &Folders, place: &ProjectFolder, remove: bool) -> Result<()> {
    // The plugin is compiled against some Gradle: this project's wrapper, or else the one on the PATH.
    let here =
        place.project().ok().map(|(_, project)| project).filter(|project| project.tool == BuildTool::Gradle);
    let project =
        here.unwrap_or_else(|| Project { tool: BuildTool::Gradle, directory: folders.home.clone() });
    let wiring = Wiring::for_all_builds(folders, &project, own_environment());
    let changes = if remove { wiring.remove()? } else { wiring.add(&std::env::current_exe()?)? };
    say(if changes.is_empty() { "There was nothing to change.".into() } else { changes.join("\n") });
    Ok(())
}

pub fn watch(folders: &Folders, place: &ProjectFolder, on_save: bool, remove: bool) -> Result<()> {
    if remove {
        let root = aprd_git::discover(place.path())?;
        Session::open(folders)?.unwatch(&root)?;
        say(format!("No longer watching {}.", root.display()));
        return Ok(());
    }
    let (_, project) = place.project()?;
    place.options(folders)?;
    let invocation = project.invocation(own_environment())?;
    Jdk::find()?;
    let client = aprd_client::ensure_daemon(folders)?;
    client.post::<Done>(&format!("watch?on_save={on_save}"), &invocation)?;
    let when = if client.is_resident { "" } else { ", once the running `aprd repair` has ended" };
    say(format!("Watching the test reports of {}{when}.", project.directory.display()));
    if on_save {
        say("After one build in a worktree, each save runs the tests that it affects.");
    }
    explain_next_steps(folders, place, &project)
}

fn explain_next_steps(folders: &Folders, place: &ProjectFolder, project: &Project) -> Result<()> {
    let has = |wrapper: &str| project.directory.join(wrapper).is_file();
    let tool = match project.tool {
        BuildTool::Gradle if has("gradlew") => "./gradlew",
        BuildTool::Gradle => "gradle",
        BuildTool::Maven if has("mvnw") => "./mvnw",
        BuildTool::Maven => "mvn",
    };
    say(format!("Run `{tool} test` as usual: a test that newly fails starts a repair."));
    if !aprd_models::is_fetched(folders, place.options(folders)?.model.as_deref()) {
        say("The first repair downloads the model. `aprd model fetch` does that now.");
    }
    Ok(())
}

pub fn start(folders: &Folders) -> Result<()> {
    let client = aprd_client::ensure_daemon(folders)?;
    let pid = client.address.pid;
    say(if client.is_resident {
        format!("The daemon is running (pid {pid}).")
    } else {
        format!("The daemon starts when `aprd repair` (pid {pid}) ends, which answers for it until then.")
    });
    Ok(())
}

pub fn stop(folders: &Folders) -> Result<()> {
    say(if aprd_client::stop_daemon(folders)? {
        "The daemon has stopped."
    } else {
        "The daemon was not running."
    });
    Ok(())
}

pub fn set_paused(folders: &Folders, paused: bool) -> Result<()> {
    Session::open(folders)?.set_paused(paused)?;
    if paused {
        say("Paused: test runs start no repair until `aprd resume`.");
    } else {
        aprd_client::ensure_daemon(folders)?;
        say("Resumed: the next test run can start a repair.");
    }
    Ok(())
}

pub fn open(folders: &Folders, only_print: bool) -> Result<()> {
    let address = aprd_client::ensure_daemon(folders)?.address.page();
    say(&address);
    if !only_print {
        // Through a private file, because other users can read a command's arguments.
        let file = folders.home.join("open.html");
        write_private(
            &file,
            format!(r#"<meta http-equiv="refresh" content="0; url={address}">"#).as_bytes(),
        )?;
        let mut opener = Command::new(OPENER);
        if process::spawn_detached(opener.arg(file).stdout(Stdio::null()).stderr(Stdio::null())).is_err() {
            remark(format!("There is no `{OPENER}` here, so open that address in a browser yourself."));
        }
    }
    Ok(())
}

pub fn notify(folders: &Folders, file: &Path, wait: Option<u64>) -> Result<()> {
    let refuse = |cause: String| UserError::usage(cause, "Only aprd's plugins need `aprd notify`.");
    let unreadable = |error| refuse(format!("Cannot read {}: {error}.", file.display()));
    let file = file.canonicalize().map_err(unreadable)?;
    if !file.starts_with(&folders.home) {
        return Err(refuse(format!("{} is not under APRD_HOME.", file.display())).into());
    }
    let run = fs::read(&file).map_err(unreadable)?;
    fs::remove_file(&file)?;
    let post = || aprd_client::ensure_daemon(folders)?.post_bytes::<Receipt>("runs", &run);
    // A second try reaches the successor of a daemon that was just ending.
    match post().or_else(|_| post()) {
        Ok(receipt) => {
            receipt.messages.iter().for_each(say);
            let started = Instant::now();
            for (id, seconds) in receipt.repairs.into_iter().zip(wait.into_iter().cycle()) {
                let patience = Duration::from_secs(seconds).saturating_sub(started.elapsed());
                let (repair, mut text) = (
                    await_end(folders, &PatchChoice { id: Some(id), project: None }, patience)?,
                    Text::new(),
                );
                render::repair(&mut text, &repair, Detail::Best);
                text.print();
            }
        }
        Err(error) => {
            let ErrorReport { kind, cause, remedy } = report_of(&error);
            return Err(error_of(ErrorReport {
                kind,
                cause: format!("aprd: {cause}"),
                remedy: format!("aprd: {remedy}"),
            }));
        }
    }
    Ok(())
}
