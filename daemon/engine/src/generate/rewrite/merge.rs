//! Puts the code of a reply into the project's files. What a reply leaves out stays, so no elision deletes anything.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use aprd_syntax::tree::children;
use aprd_syntax::{Difference, FileEdit, SourceFile, TextEdit, quoted, token_spans, tokenize};
use regex::Regex;

use super::draft::Draft;
use super::members::{Member, is_type, members};
use super::reply::{Piece, PieceKind};

/// A file's `package` and `import` lines.
static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*(?:package\s[\w.\s]+|import\s+((?:static )?[\w.*]+)\s*);")
        .expect("a valid pattern")
});
/// Nothing in a reply has to call these.
const CALLED_BY_LIBRARIES: [&str; 4] = ["equals", "hashCode", "toString", "compareTo"];

/// A member that the prompt has shown, by its file and its place.
pub(super) type Shown = (Arc<SourceFile>, Range<usize>);

struct Merger<'a> {
    shown: &'a [Shown],
    /// The files of the shown members come first.
    drafts: Vec<Draft>,
}

/// `find` gives the editable file of a class. An error tells the model what was wrong with its reply.
pub(super) fn merge(
    pieces: &[Piece],
    shown: &[Shown],
    find: &dyn Fn(&str) -> Option<Arc<SourceFile>>,
) -> Result<Vec<FileEdit>, String> {
    let mut merger = Merger { shown, drafts: Vec::new() };
    for (file, _) in shown {
        merger.open(Arc::clone(file));
    }
    let (mut blocks, mut imports) = (Vec::new(), BTreeSet::new());
    for Piece { context, kind } in pieces {
        match kind {
            PieceKind::Replacement { old, new } => merger.replace_text(old, new, context)?,
            PieceKind::Code(code) => {
                imports.extend(PREAMBLE.captures_iter(code).filter_map(|it| Some(it.get(1)?.as_str())));
                let first_line = code.lines().next().unwrap_or_default();
                let block = SourceFile::of_member(&format!("\n{}", PREAMBLE.replace_all(code, "")));
                blocks.push((block, format!("{context} {first_line}")));
            }
        }
    }
    // The first is the class that each block was wrapped in.
    let mut written: Vec<(Member<'_>, &str)> = blocks
        .iter()
        .flat_map(|(block, context)| members(block).into_iter().skip(1).map(move |it| (it, context.as_str())))
        .collect();
    written.retain(|(member, _)| !is_of_a_test(member));
    let classes = written.iter().filter(|(member, _)| is_type(member.node));
    for file in classes.filter_map(|(class, _)| find(&class.signature.name)) {
        merger.open(file);
    }
    let is_used = |name: &str| {
        let outside = written.iter().filter(|(it, _)| !is_type(it.node) && it.owner_name() != name);
        outside.flat_map(|(it, _)| tokenize(it.text())).any(|token| token == name)
    };
    let mut new = Vec::new();
    for (member, context) in &written {
        let owner = member.owner_name();
        let belongs_to_a_new_class = !is_wrapped_only(member) && !merger.has_class(owner) && is_used(owner);
        if !belongs_to_a_new_class && is_meant(member) && !merger.replace_member(member, context, &written) {
            new.push(member);
        }
    }
    while let Some(index) = new.iter().position(|member| merger.needs(member)) {
        merger.add_member(new.remove(index));
    }
    let edits: Vec<FileEdit> = merger.drafts.iter().filter_map(|draft| draft.finish(&imports)).collect();
    if edits.is_empty() {
        return Err("Your reply changes none of the production code.".into());
    }
    Ok(edits)
}

/// The reply has put it into no class of its own.
fn is_wrapped_only(member: &Member<'_>) -> bool {
    member.owner().is_none_or(|owner| owner.start_byte() == 0)
}

/// A test's fields and methods may have the names of those that it tests.
fn is_of_a_test(member: &Member<'_>) -> bool {
    let class = member.owner().filter(|_| !is_wrapped_only(member)).unwrap_or(member.node);
    tokenize(member.file.text_of(class)).windows(2).any(|pair| pair[0] == "@" && pair[1].ends_with("Test"))
}

/// A quoted local variable looks like a field, and a method without statements stands for one that is unchanged.
fn is_meant(member: &Member<'_>) -> bool {
    if member.is_field() {
        let has = |modifier| member.file.has_modifier(member.node, modifier);
        return !is_wrapped_only(member) || ["private", "protected", "public", "static"].into_iter().any(has);
    }
    let is_elided =
        |body| children(body).is_empty() || tokenize(member.file.text_of(body)) == ["{", "...", "}"];
    is_type(member.node) || member.body().is_some_and(|body| !is_elided(body))
}

impl Merger<'_> {
    fn open(&mut self, file: Arc<SourceFile>) {
        if self.drafts.iter().all(|draft| draft.original.path != file.path) {
            self.drafts.push(Draft { original: Arc::clone(&file), now: file });
        }
    }

    fn has_class(&self, name: &str) -> bool {
        let mut all = self.drafts.iter().flat_map(|draft| members(&draft.now));
        all.any(|member| is_type(member.node) && member.signature.name == name)
    }

    fn was_shown(&self, draft: usize, member: &Member<'_>) -> bool {
        let original = &self.drafts[draft].original;
        members(original).iter().filter(|it| is_same_member(it, member)).any(|it| {
            self.shown.iter().any(|(file, span)| file.path == original.path && *span == it.node.byte_range())
        })
    }

    fn replace_text(&mut self, old: &str, new: &str, context: &str) -> Result<(), String> {
        let (wanted, mut found) = (tokenize(old), Vec::new());
        for (index, Draft { now, .. }) in self.drafts.iter().enumerate().filter(|_| !wanted.is_empty()) {
            let spans: Vec<Range<usize>> = token_spans(&now.text).collect();
            let is_match =
                |run: &&[Range<usize>]| run.iter().map(|it| &now.text[it.clone()]).eq(wanted.iter().copied());
            for run in spans.windows(wanted.len()).filter(is_match) {
                let span = run[0].start..run[run.len() - 1].end;
                let around = members(now).into_iter().rfind(|it| it.node.byte_range().contains(&span.start));
                let is_shown = around.is_some_and(|member| self.was_shown(index, &member));
                found.push(((self.drafts[index].is_named_in(context), is_shown), index, span));
            }
        }
        let best = found.iter().map(|(rank, ..)| *rank).max();
        found.retain(|(rank, ..)| Some(*rank) == best);
        match &found[..] {
            [(_, draft, span)] => self.drafts[*draft].rewrite(span.clone(), new),
            [] => return Err(format!("The code to replace was not found: {}", quoted(old))),
            _ => return Err(format!("The code to replace occurs more than once: {}", quoted(old))),
        }
        Ok(())
    }

    /// Returns whether the project has the member.
    fn replace_member(&mut self, member: &Member<'_>, context: &str, written: &[(Member<'_>, &str)]) -> bool {
        let names_its_class = !is_wrapped_only(member) && self.has_class(member.owner_name());
        let is_also_written =
            |other: &Member<'_>| written.iter().any(|(it, _)| it.signature == other.signature);
        let mut rivals = Vec::new();
        for (index, draft) in self.drafts.iter().enumerate() {
            for other in
                members(&draft.now).into_iter().filter(|it| it.signature.name == member.signature.name)
            {
                let (is_same, is_shown) =
                    (other.signature == member.signature, self.was_shown(index, &other));
                let has_new_parameters =
                    is_shown && other.node.kind() == member.node.kind() && !is_also_written(&other);
                if (is_same || has_new_parameters)
                    && (!names_its_class || other.owner_name() == member.owner_name())
                {
                    let distance = Difference::between(other.text(), member.text()).size();
                    rivals.push(((!is_same, !is_shown, !draft.is_named_in(context), distance), index, other));
                }
            }
        }
        let Some((_, index, target)) = rivals.into_iter().min_by_key(|(rank, ..)| *rank) else {
            return false;
        };
        let [span, code] =
            [&target, member].map(|it| if is_type(it.node) { it.header() } else { it.node.byte_range() });
        let code = member.indented(code);
        // A reply may quote the faulty code after its fix, or shorten the head of a class.
        let original = members(&self.drafts[index].original);
        let is_quoted =
            original.iter().any(|it| is_same_member(it, &target) && tokenize(it.text()) == tokenize(code));
        let is_shortened = is_type(member.node)
            && !Difference::between(&target.file.text[span.clone()], code).removed.is_empty();
        if !is_quoted && !is_shortened {
            let (span, code) = with_annotations_kept(&target, span, code);
            self.drafts[index].rewrite(span, code);
        }
        true
    }

    fn needs(&self, member: &Member<'_>) -> bool {
        let name = &member.signature.name;
        let is_an_override =
            CALLED_BY_LIBRARIES.contains(&name.as_str()) || member.text().starts_with("@Override");
        is_an_override && (is_wrapped_only(member) || self.has_class(member.owner_name()))
            || self.drafts.iter().any(|draft| draft.new_tokens().contains(name))
    }

    /// A field goes after the fields, and anything else after the member that uses it.
    fn add_member(&mut self, member: &Member<'_>) {
        let name = &member.signature.name;
        let mut places = Vec::new();
        for (index, draft) in self.drafts.iter().enumerate() {
            for other in members(&draft.now).into_iter().filter(|it| !is_type(it.node)) {
                let is_in_its_class = !is_wrapped_only(member) && other.owner_name() == member.owner_name();
                let uses_it = tokenize(other.text()).contains(&name.as_str());
                let rank = (!is_in_its_class, !uses_it, !self.was_shown(index, &other), other.is_field());
                places.push((rank, index, other));
            }
        }
        let Some((_, index, user)) = places.into_iter().min_by_key(|(rank, ..)| *rank) else { return };
        let (file, newline) = (user.file, user.file.newline());
        let mut code = member.indented(member.commented()).to_owned();
        if member.node.kind() == "class_declaration" && !member.file.has_modifier(member.node, "static") {
            code = code.replacen(&format!("class {name}"), &format!("static class {name}"), 1);
        }
        let (code, indentation) =
            (file.indented_for(user.node.start_byte(), &code), file.indentation_at(user.node.start_byte()));
        let siblings: Vec<Member<'_>> =
            members(file).into_iter().filter(|it| it.owner() == user.owner()).collect();
        let after = |other: &Member<'_>| file.end_of_line_comment(other.node.end_byte());
        let is_earlier_field =
            |it: &&Member<'_>| it.is_field() && it.node.start_byte() < user.node.start_byte();
        let edit = match siblings.iter().rfind(is_earlier_field) {
            _ if !member.is_field() => {
                TextEdit::insert(after(&user), format!("{newline}{newline}{indentation}{code}"))
            }
            Some(field) => TextEdit::insert(after(field), format!("{newline}{indentation}{code}")),
            None => TextEdit::insert(
                siblings[0].commented().start,
                format!("{code}{newline}{newline}{indentation}"),
            ),
        };
        self.drafts[index].apply(edit);
    }
}

fn is_same_member(one: &Member<'_>, other: &Member<'_>) -> bool {
    one.signature == other.signature && one.owner_name() == other.owner_name()
}

/// Models often leave `@Override` and the like out, and hardly ever mean to remove them.
fn with_annotations_kept<'c>(
    target: &Member<'_>,
    span: Range<usize>,
    code: &'c str,
) -> (Range<usize>, &'c str) {
    let modifiers = children(target.node).into_iter().find(|it| it.kind() == "modifiers");
    let leading = modifiers
        .map(children)
        .unwrap_or_default()
        .into_iter()
        .rfind(|it| target.file.starts_line(it.start_byte()));
    match leading.filter(|_| !code.trim_start().starts_with('@')) {
        Some(last) => {
            (span.end - target.file.text[last.end_byte()..span.end].trim_start().len()..span.end, code)
        }
        None => (span, code),
    }
}
