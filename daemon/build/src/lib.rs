//! Gradle and Maven: running them, wiring the plugins in, and reading their reports.

mod gradle;
mod maven;
mod mavenrc;
mod output;
mod plugin;
mod project;
mod relocate;
mod replay;
pub mod report;
mod request;
mod resolver;
mod results;
mod tool;
mod watchdog;
mod wiring;

pub use project::Project;
pub use replay::{Built, Job, run_tests};
pub use resolver::Resolver;
pub use results::fill_results;
pub use tool::check_tools;
pub use wiring::{Wiring, init, is_wired, remove};
