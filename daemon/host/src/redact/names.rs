//! What looks like a secret, by its name or by its form.

use std::sync::LazyLock;

use regex::Regex;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static SECRET_SETTING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)secret|token|passw|passphrase|[_.]pass$|.pwd$|[_.]pat$|key|credential|auth($|[^o]|ori[sz])")
});

/// Code calls many harmless things `key` and `token`.
static SECRET_VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?ix) (?<name>\w*(secret|passw|passphrase|credential|authorization
                 |(api|access|private|signing)_?key|(access|auth|api|bearer|refresh|session)_?token)\w*)
                 =(".*?"(?<end>$|[,)])|\[.*?\])"#,
    )
});

/// As properties, `.env`, YAML, JSON and XML files write a setting.
static SETTING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?mx) ^[\ \t-]*(?:export\ )?"?(?<name>[\w.-]+)"?[\ \t]*[=:][\ \t]*["']?(?<value>.*?)["']?,?[\ \t\r]*$
               | <(?<tag>[\w.-]+)>\s*(?<text>[^<]*?)\s*</"#,
    )
});

static PASSWORD_IN_ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"://[^/:@\s]*:([^/@\s]+)@|(?i:[?&;]password=)([^&;\s]+)"));

pub(super) static LONG_WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[A-Za-z0-9_+-]{20,}"));

pub(super) fn is_secret_setting(name: &str) -> bool {
    SECRET_SETTING.is_match(name) && name != "OLDPWD"
}

/// Letters and digits, mixed as no word is.
pub(super) fn is_token(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_digit).count() >= 3
        && word.bytes().filter(u8::is_ascii_alphabetic).count() >= 6
}

pub(super) fn holds_token(value: &str) -> bool {
    LONG_WORD.find_iter(value).any(|word| is_token(word.as_str()))
}

pub(super) fn password_in(address: &str) -> Option<&str> {
    Some(PASSWORD_IN_ADDRESS.captures(address)?.iter().skip(1).flatten().next()?.as_str())
}

/// The names and values in a file of settings.
pub(super) fn settings_in(text: &str) -> impl Iterator<Item = (&str, &str)> {
    SETTING.captures_iter(text).filter_map(|found| {
        let [name, value] = [["name", "tag"], ["value", "text"]]
            .map(|groups| groups.iter().find_map(|group| found.name(group)).map(|text| text.as_str()));
        name.zip(value)
    })
}

/// Takes `name=value` as the debugger describes it, with the fields of an object inside.
pub(super) fn without_secret_variables(described: &str) -> String {
    SECRET_VARIABLE.replace_all(described, "${name}=$${${name}}${end}").into_owned()
}
