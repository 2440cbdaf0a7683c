use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use super::BODY_LIMIT_BYTES;
use crate::server::Server;
use crate::service::Role;
use crate::testing::TestService;

const WELCOME: &str = "Host: {own}\nAuthorization: Bearer {secret}";

/// A stand-in, so that nothing it is sent gets run.
struct Served {
    host: Server,
    fixture: TestService,
}

impl Served {
    fn start() -> Self {
        let fixture = TestService::with_role(Role::Command);
        Self { host: Server::start(fixture.service.clone()).unwrap(), fixture }
    }

    /// In `head`, `{own}` stands for the server's address and `{secret}` for its secret.
    fn open(&self, head: &str, body: &str) -> TcpStream {
        let address = self.host.address();
        let own = format!("127.0.0.1:{}", address.port);
        let head = head.replacen('\n', " HTTP/1.1\n", 1).replace('\n', "\r\n");
        let head = head.replace("{own}", &own).replace("{secret}", &address.secret);
        let mut stream = TcpStream::connect(own).unwrap();
        stream.write_all(format!("{head}\r\nConnection: close\r\n\r\n{body}").as_bytes()).unwrap();
        stream
    }

    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let mut response = String::new();
        self.open(head, body).read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn post_run(&self, body: &str) -> (u16, String) {
        self.send(&format!("POST /api/runs\n{WELCOME}\nContent-Length: {}", body.len()), body)
    }
}

#[test]
fn every_route_with_data_needs_the_secret() {
    let server = Served::start();
    let reads =
        ["ping", "status", "events", "repairs/r1", "page-key"].map(|route| format!("GET /api/{route}"));
    let writes = "runs repairs checks repairs/r1/cancel show apply undo dismiss restore forget watch unwatch pause resume start stop";
    for request in reads.into_iter().chain(writes.split(' ').map(|route| format!("POST /api/{route}"))) {
        for credentials in ["", "\nAuthorization: Bearer ", "\nAuthorization: Bearer {secret}0"] {
            assert_eq!(
                server.send(&format!("{request}\nHost: {{own}}{credentials}"), "").0,
                401,
                "{request}"
            );
        }
    }
    assert_eq!(server.send(&format!("GET /api/status\n{WELCOME}"), "").0, 200);
    assert_eq!(server.send("GET /api/status?secret={secret}\nHost: {own}", "").0, 200);
    assert_eq!(server.send("POST /api/pause?secret={secret}\nHost: {own}", "").0, 401);
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_with_the_secret() {
    let server = Served::start();
    for (headers, status) in [
        ("Host: {own}\nOrigin: http://{own}", 200),
        ("Host: elsewhere.example", 403),
        ("Host: {own}.example", 403),
        ("Host: {own}\nOrigin: http://elsewhere.example", 403),
        ("Host: {own}\nOrigin: http://{own}0", 403),
        ("Host: {own}\nOrigin: null", 403),
    ] {
        for path in ["/", "/api/status"] {
            let head = format!("GET {path}\nAuthorization: Bearer {{secret}}\n{headers}");
            assert_eq!(server.send(&head, "").0, status, "{path} with {headers}");
        }
    }
}

#[test]
fn the_page_comes_with_a_strict_policy_and_without_the_secret() {
    let server = Served::start();
    let (status, response) = server.send("GET /\nHost: {own}", "");
    assert_eq!(status, 200);
    assert!(response.contains("content-security-policy: default-src 'none'"));
    assert!(!response.contains(&server.host.address().secret));
}

#[test]
fn an_oversized_body_is_refused_before_it_is_read() {
    let head = format!("POST /api/runs\n{WELCOME}\nContent-Length: {}", BODY_LIMIT_BYTES + 1);
    let (status, response) = Served::start().send(&head, "");
    assert!(status == 413 && response.contains("larger than 64 MiB"), "{response}");
}

#[test]
fn a_plugin_gets_the_messages_as_plain_lines() {
    let server = Served::start();
    let failed = serde_json::json!({"class": "T", "name": "a", "outcome": "failed"});
    let run = serde_json::json!({"directory": server.fixture.root, "results": [failed]}).to_string();
    let head = format!("POST /api/runs\n{WELCOME}\nAccept: text/plain\nContent-Length: {}", run.len());
    let (status, response) = server.send(&head, &run);
    let body = response.split_once("\r\n\r\n").unwrap().1;
    assert!(status == 200 && body.starts_with("aprd: "), "{response}");
}

#[test]
fn a_bad_run_gets_its_cause_and_a_fitting_status() {
    let server = Served::start();
    let in_folder = |folder: &std::path::Path| {
        serde_json::json!({"directory": folder, "reports": ["cut.xml"]}).to_string()
    };
    server.fixture.write("cut.xml", "<testsuite><testcase");
    for (body, status, cause) in [
        ("{cut".into(), 400, "Cannot read the request"),
        ("{}".into(), 400, "no absolute directory"),
        (r#"{"version": 99}"#.into(), 400, "version 99"),
        (in_folder(&server.fixture.root), 400, "cut.xml"),
        (in_folder(&server.fixture.service.folders.home), 422, "git repository"),
    ] {
        let (answered, response) = server.post_run(&body);
        assert!(answered == status && response.contains(cause), "{body}: {response}");
    }
}

#[test]
fn a_posted_run_reaches_the_event_stream_which_ends_with_the_server() {
    let server = Served::start();
    let mut events =
        BufReader::new(server.open(&format!("GET /api/events\n{WELCOME}"), "")).lines().map(Result::unwrap);
    events.find(|line| line == ": open").unwrap();
    for run in ["-a", "+a"] {
        let (status, response) =
            server.post_run(&serde_json::to_string(&server.fixture.described(run)).unwrap());
        assert!(status == 200 && !response.contains(&server.host.address().secret), "{response}");
    }
    assert!(
        events.any(|line| line.contains(r#""repair":"r1""#) && line.contains(r#""outcome":"superseded""#))
    );
    server.host.stop().unwrap();
    assert!(events.any(|line| line == "0"), "the last chunk must come");
}

#[test]
fn the_pages_key_outlasts_the_server_and_starts_nothing_and_a_taken_port_ends_it() {
    let mut server = Served::start();
    let response = server.send(&format!("GET /api/page-key\n{WELCOME}"), "").1;
    let body: serde_json::Value = serde_json::from_str(response.lines().last().unwrap()).unwrap();
    let key = format!("Host: {{own}}\nAuthorization: Bearer {}", body["key"].as_str().unwrap());
    let first = server.host.address().clone();
    for request in
        ["POST /api/runs", "POST /api/repairs", "POST /api/checks", "POST /api/watch", "GET /api/page-key"]
    {
        assert_eq!(server.send(&format!("{request}\n{key}"), "").0, 401, "{request}");
    }

    for (is_taken, status) in [(false, 200), (true, 401)] {
        let Served { host, fixture } = server;
        host.stop().unwrap();
        let _other = is_taken.then(|| std::net::TcpListener::bind(("127.0.0.1", first.port)).unwrap());
        server = Served { host: Server::start(fixture.service.clone()).unwrap(), fixture };
        assert_eq!(server.send(&format!("GET /api/status\n{key}"), "").0, status);
        assert_eq!(server.host.address().port != first.port, is_taken);
        assert_ne!(server.host.address().secret, first.secret);
    }
}
