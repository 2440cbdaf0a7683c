//! `aprd demo`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use aprd_api::{BuildTool, Options, RepairRequest};
use aprd_build::Project;
use aprd_host::{Folders, Jdk, UserError, own_environment};
use git2::{IndexAddOption, Repository, RepositoryInitOptions, Signature};

use super::model;
use super::repair::Foreground;
use crate::arguments::ProjectFolder;
use crate::exit::Exit;
use crate::render::{self, Detail};
use crate::terminal::{ACCENT, FAINT, PLAIN, Text};

macro_rules! files {
    ($($path:literal),*) => { &[$(($path, include_str!(concat!("../../demo/", $path)))),*] };
}

type Files = &'static [(&'static str, &'static str)];

const SOURCES: Files = files!["src/main/java/shop/Cart.java", "src/test/java/shop/CartTest.java"];
const MAVEN_BUILD: Files = files!["pom.xml"];
const GRADLE_BUILD: Files = files!["build.gradle", "settings.gradle"];
const IGNORED: Files = &[(".gitignore", ".gradle/\nbuild/\ntarget/\n")];

pub fn demo(folders: &Folders) -> Result<Exit> {
    Jdk::find()?;
    let tool = [("mvn", BuildTool::Maven), ("gradle", BuildTool::Gradle)]
        .into_iter()
        .find(|(name, _)| which::which(name).is_ok());
    let (_, tool) = tool.ok_or_else(|| {
        UserError::setup("The demo needs Maven or Gradle.", "Put `mvn` or `gradle` on the PATH.")
    })?;
    let root = create_project(tool)?;
    let place = ProjectFolder { directory: Some(root.clone()) };
    let options = Options { first: true, ..place.options(folders)? };
    let invocation = Project::detect(&root, &root)?.invocation(own_environment())?;

    let foreground = Foreground::start()?;
    let reporter = &foreground.reporter;
    reporter.remark(format!(
        "Made a {tool:?} project in {}. Its cart charges shipping even when empty.",
        root.display()
    ));
    model::fetch(
        folders,
        &place,
        options.model.as_deref(),
        options.device,
        reporter,
        &foreground.interrupted,
    )?;
    aprd_client::ensure_daemon(folders)?;
    let repairs = foreground
        .repair(folders, RepairRequest { invocation, options, fresh: false, limit_tests: false })?;
    let repair = repairs.first().context("the request ended without a repair")?;

    let mut text = Text::new();
    render::repair(text.gap(), repair, Detail::Best);
    text.gap().add(FAINT, "Project  ").line(PLAIN, root.to_string_lossy());
    text.add(FAINT, "Page     ").line(ACCENT, aprd_client::ensure_daemon(folders)?.address.page());
    text.gap()
        .line(PLAIN, "For a project of your own, run `aprd init` in it. `aprd stop` ends the daemon.")
        .print();
    Ok(Exit::after(repair, false))
}

fn create_project(tool: BuildTool) -> Result<PathBuf> {
    let scratch = tempfile::Builder::new().prefix("aprd-demo-").tempdir().map_err(|error| {
        UserError::setup(
            format!("Cannot make a scratch folder: {error}."),
            "Set TMPDIR to a folder that you can write to.",
        )
    })?;
    let build = if tool == BuildTool::Maven { MAVEN_BUILD } else { GRADLE_BUILD };
    for (path, text) in [SOURCES, build, IGNORED].concat() {
        let file = scratch.path().join(path);
        fs::create_dir_all(file.parent().unwrap_or(scratch.path()))?;
        fs::write(file, text)?;
    }
    commit_everything(scratch.path())?;
    Ok(scratch.keep().canonicalize()?)
}

/// With libgit2, so that the user's identity, hooks and signing settings play no part.
fn commit_everything(root: &Path) -> Result<()> {
    let repository = Repository::init_opts(
        root,
        RepositoryInitOptions::new().initial_head("main").external_template(false),
    )?;
    let mut index = repository.index()?;
    index.add_all(["*"], IndexAddOption::FORCE, None)?;
    index.write()?;
    let tree = repository.find_tree(index.write_tree()?)?;
    let author = Signature::now("aprd", "aprd@localhost")?;
    repository.commit(Some("HEAD"), &author, &author, "Add a shopping cart", &tree, &[])?;
    Ok(())
}
