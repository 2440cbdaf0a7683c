//! The plugins, `init`, `run_tests` and the resolver against real Gradle and Maven.

mod daemon;
mod fixture;
mod replayed;
mod resolver;
mod shapes;
mod wired;

use std::path::PathBuf;

use aprd_api::BuildTool;
use fixture::Fixture;

type Scenario = fn(&Fixture);

macro_rules! with_both_tools {
    ($($module:ident::$scenario:ident),* $(,)?) => {
        const SCENARIOS: &[Scenario] = &[$($module::$scenario),*];

        mod gradle {
            $(#[test]
            fn $scenario() {
                crate::$module::$scenario(&crate::Fixture::new(crate::BuildTool::Gradle, None));
            })*
        }

        mod maven {
            $(#[test]
            fn $scenario() {
                crate::$module::$scenario(&crate::Fixture::new(crate::BuildTool::Maven, None));
            })*
        }
    };
}

with_both_tools!(
    wired::a_wired_build_describes_its_run_and_can_be_replayed,
    wired::a_wired_build_survives_whatever_happens_to_aprd,
    replayed::a_broken_build_is_not_completed_and_says_why,
    replayed::a_spinning_test_is_timed_out_or_cancelled,
    resolver::jars_are_fetched_once_and_then_need_no_tool,
);

fn every_scenario_with(tool: BuildTool, variable: &str) {
    let executables = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} lists no executables"));
    for executable in std::env::split_paths(&executables).collect::<Vec<PathBuf>>() {
        println!("with {}", executable.display());
        for scenario in SCENARIOS {
            scenario(&Fixture::new(tool, Some(&executable)));
        }
    }
}

#[test]
#[ignore = "tests/run --full"]
fn every_gradle_version_passes_every_scenario() {
    every_scenario_with(BuildTool::Gradle, "APRD_TEST_GRADLES");
}

#[test]
#[ignore = "tests/run --full"]
fn every_maven_version_passes_every_scenario() {
    every_scenario_with(BuildTool::Maven, "APRD_TEST_MAVENS");
}
