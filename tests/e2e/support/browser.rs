//! Headless Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Stdio};

use aprd_host::process::Process;
use serde_json::{Value, json};

use super::{User, wait_for};

/// Chromium listens on descriptors 3 and 4. As root it does not start with its sandbox.
const LAUNCH: &str = r#"[ "$(id -u)" = 0 ] && set -- --no-sandbox
exec chromium "$@" --headless --remote-debugging-pipe --user-data-dir="$HOME/browser" --disable-gpu --disable-quic \
  --no-first-run --disable-background-networking --disable-component-update --disable-sync 3<&0 4>&1 </dev/null >/dev/null"#;

pub struct Browser {
    commands: ChildStdin,
    answers: BufReader<ChildStdout>,
    session: Option<String>,
    _process: Process,
}

impl Browser {
    pub fn open(user: &User, address: &str) -> Self {
        which::which("chromium").expect("tests/run installs Chromium");
        let mut command = user.run(&user.home, "sh", "-c").command;
        command.arg(LAUNCH).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = Process::spawn(&mut command).unwrap();
        let (commands, answers) = process.take_pipes().unwrap();
        let mut browser =
            Self { commands, answers: BufReader::new(answers), session: None, _process: process };
        let tab = browser.call("Target.createTarget", json!({"url": address}));
        let attached =
            browser.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        browser.session = attached["sessionId"].as_str().map(str::to_owned);
        browser
    }

    pub fn evaluate(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}))["result"]["value"]
            .take()
    }

    /// The page's visible text, once it holds `wanted`.
    #[track_caller]
    pub fn await_text(&mut self, wanted: &str) -> String {
        wait_for(&format!("{wanted:?} on the page"), || {
            let text = self.evaluate("document.body.innerText").as_str().unwrap_or_default().to_owned();
            if text.contains(wanted) { Ok(text) } else { Err(text) }
        })
    }

    pub fn press(&mut self, key: &str) {
        let text = if key == "Enter" { "\r" } else { key };
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key, "text": text}));
        }
    }

    /// The second click comes after the page has had time to answer the first.
    pub fn double_click(&mut self, id: &str) {
        let place = self.evaluate(&format!(
            "{{ const it = document.getElementById({id:?}); it.scrollIntoView({{block: 'center'}}); it.getBoundingClientRect().toJSON() }}"
        ));
        let [x, y] = ["x", "y"].map(|axis| place[axis].as_f64().unwrap() + 5.0);
        for count in 1..=2 {
            for kind in ["mousePressed", "mouseReleased"] {
                let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": count});
                self.call("Input.dispatchMouseEvent", event);
            }
            std::thread::sleep(std::time::Duration::from_millis(200));
        }
    }

    pub fn set_window(&mut self, width: u32, scheme: &str) {
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": 1050, "deviceScaleFactor": 1, "mobile": false}),
        );
        self.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
    }

    /// Into `target/tmp/e2e`, for people to look at.
    pub fn save_screenshot(&mut self, user: &User, name: &str) {
        let encoded = self.call("Page.captureScreenshot", json!({}));
        std::fs::write(user.home.join("screenshot"), encoded["data"].as_str().unwrap()).unwrap();
        let decode = user.run(&user.home, "sh", "-c");
        decode
            .with(|shell| {
                shell.arg("base64 -d screenshot > \"$0\"").arg(super::user::shared_folder().join(name))
            })
            .succeeds();
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut call = json!({"id": 1, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            call["sessionId"] = json!(session);
        }
        write!(self.commands, "{call}\0").unwrap();
        loop {
            let mut message = Vec::new();
            self.answers.read_until(0, &mut message).unwrap();
            assert_eq!(message.pop(), Some(0), "Chromium has ended");
            let mut message: Value = serde_json::from_slice(&message).unwrap();
            // The others are events.
            if message["id"] == 1 {
                return message["result"].take();
            }
        }
    }
}
