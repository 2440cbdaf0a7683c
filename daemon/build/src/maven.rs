//! Maven's command line.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use aprd_api::Invocation;
use aprd_host::Cancel;

use crate::request::BuildRequest;
use crate::{BuildJob, tool};

pub const EXTEND_SCRIPT: &str = include_str!("../scripts/extend-maven.sh");
const EXTENSIONS: &str = "maven.ext.class.path";
/// A build that goes on past failing tests would be cached as a success, and the user's next one would skip them.
const BUILD_CACHE: &str = "maven.build.cache.enabled";
const EMPTY_POM: &str = "<project><modelVersion>4.0.0</modelVersion><groupId>aprd</groupId>\
                         <artifactId>fetch</artifactId><version>1</version><packaging>pom</packaging></project>";

/// The command for `job`, with the extension in `jar` loaded.
pub fn test_command(
    invocation: &Invocation,
    job: &BuildJob,
    jar: &Path,
    request: &mut BuildRequest,
) -> Command {
    request.fields.set_list("test", job.tests.iter().flat_map(|glob| test_patterns(glob)));
    let mut command = command(invocation, jar, request);
    command.args(&invocation.arguments).arg("--fail-at-end");
    let modules: BTreeSet<_> = job.tasks.iter().filter_map(|task| Some(task.rsplit_once(':')?.0)).collect();
    if !modules.is_empty() && !modules.contains("") {
        command.arg("--projects").arg(modules.into_iter().collect::<Vec<_>>().join(",")).arg("--also-make");
    }
    // The phase after Failsafe's stops whatever was started for it.
    let has_failsafe = job.tasks.iter().any(|task| task.ends_with(":integration-test"));
    command.arg(if has_failsafe { "post-integration-test" } else { "test" });
    command
}

/// The command that fetches the request's artifacts, in an empty build with the project's settings.
pub fn fetch_command(invocation: &Invocation, jar: &Path, request: &mut BuildRequest) -> Result<Command> {
    let pom = request.folder().join("pom.xml");
    fs::write(&pom, EMPTY_POM)?;
    let mut command = command(invocation, jar, request);
    let about_repositories = |argument: &&String| {
        ["--settings=", "--global-settings=", "-P"].iter().any(|option| argument.starts_with(option))
    };
    // Maven then reads the project's .mvn folder, which may name its settings and proxy.
    command.env("MAVEN_BASEDIR", &invocation.directory);
    // Maven 4 looks for it only beside the POM.
    let settings = invocation.directory.join(".mvn");
    if settings.is_dir() {
        std::os::unix::fs::symlink(settings, request.folder().join(".mvn"))?;
    }
    command
        .args(invocation.arguments.iter().filter(about_repositories))
        .arg("--file")
        .arg(pom)
        .arg("validate");
    Ok(command)
}

pub fn home(invocation: &Invocation, cancel: &Cancel) -> Result<Option<PathBuf>> {
    let output = tool::version_output(invocation, tool::command(invocation), cancel)?;
    Ok(output.lines().find_map(|line| line.strip_prefix("Maven home: ")).map(PathBuf::from))
}

/// Surefire, told to go on past failing tests, may also go on past a test JVM that died.
pub fn tells_of_a_lost_jvm(line: &str) -> bool {
    let line = line.trim_start_matches("[ERROR] ");
    let signs =
        ["The forked VM terminated without", "There was a timeout", "There was an error in the forked"];
    signs.iter().any(|sign| line.starts_with(sign))
        || line.starts_with("org.apache.maven.surefire.booter.SurefireBooterForkException")
}

/// Goes through the script that `init` uses, so that both keep the user's extensions alike.
fn command(invocation: &Invocation, jar: &Path, request: &mut BuildRequest) -> Command {
    let maven = tool::command(invocation);
    let script = format!(
        "aprd_jar=$1 aprd_root=$2 first=$3 second=$4; shift 4\n{EXTEND_SCRIPT}exec \"$first\" ${{second:+\"$second\"}} \"$@\""
    );
    let mut command = Command::new("/bin/sh");
    tool::prepare(&mut command, invocation);
    command.args(["-c", &script, "mvn"]).arg(jar).arg(&invocation.directory);
    command.arg(maven.get_program()).arg(maven.get_args().next().unwrap_or_default());
    let takes_requested_properties = is_maven_3(&invocation.executable);
    for (name, value) in invocation.system_properties.0.iter().filter(|(name, _)| *name != BUILD_CACHE) {
        if name == EXTENSIONS || !takes_requested_properties {
            command.arg(format!("-D{name}={value}"));
        } else {
            request.fields.set(&format!("property.{name}"), value);
        }
    }
    command.arg(format!("-D{BUILD_CACHE}=false")).args(["--batch-mode", "--no-transfer-progress"]);
    command
}

/// Later versions hand an extension only copies of their properties.
fn is_maven_3(executable: &Path) -> bool {
    let libraries =
        executable.canonicalize().ok().and_then(|mvn| fs::read_dir(mvn.parent()?.with_file_name("lib")).ok());
    libraries
        .into_iter()
        .flatten()
        .flatten()
        .any(|jar| jar.file_name().as_encoded_bytes().starts_with(b"maven-core-3"))
}

/// In Surefire's patterns a `*` stops at a package's border.
fn test_patterns(glob: &str) -> Vec<String> {
    let (class, method) = glob.split_at(glob.find('#').unwrap_or(glob.len()));
    let path = if class.is_empty() { "*".to_owned() } else { class.replace('.', "/") };
    let mut patterns = vec![format!("{path}{method}")];
    if let Some((package, name)) = path.rsplit_once("/*") {
        patterns.push(format!("{package}/**/*{name}{method}"));
    }
    patterns
}
