//! `aprd model`.

use std::path::Path;

use anyhow::Result;
use aprd_api::{AuthorChoice, Device, Event, VERSION};
use aprd_build::Resolver;
use aprd_host::{Cancel, Folders, own_environment};
use aprd_models::{DEFAULT_MODEL, Download, Setup};
use aprd_service::settings;
use serde_json::json;

use super::author;
use super::repair::Foreground;
use crate::arguments::{Format, ModelCommand, ProjectFolder};
use crate::progress::Reporter;
use crate::terminal::{self, FAINT, GOOD, PLAIN, Text, say};

const HERE: ProjectFolder = ProjectFolder { directory: None };

pub fn run(folders: &Folders, command: ModelCommand) -> Result<()> {
    match command {
        ModelCommand::List { format } => list(folders, format),
        ModelCommand::Adapt { place, format } => adapt(folders, &place, format),
        ModelCommand::Endpoint(flags) => author::choose_endpoint(folders, flags),
        ModelCommand::Author { model, .. } => {
            let model = model.map(|model| name_or_folder(model).unwrap_or_else(|| DEFAULT_MODEL.into()));
            if let Some(name) = &model {
                let Foreground { reporter, interrupted, .. } = &Foreground::start()?;
                with_setup(
                    folders,
                    &HERE,
                    Some(name),
                    Device::Auto,
                    reporter,
                    interrupted,
                    aprd_models::fetch_author,
                )?;
            }
            author::choose_local(folders, model)
        }
        ModelCommand::Prompt { run } => author::print_prompts(folders, run),
        ModelCommand::Fetch { model, device } => {
            let options = HERE.options(folders)?;
            let model = model.map_or(options.model, name_or_folder);
            fetch_here(folders, model.as_deref(), device.unwrap_or(options.device))?;
            say(format!("{} is ready.", model.as_deref().unwrap_or(DEFAULT_MODEL)));
            Ok(())
        }
        ModelCommand::Use { model } => {
            let model = name_or_folder(model);
            if model.is_some() {
                fetch_here(folders, model.as_deref(), Device::Auto)?;
            }
            let name = model.clone().unwrap_or_else(|| DEFAULT_MODEL.into());
            settings::choose_model(folders, model)?;
            say(format!("Repairs use {name} from now on, unless a project's aprd.toml names another."));
            Ok(())
        }
    }
}

/// Downloads what is missing. The runtime comes through the build tool of the project at `place`, if any.
pub fn fetch(
    folders: &Folders,
    place: &ProjectFolder,
    model: Option<&str>,
    device: Device,
    reporter: &Reporter,
    cancel: &Cancel,
) -> Result<()> {
    with_setup(folders, place, model, device, reporter, cancel, |setup| {
        aprd_models::fetch(setup)?;
        // Repairs work without it, and say so.
        if let Err(error) = aprd_models::fetch_encoder(setup) {
            cancel.check()?;
            terminal::remark(format!("Past fixes will be matched by their words alone. {error}"));
        }
        Ok(())
    })
}

fn with_setup<T>(
    folders: &Folders,
    place: &ProjectFolder,
    model: Option<&str>,
    device: Device,
    reporter: &Reporter,
    cancel: &Cancel,
    work: impl FnOnce(&Setup) -> Result<T>,
) -> Result<T> {
    let invocation = place.project().and_then(|(_, project)| project.invocation(own_environment())).ok();
    let artifacts = Resolver::new(folders, invocation.as_ref());
    let progress = |Download { what, done_bytes, total_bytes }: Download| {
        reporter.event(Event::DownloadAdvanced { what: what.into(), done_bytes, total_bytes });
    };
    work(&Setup { folders, artifacts: &artifacts, model, device, progress: &progress, cancel })
}

fn adapt(folders: &Folders, place: &ProjectFolder, format: Format) -> Result<()> {
    let (root, options, foreground) =
        (aprd_git::discover(place.path())?, place.options(folders)?, Foreground::start()?);
    let (name, cancel) = (options.model.as_deref(), &foreground.interrupted);
    let mut model =
        with_setup(folders, place, name, options.device, &foreground.reporter, cancel, aprd_models::load)?;
    terminal::remark("Reading the project's conditions. This can take a few minutes.");
    let training = aprd_service::adapt(folders, &root, name, model.as_mut(), cancel)?;
    match training.after.zip(training.before).map(|(after, before)| (after - before).exp()) {
        _ if format.json => _ = terminal::print_json(&json!({"version": VERSION, "adaptation": training})),
        None => say("This project has too few conditions to learn from, so the model stays as it is."),
        Some(_) if !training.kept => {
            say("Learning did not help on the conditions held out, so the model stays as it is.")
        }
        Some(factor) => say(format!(
            "Learnt from {} conditions. The {} held out are now {factor:.1} times as likely.",
            training.learnt_conditions, training.held_out_conditions
        )),
    }
    Ok(())
}

fn fetch_here(folders: &Folders, model: Option<&str>, device: Device) -> Result<()> {
    let foreground = Foreground::start()?;
    fetch(folders, &HERE, model, device, &foreground.reporter, &foreground.interrupted)
}

/// `None` for the default model. A folder is made absolute, since the daemon runs elsewhere.
fn name_or_folder(model: String) -> Option<String> {
    let folder = Path::new(&model).canonicalize().ok().filter(|path| path.is_dir());
    let is_default = model == "default" || model == DEFAULT_MODEL;
    (!is_default).then(|| folder.map_or(model, |folder| folder.to_string_lossy().into_owned()))
}

fn list(folders: &Folders, format: Format) -> Result<()> {
    let in_use = HERE.options(folders)?.model.unwrap_or_else(|| DEFAULT_MODEL.into());
    let mut names = vec![DEFAULT_MODEL.to_owned(), in_use.clone()];
    names.extend(settings::chosen_model(folders)?);
    let author = match aprd_service::author::chosen(folders)? {
        Some(AuthorChoice::Local(name)) => Some(name),
        _ => None,
    };
    names.extend(author.clone());
    names.sort();
    names.dedup();
    let is_fetched = |name: &str| aprd_models::is_fetched(folders, Some(name));
    if format.json {
        let describe = |name: &String| json!({"name": name, "fetched": is_fetched(name), "in_use": *name == in_use, "author": author.as_ref() == Some(name), "default": name == DEFAULT_MODEL});
        terminal::print_json(
            &json!({"version": VERSION, "models": names.iter().map(describe).collect::<Vec<_>>()}),
        );
        return Ok(());
    }
    let mut text = Text::new();
    for name in &names {
        let facts = [
            (*name == in_use, "in use"),
            (author.as_ref() == Some(name), "rewrites methods"),
            (name == DEFAULT_MODEL, "default"),
            (true, if is_fetched(name) { "fetched" } else { "not fetched" }),
        ];
        let facts: Vec<_> = facts.iter().filter(|(holds, _)| *holds).map(|(_, fact)| *fact).collect();
        text.add(if *name == in_use { GOOD } else { PLAIN }, name)
            .line(FAINT, format!(" ({})", facts.join(", ")));
    }
    text.print();
    Ok(())
}
