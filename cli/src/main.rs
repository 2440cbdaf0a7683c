//! The `aprd` command: arguments in, terminal output and an exit status out.

mod arguments;
mod commands;
mod daemon;
mod exit;
mod export;
mod interrupt;
mod logging;
mod lsp;
mod mcp;
mod progress;
mod render;
mod session;
mod terminal;

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use aprd_api::{ErrorBody, ErrorReport, VERSION};
use aprd_host::{Cancelled, report_of};
use clap::Parser;

use crate::exit::Exit;
use crate::terminal::{BAD, PLAIN, Text};

fn main() -> ExitCode {
    let command = arguments::Arguments::parse().command;
    let wants_json = command.wants_json();
    let exit = match panic::catch_unwind(AssertUnwindSafe(|| commands::run(command))) {
        Ok(Ok(exit)) => exit,
        Ok(Err(error)) if error.is::<Cancelled>() => Exit::Interrupted,
        Ok(Err(error)) => complain(report_of(&error), wants_json),
        Err(_) => Exit::Bug,
    };
    ExitCode::from(exit as u8)
}

fn complain(report: ErrorReport, wants_json: bool) -> Exit {
    Text::new().add(BAD, "error: ").line(PLAIN, &report.cause).line(PLAIN, &report.remedy).remark();
    let exit = Exit::from(report.kind);
    if wants_json {
        terminal::print_json(&ErrorBody { version: VERSION, error: report });
    }
    exit
}
