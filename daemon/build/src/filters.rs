//! The flags with which a user narrows a run to some of the tests.

use aprd_api::{BuildTool, Invocation};

const SELECTING: [&str; 8] = [
    "test",
    "it.test",
    "groups",
    "surefire.includes",
    "surefire.includesFile",
    "surefire.includeJUnit5Engines",
    "failsafe.includesFile",
    "failsafe.includeJUnit5Engines",
];
const EXCLUDING: [&str; 4] =
    ["excludedGroups", "surefire.excludes", "surefire.excludesFile", "surefire.excludeJUnit5Engines"];

/// The same build with all its unit tests, if `invocation` runs only some.
pub fn without_filters(invocation: &Invocation) -> Option<Invocation> {
    let mut whole = invocation.clone();
    match invocation.tool {
        BuildTool::Maven => whole.system_properties.0.retain(|name, _| !SELECTING.contains(&name.as_str())),
        BuildTool::Gradle => whole.arguments.retain(|argument| {
            argument
                .strip_prefix("--exclude-task=")
                .is_none_or(|task| task.rsplit(':').next() != Some("test"))
        }),
    }
    (whole != *invocation).then_some(whole)
}

pub fn is_filtered(invocation: &Invocation) -> bool {
    without_filters(invocation).is_some()
}

/// The flags that name tests which must not run. aprd's builds obey them.
pub fn exclusions(invocation: &Invocation) -> Vec<String> {
    let named = EXCLUDING.iter().filter(|name| invocation.system_properties.0.contains_key(**name));
    named.filter(|_| invocation.tool == BuildTool::Maven).map(|name| format!("-D{name}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_flags_that_leave_unit_tests_out_are_dropped() {
        let arguments =
            ["--offline", "--exclude-task=lint", "--exclude-task=:core:test", "--exclude-task=test"];
        let gradle = Invocation { arguments: arguments.map(String::from).into(), ..Invocation::default() };
        let whole = without_filters(&gradle).unwrap();
        assert_eq!(whole.arguments, arguments[..2]);
        assert_eq!(without_filters(&whole), None);

        let mut maven = Invocation { tool: BuildTool::Maven, ..Invocation::default() };
        maven.system_properties.0 =
            ["groups", "excludedGroups", "revision"].map(|name| (name.into(), "x".into())).into();
        let whole = without_filters(&maven).unwrap();
        assert_eq!(whole.system_properties.0.keys().collect::<Vec<_>>(), ["excludedGroups", "revision"]);
        assert_eq!(exclusions(&whole), ["-DexcludedGroups"]);
    }
}
