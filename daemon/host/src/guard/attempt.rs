//! Something that the guard denied, and how to tell the user of it.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

const NAMED: usize = 3;
const LONGEST_DETAIL: usize = 120;

/// The random parts of temporary names.
static RANDOM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,}|[0-9]{9,}").expect("a valid pattern")
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    pub verb: String,
    pub target: String,
    /// A program's arguments.
    pub detail: String,
    /// The outermost `class#method` on the stack that belongs to neither the JDK nor a test runner.
    pub origin: String,
}

impl Attempt {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let fields: Vec<String> = line.split('\t').map(str::to_owned).collect();
        let [verb, target, detail, origin] = fields.try_into().ok()?;
        Some(Self { verb, target, detail, origin })
    }

    /// The same for two attempts at the same thing, whoever made them.
    pub fn effect(&self) -> String {
        RANDOM.replace_all(&format!("{} {} {}", self.verb, self.target, self.detail), "*").into_owned()
    }

    /// The entry of `allow` that would let it through.
    fn allowance(&self) -> Option<String> {
        let target = self.target.as_str();
        Some(match self.verb.as_str() {
            "connect to" | "look up" => format!("connect {target}"),
            "run" => format!("run {target}"),
            "load native code in" => {
                format!("load {}", target.rsplit_once('.').map_or(target, |name| name.0))
            }
            "create" => format!("write {target}"),
            "write" | "delete" | "move" | "change" => format!("write {}", folder_to_open(Path::new(target))),
            _ => return None,
        })
    }
}

/// A test that writes one file often writes its neighbours, but a home folder is too much to ask for.
fn folder_to_open(file: &Path) -> std::path::Display<'_> {
    let is_named_for_good =
        !file.to_string_lossy().contains('*') && !RANDOM.is_match(&file.to_string_lossy());
    let is_broad =
        |folder: &Path| folder.components().count() <= 2 || Some(folder) == dirs::home_dir().as_deref();
    match file.parent() {
        Some(folder) if !(is_broad(folder) && is_named_for_good) => folder.display(),
        _ => file.display(),
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let detail = &self.detail[..self.detail.floor_char_boundary(LONGEST_DETAIL)];
        formatter.write_str(format!("{} {} {detail}", self.verb, self.target).trim_end())
    }
}

/// The end of a sentence that starts with "tried to", and the setting `allow` with what it takes added.
pub fn explain<'a>(
    attempts: impl IntoIterator<Item = &'a Attempt>,
    allow: &[String],
) -> (String, Option<String>) {
    let (mut effects, mut named, mut entries) = (BTreeSet::new(), Vec::new(), allow.to_vec());
    for attempt in attempts.into_iter().filter(|attempt| effects.insert(attempt.effect())) {
        named.push(attempt.to_string());
        // `mkdirs` goes on to each parent, which the deepest folder's entry allows too.
        let covers = |known: &String, entry: &String| {
            known == entry || attempt.verb == "create" && Path::new(known).starts_with(entry)
        };
        entries.extend(attempt.allowance().filter(|entry| !entries.iter().any(|known| covers(known, entry))));
    }
    if named.len() > NAMED {
        let more = named.split_off(NAMED).len();
        named.push(format!("{more} more"));
    }
    let quoted: Vec<String> = entries.iter().map(|entry| format!("\"{}\"", escaped(entry))).collect();
    (named.join(" and "), (entries.len() > allow.len()).then(|| format!("allow = [{}]", quoted.join(", "))))
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn attempt(line: &str) -> Attempt {
        Attempt::parse(&format!("{line}\t\tCartTest#pays")).unwrap()
    }

    #[test]
    fn only_random_names_make_two_targets_one_effect() {
        let effect = |line| attempt(line).effect();
        assert_eq!(effect("write\t/srv/x/tmp8412398123.bin"), effect("write\t/srv/x/tmp1234567890123.bin"));
        assert_ne!(effect("delete\t/srv/orders1.db"), effect("delete\t/srv/orders2.db"));
        assert_ne!(effect("delete\t/srv/orders.db"), effect("write\t/srv/orders.db"));
    }

    #[test]
    fn the_setting_opens_what_was_tried_and_no_broad_folder() {
        let lines =
            ["connect to\tlocalhost:5432", "write\t/srv/data/a", "delete\t/srv/data/b", "write\t/tmp/lock"];
        let (tried, setting) = explain(&lines.map(attempt), &[]);
        assert_eq!(
            tried,
            "connect to localhost:5432 and write /srv/data/a and delete /srv/data/b and 1 more"
        );
        assert_eq!(
            setting.unwrap(),
            r#"allow = ["connect localhost:5432", "write /srv/data", "write /tmp/lock"]"#
        );
        let parents = ["create\t/srv/a/b", "create\t/srv/a"].map(attempt);
        assert_eq!(
            explain(&parents, &["run git".into()]).1.unwrap(),
            r#"allow = ["run git", "write /srv/a/b"]"#
        );
    }
}
