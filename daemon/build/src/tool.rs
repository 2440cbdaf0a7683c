//! Finds and starts the user's Gradle or Maven.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{BuildTool, Invocation, Values};
use aprd_host::{Cancel, Jdk, UserError, own_environment, process};

use crate::{Project, output};

/// A wrapper may have to download its tool first.
const VERSION_LIMIT: Duration = Duration::from_secs(600);
/// `apply.init.gradle` leaves older ones alone.
const OLDEST_GRADLE: u32 = 7;

/// They tie a process to the user's checkout, index or debugger.
const NOT_INHERITED: [&str; 10] = [
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_WORK_TREE",
    "MAVEN_CMD_LINE_ARGS",
    "MAVEN_DEBUG_OPTS",
    "MAVEN_PROJECTBASEDIR",
    "OLDPWD",
    "PWD",
    "APRD_REQUEST",
];

/// For `doctor`: the version and place of the project's tool, or of those on the `PATH`.
pub fn check_tools(project: Option<&Project>) -> Result<String> {
    let invocations = match project {
        Some(project) => vec![project.invocation(own_environment())?],
        None => all_on_path(&own_environment()),
    };
    let mut found = Vec::new();
    let mut failure = None;
    for invocation in invocations {
        match version_output(&invocation, command(&invocation), &Cancel::default()) {
            Ok(text) => {
                let version = stated_version(invocation.tool, &text).unwrap_or("(unknown version)");
                found.push(format!(
                    "{} {version} at {}",
                    name(invocation.tool),
                    invocation.executable.display()
                ));
            }
            Err(error) => failure = Some(error),
        }
    }
    if found.is_empty() { Err(failure.unwrap_or_else(|| no_tool().into())) } else { Ok(found.join(", ")) }
}

pub fn no_tool() -> UserError {
    UserError::setup(
        "Neither Maven nor Gradle was found.",
        "Install one, and put `mvn` or `gradle` on the PATH.",
    )
}

pub fn name(tool: BuildTool) -> &'static str {
    match tool {
        BuildTool::Gradle => "Gradle",
        BuildTool::Maven => "Maven",
    }
}

/// A variable as the build sees it. An invocation without an environment has this process's.
pub fn variable(environment: &Values, name: &str) -> Option<String> {
    let value = if environment.0.is_empty() { env::var(name).ok() } else { environment.0.get(name).cloned() };
    value.filter(|value| !value.is_empty())
}

pub fn wrapper(tool: BuildTool, directory: &Path) -> Option<PathBuf> {
    let (script, needed) = match tool {
        BuildTool::Gradle => ("gradlew", "gradle/wrapper/gradle-wrapper.jar"),
        BuildTool::Maven => ("mvnw", ".mvn/wrapper/maven-wrapper.properties"),
    };
    Some(directory.join(script)).filter(|script| script.is_file() && directory.join(needed).is_file())
}

pub fn on_path(tool: BuildTool, environment: &Values) -> Result<PathBuf> {
    let program = if tool == BuildTool::Gradle { "gradle" } else { "mvn" };
    which::which_in(program, variable(environment, "PATH"), env::current_dir().unwrap_or_default()).map_err(
        |_| {
            let name = name(tool);
            let remedy =
                format!("Install {name} and put `{program}` on the PATH, or add its wrapper to the project.");
            UserError::setup(format!("The project builds with {name}, which was not found."), remedy).into()
        },
    )
}

/// Maven first, since it starts faster.
pub fn all_on_path(environment: &Values) -> Vec<Invocation> {
    let invocation = |tool| {
        let executable = on_path(tool, environment).ok()?;
        let environment = environment.clone();
        Some(Invocation { tool, executable, directory: "/".into(), environment, ..Invocation::default() })
    };
    [BuildTool::Maven, BuildTool::Gradle].into_iter().filter_map(invocation).collect()
}

pub fn jdk(invocation: &Invocation) -> Result<Jdk> {
    let environment = &invocation.environment;
    let on_path = || {
        let javac = which::which_in("javac", variable(environment, "PATH"), &invocation.directory).ok()?;
        Jdk::of_compiler(&javac).ok()
    };
    match variable(environment, "JAVA_HOME") {
        Some(home) => Jdk::at(Path::new(&home)),
        None => on_path().map_or_else(Jdk::find, Ok),
    }
}

/// The tool, with no arguments yet, in the invocation's folder and environment. A plugin that
/// `init` wired in stays silent.
pub fn command(invocation: &Invocation) -> Command {
    // Wrappers often lose their mode on the way through archives and Windows.
    let runnable = invocation.executable.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0);
    let mut command = Command::new(if runnable { &invocation.executable } else { Path::new("/bin/sh") });
    if !runnable {
        command.arg(&invocation.executable);
    }
    prepare(&mut command, invocation);
    command
}

pub fn prepare(command: &mut Command, invocation: &Invocation) {
    let environment = &invocation.environment;
    let Values(mut variables) =
        if environment.0.is_empty() { own_environment() } else { environment.clone() };
    variables.retain(|name, _| !NOT_INHERITED.contains(&name.as_str()));
    command.env_clear().envs(variables).env("APRD_DISABLE", "1").current_dir(&invocation.directory);
}

/// Fails if the tool does not run, or is too old for the plugin.
pub fn require_supported(invocation: &Invocation, cancel: &Cancel) -> Result<()> {
    version_output(invocation, command(invocation), cancel).map(drop)
}

/// What `command` prints when asked for its version, unless that is too old.
pub fn version_output(invocation: &Invocation, mut command: Command, cancel: &Cancel) -> Result<String> {
    if invocation.tool == BuildTool::Maven {
        command.arg("--batch-mode");
    }
    let finished = process::run(command.arg("--version"), VERSION_LIMIT, cancel)?;
    let (executable, text) = (invocation.executable.display(), output::without_colours(&finished.output));
    let is_too_old = |version: &&str| {
        let major = version.split('.').next().and_then(|major| major.parse::<u32>().ok());
        major.is_some_and(|major| major < OLDEST_GRADLE)
    };
    if let Some(version) = stated_version(BuildTool::Gradle, &text).filter(is_too_old) {
        let cause =
            format!("{executable} is Gradle {version}, and aprd needs Gradle {OLDEST_GRADLE} or later.");
        let remedy = "Install a later Gradle, or name one in gradle/wrapper/gradle-wrapper.properties.";
        return Err(UserError::setup(cause, remedy).into());
    }
    if finished.succeeded() {
        return Ok(text);
    }
    let cause = format!("{executable} does not run:\n{}", output::explanation(&finished.output, invocation));
    Err(UserError::setup(cause, format!("Make `{executable} --version` work, and try again.")).into())
}

fn stated_version(tool: BuildTool, output: &str) -> Option<&str> {
    let mut stated =
        output.lines().filter_map(|line| line.trim_start_matches("Apache ").strip_prefix(name(tool)));
    stated.next()?.split_whitespace().next()
}

/// The folder that holds `.gradle` and `.m2`. Java takes it from the user database, not from `HOME`.
pub fn java_user_home(environment: &Values) -> Option<PathBuf> {
    let options = ["_JAVA_OPTIONS", "GRADLE_OPTS", "JAVA_OPTS", "JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS"];
    let stated = options.iter().filter_map(|name| variable(environment, name)).find_map(|options| {
        options
            .split_whitespace()
            .rev()
            .find_map(|option| option.strip_prefix("-Duser.home=").map(PathBuf::from))
    });
    stated.or_else(aprd_host::account_home).or_else(|| variable(environment, "HOME").map(PathBuf::from))
}
