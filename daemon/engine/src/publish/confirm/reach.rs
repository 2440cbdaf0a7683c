//! Whether a test that cannot be run may reach a file, going by the names in the sources.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use aprd_syntax::simple_name;
use walkdir::WalkDir;

const ENDINGS: [&str; 4] = ["java", "kt", "groovy", "scala"];
/// These load classes that no source names.
const REFLECTIVE: [&str; 10] = [
    "springframework",
    "quarkus",
    "micronaut",
    "dropwizard",
    "jakarta",
    "cucumber",
    "inject",
    "ServiceLoader",
    "forName",
    "loadClass",
];

/// Each source file by its name, without the ending.
pub(super) struct SourcesByName(HashMap<String, Vec<PathBuf>>);

impl SourcesByName {
    pub fn below(folder: &Path) -> Self {
        let mut files: HashMap<_, Vec<_>> = HashMap::new();
        for file in WalkDir::new(folder).into_iter().flatten().map(walkdir::DirEntry::into_path) {
            if let Some(name) =
                file.file_stem().filter(|_| ENDINGS.iter().any(|it| file.extension() == Some(it.as_ref())))
            {
                files.entry(name.to_string_lossy().into_owned()).or_default().push(file);
            }
        }
        Self(files)
    }

    /// True whenever it is in doubt.
    pub fn may_reach(&self, test_class: &str, files: &[&str]) -> bool {
        let Some(start) = self.0.get(simple_name(test_class)) else {
            return true;
        };
        let (mut pending, mut seen): (Vec<&PathBuf>, HashSet<&PathBuf>) =
            (start.iter().collect(), start.iter().collect());
        while let Some(file) = pending.pop() {
            let Ok(bytes) = fs::read(file) else { return true };
            if files.iter().any(|patched| file.ends_with(patched)) {
                return true;
            }
            for word in String::from_utf8_lossy(&bytes).split(|c: char| !c.is_alphanumeric() && c != '_') {
                if REFLECTIVE.contains(&word) {
                    return true;
                }
                pending.extend(self.0.get(word).into_iter().flatten().filter(|named| seen.insert(named)));
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_reached_through_others_or_by_reflection() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("Price", ""),
            ("Cart", "Price.of(1); Cart other;"),
            ("CartTest", "new Cart();"),
            ("MailTest", "new Socket();"),
            ("BootTest", "import org.springframework.boot.test.*;"),
        ] {
            fs::write(folder.path().join(format!("{name}.java")), text).unwrap();
        }
        let sources = SourcesByName::below(folder.path());
        let reaches = ["p.CartTest", "p.MailTest", "p.BootTest", "A feature"]
            .map(|it| sources.may_reach(it, &["Price.java"]));
        assert_eq!(reaches, [true, false, true, true]);
    }
}
