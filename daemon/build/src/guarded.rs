//! Puts a build that runs patched code under the guard.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use aprd_api::{BuildTool, Invocation};
use aprd_host::guard::{Access, Guard, Post};

use crate::request::BuildRequest;
use crate::tool;

/// Every JVM reads it, so it reaches those that a build starts in ways of its own.
const INHERITED_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

pub struct GuardedBuild<'a> {
    pub invocation: &'a Invocation,
    pub worktree: &'a Path,
    /// The watchdog's, which a test JVM writes.
    pub log: &'a Path,
}

impl GuardedBuild<'_> {
    /// The plugin guards the test JVMs whole. In all others, only the project's own classes are guarded.
    pub fn post(
        &self,
        guard: &Guard,
        allowed: &[Access],
        request: &mut BuildRequest,
        command: &mut Command,
    ) -> Result<Post> {
        let temporary = request.folder().join("tmp");
        fs::create_dir(&temporary)?;
        let scratch = [self.worktree, self.log, &temporary].map(Path::to_owned);
        let post = guard.post(&request.folder().join("guard"), &scratch, allowed)?;
        let temporary = format!("-Djava.io.tmpdir={}", temporary.display());
        request.fields.set("worktree", &self.worktree.canonicalize()?.to_string_lossy());
        request.fields.set_list("guard-argument", [&post.argument, &temporary]);
        request.fields.set_list("tool-guard-argument", [&post.tool_argument, &temporary]);

        let mut options = tool::variable(&self.invocation.environment, INHERITED_OPTIONS).unwrap_or_default();
        options += &quoted(&post.tool_argument);
        // Gradle's daemon would outlive the folder.
        if self.invocation.tool == BuildTool::Maven {
            options += &quoted(&temporary);
        }
        command.env(INHERITED_OPTIONS, options);
        Ok(post)
    }
}

/// With a space in front. The JVM knows quotes, and no escapes.
fn quoted(option: &str) -> String {
    format!(" \"{}\"", option.replace('"', r#""'"'""#))
}
