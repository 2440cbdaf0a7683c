//! Which uncommitted files a build gets, and which of those a branch may hold. The others may have secrets.

use std::path::{Path, PathBuf};

use git2::Index;

const JVM_SOURCE_ENDINGS: [&str; 4] = [".java", ".kt", ".groovy", ".scala"];
const BUILD_SCRIPT_ENDINGS: [&str; 2] = [".gradle", ".gradle.kts"];
const BUILD_FILES: [&str; 6] =
    ["mvnw", "mvnw.cmd", "gradlew", "gradlew.bat", "gradle.lockfile", "lombok.config"];
const SETTINGS_ENDINGS: [&str; 9] =
    [".properties", ".env", ".yml", ".yaml", ".toml", ".json", ".xml", ".conf", ".ini"];
const BUILD_SETTINGS_FOLDERS: [&str; 2] = ["gradle", ".mvn"];
const OUTPUT_FOLDERS: [&str; 6] = ["build", "target", "out", "bin", ".gradle", "node_modules"];
const MODULE_MARKERS: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];

/// Source code, and build scripts that git tracks.
pub(crate) fn may_be_committed(path: &Path, is_tracked: bool) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let parts: Vec<_> = path.iter().collect();
    let is_resource = parts.windows(3).any(|three| three[0] == "src" && three[2] == "resources");
    let is_script = name == "pom.xml" || ends_with_any(&name, &BUILD_SCRIPT_ENDINGS);
    !is_resource && (ends_with_any(&name, &JVM_SOURCE_ENDINGS) || is_tracked && is_script)
}

fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| name.ends_with(ending))
}

/// Tells the untracked files that a build may read from strays, such as notes and logs.
pub(crate) struct UntrackedRules<'a> {
    root: &'a Path,
    index: &'a Index,
    /// Relative to `root`.
    source_roots: Vec<PathBuf>,
}

impl<'a> UntrackedRules<'a> {
    pub(crate) fn new(root: &'a Path, index: &'a Index, extra_roots: &[PathBuf]) -> Self {
        let source_roots = extra_roots
            .iter()
            .filter_map(|extra| {
                Some(root.join(extra).canonicalize().ok()?.strip_prefix(root).ok()?.to_owned())
            })
            // A build that takes resources from its own folder must not sweep up every stray file there.
            .filter(|extra| !extra.as_os_str().is_empty() && !is_module(&root.join(extra)))
            .collect();
        Self { root, index, source_roots }
    }

    pub(crate) fn include(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if is_editor_litter(&name) || name == "aprd.toml" {
            return false;
        }
        let mut folder = PathBuf::new();
        let mut in_build_settings = false;
        for part in path.parent().into_iter().flatten() {
            folder.push(part);
            if OUTPUT_FOLDERS.iter().any(|output| part == *output) && self.is_output(&folder) {
                return false;
            }
            if part == ".idea" || part == ".vscode" || part == ".settings" {
                return false;
            }
            if part == "src" || self.source_roots.contains(&folder) {
                return true;
            }
            in_build_settings |= BUILD_SETTINGS_FOLDERS.iter().any(|settings| part == *settings);
        }
        in_build_settings
            || BUILD_FILES.contains(&&*name)
            || name.starts_with(".env.")
            || [&JVM_SOURCE_ENDINGS[..], &BUILD_SCRIPT_ENDINGS, &SETTINGS_ENDINGS]
                .iter()
                .any(|endings| ends_with_any(&name, endings))
    }

    /// For projects that do not ignore their outputs: generated sources would change every snapshot.
    fn is_output(&self, folder: &Path) -> bool {
        self.index.find_prefix(folder.join("")).is_err() && !is_module(&self.root.join(folder))
    }
}

fn is_module(folder: &Path) -> bool {
    MODULE_MARKERS.iter().any(|marker| folder.join(marker).exists())
}

/// These come and go while a file is merely open, which must not look like an edit.
fn is_editor_litter(name: &str) -> bool {
    name == ".DS_Store"
        || name.ends_with('~')
        || name.starts_with(".#")
        || (name.starts_with('#') && name.ends_with('#'))
        || (name.starts_with('.') && (name.ends_with(".swp") || name.ends_with(".swo")))
}
