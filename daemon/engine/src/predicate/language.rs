//! What the model makes of a site: conditions that it would write there, and how likely others are.

use anyhow::Result;
use aprd_host::Cancel;
use aprd_models::{BeamLimits, LanguageModel, Prompt};

use super::grammar::Conditions;
use super::habits::Literal;
use super::uses::Use;
use crate::jvm::Vocabulary;
use crate::source::{Placement, Site, SiteKind};

const PROMPT_TOKENS: usize = 256;
/// More than enough text for that many tokens.
const PROMPT_LINES: usize = 80;
const BEAM: BeamLimits = BeamLimits { width: 24, max_tokens: 22, results: 40 };

/// The text around a new or edited condition.
struct Framing {
    before: String,
    /// The prompt ends at a word, so that tokens may span what follows it and the condition.
    lead: String,
    tail: String,
}

pub(super) struct Reader<'a> {
    site: &'a Site,
    framing: Framing,
    prompt: Prompt<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(model: &'a mut dyn LanguageModel, site: &'a Site) -> Result<Self> {
        let framing = Framing::of(site);
        Ok(Self { prompt: Prompt::new(model, &framing.before, PROMPT_TOKENS)?, site, framing })
    }

    /// Conditions from both seeds, each with its log-probability: a new one, and more for the old one.
    pub fn suggest(
        &mut self,
        vocabulary: &Vocabulary,
        literals: &[Literal],
        cancel: &Cancel,
    ) -> Result<Vec<(String, f32)>> {
        let Framing { lead, tail, .. } = &self.framing;
        let mut searches = vec![(vec![lead.clone()], 0.0)];
        if matches!(&self.site.kind, SiteKind::Condition(old) if !old.is_operand) {
            let old = format!("{lead}{}", flattened(self.site.text()));
            let given = self.prompt.score(std::slice::from_ref(&old), cancel)?[0];
            searches.push((vec![format!("{old} && "), format!("{old} || ")], given));
        }
        let mut suggestions = Vec::new();
        for (seeds, given) in searches {
            // The seed's own tokens come on top of the limit.
            let limits = BeamLimits { max_tokens: BEAM.max_tokens + seeds[0].len() / 2, ..BEAM };
            let grammar = Conditions { vocabulary, literals, seeds, tail: tail.clone() };
            for found in self.prompt.beam_search(&grammar, limits, cancel)? {
                let condition = grammar
                    .seeds
                    .iter()
                    .find_map(|seed| found.text.strip_prefix(seed.as_str())?.strip_suffix(tail.as_str()));
                suggestions
                    .extend(condition.map(|condition| (condition.to_owned(), found.log_probability - given)));
            }
        }
        Ok(suggestions)
    }

    /// The log-probability of each use with its whole condition. For an added clause it is what the
    /// clause costs, since the old condition is there either way.
    pub fn likelihoods(&mut self, edits: &[(&Use, &str)], cancel: &Cancel) -> Result<Vec<f32>> {
        let Framing { lead, tail, .. } = &self.framing;
        let indentation = self.site.file.indentation_at(self.site.span.start);
        let continuation = |(usage, condition): &(&Use, &str)| {
            let text = format!("{lead}{}{tail}", flattened(condition));
            let Use::Guard(_, body) = usage else { return text };
            // An exception's message is ours, and says nothing about the guard.
            let body = body.written(&self.site.file, "").0;
            let body =
                if body.starts_with("throw") { body.split('(').next().unwrap_or_default() } else { &body };
            format!("{text}\n{indentation}{}{body}", self.site.indentation_step())
        };
        let mut texts: Vec<String> = edits.iter().map(continuation).collect();
        let is_clause = |usage: &Use| matches!(usage, Use::Widen | Use::Narrow);
        if edits.iter().any(|(usage, _)| is_clause(usage)) {
            texts.push(format!("{lead}{}{tail}", flattened(self.site.text())));
        }
        let scores = self.prompt.score(&texts, cancel)?;
        let old = scores.last().copied().unwrap_or_default();
        Ok(edits
            .iter()
            .zip(scores)
            .map(|((usage, _), score)| if is_clause(usage) { (score - old).min(0.0) } else { score })
            .collect())
    }
}

impl Framing {
    fn of(site: &Site) -> Self {
        let (text, file) = (&site.file.text, &site.file);
        let (before, lead, tail) = match &site.kind {
            SiteKind::Gap(gap) => {
                let end = if gap.placement == Placement::After { site.span.end } else { site.span.start };
                (
                    format!("{}\n{}if", text[..end].trim_end(), file.indentation_at(site.span.start)),
                    " (".to_owned(),
                    ") {".to_owned(),
                )
            }
            SiteKind::Condition(_) => {
                let before =
                    text[..site.span.start].trim_end_matches(|c: char| c == '(' || c.is_whitespace());
                let rest = text[site.span.end..].trim_start();
                let tail = [") {", ");", "))", ")", ";"].into_iter().find(|tail| rest.starts_with(tail));
                let operator = || format!(" {}", rest.chars().take(2).collect::<String>().trim_end());
                let lead = if text[..site.span.start].ends_with('(') { " (" } else { " " };
                (before.to_owned(), lead.to_owned(), tail.map_or_else(operator, str::to_owned))
            }
        };
        let lines: Vec<&str> = before.lines().collect();
        Self { before: lines[lines.len().saturating_sub(PROMPT_LINES)..].join("\n"), lead, tail }
    }
}

fn flattened(condition: &str) -> String {
    condition.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}
