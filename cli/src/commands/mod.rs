//! One function for each command.

mod author;
mod check;
mod control;
mod corpus;
mod demo;
mod doctor;
mod merge;
mod model;
mod repair;
mod report;
mod review;
mod status;

use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::Options;
use aprd_build::Project;
use aprd_host::Folders;
use aprd_service::settings::Settings;
use clap::CommandFactory;

use crate::arguments::{Arguments, Command, ProjectFolder, SearchFlags};
use crate::exit::Exit;
use crate::terminal;

pub fn run(command: Command) -> Result<Exit> {
    let folders = &Folders::from_environment()?;
    match command {
        Command::Demo => return demo::demo(folders),
        Command::Repair { run, search } => return repair::repair(folders, run, *search, false),
        Command::Locate { run } => return repair::repair(folders, run, SearchFlags::default(), true),
        Command::Check { place, patch, tests, evidence, format } => {
            return check::check(folders, &place, patch.as_deref(), tests, evidence, format);
        }
        Command::Doctor { place, device, format } => {
            return Ok(doctor::doctor(folders, &place, device, format));
        }
        Command::Merge { inputs, out, min_probability, guesses, format } => {
            return merge::merge(&inputs, out.as_deref(), min_probability, guesses, format);
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "aprd", &mut script);
            terminal::say(String::from_utf8_lossy(&script));
            Ok(())
        }
        Command::Init { place, user: true, remove } => control::init_user(folders, &place, remove),
        Command::Init { place, user: false, remove } => control::init(folders, &place, remove),
        Command::Watch { place, on_save, remove } => control::watch(folders, &place, on_save, remove),
        Command::Start { foreground: true } => crate::daemon::serve(folders),
        Command::Start { foreground: false } => control::start(folders),
        Command::Mcp { place } => crate::mcp::serve(folders, place),
        Command::Lsp => crate::lsp::serve(folders),
        Command::Notifications { state } => aprd_service::set_notifications(folders, state == "on")
            .map(|()| terminal::say(format!("Desktop notifications are {state}."))),
        Command::Stop => control::stop(folders),
        Command::Pause => control::set_paused(folders, true),
        Command::Resume => control::set_paused(folders, false),
        Command::Open { print } => control::open(folders, print),
        Command::Notify { file, wait } => control::notify(folders, &file, wait),
        Command::Status { place, follow, format } => status::status(folders, &place, follow, format),
        Command::Show { id, wait, guesses, format } => review::show(folders, id, wait, guesses, format),
        Command::Apply { id, force, format } => review::apply(folders, id, force, format),
        Command::Undo { id, format } => review::undo(folders, id, format),
        Command::Dismiss { id, undo: true, format } => review::restore(folders, id, format),
        Command::Dismiss { id, undo: false, format } => review::dismiss(folders, id, format),
        Command::Model(command) => model::run(folders, command),
        Command::Corpus(command) => corpus::run(folders, command),
        Command::Report { files, format } => report::report(&files, format),
    }?;
    Ok(Exit::Success)
}

impl ProjectFolder {
    fn path(&self) -> &Path {
        self.directory.as_deref().unwrap_or(Path::new("."))
    }

    /// The repository's root, and the build in it.
    pub fn project(&self) -> Result<(PathBuf, Project)> {
        let root = aprd_git::discover(self.path())?;
        let project = Project::detect(&self.path().canonicalize()?, &root)?;
        Ok((root, project))
    }

    /// What a repair here would use if given no flags; outside a repository, the user's defaults.
    pub fn options(&self, folders: &Folders) -> Result<Options> {
        let Ok(root) = aprd_git::discover(self.path()) else { return Settings::default().options(folders) };
        let directory = self.project().map_or_else(|_| root.clone(), |(_, project)| project.directory);
        Settings::load(&directory, &root)?.options(folders)
    }
}
