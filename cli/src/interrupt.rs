//! Ctrl-C: the first asks the work to wind up, the second ends the process.

use std::time::{Duration, Instant};
use std::{process, thread};

use anyhow::Result;
use aprd_host::Cancel;
use tokio::signal::unix::{SignalKind, signal};

use crate::exit::Exit;

/// Tools such as `timeout` send their signal twice, which is not a person insisting.
const ECHO: Duration = Duration::from_millis(500);

/// A flag that SIGINT, SIGTERM or SIGHUP raises, after which `wind_up` runs.
pub fn on_interrupt(wind_up: impl FnOnce() + Send + 'static) -> Result<Cancel> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let context = runtime.enter();
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = signal(SignalKind::hangup())?;
    drop(context);

    let interrupted = Cancel::default();
    let flag = interrupted.clone();
    thread::spawn(move || {
        runtime.block_on(async {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
                _ = hangup.recv() => {}
            }
            flag.cancel();
            thread::spawn(wind_up);
            let first = Instant::now();
            while interrupt.recv().await.is_some() && first.elapsed() < ECHO {}
        });
        process::exit(Exit::Interrupted as i32);
    });
    Ok(interrupted)
}
