//! Gradle's command line and init scripts.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use aprd_api::{BuildTool, Invocation, Values};
use aprd_host::{Cancel, Folders};
use url::Url;
use walkdir::WalkDir;

use crate::request::BuildRequest;
use crate::{BuildJob, tool};

/// Long enough to span a search between two confirmations.
const DAEMON_IDLE_MS: u32 = 5 * 60 * 1000;

/// The command for `job`, with the plugin in `jar` applied.
pub fn test_command(
    folders: &Folders,
    invocation: &Invocation,
    job: &BuildJob,
    jar: &Path,
    request: &mut BuildRequest,
) -> Result<Command> {
    // Beside the jar, since Gradle compiles a script anew for each place that it finds it in.
    let script = jar.with_file_name("record.init.gradle");
    crate::wiring::write_if_changed(&script, init_script(jar, None).as_bytes())?;
    request.fields.set_list("test", job.tests.iter().flat_map(|glob| test_patterns(glob)));
    let mut command = command(folders, invocation);
    command.args(&invocation.arguments).arg("--init-script").arg(script).arg("--continue");
    if job.tasks.is_empty() {
        command.arg("test");
    }
    command.args(job.tasks);
    Ok(command)
}

/// The command that fetches the request's artifacts, in an empty build of its own.
pub fn fetch_command(folders: &Folders, invocation: &Invocation, request: &BuildRequest) -> Result<Command> {
    let build = request.folder();
    fs::write(build.join("settings.gradle"), "rootProject.name = 'aprd-fetch'\n")?;
    fs::write(build.join("build.gradle"), include_str!("../scripts/fetch.gradle"))?;
    // It names the proxy, and the JVM arguments by which the next build can reuse this one's daemon.
    let properties = fs::read(invocation.directory.join("gradle.properties")).unwrap_or_default();
    fs::write(build.join("gradle.properties"), properties)?;
    let mut command = command(folders, invocation);
    let about_repositories = |argument: &&String| {
        ["--init-script=", "--gradle-user-home="].iter().any(|option| argument.starts_with(option))
    };
    command.args(invocation.arguments.iter().filter(about_repositories));
    command.arg("--project-dir").arg(build).args(["--quiet", "help"]);
    Ok(command)
}

/// aprd's builds have daemons of their own: they never occupy the user's, nor does cancelling one
/// end the user's. A daemon leaves its client's process group by itself.
fn command(folders: &Folders, invocation: &Invocation) -> Command {
    let mut command = tool::command(invocation);
    for (name, value) in &invocation.project_properties.0 {
        // The start script's shell may drop a variable with any other name.
        if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            command.env(format!("ORG_GRADLE_PROJECT_{name}"), value);
        } else {
            command.arg(format!("-P{name}={value}"));
        }
    }
    command.args(invocation.system_properties.0.iter().map(|(name, value)| format!("-D{name}={value}")));
    command.arg(format!("-Dorg.gradle.daemon.registry.base={}", daemons(folders, invocation).display()));
    command.arg(format!("-Dorg.gradle.daemon.idletimeout={DAEMON_IDLE_MS}"));
    // A cached configuration would keep an earlier request's filters.
    command.args([
        "-Dorg.gradle.unsafe.isolated-projects=false",
        "--no-configuration-cache",
        "--console=plain",
        // A build scan would publish the build, and what the patched code printed.
        "--no-scan",
    ]);
    command
}

/// Beside the user's own daemons.
fn daemons(folders: &Folders, invocation: &Invocation) -> PathBuf {
    user_home(&invocation.environment).unwrap_or_else(|| folders.home.clone()).join("aprd-daemons")
}

/// A daemon logs all that its builds print, secrets included. It does not miss the file.
pub fn remove_logs(folders: &Folders, invocation: &Invocation) {
    if invocation.tool == BuildTool::Gradle {
        let files = WalkDir::new(daemons(folders, invocation)).max_depth(2).into_iter().flatten();
        for log in files.filter(|file| file.path().extension().is_some_and(|ending| ending == "log")) {
            let _ = fs::remove_file(log.path());
        }
    }
}

/// Applies the plugin in `jar`, while it exists, to the build at `project` or else to any.
pub fn init_script(jar: &Path, project: Option<&Path>) -> String {
    let covered =
        project.map_or("true".to_owned(), |root| format!("directory.canonicalPath == {}", literal(root)));
    let pieces = include_str!("../scripts/apply.init.gradle").split("@COVERED@");
    pieces.map(|piece| piece.replace("@JAR@", &literal(jar))).collect::<Vec<_>>().join(&covered)
}

pub fn user_home(environment: &Values) -> Option<PathBuf> {
    let set = tool::variable(environment, "GRADLE_USER_HOME").map(PathBuf::from);
    set.or_else(|| Some(tool::java_user_home(environment)?.join(".gradle")))
}

/// Gradle does not print where it is installed, but its JVM can say where its classes come from.
pub fn home(invocation: &Invocation, cancel: &Cancel) -> Result<Option<PathBuf>> {
    let mut command = tool::command(invocation);
    let options = tool::variable(&invocation.environment, "GRADLE_OPTS").unwrap_or_default();
    command.env("GRADLE_OPTS", format!("{options} -verbose:class"));
    let output = tool::version_output(invocation, command, cancel)?;
    Ok(output.lines().rev().find_map(|line| {
        let source = line.split_once(" file:")?.1;
        Url::parse(&format!("file:{}", source.rsplit_once("/lib/gradle-")?.0)).ok()?.to_file_path().ok()
    }))
}

/// A Groovy string in ASCII, which reads the same in any encoding.
fn literal(path: &Path) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(special @ (b'\'' | b'\\')) => format!("\\{}", char::from(special)),
        Ok(b'\n') => r"\n".to_owned(),
        Ok(b'\r') => r"\r".to_owned(),
        Ok(plain @ b' '..=b'~') => char::from(plain).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("'{}'", path.to_string_lossy().encode_utf16().map(escape).collect::<String>())
}

/// Gradle knows only `*`, and takes a pattern for a simple name only if it starts with a capital.
fn test_patterns(glob: &str) -> Vec<String> {
    let glob = glob.replace('?', "*");
    let (class, method) = glob.split_once('#').unwrap_or((&glob, "*"));
    let class = if class.is_empty() { "*" } else { class };
    let mut classes = vec![class.to_owned(), format!("{class}$*")];
    if !class.contains('.') && !class.starts_with('*') {
        classes.extend([format!("*.{class}"), format!("*.{class}$*")]);
    }
    classes.iter().map(|class| format!("{class}.{method}")).collect()
}
