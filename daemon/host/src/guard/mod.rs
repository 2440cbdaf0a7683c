//! The guard: an agent in every JVM that runs patched code. It denies whatever would change or reach
//! anything outside the scratch folders, and reports the attempt. Its source is in `daemon/jvm/guard`.

mod access;
mod attempt;

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::Result;
use include_dir::{Dir, include_dir};
use zip::{ZipArchive, ZipWriter};

pub use access::Access;
pub use attempt::{Attempt, explain};

use crate::{Artifacts, Folders, JavaSource, Jdk, create_once, fingerprint, jar};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../jvm/guard/src");
pub const ASM: &str = "org.ow2.asm:asm:9.11.1";
const AGENT_JAR: &str = "aprd-guard.jar";
const HOOKS_JAR: &str = "hooks.jar";

/// The agent's jars, in the cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    folder: PathBuf,
}

/// The guard of the JVMs that are started with its `argument`.
#[derive(Debug)]
pub struct Post {
    pub argument: String,
    /// For a build's other JVMs, in which it guards only the classes that come from the scratch folders.
    pub tool_argument: String,
    folder: PathBuf,
    log: File,
}

impl Guard {
    pub fn build(folders: &Folders, artifacts: &dyn Artifacts, jdk: &Jdk) -> Result<Self> {
        let sources = JavaSource::all_in(&SOURCES);
        let key = fingerprint(sources.iter().map(|source| source.text).chain([ASM.as_bytes()]));
        let folder = folders.cache.join("plugins").join(format!("guard-{key}"));
        create_once(&folder, |draft| {
            let asm = artifacts.fetch(&[ASM])?;
            let classes = jdk.compile_for_java_8(folders, "guard", &sources, &asm)?;
            let is_hook = |name: &str| name.starts_with("aprd/guard/hooks/");

            let mut agent = ZipWriter::new(File::create(draft.join(AGENT_JAR))?);
            let manifest = format!(
                "Manifest-Version: 1.0\nPremain-Class: aprd.guard.Agent\nBoot-Class-Path: {AGENT_JAR}\n\
                 Can-Retransform-Classes: true\n"
            );
            jar::add_file(&mut agent, "META-INF/MANIFEST.MF", manifest.as_bytes())?;
            jar::add_classes(&mut agent, &classes, |name| !is_hook(name))?;
            agent.finish()?;

            let mut hooks = ZipWriter::new(File::create(draft.join(HOOKS_JAR))?);
            hooks.merge_archive(ZipArchive::new(File::open(&asm[0])?)?)?;
            jar::add_classes(&mut hooks, &classes, is_hook)?;
            hooks.finish()?;
            Ok(())
        })?;
        Ok(Self { folder })
    }

    /// Writes the rules into `folder`, which is made anew and must lie outside `scratch`.
    pub fn post(&self, folder: &Path, scratch: &[PathBuf], allowed: &[Access]) -> Result<Post> {
        let _ = fs::remove_dir_all(folder);
        fs::create_dir_all(folder)?;
        let mut rules = vec![format!("hooks\t{}", self.folder.join(HOOKS_JAR).display())];
        rules.extend(scratch.iter().map(|folder| format!("scratch\t{}", folder.display())));
        rules.extend(allowed.iter().map(Access::rule));
        fs::write(folder.join("policy"), rules.join("\n"))?;
        let agent = format!("-javaagent:{}", self.folder.join(AGENT_JAR).display());
        Ok(Post {
            argument: format!("{agent}={}", folder.display()),
            tool_argument: format!("{agent}=tool:{}", folder.display()),
            folder: folder.to_owned(),
            log: File::create_new(folder.join("attempts"))?,
        })
    }
}

impl Post {
    /// Whether some JVM has run with `argument`.
    pub fn has_started(&self) -> bool {
        self.folder.join("started").exists()
    }

    /// What was denied since the last call.
    pub fn take_attempts(&mut self) -> Result<Vec<Attempt>> {
        let mut lines = Vec::new();
        if self.log.read_to_end(&mut lines)? > 0 {
            self.log.set_len(0)?;
            self.log.rewind()?;
        }
        Ok(String::from_utf8_lossy(&lines).lines().filter_map(Attempt::parse).collect())
    }
}
