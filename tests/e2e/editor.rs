//! `aprd lsp` in a real Neovim, and the desktop notification.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use aprd_api::Outcome;
use serde_json::json;

use crate::support::faults::PARKING_WRAP;
use crate::support::gate::gate;
use crate::support::{Neovim, Project, Tool, User, source_of, wait_for};

#[test]
fn a_slip_is_marked_in_the_editor_and_mended_there_among_unsaved_changes() {
    let desktop = tempfile::tempdir().unwrap();
    let (notifier, heard) = (desktop.path().join("notify-send"), desktop.path().join("heard"));
    fs::write(&notifier, format!("#!/bin/sh\nprintf '[%s]' \"$@\" >> '{}'\n", heard.display())).unwrap();
    fs::set_permissions(&notifier, fs::Permissions::from_mode(0o755)).unwrap();
    symlink(env!("CARGO_BIN_EXE_aprd"), desktop.path().join("aprd")).unwrap();
    let user = User::new().with_first_on_the_path(&notifier);
    let (project, source) = (gate(&user, Tool::Maven), source_of("Gate"));
    project.write("aprd.toml", "first = true\npatches = 1\n");
    let right =
        format!("// Größe 🚪\n{}", project.read(&source)).replace("> 18", ">= 18").replace('\n', "\r\n");
    project.write(&source, &right);
    project.start_here();
    project.aprd("watch").succeeds();
    project.build("test").succeeds();
    let link = user.home.join("my link");
    symlink(&project.root, &link).unwrap();
    project.replace(&source, ">= 18", "> 18");
    let (saved, line) = (project.read(&source), 1 + right.lines().position(|it| it.contains("18")).unwrap());
    let editor = Neovim::open(&user, &link.join(Path::new(&source)));
    let other = Project::new(&user, "parking", Tool::Maven).root.join(PARKING_WRAP.file);
    editor.eval(&format!("vim.cmd.split({{ {other:?}, magic = {{ file = false }} }})"));
    editor.await_value("#vim.lsp.get_clients()", |count| *count == 2);
    editor.eval("vim.cmd('close | write')");

    project.build("test").exits(1);

    let marks = editor.await_marks(|marks| marks.contains("the real build passes"));
    for wanted in [
        "GateTest#admitsAdults fails: expected: <true> but was: <false>",
        &format!("Gate.java:{line}:2 This edit broke GateTest#admitsAdults.\nBefore: return age >= 18;"),
        &format!("Gate.java:{line}:2 Fix for GateTest#admitsAdults: "),
        "admits(18): was false, now true",
    ] {
        assert!(marks.contains(wanted), "{wanted} is missing from {marks}");
    }
    assert_eq!(marks.matches("This edit broke").count(), 1, "the other project's server shows it too");
    let summary = project.await_outcome(1, Outcome::Repaired).patches.remove(0).summary;
    editor.await_value("stages[1] .. stages[#stages]", |stages| stages == "beginend");
    let told = wait_for("the notification", || fs::read_to_string(&heard).map_err(|it| it.to_string()));
    let body = summary.replace('>', "&gt;");
    assert!(
        told.contains("[aprd has a fix for ") && told.ends_with(&format!("[{body}\naprd show r1.1]")),
        "{told}"
    );

    editor.eval(&format!("vim.fn.append({}, '  // Unsaved.')", line - 1));
    editor.await_marks(|marks| marks.contains(&format!("Gate.java:{}:2 Fix for", line + 1)));
    editor.eval(&format!("choose({}, {summary:?})", line + 1));
    editor.await_marks(str::is_empty);
    let lines = format!("vim.fn.getline({line}, {})", line + 2);
    assert_eq!(editor.eval(&lines), json!(["  // Unsaved.", "  return age >= 18;", "}"]));
    assert_eq!(project.read(&source), saved);

    editor.eval("vim.cmd.undo(1)");
    editor.await_marks(|marks| marks.contains("Fix for"));
    editor.eval(&format!("choose({}, 'Dismiss')", line + 1));
    editor.await_marks(|marks| marks.contains("This edit broke") && !marks.contains("Fix for"));

    project.aprd("stop").succeeds();
    project.aprd("watch").succeeds();
    project.write(&source, &right);
    project.build("test").succeeds();
    editor.await_marks(str::is_empty);

    project.aprd("notifications off").succeeds();
    project.replace(&source, ">= 18", "== 18");
    project.build("test").exits(1);
    editor.await_marks(|marks| !marks.is_empty());
    assert_eq!(editor.eval("vim.diagnostic.get()[1].code:sub(1, 2)"), "r2");
    project.await_outcome(2, Outcome::Repaired);
    project.aprd("stop").succeeds();
    assert_eq!(fs::read_to_string(&heard).unwrap(), told);
}
