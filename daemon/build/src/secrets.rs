//! Where a build gets the secrets that it may hand to its tests.

use std::path::PathBuf;

use aprd_api::{BuildTool, Invocation};
use aprd_host::Redactor;

use crate::{gradle, tool};

/// Knows the invocation's values, and the secrets in the build tool's settings.
pub fn redactor_for(invocation: &Invocation) -> Redactor {
    let Invocation { environment, directory, arguments, .. } = invocation;
    let named =
        |option: &str| arguments.iter().find_map(|argument| argument.strip_prefix(option)).map(PathBuf::from);
    let files = match invocation.tool {
        BuildTool::Gradle => {
            [named("--gradle-user-home=").or_else(|| gradle::user_home(environment)), Some(directory.clone())]
                .map(|folder| Some(folder?.join("gradle.properties")))
        }
        BuildTool::Maven => [
            named("--settings="),
            tool::java_user_home(environment).map(|home| home.join(".m2/settings.xml")),
        ],
    };
    let redactor = Redactor::of(invocation);
    for file in files.iter().flatten() {
        redactor.learn_file(file);
    }
    redactor
}
