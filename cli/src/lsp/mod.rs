//! `aprd lsp`: a language server on standard input and output. It writes no file; the editor makes each edit.

mod buffers;
mod feed;
mod findings;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::{Context, Result};
use aprd_api::{Outcome, PatchChoice, Status};
use aprd_host::{Folders, UserError, report_of};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use url::Url;

use crate::render::words::activity;
use crate::session::Session;
use buffers::{Buffers, path_of};
use findings::{Findings, Fix, named};

const DISMISS: &str = "aprd.dismiss";

enum Input {
    Editor(Message),
    Statuses(Result<Vec<Status>>),
    End,
}

struct Server<'a> {
    folders: &'a Folders,
    connection: &'a Connection,
    capabilities: Value,
    roots: Sender<PathBuf>,
    buffers: Buffers,
    statuses: Vec<Status>,
    /// What the editor has been told: the diagnostics of each file, and the stage of each running repair.
    published: BTreeMap<Url, Vec<Value>>,
    running: HashMap<String, &'static str>,
    last_error: String,
    requests: i32,
}

pub fn serve(folders: &Folders) -> Result<()> {
    // Its threads end with the process.
    let (connection, _) = Connection::stdio();
    let unusable = |error| {
        UserError::usage(
            format!("No editor has opened a session: {error}."),
            "An editor starts `aprd lsp`. See docs/editors.md.",
        )
    };
    let (id, opening) = connection.initialize_start().map_err(unusable)?;
    let capabilities = json!({
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "executeCommandProvider": {"commands": [DISMISS]},
    });
    let about = json!({"name": "aprd", "version": env!("CARGO_PKG_VERSION")});
    connection
        .initialize_finish(id, json!({"capabilities": capabilities, "serverInfo": about}))
        .map_err(unusable)?;

    let ((sender, inputs), (roots, new_roots)) = (mpsc::channel(), mpsc::channel());
    let (messages, from_editor, own_folders) = (connection.receiver.clone(), sender.clone(), folders.clone());
    thread::spawn(move || {
        messages.iter().map(Input::Editor).chain([Input::End]).try_for_each(|it| from_editor.send(it).ok())
    });
    thread::spawn(move || {
        feed::follow(&own_folders, &new_roots, |it| drop(sender.send(Input::Statuses(it))))
    });
    let mut server = Server {
        folders,
        connection: &connection,
        capabilities: opening["capabilities"].clone(),
        roots,
        buffers: Buffers::default(),
        statuses: Vec::new(),
        published: BTreeMap::new(),
        running: HashMap::new(),
        last_error: String::new(),
        requests: 0,
    };
    let workspace = opening["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    for folder in workspace.chain([&opening["rootUri"]]).filter_map(|uri| path_of(&uri_in(uri)?)) {
        server.look_at(&folder);
    }
    while let Ok(first) = inputs.recv() {
        // A burst of keys is answered once.
        for input in [first].into_iter().chain(inputs.try_iter()) {
            match input {
                Input::End => return Ok(()),
                Input::Editor(Message::Notification(it)) if it.method == "exit" => return Ok(()),
                Input::Editor(Message::Notification(it)) => server.hear(&it),
                Input::Editor(Message::Request(request)) => server.answer(request),
                Input::Editor(Message::Response(_)) => {}
                Input::Statuses(statuses) => server.update(statuses),
            }
        }
        server.publish();
    }
    Ok(())
}

fn uri_in(value: &Value) -> Option<Url> {
    value.as_str()?.parse().ok()
}

impl Server<'_> {
    fn look_at(&self, folder: &Path) {
        let _ = aprd_git::discover(folder).map(|root| self.roots.send(root));
    }

    fn hear(&mut self, Notification { method, params }: &Notification) {
        let document = &params["textDocument"];
        let Some(uri) = uri_in(&document["uri"]) else { return };
        let changed = params["contentChanges"].as_array().and_then(|changes| changes.last());
        match (method.as_str(), changed.unwrap_or(document)["text"].as_str()) {
            ("textDocument/didClose", _) => self.buffers.close(&uri),
            (_, Some(text)) => self.buffers.put(uri.clone(), document["version"].as_i64(), text),
            _ => {}
        }
        // Neovim tells all its servers of a save, even those for another project.
        if changed.is_none()
            && self.buffers.is_open(&uri)
            && let Some(folder) = path_of(&uri).as_deref().and_then(Path::parent)
        {
            self.look_at(folder);
        }
    }

    fn answer(&self, Request { id, method, params }: Request) {
        let result = match method.as_str() {
            "shutdown" => Ok(Value::Null),
            "textDocument/codeAction" => {
                self.actions(&params).context("The request names no range in a file.")
            }
            "workspace/executeCommand" if params["command"] == DISMISS => {
                self.dismiss(&params["arguments"][0])
            }
            _ => {
                let message = format!("aprd does not know {method}.");
                return self.send(Response::new_err(id, ErrorCode::MethodNotFound as i32, message));
            }
        };
        self.send(match result {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => Response::new_err(id, ErrorCode::RequestFailed as i32, report_of(&error).cause),
        });
    }

    fn actions(&self, params: &Value) -> Option<Value> {
        let path = path_of(&uri_in(&params["textDocument"]["uri"])?);
        let line = |end: &str| params["range"][end]["line"].as_u64().map(|line| line as usize);
        let (lines, mut fixes) = (line("start")?..=line("end")?, self.findings().fixes);
        fixes.retain(|fix| fix.places.iter().any(|it| lines.contains(&it.line) && path_of(&it.uri) == path));
        let take = |fix: &Fix| json!({"title": fix.title, "kind": "quickfix", "isPreferred": fix.is_preferred, "edit": self.edit(fix)});
        let dismiss = |Fix { id, title, .. }: &Fix| {
            let title = format!("Dismiss: {title}");
            json!({"title": title, "kind": "quickfix", "command": {"title": title, "command": DISMISS, "arguments": [id]}})
        };
        Some(fixes.iter().map(take).chain(fixes.iter().map(dismiss)).collect())
    }

    /// With versions, an editor refuses an edit to a text that has changed meanwhile.
    fn edit(&self, Fix { edits, .. }: &Fix) -> Value {
        if self.capabilities["workspace"]["workspaceEdit"]["documentChanges"] == false {
            let changes: HashMap<_, _> =
                edits.iter().map(|(buffer, edits)| (buffer.uri.as_str(), edits)).collect();
            return json!({"changes": changes});
        }
        let changes = edits.iter().map(|(buffer, edits)| {
            json!({"textDocument": {"uri": buffer.uri.as_str(), "version": buffer.version}, "edits": edits})
        });
        json!({"documentChanges": changes.collect::<Value>()})
    }

    fn dismiss(&self, id: &Value) -> Result<Value> {
        let id = Some(id.as_str().context("The command names no patch.")?.to_owned());
        Session::open(self.folders)?.dismiss(&PatchChoice { id, project: None })?;
        self.statuses.iter().flat_map(|it| &it.projects).for_each(|project| self.look_at(&project.root));
        Ok(Value::Null)
    }

    fn update(&mut self, statuses: Result<Vec<Status>>) {
        self.statuses = statuses.unwrap_or_else(|error| {
            let report = report_of(&error);
            let message = format!("aprd: {} {}", report.cause, report.remedy);
            if self.last_error != message {
                self.notify("window/showMessage", json!({"type": 2, "message": message}));
            }
            self.last_error = message;
            Vec::new()
        });
        if self.capabilities["window"]["workDoneProgress"] == true {
            self.show_progress();
        }
    }

    fn show_progress(&mut self) {
        let mut before = std::mem::take(&mut self.running);
        let repairs = self.statuses.iter().flat_map(|status| &status.repairs);
        for repair in repairs.filter(|repair| repair.outcome == Outcome::Running) {
            let (token, message) = (format!("aprd/{}", repair.id), repair.stage.map_or("Waiting", activity));
            match before.remove(&token) {
                Some(shown) if shown == message => {}
                Some(_) => self.progress(&token, json!({"kind": "report", "message": message})),
                None => {
                    self.requests += 1;
                    let method = "window/workDoneProgress/create".to_owned();
                    self.send(Request::new(self.requests.into(), method, json!({"token": token})));
                    let title = format!("aprd {}", named(&repair.failing_tests));
                    self.progress(
                        &token,
                        json!({"kind": "begin", "title": title.trim_end(), "message": message}),
                    );
                }
            }
            self.running.insert(token, message);
        }
        for token in before.keys() {
            self.progress(token, json!({"kind": "end"}));
        }
    }

    fn progress(&self, token: &str, value: Value) {
        self.notify("$/progress", json!({"token": token, "value": value}));
    }

    fn findings(&self) -> Findings {
        let mut findings = Findings::default();
        self.statuses.iter().for_each(|status| findings.add(status, &self.buffers));
        findings
    }

    fn publish(&mut self) {
        let mut now = BTreeMap::<Url, Vec<Value>>::new();
        for (place, diagnostic) in self.findings().diagnostics {
            now.entry(place.uri).or_default().push(diagnostic);
        }
        // What is gone comes first, since the editor may take two addresses for one file.
        let gone = self.published.keys().filter(|uri| !now.contains_key(uri));
        for uri in gone.chain(now.keys().filter(|uri| now.get(uri) != self.published.get(uri))) {
            let diagnostics = now.get(uri).map_or(&[][..], Vec::as_slice);
            self.notify(
                "textDocument/publishDiagnostics",
                json!({"uri": uri.as_str(), "diagnostics": diagnostics}),
            );
        }
        self.published = now;
    }

    fn notify(&self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, the input ends too.
        let _ = self.connection.sender.send(message.into());
    }
}
