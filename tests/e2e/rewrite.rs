//! The `rewrite` generator, through an endpoint and with a local model.

use std::fs;
use std::net::TcpListener;

use aprd_api::{GeneratorName, PatchStatus, Repair};
use serde_json::Value;

use crate::support::endpoint::{Answer, ScriptedEndpoint};
use crate::support::gate::{assert_fixed, assert_notes, gate};
use crate::support::{Project, Tool, User, files_below, installed, source_of, wait_for};

const KEY: &str = "k3y-of-me";
const SECRET: &str = "s3cret-of-the-project";
const SMALL_MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";
const REWRITE: &str = "repair --only rewrite --json";
const MEDIAN: &str = "  /** The middle one by size, or the mean of the two in the middle. */
  static double of(int[] values) {
    return values[values.length / 2]; // Enough for now.
  }";
const RIGHT: &str = "int[] sorted = values.clone();
    Arrays.sort(sorted);
    int middle = sorted.length / 2;
    if (sorted.length % 2 == 0) {
        return (sorted[middle - 1] + sorted[middle]) / 2.0;
    }
    return sorted[middle];";

/// Its fix needs several new lines.
fn median(user: &User) -> Project<'_> {
    let project = Project::blank(user, Tool::Maven);
    project.write_class("Median", &format!("  static final String UNIT = \"{SECRET}\";\n\n{MEDIAN}"));
    project.write_tests(
        "MedianTest",
        "@Test void ofOne() {\n  assertEquals(4.0, Median.of(new int[] {4}));\n}\n\
         @Test void ofAnEvenNumber() {\n  assertEquals(2.5, Median.of(new int[] {9, 2, 1, 3}));\n}",
    );
    project.start_here();
    project
}

fn rewritten(body: &str) -> Answer {
    let code = format!("static double of(int[] values) {{\n    {body}\n}}");
    Answer::Reply(
        format!("The values are not sorted.\n\nMedian.java:\n```java\n{code}\n```\nThat is all."),
        "stop",
    )
}

fn last_message(request: &(String, Value)) -> &str {
    request.1["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}

#[test]
fn wrong_answers_get_their_verdicts_and_the_right_one_is_confirmed_after_the_budget() {
    let (endpoint, proxy) = (ScriptedEndpoint::start(), ScriptedEndpoint::start());
    let user = User::new()
        .with_variable("MODEL_PASS", KEY)
        .with_variable("SHOP_TOKEN", SECRET)
        .with_variable("OPENAI_API_KEY", "another-key")
        .with_variable("http_proxy", proxy.url.trim_end_matches("/v1"))
        .with_variable("no_proxy", "")
        .with_variable("NO_PROXY", "");
    let project = median(&user);
    project.aprd(REWRITE).exits(3).says("aprd model endpoint");
    project.aprd(&format!("model endpoint {} --model large --key-env MODEL_PASS", endpoint.url)).succeeds();
    project.aprd("status").succeeds().says(&format!("goes to large at {}, on this machine", endpoint.url));
    let shown: Value = project.aprd("model prompt --json").succeeds().json();
    assert!(endpoint.requests().is_empty());

    let crashing = "if (values[0] == 4) return 4;\n    return (values[1] + values[3]) / 2.0;";
    endpoint.will_answer(["return middle;", "return values[0];", crashing, RIGHT].map(rewritten));
    let repair: Repair =
        project.aprd(&format!("{REWRITE} --budget 1 --prompts sent.jsonl")).succeeds().json();
    let patch = &repair.patches[0];
    assert_eq!((patch.generator, patch.status), (GeneratorName::Rewrite, PatchStatus::Confirmed));
    let wanted = project
        .read(&source_of("Median"))
        .replace("app;\n", "app;\n\nimport java.util.Arrays;\n")
        .replace("return values[values.length / 2];", &RIGHT.replace("        ", "      "));
    assert_eq!(project.patched(patch), wanted);
    assert_eq!(repair.stats.rewrite_tokens, 4000);

    let requests = endpoint.requests();
    assert_eq!(requests[0].1["messages"], shown["prompts"][0]["messages"]);
    let first = last_message(&requests[0]);
    for part in ["expected: <2.5> but was: <1.0>", MEDIAN, "values = ", "A past fix", "${SHOP_TOKEN}"] {
        assert!(first.contains(part), "{part} is missing from {first}");
    }
    let verdicts = ["cannot find symbol", "but was: <9.0>", "now gives ArrayIndexOutOfBoundsException"];
    assert_eq!(requests.len(), 4);
    for (request, verdict) in requests[1..].iter().zip(verdicts) {
        assert!(last_message(request).contains(verdict), "{}", last_message(request));
    }
    for (logged, (head, body)) in project.read("sent.jsonl").lines().zip(&requests) {
        assert_eq!(serde_json::from_str::<Value>(logged).unwrap()["messages"], body["messages"]);
        assert!(head.contains(&format!("Bearer {KEY}\r")) && !body.to_string().contains(SECRET));
    }
    assert!(proxy.requests().is_empty());

    project.aprd("model endpoint --remove").succeeds();
    project.aprd(REWRITE).exits(3);
    project.write("aprd.toml", format!("endpoint = {:?}", endpoint.url));
    project.aprd("repair").exits(2).says("there is no setting `endpoint`");
    assert!(endpoint.requests().is_empty());
}

#[test]
#[ignore = "tests/run --full"]
fn each_fault_of_a_server_gets_a_true_note_and_no_key_is_kept() {
    let (endpoint, elsewhere) = (ScriptedEndpoint::start(), ScriptedEndpoint::start());
    let user = User::new().with_variable("MODEL_PASS", KEY);
    let project = median(&user);
    let choose = |flags: &str| {
        project.aprd(&format!("model endpoint {} --model large {flags}", endpoint.url)).succeeds()
    };
    let raw = |status: &str, body: &str| Answer::Raw(status.into(), body.into());
    project.aprd("start").succeeds();
    choose("--key-env MODEL_PASS --timeout 8");
    // These are not answered from the store, so they need no --fresh.
    for (answer, note) in [
        (raw("429 Too Many Requests", "Slow down."), "a rate limit (HTTP 429). Slow down."),
        (raw("503 Service Unavailable", "<p>Loading</p>"), "an error of its own (HTTP 503)"),
        (
            raw("401 Unauthorized", &format!(r#"{{"error": {{"code": 401, "message": "{KEY}?"}}}}"#)),
            "a refusal of the key",
        ),
        (raw(&format!("307 Moved\r\nLocation: {}/chat/completions", elsewhere.url), ""), "a redirection"),
        (raw("200 OK", r#"{"choices": [{"mess"#), "no chat completion"),
        (Answer::Silence, "did not answer within 8 seconds"),
    ] {
        endpoint.will_answer([answer]);
        assert_notes(&project.aprd(REWRITE).exits(1).json(), note);
    }
    assert!(elsewhere.requests().is_empty());

    let Answer::Reply(right, _) = rewritten(RIGHT) else { unreachable!() };
    let renamed = r#"{"error": {"message": "Use 'max_completion_tokens' instead."}}"#;
    endpoint.requests();
    endpoint.will_answer([
        Answer::Reply(right, "length"),
        Answer::Reply(String::new(), "stop"),
        raw("429 Too Many Requests", r#"{"error": {"message": "Soon."}}"#),
        raw("400 Bad Request", renamed),
        rewritten(RIGHT),
    ]);
    let repair: Repair = project.aprd(REWRITE).succeeds().json();
    assert_notes(&repair, "was cut off");
    assert_notes(&repair, "was empty");
    assert_eq!(endpoint.requests()[4].1["max_completion_tokens"], 4096);

    choose("--max-tokens 2000");
    endpoint.will_answer([rewritten("return 0;")]);
    let repair: Repair = project.aprd(REWRITE).exits(1).json();
    assert_notes(&repair, "only 2000 tokens");
    assert!((1000..=2000).contains(&repair.stats.rewrite_tokens), "{repair:#?}");
    endpoint.requests();
    choose("--key-env NOT_SET");
    assert_notes(&project.aprd(REWRITE).exits(1).json(), "NOT_SET is not set");
    assert!(endpoint.requests().is_empty());

    project.aprd("stop").succeeds();
    for (path, bytes) in files_below(&user.aprd_home()) {
        assert!(!String::from_utf8_lossy(&bytes).contains(KEY), "{}", path.display());
    }
}

#[test]
#[ignore = "tests/run --full"]
fn the_other_generators_repair_while_the_server_is_down() {
    let (user, endpoint) = (User::new(), ScriptedEndpoint::start());
    let project = gate(&user, Tool::Maven);
    project.start_here();
    project.aprd(&format!("model endpoint {} --model large", endpoint.url)).succeeds();
    for answer in [Answer::Silence, Answer::Raw("500 Broken".into(), String::new())] {
        endpoint.will_answer([answer]);
        assert_fixed(&project.aprd("repair --first --fresh --json").succeeds().json());
    }
}

#[test]
#[ignore = "tests/run --full"]
fn a_real_llama_server_is_asked_and_its_replies_are_read() {
    let user = User::new().with_variable("MODEL_PASS", KEY);
    let project = median(&user);
    let [server, model] = &installed("APRD_TEST_LLAMA")[..] else { panic!("a server and a model") };
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    // A model this small would not find the fix, so the server's grammar holds it to that text.
    let Answer::Reply(right, _) = rewritten(RIGHT) else { unreachable!() };
    fs::write(user.home.join("fix.gbnf"), format!("root ::= {right:?}")).unwrap();
    let flags = format!("--host 127.0.0.1 --port {port} --api-key {KEY} --grammar-file fix.gbnf --model");
    let _server = user.run(&user.home, server, &flags).with(|command| command.arg(model)).start();
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    wait_for("the server", || {
        agent.get(format!("http://127.0.0.1:{port}/health")).call().map_err(|it| it.to_string())
    });
    let choose = format!("model endpoint http://127.0.0.1:{port}/v1 --model small");

    project.aprd(&choose).succeeds();
    assert_notes(&project.aprd(REWRITE).exits(1).json(), "a refusal of the key (HTTP 401)");
    project.aprd(&format!("{choose} --key-env MODEL_PASS")).succeeds();
    let repair: Repair = project.aprd(REWRITE).succeeds().json();
    assert!(repair.patches[0].diff.contains("Arrays.sort(sorted);"), "{repair:#?}");
    assert!((300..2000).contains(&repair.stats.rewrite_tokens), "{repair:#?}");
}

#[test]
fn a_local_model_is_asked_until_it_is_removed() {
    let user = User::new();
    let project = median(&user);
    project.aprd("model author no/such-model").exits(3).says("no/such-model");
    project.aprd(&format!("model author {SMALL_MODEL}")).succeeds().says("code is sent nowhere");
    project.aprd("status").succeeds().says(SMALL_MODEL);
    project.aprd("doctor").finish().says(&format!("{SMALL_MODEL} rewrites methods"));

    // It is too small to find the fix.
    let repair: Repair = project.aprd(&format!("{REWRITE} --prompts sent.jsonl")).exits(1).json();

    assert_notes(&repair, &format!("{SMALL_MODEL} gave no fix that holds"));
    assert!(repair.stats.rewrite_tokens > 300 && !repair.stats.rewrite_failed, "{repair:#?}");
    assert!(project.read("sent.jsonl").contains("values.length / 2"));
    project.aprd("model author --remove").succeeds();
    project.aprd(REWRITE).exits(3);
}

#[test]
#[ignore = "tests/run --full"]
fn a_local_model_writes_a_fix_of_several_new_lines() {
    let user = User::new();
    let project = median(&user);
    // This model adds either the sorting or the mean, and never both.
    let source = "src/main/java/app/Median.java";
    project.write(source, project.read(source).replace("values", "sorted"));
    project.replace("src/test/java/app/MedianTest.java", "{9, 2, 1, 3}", "{1, 2, 3, 9}");
    project.start_here();
    project.aprd("model author HuggingFaceTB/SmolLM2-1.7B-Instruct").succeeds();

    let repair: Repair = project.aprd(REWRITE).succeeds().json();

    let patch = &repair.patches[0];
    assert_eq!((patch.generator, patch.status), (GeneratorName::Rewrite, PatchStatus::Confirmed));
    let added = patch.diff.lines().filter(|line| line.starts_with("+ ")).count();
    assert!(added >= 3 && patch.diff.contains("% 2"), "{}", patch.diff);
}
