//! A project's `aprd.toml`, and the user's choice of model.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path};

use anyhow::Result;
use aprd_api::{Device, GeneratorName, MOST_PATCHES, Options, Ranker, TestResult};
use aprd_host::decode;
use aprd_host::guard::Access;
use aprd_host::{Folders, UserError};
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use crate::choices;

const FILE_NAME: &str = "aprd.toml";
const MODEL_CHOICE_FILE: &str = "model.json";
const LONGEST_SECONDS: u64 = 7 * 24 * 3600;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    budget: Option<u64>,
    /// Reaches into the build only when set, since a slow test may be in order there.
    pub(crate) test_timeout: Option<u64>,
    build_timeout: Option<u64>,
    patches: Option<usize>,
    min_probability: Option<f64>,
    confirm: Option<usize>,
    first: bool,
    only: Vec<GeneratorName>,
    ranker: Ranker,
    device: Device,
    model: Option<String>,
    workers: Option<usize>,
    host_network: bool,
    allow: Vec<String>,
    copy: Vec<String>,
    never_patch: Vec<String>,
    /// The paths of Gradle test tasks, or `:integration-test` for Failsafe, to repair besides the unit tests.
    pub tasks: Vec<String>,
    pub(crate) ignore_tests: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct ModelChoice {
    model: Option<String>,
}

impl Settings {
    /// From the nearest `aprd.toml` between the build's `directory` and the repository's `root`.
    pub fn load(directory: &Path, root: &Path) -> Result<Self> {
        for folder in directory.ancestors().take_while(|folder| folder.starts_with(root)) {
            let file = folder.join(FILE_NAME);
            let parsed = match fs::read(&file) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                Err(error) => Err(format!("{error}.")),
                Ok(bytes) => Self::parse(&decode(&bytes)),
            };
            let mut settings = parsed.map_err(|cause| {
                let remedy = "Fix the file; docs/settings.md describes every key.";
                UserError::usage(format!("{}: {cause}", file.display()), remedy)
            })?;
            let model_folder = settings.model.as_ref().map(|model| folder.join(model));
            if let Some(model_folder) = model_folder.filter(|folder| folder.is_dir()) {
                settings.model = Some(model_folder.to_string_lossy().into_owned());
            }
            return Ok(settings);
        }
        Ok(Self::default())
    }

    fn parse(text: &str) -> Result<Self, String> {
        let table: toml::Table = toml::from_str(text).map_err(|error| error.to_string())?;
        let blank = serde_json::to_value(Self::default()).unwrap_or_default();
        let known: Vec<&String> = blank.as_object().into_iter().flat_map(|keys| keys.keys()).collect();
        if let Some(key) = table.keys().find(|key| !known.contains(key)) {
            let likeness = |other: &&String| (strsim::jaro_winkler(key, other) * 1000.0) as u32;
            let nearest = known.into_iter().max_by_key(likeness).map_or("", String::as_str);
            return Err(format!("there is no setting `{key}`. The nearest is `{nearest}`."));
        }
        let settings: Self = toml::from_str(text).map_err(|error| error.to_string().trim_end().to_owned())?;
        if settings.build_timeout.is_some_and(|seconds| !(1..=LONGEST_SECONDS).contains(&seconds)) {
            return Err("`build_timeout` must be between one second and a week.".into());
        }
        if let Some(task) = settings.tasks.iter().find(|task| !task.starts_with(':')) {
            return Err(format!("`tasks` takes paths, such as \":{task}\"."));
        }
        check(&settings.project_options()).map_err(|problem| problem.to_string())?;
        Ok(settings)
    }

    /// The options of a repair that was given no flags.
    pub fn options(&self, folders: &Folders) -> Result<Options> {
        let mut options = self.project_options();
        if options.model.is_none() {
            options.model = chosen_model(folders)?;
        }
        Ok(options)
    }

    fn project_options(&self) -> Options {
        let default = Options::default();
        Options {
            budget_seconds: self.budget.unwrap_or(default.budget_seconds),
            test_timeout_seconds: self.test_timeout.unwrap_or(default.test_timeout_seconds),
            patches: self.patches.unwrap_or(default.patches),
            min_probability: self.min_probability.unwrap_or(default.min_probability),
            confirm: self.confirm.unwrap_or(default.confirm),
            first: self.first,
            only: self.only.clone(),
            ranker: self.ranker,
            device: self.device,
            model: self.model.clone(),
            workers: self.workers,
            host_network: self.host_network,
            allow: self.allow.clone(),
            copy: self.copy.clone(),
            never_patch: self.never_patch.clone(),
            ..default
        }
    }

    pub fn build_limit(&self) -> std::time::Duration {
        std::time::Duration::from_secs(self.build_timeout.unwrap_or(1800))
    }

    pub fn ignores(&self, result: &TestResult) -> bool {
        self.ignores_test(&result.class, &result.name)
    }

    /// With an empty `name`, whether the whole class is ignored.
    pub fn ignores_test(&self, class: &str, name: &str) -> bool {
        let simple_name = class.rsplit('.').next().unwrap_or(class);
        let method_name = name.split(['(', '[']).next().unwrap_or(name);
        let matches =
            |glob: &str, names: [&str; 2]| names.iter().any(|name| WildMatch::new(glob).matches(name));
        self.ignore_tests.iter().any(|pattern| {
            let (classes, methods) = pattern.split_once('#').unwrap_or((pattern, "*"));
            matches(classes, [class, simple_name]) && matches(methods, [name, method_name])
        })
    }
}

/// Refuses options that no repair could honour.
pub fn check(options: &Options) -> Result<(), UserError> {
    let refuse = |cause: String, remedy: &str| Err(UserError::usage(cause, remedy));
    if let Some(shard) = options.shard.filter(|shard| !(1..=shard.count).contains(&shard.number)) {
        let cause = format!("There is no shard {} of {}.", shard.number, shard.count);
        return refuse(cause, "Shards count from 1. Add 1 to an index that counts from 0.");
    }
    if !(1..=MOST_PATCHES).contains(&options.patches) {
        return refuse(format!("`patches` cannot be {}.", options.patches), "Choose from 1 to 5.");
    }
    if !(0.0..=1.0).contains(&options.min_probability) {
        let cause = format!("`min_probability` cannot be {}.", options.min_probability);
        return refuse(cause, "Choose from 0 to 1, such as 0.5.");
    }
    for (name, seconds) in
        [("budget", options.budget_seconds), ("test timeout", options.test_timeout_seconds)]
    {
        if !(1..=LONGEST_SECONDS).contains(&seconds) {
            let remedy = "Choose between one second and a week.";
            return refuse(format!("The {name} cannot be {seconds} seconds."), remedy);
        }
    }
    if options.workers == Some(0) {
        return refuse("`workers` cannot be 0.".into(), "Choose at least 1.");
    }
    if let Some(error) = options.never_patch.iter().find_map(|glob| globset::Glob::new(glob).err()) {
        return refuse(
            format!("In `never_patch`: {error}."),
            "Put a backslash before a bracket or a brace that stands for itself.",
        );
    }
    Access::all(&options.allow, options.host_network)?;
    let stays_inside = |path: &str| {
        Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    };
    if let Some(path) = options.copy.iter().find(|path| !stays_inside(path)) {
        let remedy = "Give paths relative to the repository's root, without `..`.";
        return refuse(format!("`copy` names {path}, which is not inside the repository."), remedy);
    }
    Ok(())
}

/// What `aprd model use` chose; `None` is the default model.
pub fn chosen_model(folders: &Folders) -> Result<Option<String>> {
    let choice = choices::read(folders, MODEL_CHOICE_FILE, "Choose the model again with `aprd model use`.")?;
    Ok(choice.and_then(|ModelChoice { model }| model))
}

pub fn choose_model(folders: &Folders, model: Option<String>) -> Result<()> {
    choices::write(folders, MODEL_CHOICE_FILE, ModelChoice { model })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_however_an_editor_saved_it() {
        let text = "\u{feff}budget = 5\r\nnever_patch = [\"café/**\"]\r\n";
        let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1: Vec<_> = text.chars().skip(1).map(|letter| letter as u8).collect();
        for bytes in [text.as_bytes(), &utf16, &latin1] {
            let settings = Settings::parse(&decode(bytes)).unwrap();
            assert_eq!((settings.budget, settings.never_patch), (Some(5), vec!["café/**".to_owned()]));
        }
    }

    #[test]
    fn a_misspelt_key_names_the_nearest_right_one() {
        assert!(Settings::parse("budjet = 5").unwrap_err().contains("nearest is `budget`"));
        assert!(Settings::parse("never-patch = []").unwrap_err().contains("nearest is `never_patch`"));
    }

    #[test]
    fn values_that_no_repair_could_honour_are_refused() {
        for (text, complaint) in [
            ("patches = 0", "`patches`"),
            ("min_probability = 50", "`min_probability`"),
            ("min_probability = nan", "`min_probability`"),
            ("budget = \"long\"", "line 1"),
            ("copy = [\"../key\"]", "not inside the repository"),
            ("allow = [\"everything\"]", "everything"),
            ("only = [\"templates\"]", "`template`"),
        ] {
            let message = Settings::parse(text).unwrap_err();
            assert!(message.contains(complaint), "{text}: {message}");
        }
    }

    #[test]
    fn the_file_nearest_to_the_build_wins_and_none_outside_the_repository_counts() {
        let outside = tempfile::tempdir().unwrap();
        let (root, build) = (outside.path().join("root"), outside.path().join("root/build"));
        fs::create_dir_all(&build).unwrap();
        for (folder, budget, expected) in
            [(outside.path(), 1, None), (&root, 2, Some(2)), (&build, 3, Some(3))]
        {
            fs::write(folder.join(FILE_NAME), format!("budget = {budget}")).unwrap();
            assert_eq!(Settings::load(&build, &root).unwrap().budget, expected);
        }
    }

    #[test]
    fn ignored_tests_match_by_simple_or_qualified_class_and_by_method() {
        let settings = Settings::parse(r#"ignore_tests = ["*IT", "a.CartTest#slow"]"#).unwrap();
        let ignores = |class, name| settings.ignores_test(class, name);
        assert!(ignores("a.DatabaseIT", "any") && ignores("a.CartTest", "slow(int)[2]"));
        assert!(!ignores("a.CartTest", "fast") && !ignores("b.CartTest", "slow"));
    }

    #[test]
    fn mangled_files_are_errors_or_settings_and_never_panics() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut refused = 0;
        for _ in 0..500 {
            let mut bytes = b"budget = 5\ncopy = [\"a\"]\nranker = \"auto\"\n".to_vec();
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
            refused += usize::from(Settings::parse(&decode(&bytes)).is_err());
        }
        assert!((250..500).contains(&refused), "{refused}");
    }
}
