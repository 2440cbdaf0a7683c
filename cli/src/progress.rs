//! Progress on standard error: one line that is redrawn on a terminal, plain lines in a pipe.

use std::io::{IsTerminal, Write, stderr};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use aprd_api::{Event, Stage};
use aprd_host::{count, printable};

use crate::render::words::{activity, outcome_words};
use crate::terminal;

const REDRAW_INTERVAL: Duration = Duration::from_millis(250);
/// How often a pipe hears of a counter that keeps moving.
const PLAIN_INTERVAL: Duration = Duration::from_secs(5);
const LINE_WIDTH: usize = 78;
const ERASE_LINE: &str = "\r\x1b[2K";

/// Dropping it clears the line.
pub struct Reporter {
    messages: Option<Sender<Message>>,
    thread: Option<JoinHandle<()>>,
}

enum Message {
    Event(Box<Event>),
    Remark(String),
}

impl Reporter {
    pub fn start() -> Self {
        let (messages, received) = mpsc::channel();
        let thread = thread::spawn(move || {
            let is_live = stderr().is_terminal() && std::env::var("TERM").is_ok_and(|term| term != "dumb");
            let mut display = Display::new();
            loop {
                let message = received.recv_timeout(REDRAW_INTERVAL);
                if is_live {
                    let _ = write!(stderr(), "{ERASE_LINE}");
                }
                let lasting = match message {
                    Ok(Message::Event(event)) => display.take(&event, is_live),
                    Ok(Message::Remark(text)) => Some(text),
                    Err(RecvTimeoutError::Timeout) => None,
                    Err(RecvTimeoutError::Disconnected) => return,
                };
                lasting.inspect(|line| terminal::remark(line));
                if is_live {
                    let _ = write!(stderr(), "{}", display.live_line());
                }
            }
        });
        Self { messages: Some(messages), thread: Some(thread) }
    }

    pub fn event(&self, event: Event) {
        self.send(Message::Event(Box::new(event)));
    }

    pub fn remark(&self, text: String) {
        self.send(Message::Remark(text));
    }

    fn send(&self, message: Message) {
        if let Some(messages) = &self.messages {
            let _ = messages.send(message);
        }
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        self.messages = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Display {
    started: Instant,
    stage: &'static str,
    counters: String,
    download: Option<String>,
    stages_named: Vec<Stage>,
    counters_named: Option<Instant>,
}

impl Display {
    fn new() -> Self {
        let (counters, download, stages_named, counters_named) = Default::default();
        Self { started: Instant::now(), stage: "Working", counters, download, stages_named, counters_named }
    }

    /// Returns the line that should stay on the screen, if any.
    fn take(&mut self, event: &Event, is_live: bool) -> Option<String> {
        let text = describe(event);
        self.download = matches!(event, Event::DownloadAdvanced { .. }).then(|| text.clone());
        let lasts = match event {
            Event::StageStarted { stage } => {
                self.stage = activity(*stage);
                // The search goes round its stages once for each site.
                let is_new = !self.stages_named.contains(stage);
                self.stages_named.extend(is_new.then_some(*stage));
                is_new && !is_live
            }
            Event::SearchAdvanced { .. } | Event::DownloadAdvanced { .. } => {
                if self.download.is_none() {
                    self.counters = format!(", {text}");
                }
                let is_due = !matches!(event, Event::SearchAdvanced { candidates: 0, .. })
                    && self.counters_named.is_none_or(|named| named.elapsed() >= PLAIN_INTERVAL);
                self.counters_named = if is_due { Some(Instant::now()) } else { self.counters_named };
                is_due && !is_live
            }
            // The result repeats these.
            Event::RepairFinished { .. } | Event::NoteAdded { .. } => false,
            _ => true,
        };
        lasts.then(|| format!("[{:5.1} s] {text}", self.started.elapsed().as_secs_f64()))
    }

    fn live_line(&self) -> String {
        let doing = self.download.clone().unwrap_or_else(|| format!("{}{}", self.stage, self.counters));
        let line = format!("[{:5.1} s] {doing}", self.started.elapsed().as_secs_f64());
        printable(&line).replace('\n', " ").chars().take(LINE_WIDTH).collect()
    }
}

pub fn describe(event: &Event) -> String {
    match event {
        Event::RepairStarted { failing_tests } => match &failing_tests[..] {
            [test] => format!("Failing: {test}"),
            tests => format!("Failing: {}", count(tests.len(), "test")),
        },
        Event::StageStarted { stage } => activity(*stage).into(),
        Event::DownloadAdvanced { what, done_bytes, total_bytes } => {
            let total = total_bytes.map(|total| format!(" of {}", total / 1_000_000)).unwrap_or_default();
            format!("Downloading {what}: {}{total} MB", done_bytes / 1_000_000)
        }
        Event::LinesRanked { locations } => match locations.first() {
            Some(first) => format!("Most suspicious: {}:{}", first.file, first.line),
            None => "No suspicious line was found".into(),
        },
        Event::BreakingChangeFound { change } => {
            let places = change.parts.iter().map(|part| format!("{}:{}", part.file, part.line));
            format!("Broken by the edit at {}", places.collect::<Vec<_>>().join(", "))
        }
        Event::SearchAdvanced { candidates, .. } => {
            format!("{} considered", count(*candidates as usize, "edit"))
        }
        Event::PatchScreened { patch } => format!("Found {}: {}", patch.id, patch.summary),
        Event::PatchConfirmed { patch } => format!("The real build passes with {}", patch.id),
        Event::PatchWithdrawn { id, reason } => format!("Withdrew {id}: {reason}"),
        Event::NoteAdded { note } => note.clone(),
        Event::RepairFinished { outcome } => format!("Finished: {}", outcome_words(*outcome)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pipe_hears_of_each_stage_once_and_a_terminal_shows_it_on_the_live_line() {
        let stages =
            [Stage::Generate, Stage::Screen, Stage::Generate].map(|stage| Event::StageStarted { stage });
        for (is_live, lasting) in [(false, 2), (true, 0)] {
            let mut display = Display::new();
            assert_eq!(stages.iter().filter_map(|event| display.take(event, is_live)).count(), lasting);
            assert!(display.live_line().ends_with(activity(Stage::Generate)));
        }
    }
}
