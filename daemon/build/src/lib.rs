//! Gradle and Maven: running them, wiring the plugins in, and reading their reports.

mod filters;
mod gradle;
mod guarded;
mod maven;
mod mavenrc;
mod output;
mod plugin;
mod pom;
mod project;
mod relocate;
mod replay;
pub mod report;
mod request;
mod resolver;
mod results;
mod secrets;
mod tool;
mod watchdog;
mod wiring;

pub use filters::{exclusions, is_filtered, without_filters};
pub use output::compiler_messages;
pub use project::Project;
pub use replay::{BuildJob, Built, run_tests};
pub use resolver::Resolver;
pub use results::{fill_results, unreported_scenarios};
pub use secrets::redactor_for;
pub use tool::check_tools;
pub use wiring::{Wiring, init, is_wired, remove};
