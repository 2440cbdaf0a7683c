//! A class that lacks `hashCode`, or `equals` too.

use aprd_syntax::tree::children;
use aprd_syntax::{TextEdit, tokenize};
use tree_sitter::Node;

use super::TemplateContext;
use crate::generate::mutation::LineEdit;

const MAX_FIELDS: usize = 8;
const HALF_THERE: f64 = -2.5;
/// A failure's message shows an instance by its address, or twice with the same text.
const SHOWN_BY_IDENTITY: f64 = -3.0;
const UNHINTED: f64 = -5.5;

impl TemplateContext<'_> {
    /// The class's instances are made at this line.
    pub(super) fn vary_equality(&mut self, constructor: Node<'_>) {
        let (file, Some(body)) = (self.file, constructor.parent()) else { return };
        let Some(class) = body
            .parent()
            .filter(|it| it.kind() == "class_declaration")
            .and_then(|it| file.field_text(it, "name"))
        else {
            return;
        };
        let members = children(body);
        let method = |name| {
            members
                .iter()
                .find(|it| it.kind() == "method_declaration" && file.field_text(**it, "name") == Some(name))
        };
        let compared = method("equals").map(|equals| tokenize(self.text(*equals)));
        let mut fields = Vec::new();
        for field in
            members.iter().filter(|it| it.kind() == "field_declaration" && !file.has_modifier(**it, "static"))
        {
            let names = children(*field).into_iter().filter_map(|part| file.field_text(part, "name"));
            let own = names.filter(|name| compared.as_ref().is_none_or(|words| words.contains(name)));
            fields.extend(own.map(|name| (name, file.field_text(*field, "type").unwrap_or_default())));
        }
        let Some(last) = members
            .last()
            .filter(|_| method("hashCode").is_none() && (1..=MAX_FIELDS).contains(&fields.len()))
        else {
            return;
        };
        let hashed = fields.iter().map(|(name, own)| {
            if own.ends_with(']') { format!("Arrays.hashCode({name})") } else { (*name).to_owned() }
        });
        let mut lines = vec![
            String::new(),
            "@Override".to_owned(),
            "public int hashCode() {".to_owned(),
            format!("\treturn Objects.hash({});", hashed.collect::<Vec<_>>().join(", ")),
            "}".to_owned(),
        ];
        let mut prior = HALF_THERE;
        if compared.is_none() {
            let same = |(name, own): &(&str, &str)| match *own {
                "double" => format!("Double.compare({name}, that.{name}) == 0"),
                _ if own.ends_with(']') => format!("Arrays.equals({name}, that.{name})"),
                _ if own.starts_with(char::is_lowercase) => format!("{name} == that.{name}"),
                _ => format!("Objects.equals({name}, that.{name})"),
            };
            let equals = format!(
                "\n@Override\npublic boolean equals(Object other) {{\n\tif (!(other instanceof {class})) {{\n\t\treturn false;\n\t}}\n\
                 \t{class} that = ({class}) other;\n\treturn {};\n}}",
                fields.iter().map(same).collect::<Vec<_>>().join(" && ")
            );
            lines.splice(0..0, equals.lines().map(str::to_owned));
            prior = if self.failure.told_by_identity.iter().any(|name| name == class) {
                SHOWN_BY_IDENTITY
            } else {
                UNHINTED
            };
        }
        let (indentation, step) =
            (file.indentation_at(last.start_byte()), file.indentation_step_at(last.start_byte()));
        let indented = |line: &String| match line.as_str() {
            "" => file.newline().to_owned(),
            _ => format!("{}{indentation}{}", file.newline(), line.replace('\t', step)),
        };
        let end = method("equals").unwrap_or(last).end_byte();
        self.alter(
            LineEdit::Replace(TextEdit::insert(end, lines.iter().map(indented).collect::<String>())),
            prior,
        );
    }
}
