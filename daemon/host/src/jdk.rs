//! Finding a JDK, and compiling aprd's own Java code with it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use include_dir::Dir;

use crate::{Cancel, Folders, UserError, create_once, fingerprint, process};

const INSTALL_A_JDK: &str =
    "Install a JDK (8 or later), and put its `javac` on the PATH or set JAVA_HOME to it.";

/// Every JVM takes options from these. They are meant for the user's programs, and can clash with aprd's own.
pub const JVM_OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jdk {
    pub home: PathBuf,
    /// The feature release, such as 17.
    pub major: u32,
}

/// A Java file that ships inside the binary.
#[derive(Clone, Copy, Debug)]
pub struct JavaSource {
    pub path: &'static Path,
    pub text: &'static [u8],
}

impl JavaSource {
    /// Every `.java` file below `folder`.
    pub fn all_in(folder: &'static Dir<'static>) -> Vec<Self> {
        let own =
            folder.files().filter(|file| file.path().extension().is_some_and(|ending| ending == "java"));
        let own = own.map(|file| Self { path: file.path(), text: file.contents() });
        own.chain(folder.dirs().flat_map(Self::all_in)).collect()
    }
}

impl Jdk {
    /// The JDK that a build started from this process would use: `JAVA_HOME`, or else the PATH's.
    pub fn find() -> Result<Self> {
        if let Some(home) = std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            return Self::at(Path::new(&home));
        }
        match which::which("javac") {
            Ok(javac) => Self::of_compiler(&javac),
            Err(_) => Err(UserError::setup("No JDK was found.", INSTALL_A_JDK).into()),
        }
    }

    /// The JDK that `javac` starts. On macOS and under version managers that is a stub, which has to be asked.
    pub fn of_compiler(javac: &Path) -> Result<Self> {
        let javac = javac.canonicalize()?;
        let around = javac.ancestors().nth(2).unwrap_or(&javac);
        if around.join("release").is_file() {
            return Self::at(around);
        }
        let mut command = Command::new(&javac);
        command.args(["-J-XshowSettings:properties", "-version"]);
        let answer = process::run(&mut command, Duration::from_secs(60), &Cancel::default())?.output;
        let stated = answer.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
        Self::at(stated.map_or(around, Path::new))
    }

    /// The JDK at `home`, or around it: Java 8 reports its inner `jre` folder as its home.
    pub fn at(home: &Path) -> Result<Self> {
        let home =
            home.ancestors().take(2).find(|home| home.join("bin/javac").is_file()).ok_or_else(|| {
                UserError::setup(
                    format!("{} is not a JDK: it has no bin/javac.", home.display()),
                    INSTALL_A_JDK,
                )
            })?;
        let release = fs::read_to_string(home.join("release")).unwrap_or_default();
        let stated = release.lines().find_map(|line| major_version(line.strip_prefix("JAVA_VERSION=")?));
        let major = match stated {
            Some(major) => major,
            None => ask_major_version(home)?,
        };
        Ok(Self { home: home.to_owned(), major })
    }

    pub fn java(&self) -> PathBuf {
        self.home.join("bin/java")
    }

    /// `java` or `javac`, for work of aprd's own.
    pub fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(self.home.join("bin").join(name));
        for variable in JVM_OPTION_VARIABLES {
            command.env_remove(variable);
        }
        command
    }

    /// Like `compile`, for classes that may later run on an older JVM than this JDK.
    pub fn compile_for_java_8(
        &self,
        folders: &Folders,
        name: &str,
        sources: &[JavaSource],
        class_path: &[PathBuf],
    ) -> Result<PathBuf> {
        let options: &[&str] = if self.major > 8 { &["--release", "8"] } else { &[] };
        self.compile_with(folders, name, sources, class_path, options)
    }

    /// Compiles `sources` into a cached folder of classes, once for each JDK and class path.
    pub fn compile(
        &self,
        folders: &Folders,
        name: &str,
        sources: &[JavaSource],
        class_path: &[PathBuf],
    ) -> Result<PathBuf> {
        self.compile_with(folders, name, sources, class_path, &[])
    }

    /// Like `compile`, with further `options` for javac.
    pub fn compile_with(
        &self,
        folders: &Folders,
        name: &str,
        sources: &[JavaSource],
        class_path: &[PathBuf],
        options: &[&str],
    ) -> Result<PathBuf> {
        let class_path = join_paths(class_path);
        let setting =
            [self.home.as_os_str().as_encoded_bytes(), &self.major.to_le_bytes(), class_path.as_bytes()];
        let setting = setting.into_iter().chain(options.iter().map(|option| option.as_bytes()));
        let key = fingerprint(sources.iter().map(|source| source.text).chain(setting));
        let classes = folders.cache.join("classes").join(format!("{name}-{key}"));
        create_once(&classes, |output| {
            let unpacked = tempfile::tempdir()?;
            let mut javac = self.tool("javac");
            javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g", "-nowarn", "-proc:none"]);
            javac.args(["-encoding", "UTF-8", "-cp", &class_path, "-d"]).arg(output).current_dir(&unpacked);
            javac.args(options);
            for source in sources {
                let file = unpacked.path().join(source.path);
                fs::create_dir_all(file.parent().unwrap_or(unpacked.path()))?;
                fs::write(&file, source.text)?;
                javac.arg(file);
            }
            let finished = process::run(&mut javac, Duration::from_secs(300), &Cancel::default())?;
            if !finished.succeeded() {
                let home = self.home.display();
                let cause = format!(
                    "The JDK at {home} cannot compile aprd's {name}:\n{}",
                    finished.output.trim_end()
                );
                return Err(UserError::setup(
                    cause,
                    "Run `aprd doctor` to check the JDK and the build tool.",
                )
                .into());
            }
            Ok(())
        })?;
        Ok(classes)
    }
}

/// Paths as one class-path argument.
pub fn join_paths(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(":")
}

/// Writes arguments for `java @file` (Java 9 and later), which has no length limit and keeps the
/// values of properties out of the process list.
pub fn write_argument_file(file: &Path, arguments: &[String]) -> std::io::Result<()> {
    let quote = |argument: &String| {
        let escaped =
            argument.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\r', r"\r");
        format!("\"{escaped}\"\n")
    };
    fs::write(file, arguments.iter().map(quote).collect::<String>())
}

fn ask_major_version(home: &Path) -> Result<u32> {
    let mut javac = Command::new(home.join("bin/javac"));
    let answer = process::run(javac.arg("-version"), Duration::from_secs(60), &Cancel::default())?.output;
    answer.lines().find_map(|line| major_version(line.strip_prefix("javac ")?)).ok_or_else(|| {
        UserError::setup(
            format!("The javac in {} does not run: {}", home.display(), answer.trim()),
            INSTALL_A_JDK,
        )
        .into()
    })
}

fn major_version(version: &str) -> Option<u32> {
    let version = version.trim_matches('"');
    version.strip_prefix("1.").unwrap_or(version).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_numbering_schemes_give_the_feature_release() {
        assert_eq!(major_version("\"1.8.0_402\""), Some(8));
        assert_eq!(major_version("\"17.0.15\""), Some(17));
        assert_eq!(major_version("25-ea"), Some(25));
        assert_eq!(major_version("unknown"), None);
    }

    #[test]
    fn a_stub_leads_to_the_jdk_that_it_starts() {
        use std::os::unix::fs::PermissionsExt;
        let (real, folder) = (Jdk::find().unwrap(), tempfile::tempdir().unwrap());
        let stub = folder.path().join("bin/javac");
        fs::create_dir(folder.path().join("bin")).unwrap();
        fs::write(&stub, format!("#!/bin/sh\nexec '{}/bin/javac' \"$@\"\n", real.home.display())).unwrap();
        fs::set_permissions(&stub, fs::Permissions::from_mode(0o755)).unwrap();
        assert_eq!(Jdk::of_compiler(&stub).unwrap().home, real.home.canonicalize().unwrap());
    }

    #[test]
    fn a_folder_without_javac_is_named_with_a_remedy() {
        let folder = tempfile::tempdir().unwrap();
        let message = Jdk::at(folder.path()).unwrap_err().to_string();
        assert!(message.contains("is not a JDK") && message.contains("JAVA_HOME"), "{message}");
    }
}
