//! A chat server on the loopback interface that gives scripted answers.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Clone)]
pub enum Answer {
    /// The text, and why it ended.
    Reply(String, &'static str),
    /// A status line, perhaps with headers after it, and a body.
    Raw(String, String),
    /// The connection stays open.
    Silence,
}

#[derive(Clone, Default)]
pub struct ScriptedEndpoint {
    pub url: String,
    /// The last one is repeated.
    answers: Arc<Mutex<VecDeque<Answer>>>,
    /// Each one's head and body.
    requests: Arc<Mutex<Vec<(String, Value)>>>,
}

impl ScriptedEndpoint {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint =
            Self { url: format!("http://{}/v1", listener.local_addr().unwrap()), ..Self::default() };
        let served = endpoint.clone();
        thread::spawn(move || {
            let mut open = Vec::new();
            for stream in listener.incoming().flatten() {
                served.serve(&stream);
                open.push(stream);
            }
        });
        endpoint
    }

    pub fn will_answer(&self, answers: impl Into<VecDeque<Answer>>) {
        *self.answers.lock().unwrap() = answers.into();
    }

    /// Those since the last call.
    pub fn requests(&self) -> Vec<(String, Value)> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }

    fn serve(&self, mut stream: &TcpStream) {
        let (mut reader, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") {
            if reader.read_line(&mut head).unwrap_or(0) == 0 {
                return;
            }
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let body = serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
        self.requests.lock().unwrap().push((head, body));
        let mut answers = self.answers.lock().unwrap();
        let (status, body) = match if answers.len() > 1 {
            answers.pop_front()
        } else {
            answers.front().cloned()
        } {
            None | Some(Answer::Silence) => return,
            Some(Answer::Raw(status, body)) => (status, body),
            Some(Answer::Reply(text, reason)) => {
                let choice =
                    json!({"message": {"role": "assistant", "content": text}, "finish_reason": reason});
                ("200 OK".into(), json!({"choices": [choice], "usage": {"total_tokens": 1000}}).to_string())
            }
        };
        let _ = write!(
            stream,
            "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
    }
}
