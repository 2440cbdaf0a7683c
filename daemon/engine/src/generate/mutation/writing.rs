//! Writes an edit of a statement into its file: as it will be committed, and as a variant behind the switch.

use std::ops::Range;

use aprd_syntax::tree::{ancestors, children, condition_of, descendants, is_jump, parses};
use aprd_syntax::{
    Placement, SiteKind, SourceFile, Statements, TextEdit, apply_edits, initialises, simple_name,
    sites_below, tokenize,
};
use tree_sitter::Node;

use super::line_edit::LineEdit;
use crate::corpus::jdk_class;
use crate::localize::SuspiciousStatement;
use crate::workspace::Variant;

/// Classes that an edit may bring in, with an import.
pub(crate) const IMPORTABLE: [&str; 18] = [
    "java.io.IOException",
    "java.io.UncheckedIOException",
    "java.math.BigDecimal",
    "java.math.RoundingMode",
    "java.nio.charset.StandardCharsets",
    "java.util.ArrayList",
    "java.util.Arrays",
    "java.util.Collections",
    "java.util.ConcurrentModificationException",
    "java.util.HashMap",
    "java.util.HashSet",
    "java.util.LinkedHashMap",
    "java.util.LinkedHashSet",
    "java.util.List",
    "java.util.Locale",
    "java.util.NoSuchElementException",
    "java.util.Objects",
    "java.util.Optional",
];

/// Each variant of a block repeats all of it.
const MAX_BLOCK_BYTES: usize = 1200;

pub(super) struct WrittenEdit {
    pub edits: Vec<TextEdit>,
    /// `None` if it has to be compiled by itself.
    pub variant: Option<Variant>,
}

/// `None` if the result is plainly not Java.
pub(super) fn write(suspect: &SuspiciousStatement, line_edit: &LineEdit) -> Option<WrittenEdit> {
    let file = &suspect.location.file;
    let (LineEdit::Replace(TextEdit { text: new, .. }) | LineEdit::Before(new) | LineEdit::After(new)) =
        line_edit
    else {
        return deletion(file, suspect.statement().span());
    };
    let (qualified, imports) = with_imports(file, new);
    let mut written_edit = match line_edit {
        LineEdit::Replace(written) => {
            let switched = TextEdit { range: written.range.clone(), text: qualified };
            let variant = replacement(file, &switched)?.or_else(|| wider_replacement(file, &switched));
            WrittenEdit { variant, edits: vec![written.clone()] }
        }
        LineEdit::Before(_) => insertion(suspect, suspect.index, new, qualified)?,
        _ => insertion(suspect, suspect.index + 1, new, qualified)?,
    };
    written_edit.edits.extend(imports);
    Some(written_edit)
}

/// `text` with full names for the classes that the file has not imported, and their imports.
fn with_imports(file: &SourceFile, text: &str) -> (String, Vec<TextEdit>) {
    let (mut full_names, mut imports) = (Vec::new(), Vec::new());
    for token in tokenize(text) {
        let start = token.as_ptr() as usize - text.as_ptr() as usize;
        let class =
            IMPORTABLE.into_iter().find(|class| simple_name(class) == token).or_else(|| jdk_class(token));
        let class = class.filter(|_| !text[..start].ends_with('.'));
        if let Some((class, import)) = class.and_then(|class| Some((class, file.name_class(class).1?))) {
            full_names.push(TextEdit { range: start..start + token.len(), text: class.to_owned() });
            imports.extend(Some(import).filter(|import| !imports.contains(import)));
        }
    }
    imports.sort_by(|a, b| a.text.cmp(&b.text));
    (apply_edits(text, &full_names), imports)
}

fn is_statement(node: Node<'_>) -> bool {
    let in_block = node.parent().is_some_and(|parent| {
        matches!(parent.kind(), "block" | "constructor_body" | "switch_block_statement_group")
    });
    node.kind().ends_with("_statement") || in_block && node.kind() != "switch_label"
}

/// The outer `None` means that it is not Java, and the inner that no variant can stand for it.
fn replacement(file: &SourceFile, change: &TextEdit) -> Option<Option<Variant>> {
    let holds =
        |node: &Node<'_>| node.start_byte() <= change.range.start && change.range.end <= node.end_byte();
    let changed = |node: Node<'_>| {
        let Range { start, end } = node.byte_range();
        format!(
            "{}{}{}",
            &file.text[start..change.range.start],
            change.text,
            &file.text[change.range.end..end]
        )
    };
    let inner = file.node_at(&change.range);
    let in_block = matches!(
        inner.kind(),
        "block" | "constructor_body" | "switch_block_statement_group" | "switch_block"
    );
    if in_block && inner.byte_range() != change.range {
        let member = file.member_at(change.range.start)?;
        return parses(&changed(member)).then_some(None);
    }
    let is_unit = |node: &Node<'_>| {
        is_statement(*node)
            || node.kind().ends_with("_declaration") && node.kind() != "local_variable_declaration"
    };
    let unit = [inner].into_iter().chain(ancestors(inner)).find(is_unit)?;
    let text = changed(unit);
    if !is_statement(unit) || unit.kind() == "explicit_constructor_invocation" {
        let member = if is_statement(unit) { format!("A() {{ {text} }}") } else { text };
        return parses(&member).then_some(None);
    }
    let parses_as_statement = |text: &str| parses(&format!("void f() {{ {text}\n}}"));
    if unit.parent()?.kind() == "switch_rule" {
        return parses_as_statement(&text).then_some(None);
    }

    if let Some(condition) = condition_of(unit).filter(holds).filter(|node| node.kind() != "true") {
        let expression = changed(condition);
        if parses_as_statement(&format!("x = {expression};")) {
            // A pattern's variable would not be in scope after the switch.
            let binds = descendants(condition)
                .any(|node| node.kind() == "instanceof_expression" && children(node).len() > 2);
            return Some(
                (!binds).then(|| Variant::Replace {
                    span: condition.byte_range(),
                    expression: expression + "\n",
                }),
            );
        }
    }
    if !parses_as_statement(&text) {
        return None;
    }
    if unit.kind() == "local_variable_declaration" {
        let [declarator] =
            unit.children_by_field_name("declarator", &mut unit.walk()).collect::<Vec<_>>()[..]
        else {
            return Some(None);
        };
        let value = declarator
            .child_by_field_name("value")
            .filter(holds)
            .filter(|value| value.kind() != "array_initializer");
        let is_typed = file.field_text(unit, "type") != Some("var")
            && file.field_text(declarator, "dimensions").is_none();
        let name = declarator.child_by_field_name("name")?;
        return Some(value.filter(|_| is_typed).map(|value| Variant::Initialise {
            span: name.end_byte()..unit.end_byte(),
            name: file.text_of(name).to_owned(),
            expression: changed(value),
        }));
    }

    // javac would report these far from the variant that is to blame.
    let keeps = |start: &str| text.starts_with(start);
    let target = file.text_of(unit).split_inclusive('=').next()?;
    if unit.kind() == "expression_statement" && initialises(file, unit) && !keeps(target) {
        return None;
    }
    let is_plain = !is_jump(unit) || ["return", "throw", "break", "continue", "yield"].into_iter().any(keeps);
    let is_declaration =
        descendants(SourceFile::of_member(&format!("void f() {{ {text}\n}}")).root()).any(|node| {
            node.kind() == "local_variable_declaration"
                && ancestors(node).nth(1).is_some_and(|owner| owner.kind() == "method_declaration")
        });
    let is_labelled = unit.parent()?.kind() == "labeled_statement";
    Some(
        (is_plain && !is_declaration && !is_labelled)
            .then(|| Variant::Statement { span: unit.byte_range(), statement: text }),
    )
}

/// For an edit that no statement can stand for: another value for its field, or another text for its block.
fn wider_replacement(file: &SourceFile, change: &TextEdit) -> Option<Variant> {
    let is_inside = |node: &Node<'_>, margin| {
        node.start_byte() + margin <= change.range.start && change.range.end + margin <= node.end_byte()
    };
    let changed = |node: Node<'_>| {
        let (start, end) = (node.start_byte(), node.end_byte());
        [&file.text[start..change.range.start], &change.text, &file.text[change.range.end..end]].concat()
    };
    let member = file.member_at(change.range.start)?;
    if let Some(arguments) =
        member.child_by_field_name("arguments").filter(|_| member.kind() == "enum_constant")
    {
        let argument = children(arguments).into_iter().find(|argument| is_inside(argument, 0))?;
        return Some(Variant::Replace { span: argument.byte_range(), expression: changed(argument) + "\n" });
    }
    if member.kind() == "field_declaration" {
        let value = member.child_by_field_name("declarator")?.child_by_field_name("value")?;
        // Its users have their own copies of a constant.
        let is_constant = file
            .field_text(member, "type")
            .is_some_and(|it| it == "String" || it.starts_with(char::is_lowercase));
        let is_switchable = is_inside(&value, 0) && !is_constant && value.kind() != "array_initializer";
        return is_switchable
            .then(|| Variant::Replace { span: value.byte_range(), expression: changed(value) + "\n" });
    }
    let inner = file.node_at(&change.range);
    let block = [inner]
        .into_iter()
        .chain(ancestors(inner))
        .find(|node| node.kind() == "block" && is_inside(node, 1))?;
    (block.byte_range().len() <= MAX_BLOCK_BYTES)
        .then(|| Variant::Statement { span: block.byte_range(), statement: changed(block) })
}

fn deletion(file: &SourceFile, span: Range<usize>) -> Option<WrittenEdit> {
    let statement = file.node_at(&span);
    let in_block =
        matches!(statement.parent()?.kind(), "block" | "constructor_body" | "switch_block_statement_group");
    let is_removable = statement.kind() == "expression_statement" && !initialises(file, statement)
        || is_jump(statement)
        || statement.kind() == "if_statement";
    if statement.byte_range() != span || !in_block || !is_removable {
        return None;
    }
    let variant =
        (!is_jump(statement)).then(|| Variant::Statement { span: span.clone(), statement: String::new() });
    Some(WrittenEdit { edits: vec![file.removal(span)], variant })
}

/// A new statement before the line with the index `next`.
fn insertion(
    suspect: &SuspiciousStatement,
    next: usize,
    written: &str,
    qualified: String,
) -> Option<WrittenEdit> {
    if !parses(&format!("void f() {{ {written} }}")) {
        return None;
    }
    let (file, lines) = (&suspect.location.file, &suspect.statements.lines);
    let gap = lines.get(next.checked_sub(1)?)?.span().end..=lines.get(next)?.span().start;
    let near = file.line_of(*gap.start())..=file.line_of(*gap.end());
    let member = file.member_at(*gap.start())?;
    let sites = sites_below(file, member, |span| {
        (span.start <= *near.end() && span.end > *near.start()).then_some(())
    });
    let (site, placement) = sites.into_iter().find_map(|(site, ())| match &site.kind {
        SiteKind::Gap(room)
            if gap.contains(&site.offset()) && !matches!(room.placement, Placement::Unbraced(_)) =>
        {
            Some((site.clone(), room.placement))
        }
        _ => None,
    })?;
    let edits = match &Statements::of(written).lines[..] {
        [header, body, end] if end.text == "}" && header.guard_condition().is_some() => {
            site.guard(placement, header.guard_condition()?, &body.text)
        }
        _ => site.statement(placement, written),
    };
    Some(WrittenEdit {
        edits,
        variant: Some(Variant::Insert { span: site.span, placement, statement: qualified }),
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use aprd_syntax::StatementEdit;

    use super::*;
    use crate::patch::SuspiciousLine;
    use crate::workspace::build_schemata;

    const SOURCE: &str = "package p;\n\nclass A {\n  int limit = 3;\n\n  int f(int a) {\n    final int b = a +\n        1; // One.\n    \
        if (a < b) {\n      go(a);\n    }\n    for (int i = 0; i < a; i++) go(i);\n    return b;\n  }\n}\n";

    fn suspect(text: &str) -> SuspiciousStatement {
        let (file, code) = (SourceFile::of(SOURCE), Arc::new(Statements::of(SOURCE)));
        let index = code.lines.iter().position(|line| line.text == text).unwrap();
        SuspiciousStatement { location: SuspiciousLine::unmeasured(file, 1, 0.0), statements: code, index }
    }

    fn written(line: &str, edit: &StatementEdit) -> Option<WrittenEdit> {
        write(&suspect(line), &LineEdit::of(&suspect(line), edit))
    }

    fn rewritten(line: &str, spelled: &str) -> Option<(String, Option<Variant>)> {
        let written_edit = written(line, &StatementEdit::read(spelled, line).unwrap())?;
        Some((apply_edits(SOURCE, &written_edit.edits), written_edit.variant))
    }

    #[test]
    fn each_kind_of_edit_keeps_the_files_layout() {
        for (line, spelled, old, new) in [
            ("int b = a + 1;", " 1 => 2", "1; // One.", "2; // One."),
            ("go(a);", " delete", "      go(a);\n", ""),
            ("go(a);", " after: a++;", "go(a);\n", "go(a);\n      a++;\n"),
            ("if (a < b) {", " after: a++;", "      go(a);", "      a++;\n      go(a);"),
            (
                "return b;",
                " before: if (a > 9) { a--; }",
                "    return",
                "    if (a > 9) {\n      a--;\n    }\n    return",
            ),
        ] {
            assert_eq!(rewritten(line, spelled).unwrap().0, SOURCE.replace(old, new), "{spelled}");
        }
    }

    #[test]
    fn a_new_class_is_imported_and_its_variant_needs_no_import() {
        let (text, variant) = rewritten("return b;", " b => Objects.hash(b)").unwrap();
        assert!(text.contains("import java.util.Objects;") && text.contains("return Objects.hash(b);"));
        assert!(
            matches!(variant, Some(Variant::Statement { statement, .. }) if statement == "return java.util.Objects.hash(b);")
        );
    }

    #[test]
    fn a_constant_is_compiled_alone_a_declaration_with_its_block_and_nonsense_not_at_all() {
        assert_eq!(rewritten("int limit = 3;", " 3 => 4").unwrap().1, None);
        let variant = rewritten("go(a);", " go(a) => int c = a").unwrap().1;
        assert!(
            matches!(variant, Some(Variant::Statement { statement, .. }) if statement == "{\n      int c = a;\n    }")
        );
        assert_eq!(rewritten("go(a);", " a => a +"), None);
    }

    #[test]
    fn whatever_edits_are_written_their_texts_parse_and_so_do_their_variants_together() {
        let (code, mut random, mut variants) =
            (Statements::of(SOURCE), fastrand::Rng::with_seed(4), Vec::new());
        for _ in 0..1500 {
            let index = random.usize(..code.lines.len());
            let line = &code.lines[index].text;
            let old = random.choice(tokenize(line)).unwrap();
            let new = random.choice(["a", "", "-", "a - 1", "long", ";", "a++;", "(", "return"]).unwrap();
            let spelled = random.choice([
                format!(" {old} => {new}"),
                format!(" before: {new}"),
                format!(" after: {new}"),
                " delete".into(),
            ]);
            let edit = StatementEdit::read(&spelled.unwrap(), line).filter(|_| code.is_editable(index));
            let Some(written_edit) = edit.and_then(|edit| written(line, &edit)) else { continue };
            let text = apply_edits(SOURCE, &written_edit.edits);
            assert!(!SourceFile::of(&text).root().has_error(), "{text}");
            variants.extend(written_edit.variant);
        }
        assert!(variants.len() > 50);
        let schemata = build_schemata(SOURCE, &variants, &(0..variants.len()).collect::<Vec<_>>(), None).text;
        assert!(!SourceFile::of(&schemata).root().has_error(), "{schemata}");
    }
}
