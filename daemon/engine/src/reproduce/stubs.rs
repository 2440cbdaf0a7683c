//! Recognises a test that fails only because it, or the code that it calls, is still a placeholder.

use std::sync::LazyLock;

use anyhow::Result;
use aprd_syntax::SourceFile;
use aprd_syntax::tree::children;
use regex::Regex;

use crate::jvm::ClassIndex;
use crate::suite::Test;
use crate::workspace::Sources;

const FEW_LINES: usize = 12;

static TO_DO: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)\b(todo|fixme|not ?(yet )?(implemented|written)|unimplemented|not supported yet|implement me)",
    )
    .expect("a valid pattern")
});
static NOTHING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^return( (null|0|0\.0|-1|false|""))?;$"#).expect("a valid pattern"));

pub(super) fn is_stub(test: &Test, sources: &Sources, index: &ClassIndex) -> Result<bool> {
    if test.failure_lines(sources)?.first().is_some_and(|(file, line)| is_stub_method(file, *line, false)) {
        return Ok(true);
    }
    let thrower = test.baseline.frames.first();
    let mut reached = Vec::new();
    for (source, line_ids) in &index.line_ids_by_source {
        let is_thrower = |line: u32| {
            thrower.is_some_and(|(class, at)| {
                *at == line
                    && index.classes.iter().any(|known| known.name == *class && known.source == *source)
            })
        };
        let lines = line_ids.iter().filter(|(_, line_id)| test.count(**line_id) > 0);
        reached.extend(lines.map(|(line, _)| (source.clone(), *line, is_thrower(*line))));
    }
    // A test that runs much code may pass a forgotten stub on its way to a real fault.
    let is_short = reached.len() <= FEW_LINES;
    for (source, line, threw) in reached.into_iter().filter(|(.., threw)| *threw || is_short) {
        if sources.editable_file(&source)?.is_some_and(|file| is_stub_method(&file, line, threw)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the method around `line` does nothing yet, and says so.
fn is_stub_method(file: &SourceFile, line: u32, threw_here: bool) -> bool {
    let Some(body) = file.method_at(line).and_then(|method| method.child_by_field_name("body")) else {
        return false;
    };
    let says_so = TO_DO.is_match(file.text_of(body));
    match children(body).into_iter().map(|statement| file.text_of(statement)).collect::<Vec<_>>()[..] {
        [] => says_so,
        [only] if only.starts_with("throw ") => {
            threw_here && (says_so || only.ends_with("UnsupportedOperationException();"))
        }
        [only] => says_so && (NOTHING.is_match(only) || only.contains("fail(")),
        _ => false,
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_stub_is_a_placeholder_and_real_code_with_a_reminder_is_not() {
        let is = |body: &str| {
            is_stub_method(&SourceFile::of(&format!("class A {{ int f() {{\n{body}\n}} }}")), 2, true)
        };
        for body in [
            r#"throw new UnsupportedOperationException("Not yet implemented");"#,
            "throw new NotImplementedException();",
            "return 0; // TODO",
            r#"fail("todo");"#,
        ] {
            assert!(is(body), "{body}");
        }
        for body in
            ["return a + b; // TODO: round", "return 0;", r#"throw new IllegalStateException("closed");"#]
        {
            assert!(!is(body), "{body}");
        }
    }
}
