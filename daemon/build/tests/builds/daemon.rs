//! A stand-in for aprd's daemon, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use aprd_api::TestRun;
use aprd_host::{Address, Folders};

pub const MESSAGE: &str = "aprd: repairing \"CartTest\" [r1] \\ now";
const SECRET: &str = "0123abcd";

pub struct MockDaemon(Receiver<TestRun>);

impl MockDaemon {
    pub fn start(home: &Path) -> Self {
        let listener = listen(home);
        let (runs, received) = channel();
        thread::spawn(move || {
            for mut connection in listener.incoming().flatten() {
                runs.send(read_run(&connection)).unwrap();
                write!(connection, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{MESSAGE}", MESSAGE.len())
                    .unwrap();
            }
        });
        Self(received)
    }

    /// The runs since the last call.
    pub fn runs(&self) -> Vec<TestRun> {
        self.0.try_iter().collect()
    }

    pub fn only_run(&self) -> TestRun {
        let [run] = self.runs().try_into().expect("exactly one run");
        run
    }
}

/// Announces a port. Left alone, it is a daemon that never answers.
pub fn listen(home: &Path) -> TcpListener {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let address = Address { version: 1, pid: std::process::id(), port, secret: SECRET.into() };
    address.announce(&Folders { home: home.into(), cache: home.into() }).unwrap();
    listener
}

fn read_run(connection: &TcpStream) -> TestRun {
    let mut request = BufReader::new(connection);
    let head: Vec<String> =
        request.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    assert_eq!(head[0], "POST /api/runs HTTP/1.1");
    assert!(head.contains(&format!("Authorization: Bearer {SECRET}")));
    assert!(head.contains(&"Accept: text/plain".to_owned()));
    let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap();
    serde_json::from_reader(request.take(length.parse().unwrap())).unwrap()
}
