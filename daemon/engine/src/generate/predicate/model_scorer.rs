//! What the model makes of a site: conditions that it would write there, and how likely others are.

use anyhow::Result;
use aprd_host::Cancel;
use aprd_models::{BeamLimits, Grammar, LanguageModel, Prompt};
use aprd_syntax::{Site, SiteKind};

use super::ablation::{FreeText, parses};
use super::condition_text::ConditionText;
use super::shapes::EditShape;
use crate::jvm::{Member, MemberKind, Scope};

const PROMPT_TOKENS: usize = 448;
/// The code before the site gets about 300 of them.
const CODE_BYTES: usize = 1100;
const HINT_BYTES: usize = 360;
const FOLLOWING_BYTES: usize = 90;
/// An edit this far below the best would not be shown, however well it fits the code after it.
const HOPELESS: f32 = 12.0;
const BEAM: BeamLimits = BeamLimits { width: 24, max_tokens: 22, results: 40 };
const HEADER_BEAM: BeamLimits = BeamLimits { width: 3, max_tokens: 14, results: 1 };
const BODY_BEAM: BeamLimits = BeamLimits { width: 10, max_tokens: 16, results: 8 };

/// The text around a new or edited condition.
struct Framing {
    before: String,
    /// The prompt ends at a word, so that tokens may span what follows it and the condition.
    lead: String,
    tail: String,
}

pub(super) struct ModelScorer<'a> {
    site: &'a Site,
    framing: Framing,
    /// `None` when the search is without the model.
    prompt: Option<Prompt<'a>>,
}

impl<'a> ModelScorer<'a> {
    pub fn new(model: Option<&'a mut dyn LanguageModel>, site: &'a Site, scope: &Scope) -> Result<Self> {
        let framing = Framing::of(site);
        let text = hints(scope, &framing.before) + &framing.before;
        let prompt = model.map(|model| Prompt::new(model, &text, PROMPT_TOKENS)).transpose()?;
        Ok(Self { prompt, site, framing })
    }

    /// Conditions from both seeds, each with its log-probability: a new one, and more for the old one.
    pub fn suggest<G: Grammar>(
        &mut self,
        grammar: impl Fn(Vec<String>, String) -> G,
        cancel: &Cancel,
    ) -> Result<Vec<(String, f32)>> {
        let (Framing { lead, tail, .. }, Some(prompt)) = (&self.framing, &mut self.prompt) else {
            return Ok(Vec::new());
        };
        let mut searches = vec![(vec![lead.clone()], 0.0)];
        if matches!(&self.site.kind, SiteKind::Condition(old) if !old.is_operand) {
            let old = format!("{lead}{}", flattened(self.site.text()));
            let given = prompt.score(std::slice::from_ref(&old), cancel)?[0];
            searches.push((vec![format!("{old} && "), format!("{old} || ")], given));
        }
        let mut suggestions = Vec::new();
        for (seeds, given) in searches {
            // The seed's own tokens come on top of the limit.
            let limits = BeamLimits { max_tokens: BEAM.max_tokens + seeds[0].len() / 2, ..BEAM };
            for found in prompt.beam_search(&grammar(seeds.clone(), tail.clone()), limits, cancel)? {
                let condition = seeds
                    .iter()
                    .find_map(|seed| found.text.strip_prefix(seed.as_str())?.strip_suffix(tail.as_str()));
                // Parentheses around the whole add nothing.
                let condition = condition.filter(|condition| {
                    !condition.starts_with('(') || ConditionText::parse(condition).operator.is_some()
                });
                suggestions
                    .extend(condition.map(|condition| (condition.to_owned(), found.log_probability - given)));
            }
        }
        Ok(suggestions)
    }

    /// The statements that the model would put under the condition that it thinks likeliest.
    pub fn bodies(&mut self, cancel: &Cancel) -> Result<Vec<String>> {
        let (Framing { lead, tail, .. }, Some(prompt)) = (&self.framing, &mut self.prompt) else {
            return Ok(Vec::new());
        };
        let conditions = FreeText { seeds: vec![lead.clone()], tail: tail.clone() };
        let Some(header) = prompt.beam_search(&conditions, HEADER_BEAM, cancel)?.pop() else {
            return Ok(Vec::new());
        };
        let seed = format!("{}\n{}{}", header.text, self.site.indentation(), self.site.indentation_step());
        // A word takes the space before it along.
        let seed = seed.strip_suffix(' ').unwrap_or(&seed).to_owned();
        let limits = BeamLimits { max_tokens: BODY_BEAM.max_tokens + header.text.len() / 2, ..BODY_BEAM };
        let found =
            prompt.beam_search(&FreeText { seeds: vec![seed.clone()], tail: ";".into() }, limits, cancel)?;
        let bodies = found.iter().filter_map(|body| Some(body.text.strip_prefix(&seed)?.trim().to_owned()));
        Ok(bodies.filter(|body| parses(&format!("void f() {{ {body} }}"))).collect())
    }

    fn score(&mut self, texts: &[String], cancel: &Cancel) -> Result<Vec<f32>> {
        self.prompt.as_mut().map_or_else(|| Ok(vec![0.0; texts.len()]), |prompt| prompt.score(texts, cancel))
    }

    /// The log-probability of each shape with its whole condition. For an added clause it is what the
    /// clause costs, since the old condition is there either way. Each edit comes with its score so
    /// far, and gets `None` if it ends far below another edit's, or below `rival`.
    pub fn likelihoods(
        &mut self,
        edits: &[(&EditShape, &str, f32)],
        rival: f32,
        cancel: &Cancel,
    ) -> Result<Vec<Option<f32>>> {
        let is_clause = |shape: &EditShape| matches!(shape, EditShape::Widen | EditShape::Narrow);
        let old = if edits.iter().any(|(shape, ..)| is_clause(shape)) {
            self.score(&[self.opening(&EditShape::Replace, self.site.text())], cancel)?[0]
        } else {
            0.0
        };
        let given = |shape: &EditShape| if is_clause(shape) { old } else { 0.0 };
        let contenders: Vec<_> = edits
            .iter()
            .map(|(shape, condition, merit)| (self.opening(shape, condition), merit - given(shape)))
            .collect();
        let Some(prompt) = &mut self.prompt else { return Ok(vec![Some(0.0); edits.len()]) };
        let scores = prompt.score_contenders(&contenders, rival, HOPELESS, cancel)?;
        Ok(edits
            .iter()
            .zip(scores)
            .map(|((shape, ..), score)| Some((score? - given(shape)).min(0.0)))
            .collect())
    }

    /// How well the code after each edit follows from it, against the average edit. The model reads
    /// from left to right, so this is its only view of what a condition protects.
    pub fn fits(&mut self, edits: &[(&EditShape, &str)], cancel: &Cancel) -> Result<Vec<f32>> {
        let site = self.site;
        let (indentation, step) = (site.indentation(), site.indentation_step());
        let first_line = |text: &str| {
            let line = text
                .lines()
                .map(str::trim)
                .find(|line| !line.is_empty() && !line.starts_with("//"))
                .unwrap_or_default();
            line[..line.floor_char_boundary(FOLLOWING_BYTES)].to_owned()
        };
        let (text, is_gap) = (&site.file.text, matches!(site.kind, SiteKind::Gap(_)));
        let next_line = site.file.line_span(site.file.line_of(site.span.end)).end;
        let following = first_line(&text[if is_gap { site.offset() } else { next_line }..]);
        let mut texts = Vec::new();
        for (shape, condition) in edits {
            let opening = self.opening(shape, condition);
            let (bridge, inner) = match shape {
                EditShape::Guard(_, body) => {
                    (format!("{}\n{indentation}}}", if body.keyword() == "throw" { "();" } else { "" }), "")
                }
                _ => (String::new(), step),
            };
            texts.extend([
                format!("{opening}{bridge}"),
                format!("{opening}{bridge}\n{indentation}{inner}{following}"),
            ]);
        }
        let fits: Vec<f32> = self.score(&texts, cancel)?.chunks(2).map(|pair| pair[1] - pair[0]).collect();
        // Code reads differently inside a wrap and after a guard, so each is held against its own kind.
        let is_guard = |shape: &EditShape| matches!(shape, EditShape::Guard(..));
        let average = |shape: &EditShape| {
            let alike: Vec<f32> = edits
                .iter()
                .zip(&fits)
                .filter(|((other, _), _)| is_guard(other) == is_guard(shape))
                .map(|(_, fit)| *fit)
                .collect();
            alike.iter().sum::<f32>() / alike.len() as f32
        };
        Ok(edits.iter().zip(&fits).map(|((shape, _), fit)| fit - average(shape)).collect())
    }

    /// An edit's text up to the end of its condition or its body.
    fn opening(&self, shape: &EditShape, condition: &str) -> String {
        let text = format!("{}{}{}", self.framing.lead, flattened(condition), self.framing.tail);
        let EditShape::Guard(_, body) = shape else { return text };
        // An exception's message is ours, and says nothing about the guard.
        let body = body.written(&self.site.file, "").0;
        let body = if body.starts_with("throw") { body.split('(').next().unwrap_or_default() } else { &body };
        format!("{text}\n{}{}{body}", self.site.indentation(), self.site.indentation_step())
    }
}

/// The model cannot guess a project's own names, so a comment lists those that `code` does not show.
fn hints(scope: &Scope, code: &str) -> String {
    let unseen = |member: &&Member| {
        !code.contains(&member.name)
            && !["hashCode", "toString", "getClass", "equals"].contains(&member.name.as_str())
    };
    let written = |member: &Member| {
        format!("{}{}", member.name, if member.kind == MemberKind::Method { "()" } else { "" })
    };
    let line = |owner: &str, members: Vec<String>| {
        (!members.is_empty()).then(|| format!("// {owner}: {}\n", members.join(", ")))
    };
    let is_variable = |root: &&Member| !matches!(root.kind, MemberKind::Method | MemberKind::This);
    let mut lines = Vec::new();
    for variable in scope.roots.iter().filter(is_variable).filter(|root| root.kind != MemberKind::Constant) {
        let known = &scope.types[variable.type_id];
        let members =
            known.members.iter().filter(|member| member.parameters.is_empty()).filter(unseen).map(written);
        let members = if known.constants.is_empty() { members.collect() } else { known.constants.clone() };
        lines.extend(
            line(&variable.name, members)
                .filter(|_| !known.name.starts_with("java.") && known.element.is_none()),
        );
    }
    lines
        .extend(line("Fields", scope.roots.iter().filter(is_variable).filter(unseen).map(written).collect()));
    let mut room = HINT_BYTES;
    lines.retain(|line| room.checked_sub(line.len()).inspect(|left| room = *left).is_some());
    lines.concat()
}

impl Framing {
    fn of(site: &Site) -> Self {
        let (text, file) = (&site.file.text, &site.file);
        let (before, lead, tail) = match &site.kind {
            SiteKind::Gap(_) => (
                format!("{}\n{}if", text[..site.offset()].trim_end(), site.indentation()),
                " (".to_owned(),
                ") {".to_owned(),
            ),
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
        // Sites in one method start at the same place if they can, and so share the model's work.
        let anchor =
            file.line_span(file.line_of(site.method.span.start.saturating_sub(CODE_BYTES * 2 / 3))).start;
        let earliest = file.line_span(file.line_of(before.len().saturating_sub(CODE_BYTES))).start;
        let start = if before.len() < anchor + CODE_BYTES * 5 / 4 { anchor } else { earliest };
        Self { before: before.get(start..).unwrap_or(&before).replace('\r', ""), lead, tail }
    }
}

fn flattened(condition: &str) -> String {
    condition.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}
