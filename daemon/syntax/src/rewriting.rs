//! Puts new code in the place of old, and keeps the layout and the comments of what they share.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use crate::file::{SourceFile, TextEdit};
use crate::tokens::{token_spans, tokenize};

struct Token<'a> {
    text: &'a str,
    /// The white space and comments before it.
    gap: &'a str,
    /// The blocks around it, and the brackets inside the innermost.
    blocks: usize,
    brackets: usize,
    starts_line: bool,
}

impl SourceFile {
    /// The smallest edit that gives `span` the tokens of `code`. `None` if it has them, or a comment would be lost.
    pub fn rewriting(&self, span: Range<usize>, code: &str) -> Option<TextEdit> {
        let (was, text) = (&self.text[span.clone()], self.laid_out(&span, code, false));
        let comments = |text: &str| tokens(text).iter().filter(|token| has_comment(token.gap)).count();
        (tokenize(was) != tokenize(code) && comments(&text) >= comments(was))
            .then(|| trimmed(span.start, was, &text))
    }

    /// The text that gives `span` the tokens of `code`, whose lines are broken and indented in a way of its own.
    /// A comment goes with the code that it stood before.
    pub fn in_the_place_of(&self, span: Range<usize>, code: &str) -> String {
        self.laid_out(&span, &self.indented_for(span.start, code), true)
    }

    fn laid_out(&self, span: &Range<usize>, code: &str, has_layout: bool) -> String {
        let (old, new) = (tokens(&self.text[span.clone()]), tokens(code));
        let [old_keys, new_keys] =
            [&old, &new].map(|all| all.iter().map(|it| (it.text, it.brackets)).collect::<Vec<_>>());
        let mut kept = vec![None; new.len()];
        for step in similar::capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
            for (from, to) in step.old_range().zip(step.new_range()).filter(|_| step.tag() == DiffTag::Equal)
            {
                kept[to] = Some(from);
            }
        }
        let (step, newline) = (self.indentation_step_at(span.start), self.newline());
        let line_start =
            |blocks: usize| format!("{newline}{}{}", self.indentation_at(span.start), step.repeat(blocks));
        let (chain, mut text) = (self.chain_gap(span).filter(|_| !has_layout), String::new());
        for (index, token) in new.iter().enumerate() {
            let former = kept[index].map(|at| &old[at]);
            let follows =
                index > 0 && kept[index].is_some() && kept[index] == kept[index - 1].map(|at| at + 1);
            let is_a_step =
                token.text == "." && token.brackets == 0 && index > 0 && new[index - 1].text == ")";
            let gap = match (former, &chain) {
                _ if index == 0 => String::new(),
                (Some(former), _) if follows || has_comment(former.gap) && !has_comment(token.gap) => {
                    shifted(former.gap, step, former.blocks, token.blocks)
                }
                _ if has_comment(token.gap) => token.gap.to_owned(),
                _ if token.text == "{"
                    && token.brackets == 0
                    && new.get(index + 1).is_some_and(|it| it.starts_line) =>
                {
                    self.opening_brace(&line_start(token.blocks)[newline.len()..]).replace('{', "")
                }
                _ if has_layout && token.gap.contains('\n') => token.gap.to_owned(),
                _ if token.starts_line => line_start(token.blocks),
                (_, Some(chain)) if is_a_step => chain.clone(),
                _ => token.gap.to_owned(),
            };
            text.extend([&gap, token.text]);
        }
        text
    }

    /// What stands before each call of a chain that has a line for each.
    fn chain_gap(&self, span: &Range<usize>) -> Option<String> {
        let lines = self.line_of(span.start)..=self.line_of(span.end) + 1;
        let line =
            lines.map(|line| self.line_text(line)).skip(1).find(|line| line.trim_start().starts_with('.'))?;
        Some(format!("{}{}", self.newline(), &line[..line.find('.')?]))
    }
}

fn tokens(code: &str) -> Vec<Token<'_>> {
    let (mut all, mut end) = (Vec::<Token<'_>>::new(), 0);
    // For each open brace: the brackets around it, and whether it holds statements.
    let (mut open, mut brackets, mut ended_statement) = (Vec::<(usize, bool)>::new(), 0_usize, false);
    for span in token_spans(code) {
        let (text, gap) = (&code[span.clone()], &code[end..span.start]);
        let previous = all.last().map_or("", |token| token.text);
        let closed = if text == "}" { open.pop() } else { None };
        let goes_on = previous == "}" && ["else", "catch", "finally", ")", ";", ",", "."].contains(&text);
        let starts_line = ended_statement && !goes_on || closed.is_some_and(|(_, is_block)| is_block);
        brackets = closed.map_or(brackets, |(around, _)| around).saturating_sub(usize::from(text == ")"));
        all.push(Token { text, gap, blocks: open.len(), brackets, starts_line });
        ended_statement = text == ";" && brackets == 0 || closed.is_some_and(|(_, is_block)| is_block);
        if text == "{" {
            ended_statement =
                !["]", "="].contains(&previous) && open.last().is_none_or(|(_, is_block)| *is_block);
            open.push((std::mem::take(&mut brackets), ended_statement));
        }
        brackets += usize::from(text == "(");
        end = span.end;
    }
    all
}

fn has_comment(gap: &str) -> bool {
    !gap.trim().is_empty()
}

/// For code that has moved into a block or out of one. Blank lines stay blank.
fn shifted(gap: &str, step: &str, from: usize, to: usize) -> String {
    let (less, more) = (step.repeat(from.saturating_sub(to)), step.repeat(to.saturating_sub(from)));
    let shift = |(index, line): (usize, &str)| {
        if index == 0 || line.trim().is_empty() && line.ends_with('\n') {
            line.to_owned()
        } else {
            format!("{more}{}", line.strip_prefix(&less).unwrap_or(line))
        }
    };
    let last_is_empty = gap.ends_with('\n').then_some("");
    gap.split_inclusive('\n').chain(last_is_empty).enumerate().map(shift).collect()
}

/// Without the tokens that both start and end with, as far as that leaves something that a reader can name.
fn trimmed(offset: usize, old: &str, new: &str) -> TextEdit {
    let [old_spans, new_spans] = [old, new].map(|text| token_spans(text).collect::<Vec<_>>());
    let same_starts = old_spans.iter().zip(&new_spans).take_while(|(a, b)| old[..a.end] == new[..b.end]);
    let starts: Vec<usize> = [0].into_iter().chain(same_starts.map(|(span, _)| span.end)).collect();
    let both_ends = old_spans.iter().rev().zip(new_spans.iter().rev());
    let same_ends = both_ends.take_while(|(a, b)| old[a.start..] == new[b.start..]);
    let ends: Vec<usize> = [0].into_iter().chain(same_ends.map(|(span, _)| old.len() - span.start)).collect();
    // What is put in or taken out keeps the white space before it, so the white space after it is shared.
    let with_gap = |end: usize| old.len() - old[..old.len() - end].trim_end().len();
    let ends = ends
        .iter()
        .flat_map(|end| [*end, with_gap(*end)])
        .filter(|end| new.ends_with(&old[old.len() - end..]));
    let cuts = ends.flat_map(|end| starts.iter().map(move |start| (*start, end)));
    let is_sound = |(start, end): &(usize, usize)| {
        let parts = [old, new].map(|text| text.get(*start..text.len() - end).map(tokenize));
        let [Some(old_part), Some(new_part)] = parts else { return false };
        let stands_alone = |part: &[&str]| matches!(part, [] | ["." | ",", ..] | [.., ";" | "}"]);
        is_whole(&old_part)
            && is_whole(&new_part)
            && (!old_part.is_empty() && !new_part.is_empty()
                || stands_alone(&old_part) && stands_alone(&new_part))
    };
    let (mut start, end) = cuts.filter(is_sound).max_by_key(|(start, end)| start + end).unwrap_or_default();
    let (old_rest, new_rest) = (&old[start..old.len() - end], &new[start..new.len() - end]);
    start +=
        old_rest.bytes().zip(new_rest.bytes()).take_while(|(a, b)| a == b && a.is_ascii_whitespace()).count();
    TextEdit { range: offset + start..offset + old.len() - end, text: new[start..new.len() - end].to_owned() }
}

/// Its brackets pair up, and it ends with a statement if it holds one.
fn is_whole(tokens: &[&str]) -> bool {
    let mut depth = 0;
    let never_below = tokens.iter().all(|token| {
        depth += i32::from(matches!(*token, "(" | "[" | "{")) - i32::from(matches!(*token, ")" | "]" | "}"));
        depth >= 0
    });
    let holds_a_statement = tokens.contains(&";") && !tokens.contains(&"->");
    never_below
        && depth == 0
        && (!holds_a_statement || matches!(tokens, [first, .., ";" | "}"] if !".(;".contains(first)))
}

#[cfg(test)]
mod tests {
    use crate::{SourceFile, apply_edits, tokenize};

    fn rewritten(body: &str, old: &str, code: &str) -> Option<String> {
        let file = SourceFile::of(&format!("class A {{\n  void f() {{\n    {body}\n  }}\n}}"));
        let start = file.text.find(old).unwrap();
        let text = apply_edits(&file.text, &[file.rewriting(start..start + old.len(), code)?]);
        Some(text["class A {\n  void f() {\n    ".len()..text.len() - 6].to_owned())
    }

    #[test]
    fn a_new_step_of_a_stream_gets_a_line_like_the_others() {
        let body = "return all.stream()\n        .filter(a -> a.isOpen())\n        .toList();";
        let old = "all.stream()\n        .filter(a -> a.isOpen())";
        assert_eq!(
            rewritten(body, old, &format!("{old}.sorted(by(A::day).reversed())")).unwrap(),
            body.replace(".toList", ".sorted(by(A::day).reversed())\n        .toList")
        );
    }

    #[test]
    fn wrapped_code_is_indented_and_keeps_its_comments() {
        let body = "go(a, // Why.\n        b);";
        assert_eq!(
            rewritten(body, body, &format!("try {{ {body} }} catch (E e) {{ return; }}")).unwrap(),
            "try {\n      go(a, // Why.\n          b);\n    } catch (E e) {\n      return;\n    }"
        );
        assert_eq!(rewritten(body, body, "stop();"), None);
    }

    #[test]
    fn the_edit_is_of_whole_calls_and_statements() {
        for (old, new, wanted) in [
            ("a.put(b);", "a.clear(); a.put(b);", ("", "a.clear();")),
            ("f(g(b));", "f(h(g(b)));", ("g(b)", "h(g(b))")),
            ("f(b);", "f(b - 1);", ("b", "b - 1")),
            ("f(b);", "f(b, c);", ("", ", c")),
            ("a.b().c();", "a.c();", (".b()", "")),
        ] {
            let file = SourceFile::of(&format!("class A {{ void f() {{ {old} }} }}"));
            let edit = file.rewriting(21..21 + old.len(), new).unwrap();
            assert_eq!((file.text[edit.range].trim(), edit.text.trim()), wanted);
        }
    }

    #[test]
    fn any_rewriting_has_the_wanted_tokens() {
        let pieces = [
            "a();",
            "b(c, d);",
            "if (a) {\n  e(); // Note.\n}",
            "int[] x = {1};",
            "y.f()\n.g();",
            "z = é - -1;",
        ];
        let (mut random, mut checked) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..2000 {
            let mut code = |between| {
                (0..random.usize(1..4))
                    .map(|_| random.choice(pieces).unwrap())
                    .collect::<Vec<_>>()
                    .join(between)
            };
            let (old, new) = (code("\n    "), code(" "));
            if let Some(text) = rewritten(&old, &old, &new) {
                assert_eq!(tokenize(&text), tokenize(&new), "{old} to {text}");
                checked += 1;
            }
        }
        assert!(checked > 1000);
    }
}
