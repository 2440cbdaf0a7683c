//! One idea for a patch, before it is compiled.

use aprd_api::GeneratorName;
use aprd_syntax::{FileEdit, StatementEdit, TextEdit, quoted};

use super::LineLead;
use super::writing::{Rewrite, write};
use crate::generator::Candidate;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Alteration {
    Replace(TextEdit),
    /// A new statement.
    Before(String),
    After(String),
    Delete,
}

impl Alteration {
    pub fn of(lead: &LineLead, edit: &StatementEdit) -> Self {
        match edit {
            StatementEdit::Replace { old, new } => {
                let (range, text) =
                    StatementEdit::fitted(&lead.place.file.text, lead.line().span_of(old), new);
                Self::Replace(TextEdit { range, text })
            }
            StatementEdit::Before(statement) => Self::Before(statement.clone()),
            StatementEdit::After(statement) => Self::After(statement.clone()),
            StatementEdit::Delete => Self::Delete,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Attempt {
    /// All are made together.
    pub edits: Vec<(LineLead, Alteration)>,
    /// A log-probability, or what stands in for one.
    pub likelihood: f64,
}

impl Attempt {
    pub fn new(lead: &LineLead, alteration: Alteration, likelihood: f64) -> Self {
        Self { edits: vec![(lead.clone(), alteration)], likelihood }
    }

    pub fn lead(&self) -> &LineLead {
        &self.edits[0].0
    }

    /// `None` if the result is plainly not Java.
    pub(super) fn written(&self) -> Option<(Vec<Rewrite>, Vec<FileEdit>)> {
        let rewrites: Vec<Rewrite> =
            self.edits.iter().map(|(lead, edit)| write(lead, edit)).collect::<Option<_>>()?;
        let both = self.edits.iter().zip(&rewrites);
        let file_edits = FileEdit::joined(
            both.map(|((lead, _), one)| FileEdit::new(&lead.place.file, one.edits.clone())),
        )?;
        Some((rewrites, file_edits))
    }

    pub fn candidate(&self, generator: GeneratorName) -> Option<Candidate> {
        let mut places: Vec<_> = self.edits.iter().map(|(lead, _)| lead.place.clone()).collect();
        places.truncate(if self.is_move() { 1 } else { places.len() });
        Some(Candidate::new(generator, places, self.written()?.1, self.likelihood, self.summary()))
    }

    fn is_move(&self) -> bool {
        matches!(self.edits[..], [(_, Alteration::Delete), (_, Alteration::Before(_) | Alteration::After(_))])
    }

    fn summary(&self) -> String {
        let (lead, alteration) = &self.edits[0];
        let (method, line) = (&lead.place.method, quoted(&lead.line().text));
        let summary = match alteration {
            _ if self.is_move() => return format!("Move {line} in {method}"),
            Alteration::Before(statement) | Alteration::After(statement) => {
                format!("Add {} to {method}", quoted(statement))
            }
            Alteration::Delete => format!("Remove {line} from {method}"),
            Alteration::Replace(TextEdit { range, text }) => {
                match (quoted(&lead.place.file.text[range.clone()]), quoted(text)) {
                    (old, new) if new.is_empty() => format!("Remove {old} from {method}"),
                    (old, new) if old == ")" => format!(
                        "Also pass {} in {method}",
                        new.trim_start_matches(", ").strip_suffix(')').unwrap_or(&new)
                    ),
                    (old, new) => format!("Use {new} instead of {old} in {method}"),
                }
            }
        };
        match self.edits.len() - 1 {
            0 => summary,
            1 => format!("{summary}, and at its twin"),
            twins => format!("{summary}, and at its {twins} twins"),
        }
    }
}
