//! The command line.

use std::path::PathBuf;

use aprd_api::{Ablation, Device, GeneratorName, Position, Ranker, Shard};
use clap::{Args, Parser, Subcommand};
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

const EXIT_STATUSES: &str =
    "Exit status: 0 repaired or green, 1 no confirmed patch or a failed check, 2 usage or unreadable input,
3 unusable project or set-up, 4 daemon unreachable, 70 a bug in aprd.";

#[derive(Parser)]
#[command(name = "aprd", version, about, after_help = EXIT_STATUSES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Repair a small failing project in a scratch folder
    Demo,
    /// Wire the Gradle or Maven plugin in, for this user only
    Init {
        #[command(flatten)]
        place: ProjectFolder,
        /// For all of this user's Gradle builds, not one project
        #[arg(long)]
        user: bool,
        /// Take it out again
        #[arg(long)]
        remove: bool,
    },
    /// Have the daemon watch a project's test reports, with no change to its build
    Watch {
        #[command(flatten)]
        place: ProjectFolder,
        /// Also run the affected tests at each save, and repair what newly fails
        #[arg(long, conflicts_with = "remove")]
        on_save: bool,
        /// Stop watching it
        #[arg(long)]
        remove: bool,
    },
    /// Start the daemon
    Start {
        /// Stay in this process, as under a service manager
        #[arg(long)]
        foreground: bool,
    },
    /// Stop the daemon
    Stop,
    /// Keep track of test runs, but start no repair
    Pause,
    /// End a pause
    Resume,
    /// Switch the desktop notification of a new patch on or off
    Notifications {
        #[arg(value_parser = ["on", "off"])]
        state: String,
    },
    /// Show the daemon, the model, projects, repairs and patches
    Status {
        #[command(flatten)]
        place: ProjectFolder,
        /// Then print events as they happen
        #[arg(long)]
        follow: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Run the build and repair every failing test
    Repair {
        #[command(flatten)]
        run: RunFlags,
        #[command(flatten)]
        search: Box<SearchFlags>,
    },
    /// Run the build and rank the suspicious lines
    Locate {
        #[command(flatten)]
        run: RunFlags,
    },
    /// Run the tests that the working tree's edits can affect, in warm JVMs
    Check {
        #[command(flatten)]
        place: ProjectFolder,
        /// Check this unified diff on top of the working tree, without applying it. `-` is standard input
        #[arg(long, value_name = "FILE")]
        patch: Option<PathBuf>,
        /// Run only these tests: a glob over simple or qualified class names, with an optional #method
        #[arg(long = "test", value_name = "PATTERN")]
        tests: Vec<String>,
        /// If they pass, show how results on varied inputs differ from those of the last build
        #[arg(long)]
        evidence: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Serve a coding agent over the Model Context Protocol, on standard input and output
    Mcp {
        #[command(flatten)]
        place: ProjectFolder,
    },
    /// Serve an editor over the Language Server Protocol, on standard input and output
    Lsp,
    /// Rank the results of `aprd repair --shard` together
    Merge {
        /// The folders that the shards wrote with --out
        #[arg(required = true, value_name = "DIR")]
        inputs: Vec<PathBuf>,
        /// Write the merged result to this folder too
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Keep as a patch only what is at least this likely to be right beside the other shards' [default: 0.5]
        #[arg(long, value_name = "P")]
        min_probability: Option<f64>,
        /// Also print the edits that pass the tests and are not likely enough to be right
        #[arg(long)]
        guesses: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Show a repair (r12) or a patch (r12.1)
    Show {
        /// Default: this project's newest repair with a patch
        id: Option<String>,
        /// Wait up to this long for the repair to end. Without an ID, for the project's newest
        #[arg(long, value_name = "SECONDS")]
        wait: Option<u64>,
        /// Also print the edits that pass the tests and are not likely enough to be right. Without an ID, of the project's newest repair
        #[arg(long)]
        guesses: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Put a patch into the working tree
    Apply {
        /// A patch, or a repair for its best patch. Default: this project's newest
        id: Option<String>,
        /// Take it even if it is stale, made for another branch, or an alternative to one that is applied
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Take an applied patch out again
    Undo {
        /// Default: the one applied last
        id: Option<String>,
        #[command(flatten)]
        format: Format,
    },
    /// Reject a patch: delete its branch and never offer it again
    Dismiss {
        /// A patch, or a repair for all its patches. Default: this project's newest patch
        id: Option<String>,
        /// Take a dismissal back
        #[arg(long)]
        undo: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Open the page in a browser
    Open {
        /// Only print its address
        #[arg(long)]
        print: bool,
    },
    /// Show what aprd reads from JUnit XML files
    Report {
        /// Report files, or folders of them
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        format: Format,
    },
    /// Fetch, list, choose and adapt models
    #[command(subcommand)]
    Model(ModelCommand),
    /// Add, list and remove sources of bug-fix pairs
    #[command(subcommand)]
    Corpus(CorpusCommand),
    /// Check git, the JDK, the build tool, ONNX Runtime, the model and the device
    Doctor {
        #[command(flatten)]
        place: ProjectFolder,
        /// Check this device: auto, cpu or cuda
        #[arg(long, value_parser = word::<Device>)]
        device: Option<Device>,
        #[command(flatten)]
        format: Format,
    },
    /// Print the script that completes aprd's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Pass a plugin's run to the daemon, starting it if need be
    #[command(hide = true)]
    Notify {
        file: PathBuf,
        /// Then wait up to this long for its repairs, and print them
        #[arg(long, value_name = "SECONDS")]
        wait: Option<u64>,
    },
}

#[derive(Subcommand)]
pub enum ModelCommand {
    /// Download a model and ONNX Runtime now, rather than at the first repair
    Fetch {
        /// A Hugging Face name or a folder. Default: the model in use
        model: Option<String>,
        /// Fetch the runtime for this device: auto, cpu or cuda
        #[arg(long, value_parser = word::<Device>)]
        device: Option<Device>,
    },
    /// List the models that aprd knows of
    List {
        #[command(flatten)]
        format: Format,
    },
    /// Fetch a model and use it from now on
    Use {
        /// A Hugging Face name, a folder, or `default`
        model: String,
    },
    /// Have a larger model rewrite methods: send code to this OpenAI-compatible server, for all your projects
    Endpoint(EndpointFlags),
    /// Have a larger model rewrite methods: fetch it and run it on this machine, for all your projects
    Author {
        /// An instruction-tuned model's Hugging Face name or folder
        #[arg(required_unless_present = "remove")]
        model: Option<String>,
        /// Stop using it
        #[arg(long, conflicts_with = "model")]
        remove: bool,
    },
    /// Run the build and print what would be sent to the endpoint first, without sending it
    Prompt {
        #[command(flatten)]
        run: RunFlags,
    },
    /// Have the model learn a project's conditions now, rather than when the daemon is idle
    Adapt {
        #[command(flatten)]
        place: ProjectFolder,
        #[command(flatten)]
        format: Format,
    },
}

#[derive(Subcommand)]
pub enum CorpusCommand {
    /// Let every project retrieve from a git repository's history, or from a JSON Lines file
    Add {
        path: PathBuf,
        #[command(flatten)]
        format: Format,
    },
    /// List what a project retrieves from
    List {
        #[command(flatten)]
        place: ProjectFolder,
        #[command(flatten)]
        format: Format,
    },
    /// Forget a source that was added
    Remove { path: PathBuf },
}

#[derive(Args)]
pub struct ProjectFolder {
    /// A folder of the project. Default: the current one
    #[arg(value_name = "DIR")]
    pub directory: Option<PathBuf>,
}

#[derive(Args)]
pub struct EndpointFlags {
    /// Such as http://localhost:11434/v1
    #[arg(required_unless_present = "remove")]
    pub url: Option<String>,
    /// The server's name for the model
    #[arg(long, value_name = "NAME", required_unless_present = "remove")]
    pub model: Option<String>,
    /// The environment variable that holds the key
    #[arg(long, value_name = "VARIABLE")]
    pub key_env: Option<String>,
    /// The most that the prompts and replies of one repair may take
    #[arg(long, value_name = "N", default_value_t = 40_000, value_parser = clap::value_parser!(u64).range(1..=u64::from(u32::MAX)))]
    pub max_tokens: u64,
    /// How long to wait for one reply
    #[arg(long, value_name = "SECONDS", default_value_t = 180, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub timeout: u64,
    /// Send code nowhere again
    #[arg(long, exclusive = true)]
    pub remove: bool,
}

#[derive(Args, Clone, Copy)]
pub struct Format {
    /// Print JSON, and nothing else, on standard output
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct RunFlags {
    #[command(flatten)]
    pub place: ProjectFolder,
    /// Run only these tests: a glob over simple or qualified class names, with an optional #method
    #[arg(long = "test", value_name = "PATTERN")]
    pub tests: Vec<String>,
    /// A test that runs longer has failed [default: 60]
    #[arg(long, value_name = "SECONDS")]
    pub test_timeout: Option<u64>,
    /// The last good revision
    #[arg(long, value_name = "REV")]
    pub since: Option<String>,
    /// Do the work even if the store has the answer
    #[arg(long)]
    pub fresh: bool,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args, Default)]
pub struct SearchFlags {
    /// Search time, after the build [default: 60]
    #[arg(long, value_name = "SECONDS")]
    pub budget: Option<u64>,
    /// Search at this line only
    #[arg(long, value_name = "FILE:LINE", value_parser = position)]
    pub at: Option<Position>,
    /// Use these generators only: regression, template, predicate, retrieval, outdated, rewrite
    #[arg(long, value_name = "GENERATOR,...", value_delimiter = ',', value_parser = word::<GeneratorName>)]
    pub only: Vec<GeneratorName>,
    /// Keep the best N patches and guesses, and at least one for each independent fault [default: 5]
    #[arg(long, value_name = "N")]
    pub patches: Option<usize>,
    /// Offer as a patch only what is at least this likely to be right [default: 0.5]
    #[arg(long, value_name = "P")]
    pub min_probability: Option<f64>,
    /// Also print the edits that pass the tests and are not likely enough to be right
    #[arg(long)]
    pub guesses: bool,
    /// Put the best N through the real build; the daemon does the rest when idle [default: 1]
    #[arg(long, value_name = "N")]
    pub confirm: Option<usize>,
    /// Stop at the first confirmed patch
    #[arg(long)]
    pub first: bool,
    /// What evaluates predicates: auto, debugger or inline
    #[arg(long, value_parser = word::<Ranker>)]
    pub ranker: Option<Ranker>,
    /// Where the model runs: auto, cpu or cuda
    #[arg(long, value_parser = word::<Device>)]
    pub device: Option<Device>,
    /// To measure what a part earns, search without it: model, grammar, debugger, adaptation or corpus
    #[arg(long, value_name = "PART,...", value_delimiter = ',', value_parser = word::<Ablation>)]
    pub without: Vec<Ablation>,
    /// Write each screened candidate and its verdict to this file, as JSON Lines. Implies --fresh
    #[arg(long, value_name = "FILE")]
    pub verdicts: Option<PathBuf>,
    /// Write each surviving candidate and its features to this file, as JSON Lines. Implies --fresh
    #[arg(long, value_name = "FILE")]
    pub candidates: Option<PathBuf>,
    /// Write each request to the endpoint to this file, as JSON Lines. Implies --fresh
    #[arg(long, value_name = "FILE")]
    pub prompts: Option<PathBuf>,
    /// Write a Markdown summary, patches for `git am`, SARIF and JSON to this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Do the Kth of N parts of the search, for `aprd merge`
    #[arg(long, value_name = "K/N", value_parser = shard)]
    pub shard: Option<Shard>,
}

impl Command {
    pub fn wants_json(&self) -> bool {
        match self {
            Self::Status { format, .. }
            | Self::Check { format, .. }
            | Self::Merge { format, .. }
            | Self::Show { format, .. }
            | Self::Apply { format, .. }
            | Self::Undo { format, .. }
            | Self::Dismiss { format, .. }
            | Self::Report { format, .. }
            | Self::Doctor { format, .. }
            | Self::Corpus(CorpusCommand::Add { format, .. } | CorpusCommand::List { format, .. })
            | Self::Model(ModelCommand::List { format } | ModelCommand::Adapt { format, .. }) => format.json,
            Self::Repair { run, .. } | Self::Locate { run } | Self::Model(ModelCommand::Prompt { run }) => {
                run.format.json
            }
            _ => false,
        }
    }
}

/// The same words as in JSON and `aprd.toml`.
fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    T::deserialize(StrDeserializer::<Error>::new(text))
        .map_err(|error| error.to_string().replace("variant", "choice"))
}

fn position(text: &str) -> Result<Position, &'static str> {
    let parse = || {
        let (file, line) = text.rsplit_once(':')?;
        let line = line.parse().ok().filter(|line| *line > 0 && !file.is_empty())?;
        Some(Position { file: file.into(), line })
    };
    parse().ok_or("expected FILE:LINE, such as src/main/java/Cart.java:41")
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let parse = |(number, count): (&str, &str)| {
        Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? })
    };
    text.split_once('/').and_then(parse).ok_or("expected K/N, such as 2/4")
}

#[cfg(test)]
mod tests {
    use clap::{Arg, CommandFactory};

    use super::*;

    #[test]
    fn repair_takes_every_documented_flag() {
        let line = "aprd repair dir --budget 9 --test A#b --test B --test-timeout 3 --since HEAD~ --at a:b.java:7 \
            --only predicate,template --patches 2 --confirm 0 --first --ranker inline --device cpu --json \
            --without grammar --verdicts log.jsonl --out results --shard 2/3 --fresh \
            --min-probability 0.25 --guesses --candidates all.jsonl --prompts sent.jsonl";
        let arguments = Arguments::command();
        for flag in arguments.find_subcommand("repair").unwrap().get_arguments().filter_map(Arg::get_long) {
            assert!(line.split_whitespace().any(|word| word == format!("--{flag}")), "--{flag} is not tried");
        }
        let command = Arguments::try_parse_from(line.split_whitespace()).unwrap().command;
        assert!(command.wants_json());
        let Command::Repair { run, search } = command else { panic!("not a repair") };
        assert_eq!(run.tests, ["A#b", "B"]);
        assert_eq!((run.test_timeout, run.since.as_deref(), run.fresh), (Some(3), Some("HEAD~"), true));
        assert_eq!((search.budget, search.patches, search.confirm), (Some(9), Some(2), Some(0)));
        assert_eq!(
            (search.first, search.ranker, search.device),
            (true, Some(Ranker::Inline), Some(Device::Cpu))
        );
        assert_eq!(search.at, Some(Position { file: "a:b.java".into(), line: 7 }));
        assert_eq!(search.only, [GeneratorName::Predicate, GeneratorName::Template]);
        assert_eq!(search.without, [Ablation::Grammar]);
        assert_eq!((search.verdicts, search.out), (Some("log.jsonl".into()), Some("results".into())));
        assert_eq!(
            (search.min_probability, search.guesses, search.candidates),
            (Some(0.25), true, Some("all.jsonl".into()))
        );
        assert_eq!(search.shard, Some(Shard { number: 2, count: 3 }));
    }

    #[test]
    fn a_wrong_value_is_a_usage_error_that_says_what_is_right() {
        for (flags, hint) in
            [("--device gpu", "`cuda`"), ("--at Cart.java", "FILE:LINE"), ("--at a:0", "FILE:LINE")]
        {
            let error = Arguments::try_parse_from(format!("aprd repair {flags}").split(' ')).err().unwrap();
            assert_eq!(error.exit_code(), 2);
            assert!(error.to_string().contains(hint), "{error}");
        }
    }

    #[test]
    fn the_manual_names_every_command_and_flag() {
        let manual = include_str!("../../docs/commands.md");
        let words: Vec<&str> =
            manual.split(|letter: char| !letter.is_alphanumeric() && letter != '-').collect();
        let mut commands = vec![("aprd".to_owned(), Arguments::command())];
        while let Some((name, command)) = commands.pop() {
            assert!(manual.contains(&name), "{name}");
            for flag in command.get_arguments().filter_map(Arg::get_long) {
                assert!(words.contains(&&*format!("--{flag}")), "{name} --{flag}");
            }
            let shown = command.get_subcommands().filter(|inner| !inner.is_hide_set());
            commands.extend(shown.map(|inner| (format!("{name} {}", inner.get_name()), inner.clone())));
        }
    }
}
