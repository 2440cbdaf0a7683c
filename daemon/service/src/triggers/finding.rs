//! Tells a failing build where its fault is, if a warm daemon knows that before the plugin stops waiting.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Outcome, Repair};
use aprd_host::{lock, printable};

use crate::service::Service;

/// The plugins wait for three seconds.
const PATIENCE: Duration = Duration::from_millis(2400);
const LOOK_INTERVAL: Duration = Duration::from_millis(20);
const SOURCE_BYTES: usize = 100;

/// A line for the build's output. A cold daemon would need longer, so it does not hold the build up.
pub(super) fn await_finding(service: &Service, id: &str, arrived: Instant) -> Result<Option<String>> {
    loop {
        let Some(repair) = service.store().repair(id)? else { return Ok(None) };
        let found = finding(&repair);
        let is_hopeful = repair.outcome == Outcome::Running
            && lock(&service.warm_project).as_ref() == Some(&repair.project)
            && arrived.elapsed() < PATIENCE;
        if found.is_some() || !is_hopeful {
            return Ok(found.map(|text| format!("aprd: {}", printable(&text))));
        }
        thread::sleep(LOOK_INTERVAL);
    }
}

fn finding(repair: &Repair) -> Option<String> {
    let quoted = |code: &str| {
        let line = code.trim().lines().next().unwrap_or_default();
        line[..line.floor_char_boundary(SOURCE_BYTES)].to_owned()
    };
    let edit = repair.breaking_changes.iter().flat_map(|change| &change.parts).next();
    let line = repair.locations.iter().find(|line| line.source.contains(char::is_alphanumeric));
    edit.map(|it| format!("broken by the edit at {}:{}  {}", it.file, it.line, quoted(&it.after))).or_else(
        || line.map(|it| format!("most suspicious: {}:{}  {}", it.file, it.line, quoted(&it.source))),
    )
}
