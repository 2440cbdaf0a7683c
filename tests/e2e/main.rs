//! The real binary, driven as a user would, with real builds, the real model and a real browser.

mod bad_input;
mod check;
mod ci;
mod daemon;
mod edits;
mod everyday;
mod frameworks;
mod habits;
mod harm;
mod harm_in_builds;
mod install;
mod judging;
mod outdated;
mod page;
mod plugins;
mod regressions;
mod repair;
mod retrieval;
mod search;
mod secrets;
mod shapes;
mod support;
mod survival;
mod triggers;
mod truth;
mod upgrade;
