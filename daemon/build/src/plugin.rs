//! Builds a plugin's jar from the embedded sources, against the user's own Gradle or Maven.

use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::{BuildTool, Invocation};
use aprd_host::jar::{add_classes, add_file};
use aprd_host::{Cancel, Folders, JavaSource, UserError, create_once, fingerprint};
use include_dir::{Dir, include_dir};
use walkdir::WalkDir;
use zip::{ZipArchive, ZipWriter};

use crate::{gradle, maven, tool};

static COMMON: Dir = include_dir!("$CARGO_MANIFEST_DIR/plugin-common/src/main/java");
static GRADLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../gradle-plugin/src/main/java");
static MAVEN: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../maven-plugin/src/main/java");
const MAVEN_INDEX_PATH: &str = "META-INF/sisu/javax.inject.Named";
const MAVEN_INDEX: &[u8] =
    include_bytes!("../../../maven-plugin/src/main/resources/META-INF/sisu/javax.inject.Named");
/// The Maven plugin knows its own jar on `maven.ext.class.path` by the start of this name.
const JAR_NAME: &str = "aprd-plugin.jar";

/// The cached jar. One serves every version of a tool, as it must when a project upgrades its wrapper.
pub fn jar(folders: &Folders, invocation: &Invocation, cancel: &Cancel) -> Result<PathBuf> {
    let (name, own) = match invocation.tool {
        BuildTool::Gradle => ("gradle-plugin", &GRADLE),
        BuildTool::Maven => ("maven-plugin", &MAVEN),
    };
    let sources = [JavaSource::all_in(&COMMON), JavaSource::all_in(own)].concat();
    let key = fingerprint(sources.iter().map(|source| source.text).chain([MAVEN_INDEX]));
    let folder = folders.cache.join("plugins").join(format!("{name}-{key}"));
    create_once(&folder, |draft| {
        let classes = tool::jdk(invocation)?.compile_for_java_8(
            folders,
            name,
            &sources,
            &libraries(invocation, cancel)?,
        )?;
        let index = (invocation.tool == BuildTool::Maven).then_some((MAVEN_INDEX_PATH, MAVEN_INDEX));
        pack(File::create(draft.join(JAR_NAME))?, &classes, index)
    })?;
    Ok(folder.join(JAR_NAME))
}

pub fn pack(file: File, classes: &Path, resource: Option<(&str, &[u8])>) -> Result<()> {
    let mut jar = ZipWriter::new(file);
    resource.map_or(Ok(()), |(name, content)| add_file(&mut jar, name, content))?;
    add_classes(&mut jar, classes, |_| true)?;
    jar.finish()?;
    Ok(())
}

/// The bytes of `jar` with the file that tells the plugin where aprd is.
pub fn with_installation(jar: &Path, properties: &str) -> Result<Vec<u8>> {
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    copy.merge_archive(ZipArchive::new(File::open(jar)?)?)?;
    add_file(&mut copy, "aprd/plugin/installation.properties", properties.as_bytes())?;
    Ok(copy.finish()?.into_inner())
}

/// Asks the tool where it is installed, which sees through wrappers and version managers' shims.
fn libraries(invocation: &Invocation, cancel: &Cancel) -> Result<Vec<PathBuf>> {
    let home = match invocation.tool {
        BuildTool::Gradle => gradle::home(invocation, cancel)?,
        BuildTool::Maven => maven::home(invocation, cancel)?,
    };
    let files = home.iter().flat_map(|home| WalkDir::new(home.join("lib")).max_depth(2).sort_by_file_name());
    let jars: Vec<_> = files
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .filter(|file| file.extension().is_some_and(|ending| ending == "jar"))
        .collect();
    if jars.is_empty() {
        let (name, executable) = (tool::name(invocation.tool), invocation.executable.display());
        let cause = format!("Cannot find the libraries of the {name} that {executable} starts.");
        return Err(
            UserError::setup(cause, format!("Use an ordinary {name} distribution or wrapper.")).into()
        );
    }
    Ok(jars)
}
