//! The only way to the terminal, so that text from tests and sources cannot control it.

use std::fmt::Write as _;
use std::io::Write as _;

use anstyle::{AnsiColor, Style};
use aprd_host::printable;
use serde::Serialize;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARY: Style = AnsiColor::Yellow.on_default();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

/// Styled text. The styles are dropped for pipes and under `NO_COLOR`.
#[derive(Default)]
pub struct Text(String);

impl Text {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        let _ = write!(self.0, "{style}{}{style:#}", printable(text.as_ref()));
        self
    }

    pub fn line(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        self.add(style, text).0.push('\n');
        self
    }

    /// Each line of `text`, indented.
    pub fn block(&mut self, style: Style, indent: usize, text: &str) -> &mut Self {
        for line in text.lines() {
            self.line(style, format!("{:indent$}{line}", ""));
        }
        self
    }

    pub fn gap(&mut self) -> &mut Self {
        self.line(PLAIN, "")
    }

    /// To standard output. Returns false if its reader has gone.
    pub fn print(&self) -> bool {
        anstream::stdout().lock().write_all(self.0.as_bytes()).is_ok()
    }

    /// To standard error.
    pub fn remark(&self) {
        let _ = anstream::stderr().lock().write_all(self.0.as_bytes());
    }

    #[cfg(test)]
    pub fn styled(&self) -> &str {
        &self.0
    }
}

pub fn say(text: impl AsRef<str>) {
    Text::new().line(PLAIN, text).print();
}

pub fn remark(text: impl AsRef<str>) {
    Text::new().line(PLAIN, text).remark();
}

/// One line. Returns false if the reader has gone.
pub fn print_json(value: &impl Serialize) -> bool {
    let json = serde_json::to_string(value).unwrap_or_else(|_| "null".into());
    writeln!(std::io::stdout().lock(), "{}", escape_controls(&json)).is_ok()
}

/// JSON escapes only the first 32 control characters.
fn escape_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        let _ = if c.is_control() { write!(escaped, "\\u{:04x}", c as u32) } else { escaped.write_char(c) };
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_control_character_gets_through_and_json_keeps_its_meaning() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..300 {
            let text: String = (0..20).map(|_| random.char('\0'..='\u{b0}')).collect();
            let shown = Text::new().add(PLAIN, &text).styled().to_owned();
            assert!(!shown.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{shown:?}");
            let json = escape_controls(&serde_json::to_string(&text).unwrap());
            assert!(!json.contains(char::is_control), "{json:?}");
            assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
        }
    }
}
