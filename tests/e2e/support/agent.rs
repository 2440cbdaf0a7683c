//! A coding agent: the official client of the Model Context Protocol, connected to `aprd mcp`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{ChildStdin, ChildStdout, Stdio};

use aprd_host::process::Process;
use serde_json::{Value, json};

use super::user::APRD;
use super::{Project, User, installed, wait_for};

pub struct Agent {
    /// The protocol's version, and the tools.
    pub greeting: Value,
    calls: ChildStdin,
    results: Lines<BufReader<ChildStdout>>,
    _client: Process,
}

impl Agent {
    /// `era` is `legacy` for the protocol with a handshake, or a later version.
    pub fn connect(user: &User, project: &Project, era: &str) -> Self {
        let mut command = user.run(&project.root, "node", "").command;
        command.args([concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/e2e/support/mcp.cjs"), APRD, era]);
        command.env("NODE_PATH", &installed("APRD_TEST_NODE_MODULES")[0]);
        let mut client = Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped())).unwrap();
        let (calls, results) = client.take_pipes().unwrap();
        let results = BufReader::new(results).lines();
        let mut agent = Self { greeting: Value::Null, calls, results, _client: client };
        agent.greeting = agent.read();
        agent
    }

    /// One call's answer, which may be that it is still running.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        writeln!(self.calls, "{}", json!({"name": tool, "arguments": arguments})).unwrap();
        let result = self.read();
        let answer = result["structuredContent"].clone();
        assert_eq!(result["isError"], answer["status"] == "error", "{result:#}");
        // Older clients show the model only the text.
        assert_eq!(result["content"][0]["text"], answer.to_string(), "{result:#}");
        answer
    }

    /// Calls again with the id for as long as it is running.
    #[track_caller]
    pub fn finish(&mut self, tool: &str, mut arguments: Value) -> Value {
        wait_for(tool, || {
            let answer = self.call(tool, arguments.take());
            arguments = json!({"id": answer["id"]});
            if answer["status"] == "running" { Err(answer.to_string()) } else { Ok(answer) }
        })
    }

    fn read(&mut self) -> Value {
        serde_json::from_str(&self.results.next().expect("the client has ended").unwrap()).unwrap()
    }
}
