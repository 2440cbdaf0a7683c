//! The `aprd` command: arguments in, terminal output and an exit status out.

mod arguments;
mod client;
mod commands;
mod daemon;
mod exit;
mod export;
mod interrupt;
mod logging;
mod progress;
mod render;
mod session;
mod terminal;

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use aprd_api::VERSION;
use aprd_host::Cancelled;
use aprd_service::wire::{Fault, FaultBody};
use clap::Parser;

use crate::exit::Exit;
use crate::terminal::{BAD, PLAIN, Text};

fn main() -> ExitCode {
    let command = arguments::Arguments::parse().command;
    let wants_json = command.wants_json();
    let exit = match panic::catch_unwind(AssertUnwindSafe(|| commands::run(command))) {
        Ok(Ok(exit)) => exit,
        Ok(Err(error)) if error.is::<Cancelled>() => Exit::Interrupted,
        Ok(Err(error)) => complain(Fault::from(&error), wants_json),
        Err(_) => Exit::Bug,
    };
    ExitCode::from(exit as u8)
}

fn complain(fault: Fault, wants_json: bool) -> Exit {
    Text::new().add(BAD, "error: ").line(PLAIN, &fault.cause).line(PLAIN, &fault.remedy).remark();
    let exit = Exit::from(fault.kind);
    if wants_json {
        terminal::print_json(&FaultBody { version: VERSION, error: fault });
    }
    exit
}
