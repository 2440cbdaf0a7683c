//! Fetches jars through the user's own build tool, which honours their mirrors and proxies.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use aprd_api::{BuildTool, Invocation, Values};
use aprd_host::{Artifacts, Cancel, Folders, UserError, create_once, own_environment, process};

use crate::request::BuildRequest;
use crate::{gradle, maven, output, plugin, tool};

const DOWNLOAD_LIMIT: Duration = Duration::from_secs(30 * 60);

pub struct Resolver {
    folders: Folders,
    invocation: Option<Invocation>,
    cancel: Cancel,
}

struct Coordinates<'a> {
    text: &'a str,
    group: &'a str,
    artifact: &'a str,
    version: &'a str,
}

impl Resolver {
    /// Uses the invocation's tool, and failing that whichever is on the `PATH`.
    pub fn new(folders: &Folders, invocation: Option<&Invocation>) -> Self {
        Self { folders: folders.clone(), invocation: invocation.cloned(), cancel: Cancel::default() }
    }

    /// Lets `cancel` stop a download.
    pub fn cancelled_by(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    fn environment(&self) -> Values {
        self.invocation.as_ref().map_or_else(own_environment, |known| known.environment.clone())
    }

    fn cached(&self, jar: &Coordinates) -> PathBuf {
        self.folders
            .cache
            .join("jars")
            .join(jar.group)
            .join(jar.artifact)
            .join(jar.version)
            .join(jar.file_name())
    }

    /// A copy, because the tools clean their own caches.
    fn keep(&self, jar: &Coordinates, source: &Path) -> Result<()> {
        let target = self.cached(jar);
        let folder = target.parent().unwrap_or(&target);
        // An empty folder is all that is left when someone deletes the jar alone.
        let _ = fs::remove_dir(folder);
        create_once(folder, |draft| Ok(fs::copy(source, draft.join(jar.file_name())).map(drop)?))
    }

    fn find_in_tool_caches(&self, jar: &Coordinates) -> Option<PathBuf> {
        let environment = self.environment();
        let stated =
            self.invocation.as_ref().and_then(|known| known.system_properties.0.get("maven.repo.local"));
        let maven = stated
            .map(PathBuf::from)
            .or_else(|| Some(tool::java_user_home(&environment)?.join(".m2/repository")));
        let maven =
            maven.map(|root| root.join(jar.group.replace('.', "/")).join(jar.artifact).join(jar.version));
        let gradle = gradle::user_home(&environment).and_then(|home| {
            let files = home.join("caches/modules-2/files-2.1");
            fs::read_dir(files.join(jar.group).join(jar.artifact).join(jar.version)).ok()
        });
        let folders =
            maven.into_iter().chain(gradle.into_iter().flatten().flatten().map(|entry| entry.path()));
        folders.map(|folder| folder.join(jar.file_name())).find(|file| is_whole_jar(file))
    }

    /// The first tool's failure is the one to tell: it is the one that the user works with.
    fn download(&self, jars: &[&Coordinates]) -> Result<()> {
        let own =
            self.invocation.iter().filter(|known| known.executable.is_file() && known.directory.is_dir());
        let mut tools: Vec<Invocation> = own.cloned().collect();
        for other in tool::all_on_path(&self.environment()) {
            if tools.iter().all(|known| known.tool != other.tool) {
                tools.push(other);
            }
        }
        let mut first_failure = None;
        for invocation in &tools {
            match self.download_with(invocation, jars) {
                Ok(()) => return Ok(()),
                Err(error) => first_failure.get_or_insert(error),
            };
            self.cancel.check()?;
        }
        Err(first_failure.unwrap_or_else(|| tool::no_tool().into()))
    }

    fn download_with(&self, invocation: &Invocation, jars: &[&Coordinates]) -> Result<()> {
        let mut request = BuildRequest::new(&self.folders, &invocation.directory)?;
        request.fields.set_list("artifact", jars.iter().map(|jar| jar.text));
        let mut command = match invocation.tool {
            BuildTool::Gradle => gradle::fetch_command(&self.folders, invocation, &request)?,
            BuildTool::Maven => {
                let extension = plugin::jar(&self.folders, invocation, &self.cancel)?;
                maven::fetch_command(invocation, &extension, &mut request)?
            }
        };
        request.attach_to(&mut command)?;
        let name = tool::name(invocation.tool);
        let wanted = jars.iter().map(|jar| jar.text).collect::<Vec<_>>().join(", ");
        tracing::info!("fetching {wanted} with {name}");
        let finished = process::run(&mut command, DOWNLOAD_LIMIT, &self.cancel);
        gradle::remove_logs(&self.folders, invocation);
        let finished = finished?;
        let Some(files) = request.answer::<Vec<PathBuf>>()? else {
            let cause = format!(
                "{name} could not fetch {wanted}:\n{}",
                output::explanation(&finished.output, invocation)
            );
            let remedy = format!(
                "Check the network and {name}'s proxy and mirror settings. This download is needed once."
            );
            return Err(UserError::setup(cause, remedy).into());
        };
        ensure!(files.len() == jars.len(), "{name} answered with {} jars for {wanted}", files.len());
        for (jar, file) in jars.iter().zip(&files) {
            if !is_whole_jar(file) {
                return Err(UserError::setup(
                    format!("{} is damaged.", file.display()),
                    "Delete it and try again.",
                )
                .into());
            }
            self.keep(jar, file)?;
        }
        Ok(())
    }
}

impl Artifacts for Resolver {
    fn fetch(&self, coordinates: &[&str]) -> Result<Vec<PathBuf>> {
        let jars = coordinates.iter().map(|text| Coordinates::parse(text)).collect::<Result<Vec<_>>>()?;
        let mut missing = Vec::new();
        for jar in jars.iter().filter(|jar| !self.cached(jar).is_file()) {
            match self.find_in_tool_caches(jar) {
                Some(file) => self.keep(jar, &file)?,
                None => missing.push(jar),
            }
        }
        if !missing.is_empty() {
            self.download(&missing)?;
        }
        Ok(jars.iter().map(|jar| self.cached(jar)).collect())
    }
}

impl<'a> Coordinates<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        let is_plain = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c))
        };
        match text.split(':').collect::<Vec<_>>()[..] {
            [group, artifact, version] if [group, artifact, version].into_iter().all(is_plain) => {
                Ok(Self { text, group, artifact, version })
            }
            _ => Err(UserError::usage(
                format!("{text:?} does not name a jar."),
                "Write group:artifact:version.",
            )
            .into()),
        }
    }

    fn file_name(&self) -> String {
        format!("{}-{}.jar", self.artifact, self.version)
    }
}

/// A jar's index is at its end, so a cut-off download does not open.
fn is_whole_jar(file: &Path) -> bool {
    File::open(file).is_ok_and(|file| zip::ZipArchive::new(std::io::BufReader::new(file)).is_ok())
}
