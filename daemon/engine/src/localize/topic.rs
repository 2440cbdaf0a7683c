//! The words in which the developer has said what the code at a line is for.

use std::collections::BTreeSet;

use aprd_syntax::split_name;
use aprd_syntax::tree::is_comment;

use crate::patch::SuspiciousLine;

const COMMON: &str =
    "afte befo each ever from inst into keep only para retu test than that them this valu what when with";
const SYNONYMS: [&str; 5] = [
    "last late rece newe",
    "firs earl olde",
    "larg high maxi bigg grea",
    "smal lowe mini leas",
    "dupl repe twic",
];

/// From the failing tests' names, and from the name and the comment of the line's method.
pub(crate) fn topic(
    test_names: &[String],
    SuspiciousLine { file, line, method, .. }: &SuspiciousLine,
) -> BTreeSet<String> {
    let above = file.method_at(*line).and_then(|method| method.prev_sibling());
    let comment = above.filter(|node| is_comment(*node)).map_or("", |node| file.text_of(node));
    stems(&format!("{} {method} {comment}", test_names.join(" ")))
}

/// The starts of a text's words, but for those that any text has.
pub(crate) fn stems(text: &str) -> BTreeSet<String> {
    let words = split_name(text);
    let stems = words.split(|letter: char| !letter.is_alphabetic()).filter_map(|word| word.get(..4));
    stems.filter(|stem| !COMMON.contains(stem)).map(usual).map(str::to_owned).collect()
}

fn usual(stem: &str) -> &str {
    SYNONYMS.iter().find(|same| same.split(' ').any(|other| other == stem)).map_or(stem, |same| &same[..4])
}

#[cfg(test)]
mod tests {
    use aprd_syntax::SourceFile;

    use super::*;

    #[test]
    fn the_topic_has_the_words_of_the_test_the_method_and_its_comment() {
        let file = SourceFile::of("class A {\n/** The latest one. */\nint pick() {\nreturn first;\n}\n}");
        let topic = topic(&["testBlankName".to_owned()], &SuspiciousLine::unmeasured(file, 4, 0.0));
        assert_eq!(topic, stems("isBlank, later, names, picked"));
    }
}
