//! Source as logical lines: a statement, or the header of a block, however it is laid out.

use std::collections::BTreeMap;
use std::ops::Range;

use super::tokens::is_name;
use crate::tokens::token_spans;

/// A longer line would crowd its context out of the prompt.
const MAX_LINE_BYTES: usize = 220;
/// A longer one is a table.
const MAX_CODE_BYTES: usize = 1200;

#[derive(Default)]
pub struct Statement {
    /// On one line, without comments, annotations or `final`.
    pub text: String,
    /// Where each token is in `text`, and in the source.
    tokens: Vec<(Range<usize>, Range<usize>)>,
    /// The line that opens the block around this one.
    parent: Option<usize>,
}

pub struct Statements {
    pub lines: Vec<Statement>,
}

impl Statement {
    pub fn span(&self) -> Range<usize> {
        self.span_of(&(0..self.text.len()))
    }

    /// Where the tokens in this part of `text` are in the source.
    pub fn span_of(&self, part: &Range<usize>) -> Range<usize> {
        let first = self.tokens.partition_point(|(token, _)| token.start < part.start);
        let last = self.tokens.partition_point(|(token, _)| token.end < part.end);
        self.tokens[first].1.start..self.tokens[last].1.end
    }

    pub fn tokens(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.tokens.iter().map(|(token, _)| &self.text[token.clone()])
    }

    pub fn is_catch(&self) -> bool {
        self.tokens().take(2).eq(["}", "catch"])
    }

    /// The condition, if it is the header of an `if` block.
    pub fn guard_condition(&self) -> Option<&str> {
        self.text.strip_prefix("if (")?.strip_suffix(") {")
    }

    fn push(&mut self, token: &str, span: Range<usize>) {
        if let Some((last, last_span)) = self.tokens.last() {
            let last = &self.text[last.clone()];
            let is_tight =
                matches!(last, "(" | "[" | "." | "!") || matches!(token, ")" | "]" | "," | ";" | ".");
            let is_loose = matches!(last, "if" | "for" | "while" | "switch" | "catch" | ",");
            if !is_tight && (is_loose || last_span.end < span.start || token == "{") {
                self.text.push(' ');
            }
        }
        self.tokens.push((self.text.len()..self.text.len() + token.len(), span));
        self.text.push_str(token);
    }

    fn declares_type(&self) -> bool {
        let before = [""].into_iter().chain(self.tokens());
        before.zip(self.tokens()).zip(self.tokens().skip(1)).any(|((before, token), after)| {
            before != "." && matches!(token, "class" | "interface" | "enum" | "record") && is_name(after)
        })
    }
}

impl Statements {
    pub fn of(source: &str) -> Self {
        let tokens = meaningful_tokens(source);
        let (mut lines, mut line) = (Vec::new(), Statement::default());
        // Each open block, with the brackets that were open around it.
        let mut blocks: Vec<(usize, usize)> = Vec::new();
        let (mut brackets, mut initialisers) = (0_usize, 0);
        let mut finish = |line: &mut Statement, blocks: &[(usize, usize)]| {
            if !line.tokens.is_empty() {
                lines.push(Statement { parent: blocks.last().map(|block| block.0), ..std::mem::take(line) });
            }
            lines.len().saturating_sub(1)
        };
        for (index, span) in tokens.iter().enumerate() {
            let token = &source[span.clone()];
            if token == "}" && initialisers == 0 {
                finish(&mut line, &blocks);
                brackets = blocks.pop().map_or(0, |block| block.1);
            }
            let starts_values = matches!(line.tokens().next_back(), Some("=" | "]"));
            line.push(token, span.clone());
            let next = tokens.get(index + 1).map_or("", |next| &source[next.clone()]);
            let ends_line = match token {
                "(" => {
                    brackets += 1;
                    false
                }
                ")" => {
                    brackets = brackets.saturating_sub(1);
                    false
                }
                "{" if initialisers > 0 || starts_values => {
                    initialisers += 1;
                    false
                }
                "{" => {
                    let opener = finish(&mut line, &blocks);
                    blocks.push((opener, std::mem::take(&mut brackets)));
                    false
                }
                "}" if initialisers > 0 => {
                    initialisers -= 1;
                    false
                }
                "}" => !matches!(next, "else" | "catch" | "finally" | ")" | ";" | "," | "."),
                ";" => brackets == 0,
                ":" => matches!(line.tokens().next(), Some("case" | "default")) && next != "{",
                _ => false,
            };
            if ends_line {
                finish(&mut line, &blocks);
            }
        }
        finish(&mut line, &blocks);
        Self { lines }
    }

    /// Each variable's declared type, by its simple name and without its type arguments.
    pub fn declared_types(&self, lines: Range<usize>) -> BTreeMap<String, String> {
        let mut types = BTreeMap::new();
        for line in &self.lines[lines] {
            let tokens: Vec<&str> = line.tokens().collect();
            for at in 1..tokens.len().saturating_sub(1) {
                if is_name(tokens[at]) && matches!(tokens[at + 1], "=" | ";" | "," | ")" | ":") {
                    types.extend(type_ending(&tokens[..at]).map(|name| (tokens[at].to_owned(), name)));
                }
            }
        }
        types
    }

    /// The first line of the method, or other member of a class, that a line is part of.
    pub fn member_of(&self, line: usize) -> usize {
        let outward = std::iter::successors(Some(line), |inner| self.lines[*inner].parent);
        outward.take_while(|outer| !self.lines[*outer].declares_type()).last().unwrap_or(line)
    }

    /// The lines of that member.
    pub fn member_around(&self, line: usize) -> Range<usize> {
        let first = self.member_of(line);
        let inner = self.lines[first + 1..].iter().take_while(|later| later.parent >= Some(first));
        first..first + 1 + inner.count()
    }

    /// A statement, a header with an expression in it, a field with a value, or an enum's constants with theirs.
    pub fn is_code(&self, index: usize) -> bool {
        let line = &self.lines[index];
        let is_bare =
            line.tokens().all(|token| matches!(token, "else" | "try" | "finally" | "do") || !is_name(token));
        let is_code = if self.member_of(index) == index {
            line.parent.is_some() && line.text.ends_with(';') && line.tokens().any(|token| token == "=")
                || self.is_of_constants(index)
        } else {
            !is_bare
        };
        is_code && line.text.len() <= MAX_CODE_BYTES
    }

    /// Code that the model can be asked about.
    pub fn is_editable(&self, index: usize) -> bool {
        let text = &self.lines[index].text;
        // An arrow would be taken for the one in an edit.
        self.is_code(index) && text.len() <= MAX_LINE_BYTES && !text.contains("=>") && !text.contains('\n')
    }

    /// Whether it lists the constants of an enum, with arguments.
    pub fn is_of_constants(&self, index: usize) -> bool {
        let line = &self.lines[index];
        let header = line.parent.filter(|parent| parent + 1 == index).map(|parent| &self.lines[parent]);
        header.is_some_and(|it| it.tokens().any(|token| token == "enum"))
            && line.text.contains('(')
            && line.text.ends_with(';')
    }
}

fn type_ending(tokens: &[&str]) -> Option<String> {
    const PRIMITIVES: [&str; 8] = ["boolean", "byte", "char", "short", "int", "long", "float", "double"];
    match tokens {
        [rest @ .., "[", "]"] | [rest @ .., "..."] => Some(type_ending(rest)? + "[]"),
        [.., ">" | ">>" | ">>>"] => {
            let mut open = 0;
            let opening = tokens.iter().rposition(|token| {
                open += token.matches('>').count() as isize - token.matches('<').count() as isize;
                open == 0
            })?;
            type_ending(&tokens[..opening])
        }
        [.., name] if PRIMITIVES.contains(name) || name.starts_with(char::is_uppercase) => {
            Some((*name).to_owned())
        }
        _ => None,
    }
}

fn meaningful_tokens(source: &str) -> Vec<Range<usize>> {
    let (mut kept, mut tokens) = (Vec::new(), token_spans(source).peekable());
    while let Some(span) = tokens.next() {
        let mut take = |wanted: &dyn Fn(&str) -> bool| tokens.next_if(|next| wanted(&source[next.clone()]));
        match &source[span.clone()] {
            "final" => {}
            "@" => {
                while take(&|name| name != "interface").is_some() && take(&|dot| dot == ".").is_some() {}
                let mut open = usize::from(take(&|bracket| bracket == "(").is_some());
                while let Some(inner) = take(&|_| open > 0) {
                    open = open + usize::from(&source[inner.clone()] == "(")
                        - usize::from(&source[inner] == ")");
                }
            }
            _ => kept.push(span),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "package p; @A(b = {1}) class A { int[] xs = {1, 2};
        @Override int f( final int a ) { if(a > 1) { go(a, // why
            b -> { run(); }); } else switch (a) { case 1: return 2; } for (;;) a++; } }";

    #[test]
    fn layout_comments_and_annotations_do_not_count() {
        let code = Statements::of(SOURCE);
        let editable = (0..code.lines.len()).filter(|line| code.is_editable(*line));
        assert_eq!(
            editable.map(|line| code.lines[line].text.as_str()).collect::<Vec<_>>(),
            [
                "int[] xs = {1, 2};",
                "if (a > 1) {",
                "go(a, b -> {",
                "run();",
                "} else switch (a) {",
                "case 1:",
                "return 2;",
                "for (;;) a++;"
            ]
        );
        let run = code.lines.iter().position(|line| line.text == "run();").unwrap();
        assert_eq!(code.lines[code.member_of(run)].text, "int f(int a) {");
        assert_eq!(code.lines[code.member_around(run).end - 1].text, "for (;;) a++;");
    }

    #[test]
    fn variables_have_their_declared_types() {
        let code =
            Statements::of("void f(Map<K, List<V>> all, int[] xs) { for (Row row : all) { g(a > b); } }");
        let types = code.declared_types(0..code.lines.len());
        let types: Vec<_> = types.iter().map(|(name, own)| format!("{own} {name}")).collect();
        assert_eq!(types, ["Map all", "Row row", "int[] xs"]);
    }

    #[test]
    fn every_word_of_any_text_leads_back_to_itself_in_the_source() {
        let pieces = [
            "{", "}", "(", ")", ";", "@", "a", "é", " ", "\n", "\"", "\\", "/", "*", "=", "case", ":",
            "class ",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let source: String = (0..random.usize(..30)).map(|_| random.choice(pieces).unwrap()).collect();
            let code = Statements::of(&source);
            for (index, line) in code.lines.iter().enumerate() {
                assert!(code.member_around(index).start <= index);
                for (token, _) in &line.tokens {
                    assert_eq!(source[line.span_of(token)], line.text[token.clone()], "{source}");
                }
            }
        }
    }
}
