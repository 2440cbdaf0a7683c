//! From XML events to the test cases that a report lists.

use std::io::{self, BufRead};

use aprd_api::{TestOutcome, TestResult};
use quick_xml::errors::{Error, IllFormedError};
use quick_xml::events::{BytesStart, Event};

use super::entities::unescape;
use super::{MAX_CASES_PER_FILE, MAX_DEPTH, MAX_MESSAGE_CHARS};

const KEPT_TRACE_BYTES: usize = 32 << 10;
/// What Gradle, JUnit 4 and Surefire call the failure of a whole class.
const WHOLE_CLASS: [&str; 3] = ["initializationError", "classMethod", "executionError"];

#[derive(Debug)]
pub enum ReadError {
    Unreadable(io::Error),
    NotAReport,
    CutOff,
    Malformed(String),
    TooLarge(String),
}

/// One `testcase` element.
pub struct Case {
    pub result: TestResult,
    /// The name is a method's, and so unique in its class, not a display name.
    pub names_a_method: bool,
    /// The outermost method of its own class in the failure's stack trace.
    pub failed_in: Option<String>,
}

pub struct Report {
    pub cases: Vec<Case>,
    /// Retries are children of their case, so a repeated case is another test.
    pub nests_retries: bool,
}

/// A `failure` or one of its kin, until it ends.
struct Failure {
    depth: usize,
    message: Option<String>,
    kind: Option<String>,
    trace: String,
}

#[derive(Default)]
struct Parser {
    cases: Vec<Case>,
    nests_retries: bool,
    is_report: bool,
    depth: usize,
    /// The depth and name of each open suite.
    suites: Vec<(usize, String)>,
    case: Option<(usize, Case)>,
    failure: Option<Failure>,
}

pub fn read(source: impl BufRead) -> Result<Report, ReadError> {
    let mut reader = quick_xml::Reader::from_reader(source);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let (mut parser, mut buffer, mut has_content) = (Parser::default(), Vec::new(), false);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(element)) => {
                has_content = true;
                parser.open(&element)?;
            }
            Ok(Event::End(_)) => parser.close(),
            Ok(Event::Text(text)) => {
                has_content |= !text.trim().is_empty();
                parser.add_to_trace(|| text.to_string());
            }
            Ok(Event::GeneralRef(name)) => parser.add_to_trace(|| format!("&{};", &*name)),
            Ok(Event::CData(text)) => parser.add_to_trace(|| text.replace('&', "&amp;")),
            Ok(Event::Eof) if parser.depth > 0 || !has_content => return Err(ReadError::CutOff),
            Ok(Event::Eof) if !parser.is_report => return Err(ReadError::NotAReport),
            Ok(Event::Eof) => return Ok(Report { cases: parser.cases, nests_retries: parser.nests_retries }),
            Ok(_) => {}
            Err(Error::Io(error)) => {
                return Err(ReadError::Unreadable(io::Error::other(error.to_string())));
            }
            Err(Error::IllFormed(IllFormedError::UnclosedReference)) => return Err(ReadError::CutOff),
            Err(Error::Syntax(_)) if reader.get_mut().fill_buf().is_ok_and(<[u8]>::is_empty) => {
                return Err(ReadError::CutOff);
            }
            Err(_) if !parser.is_report => return Err(ReadError::NotAReport),
            Err(error) => return Err(ReadError::Malformed(shorten(&error.to_string()))),
        }
    }
}

impl Parser {
    fn open(&mut self, element: &BytesStart) -> Result<(), ReadError> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(ReadError::TooLarge(format!("nests more than {MAX_DEPTH} elements deep")));
        }
        if self.cases.len() > MAX_CASES_PER_FILE {
            return Err(ReadError::TooLarge(format!("lists more than {MAX_CASES_PER_FILE} tests")));
        }
        let name = element.local_name().into_inner();
        let in_suite = self.suites.last().is_some_and(|(depth, _)| depth + 1 == self.depth);
        match (name, &mut self.case) {
            ("testsuites" | "failsafe-summary", None) => self.is_report = true,
            ("testsuite", None) => {
                self.is_report = true;
                self.nests_retries |= element.attributes_raw().contains("surefire-test-report");
                self.suites.push((self.depth, attribute(element, "name").unwrap_or_default()));
            }
            ("testcase", None) => {
                self.is_report = true;
                self.case = Some((self.depth, self.case_of(element)));
            }
            ("failure" | "error", None) if in_suite => {
                let mut case = self.case_of(&BytesStart::new("testcase"));
                case.result.outcome = TestOutcome::Failed;
                self.case = Some((self.depth, case));
                self.start_failure(element);
            }
            (_, Some((depth, case))) if *depth + 1 == self.depth => {
                let before = case.result.outcome;
                case.result.outcome = match name {
                    "failure" | "error" | "rerunFailure" | "rerunError" => TestOutcome::Failed,
                    "flakyFailure" | "flakyError" if before != TestOutcome::Failed => TestOutcome::Flaky,
                    "skipped" if before == TestOutcome::Passed => TestOutcome::Skipped,
                    _ => before,
                };
                if case.result.outcome != before && case.result.outcome != TestOutcome::Skipped {
                    self.start_failure(element);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn start_failure(&mut self, element: &BytesStart) {
        let (message, kind) = (attribute(element, "message"), attribute(element, "type"));
        self.failure = Some(Failure { depth: self.depth, message, kind, trace: String::new() });
    }

    fn add_to_trace(&mut self, escaped: impl FnOnce() -> String) {
        if let Some(failure) = self.failure.as_mut().filter(|failure| failure.trace.len() < KEPT_TRACE_BYTES)
        {
            failure.trace.push_str(&escaped());
        }
    }

    fn close(&mut self) {
        let depth = self.depth;
        self.depth = depth.saturating_sub(1);
        // Surefire's `stackTrace` is a failure's first child; captured output follows it.
        if let (Some(failure), Some((_, case))) =
            (self.failure.take_if(|failure| failure.depth <= depth), &mut self.case)
        {
            let trace = unescape(&failure.trace);
            let headline = trace.split("\tat ").next().map(str::trim).filter(|line| !line.is_empty());
            case.result.message =
                failure.message.as_deref().or(headline).or(failure.kind.as_deref()).map(shorten);
            case.failed_in = outermost_method(&trace, &case.result.class);
        }
        if let Some((_, mut case)) = self.case.take_if(|(opened, _)| *opened == depth) {
            let TestResult { class, name, outcome, .. } = &mut case.result;
            let failed = matches!(outcome, TestOutcome::Failed | TestOutcome::Flaky);
            if name == class || (failed && WHOLE_CLASS.contains(&name.as_str())) {
                name.clear();
            }
            self.cases.push(case);
        }
        self.suites.pop_if(|(opened, _)| *opened == depth);
    }

    fn case_of(&self, element: &BytesStart) -> Case {
        let suite = || self.suites.last().map(|(_, name)| name.clone());
        let class = attribute(element, "classname").or_else(suite).unwrap_or_default();
        let name = attribute(element, "name").unwrap_or_default();
        let status = attribute(element, "status").unwrap_or_default().to_ascii_lowercase();
        let not_run = matches!(status.as_str(), "skipped" | "disabled" | "ignored" | "notrun");
        Case {
            names_a_method: name.ends_with("()") || name.split('(').next().is_some_and(is_java_name),
            failed_in: None,
            result: TestResult {
                class: without_suffix(&class).to_owned(),
                name: name.strip_suffix("()").unwrap_or(&name).to_owned(),
                outcome: if not_run { TestOutcome::Skipped } else { TestOutcome::Passed },
                duration_ms: attribute(element, "time").and_then(|time| milliseconds(&time)).unwrap_or(0),
                message: None,
            },
        }
    }
}

/// `None` when it is missing or blank.
fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found =
        element.attributes().with_checks(false).flatten().find(|attribute| attribute.key.0 == name)?;
    Some(unescape(&found.value).trim().to_owned()).filter(|value| !value.is_empty())
}

fn is_java_name(name: &str) -> bool {
    !name.starts_with(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| c.is_alphanumeric() || "_$.".contains(c))
}

/// Surefire's `reportNameSuffix` is no part of the class's name.
fn without_suffix(class: &str) -> &str {
    let bare = class.strip_suffix(')').and_then(|class| class.split_once('('));
    bare.map(|(name, _)| name).filter(|name| !name.is_empty() && is_java_name(name)).unwrap_or(class)
}

/// A comma groups thousands where there is also a point, and is the decimal mark where there is none.
fn milliseconds(seconds: &str) -> Option<u64> {
    let number = match (seconds.rfind(','), seconds.rfind('.')) {
        (Some(comma), Some(point)) if comma < point => seconds.replace(',', ""),
        (Some(_), _) => seconds.replace('.', "").replace(',', "."),
        (None, _) => seconds.to_owned(),
    };
    number
        .parse::<f64>()
        .ok()
        .filter(|seconds| seconds.is_finite())
        .map(|seconds| (seconds * 1000.0).round() as u64)
}

fn outermost_method(trace: &str, class: &str) -> Option<String> {
    let frame = format!("{class}.");
    let frames =
        trace.split("Caused by:").next()?.lines().filter(|line| line.trim_start().starts_with("at "));
    let mut methods = frames.filter_map(|line| line.split_once(&frame)?.1.split('(').next());
    methods.rfind(|method| !method.starts_with("lambda$")).map(str::to_owned)
}

fn shorten(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    match text.char_indices().nth(MAX_MESSAGE_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
