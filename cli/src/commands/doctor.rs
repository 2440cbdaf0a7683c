//! `aprd doctor`.

use anyhow::Result;
use aprd_api::{AuthorChoice, Device, Options, VERSION};
use aprd_build::Resolver;
use aprd_host::{Cancel, Folders, Jdk, confine, report_of};
use aprd_models::chat::{Machine, Suggestion};
use aprd_models::{DEFAULT_MODEL, Setup};
use serde::Serialize;

use crate::arguments::{Format, ProjectFolder};
use crate::exit::Exit;
use crate::render::words::destination;
use crate::session::Session;
use crate::terminal::{self, ACCENT, BAD, GOOD, PLAIN, STRONG, Text, WARY};

const FETCH: &str = "Run `aprd model fetch`, or let the first repair download it.";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Health {
    Ok,
    /// Repairs can run all the same.
    Warning,
    Failed,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    status: Health,
    detail: String,
    remedy: Option<String>,
}

impl Check {
    fn of(name: &'static str, finding: Result<String>) -> Self {
        match finding.map_err(|error| report_of(&error)) {
            Ok(detail) => Self { name, status: Health::Ok, detail, remedy: None },
            Err(report) => {
                Self { name, status: Health::Failed, detail: report.cause, remedy: Some(report.remedy) }
            }
        }
    }

    fn warning(name: &'static str, detail: impl Into<String>, remedy: &str) -> Self {
        Self { name, status: Health::Warning, detail: detail.into(), remedy: Some(remedy.into()) }
    }
}

pub fn doctor(folders: &Folders, place: &ProjectFolder, device: Option<Device>, format: Format) -> Exit {
    let options = place.options(folders);
    let mut chosen = options.as_ref().map_or_else(|_| Options::default(), Options::clone);
    chosen.device = device.unwrap_or(chosen.device);
    let project = place.project().ok().map(|(_, project)| project);

    let mut checks = vec![
        check_git(place),
        Check::of("JDK", Jdk::find().map(|jdk| format!("Java {} at {}", jdk.major, jdk.home.display()))),
        Check::of("build tool", aprd_build::check_tools(project.as_ref())),
        Check::of("settings", options.map(|_| "valid".into())),
    ];
    checks.extend(check_inference(folders, &chosen));
    checks.extend([check_author(folders, chosen.device), check_confinement(), check_daemon(folders)]);

    let is_usable = checks.iter().all(|check| check.status != Health::Failed);
    if format.json {
        terminal::print_json(&serde_json::json!({"version": VERSION, "ok": is_usable, "checks": checks}));
    } else {
        print(&checks);
    }
    if is_usable { Exit::Success } else { Exit::Setup }
}

fn check_git(place: &ProjectFolder) -> Check {
    let mut check = Check::of(
        "git",
        aprd_git::discover(place.path()).map(|root| format!("repository at {}", root.display())),
    );
    let is_outside = place.directory.is_none() && git2::Repository::discover(".").is_err();
    if check.status == Health::Failed && is_outside {
        check = Check::warning(
            "git",
            "This folder is not in a git repository.",
            "Run `aprd doctor` in a project to check that too.",
        );
    } else if check.status == Health::Ok && which::which("git").is_err() {
        check = Check::warning(
            "git",
            "There is no `git` on the PATH.",
            "Install git to work with the patch branches.",
        );
    }
    check
}

/// Loads the model if it is there, since only that shows the runtime and the device to work. Downloads no model.
fn check_inference(folders: &Folders, options: &Options) -> [Check; 3] {
    let (model, device) = (options.model.as_deref(), options.device);
    let name = model.unwrap_or(DEFAULT_MODEL);
    let mut in_use = aprd_models::expected_device(device);
    let [runtime, model] = if let Some(obstacle) = aprd_models::runtime_obstacle() {
        [
            Check::warning("ONNX Runtime", obstacle.cause, &obstacle.remedy),
            Check::warning("model", "Repairs go without it.", "It needs ONNX Runtime."),
        ]
    } else if aprd_models::is_fetched(folders, model) {
        let (artifacts, cancel) = (Resolver::new(folders, None), Cancel::default());
        let device = if in_use.is_ok() { device } else { Device::Cpu };
        let loaded = aprd_models::load(&Setup {
            folders,
            artifacts: &artifacts,
            model,
            device,
            progress: &|_| {},
            cancel: &cancel,
        });
        if let (Ok(_), Ok(loaded)) = (&in_use, &loaded) {
            in_use = Ok(loaded.device());
        }
        [
            Check::of("ONNX Runtime", loaded.map(|_| "loads the model".into())),
            Check::of("model", Ok(name.into())),
        ]
    } else {
        [
            Check::warning("ONNX Runtime", "It is checked once the model is there.", FETCH),
            Check::warning("model", format!("{name} is not fetched yet."), FETCH),
        ]
    };
    let device =
        in_use.map(|in_use| format!("{}: {}", format!("{:?}", in_use.device).to_uppercase(), in_use.reason));
    [runtime, model, Check::of("device", device)]
}

fn check_author(folders: &Folders, device: Device) -> Check {
    let finding = aprd_service::author::chosen(folders).map(|choice| match choice {
        Some(AuthorChoice::Endpoint(endpoint)) => format!("code goes to {}", destination(&endpoint)),
        Some(AuthorChoice::Local(name)) => format!("{name} rewrites methods on this machine"),
        None => match Machine::this(device).suggestion() {
            Suggestion::OnTheGpu(name) => format!("none; `aprd model author {name}` fits this GPU"),
            Suggestion::OnALocalServer(name) => {
                format!("none; {name} fits this machine under Ollama or llama.cpp, for `aprd model endpoint`")
            }
            Suggestion::Elsewhere => {
                "none; no larger model fits this machine, but `aprd model endpoint` can name a server".into()
            }
        },
    });
    Check::of("larger model", finding)
}

fn check_confinement() -> Check {
    let support = confine::support();
    let beneath = match (support.writes, support.network) {
        (true, true) => "and the kernel confines the workers' writes and network too",
        (true, false) => "and the kernel confines the workers' writes too, but not their network",
        (false, true) => "and the kernel confines the workers' network too, but not their writes",
        (false, false) => "with no confinement by the kernel beneath it",
    };
    Check::of("confinement", Ok(format!("patched code runs under the guard, {beneath}")))
}

fn check_daemon(folders: &Folders) -> Check {
    let status = Session::read(folders, |session| session.status(None, Some(0)));
    let state = status.map(|status| {
        status
            .daemon
            .pid
            .map_or("not running; it starts when needed".into(), |pid| format!("running (pid {pid})"))
    });
    Check::of("daemon", state.map(|state| format!("{state}, state in {}", folders.home.display())))
}

fn print(checks: &[Check]) {
    let mut text = Text::new();
    for check in checks {
        match check.status {
            Health::Ok => text.add(GOOD, "ok      "),
            Health::Warning => text.add(WARY, "warning "),
            Health::Failed => text.add(BAD, "failed  "),
        };
        text.add(STRONG, format!("{:13}", check.name)).line(PLAIN, &check.detail);
        text.block(ACCENT, 21, check.remedy.as_deref().unwrap_or(""));
    }
    text.print();
}
