//! One desktop notification for each repair that finds a patch while nobody waits for it.

use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{PatchStatus, Repair, Values};
use aprd_host::{Cancel, Folders, printable, process};
use serde::{Deserialize, Serialize};

use crate::choices;

const FILE: &str = "notifications.json";
const PATIENCE: Duration = Duration::from_secs(10);
/// The build ran in the user's present session, and the daemon may be from an earlier one.
const SESSION_VARIABLES: [&str; 2] = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"];

#[derive(Serialize, Deserialize)]
struct Choice {
    on: bool,
}

pub fn set_notifications(folders: &Folders, on: bool) -> Result<()> {
    choices::write(folders, FILE, Choice { on })
}

pub(crate) fn announce(folders: &Folders, repair: &Repair, environment: &Values) {
    let confirmed = repair.patches.iter().find(|patch| patch.status == PatchStatus::Confirmed);
    let Some(patch) = confirmed.or(repair.patches.first()) else { return };
    let choice = choices::read(folders, FILE, "Run `aprd notifications on`.");
    if !matches!(choice.inspect_err(|error| tracing::warn!("{error}")), Ok(None | Some(Choice { on: true })))
    {
        return;
    }
    let project = repair.project.file_name().unwrap_or_default().to_string_lossy();
    let what = if patch.updates_tests() { "a test update" } else { "a fix" };
    let title = printable(&format!("aprd has {what} for {project}"));
    let body = format!("{}\naprd show {}", printable(&patch.summary), patch.id);
    let mut command = command(&title, &body);
    command.envs(environment.0.iter().filter(|(name, _)| SESSION_VARIABLES.contains(&name.as_str())));
    thread::spawn(move || {
        // A machine without a desktop is no fault.
        let finished = process::run(&mut command, PATIENCE, &Cancel::default());
        tracing::debug!(output = ?finished.map(|it| it.output), "sent a notification");
    });
}

/// The texts are arguments, so that none is read as a script or as markup.
fn command(title: &str, body: &str) -> Command {
    let mut command;
    if cfg!(target_os = "macos") {
        let show = "display notification (item 2 of texts) with title (item 1 of texts)";
        command = Command::new("osascript");
        command.args(["-e", "on run texts", "-e", show, "-e", "end run", title, body]);
    } else {
        // notify-send undoes one level of backslashes.
        let body = quick_xml::escape::partial_escape(body).replace('\\', "\\\\");
        command = Command::new("notify-send");
        command.args(["--app-name=aprd", "--", title, &body]);
    }
    command
}
