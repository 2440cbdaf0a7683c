//! Reading JUnit XML. The files in `reports/` are Gradle's and Surefire's for the same test classes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use aprd_api::TestOutcome::{self, Failed, Flaky, Passed, Skipped};
use aprd_api::{ErrorCategory, TestResult, TestRun, TestTask};
use aprd_build::report::{MAX_DEPTH, MAX_MESSAGE_CHARS, read_dirs, read_files};
use aprd_host::UserError;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reports").join(name)
}

fn read(content: impl AsRef<[u8]>) -> Result<Vec<TestResult>, UserError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, content).unwrap();
    read_files(&[file.path().to_owned()]).map_err(|error| error.downcast().unwrap())
}

fn summary(results: &[TestResult]) -> Vec<(&str, TestOutcome)> {
    results.iter().map(|result| (result.name.as_str(), result.outcome)).collect()
}

/// Each case is a name, and after a `!` the method that it fails in.
fn outcomes(cases: &[&str]) -> Vec<TestOutcome> {
    let case = |case: &&str| match case.split_once('!') {
        Some((name, method)) => {
            format!("<testcase name='{name}'><failure>E\n\tat a.T.{method}(T.java:1)</failure></testcase>")
        }
        None => format!("<testcase name='{case}'/>"),
    };
    let report = format!("<testsuite name='a.T'>{}</testsuite>", cases.iter().map(case).collect::<String>());
    read(report).unwrap().iter().map(|result| result.outcome).collect()
}

#[test]
fn gradles_reports_keep_namesakes_apart() {
    let results = read_dirs(&[fixture("gradle"), fixture("missing")]).unwrap();
    let expected = [
        ("nested", Passed),
        ("[1] 1", Failed),
        ("[2] 2", Passed),
        ("[1] 1", Passed),
        ("[2] 2", Passed),
        ("café", Failed),
        ("disabled", Skipped),
        ("adds up", Passed),
        ("flaky", Failed),
        ("throwing", Failed),
        ("", Failed),
    ];
    assert_eq!(summary(&results), expected);
    assert_eq!(
        (results[0].id(), results[10].id()),
        ("shop.MixedTest$Inner#nested".into(), "shop.SetUpTest".into())
    );
    assert!(results[5].message.as_ref().unwrap().ends_with("crème & <brûlée> ?[1m 😀"));
    assert_eq!(results[1].duration_ms, 174);
}

#[test]
fn surefires_reruns_count_once() {
    let results = read_dirs(&[fixture("surefire")]).unwrap();
    let not_passed: Vec<_> =
        summary(&results).into_iter().filter(|(_, outcome)| *outcome != Passed).collect();
    let expected = [
        ("aEven(int)[1]", Failed),
        ("café", Failed),
        ("disabled", Skipped),
        ("flaky", Flaky),
        ("throwing", Failed),
        ("", Failed),
    ];
    assert_eq!((results.len(), not_passed), (11, expected.to_vec()));
    assert_eq!(results[9].message.as_deref(), Some("java.lang.IllegalStateException"));
}

#[test]
fn the_public_samples_beside_the_repository_read_as_listed() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/junit-xml");
    let Ok(table) = fs::read_to_string(folder.join("expected.tsv")) else {
        return eprintln!("there are no samples at {}", folder.display());
    };
    for row in table.lines().skip(1) {
        let columns: Vec<_> = row.split('\t').collect();
        let counts = read_files(&[folder.join(columns[0])]).map(|results| {
            [Failed, Skipped, Flaky]
                .map(|wanted| results.iter().filter(|test| test.outcome == wanted).count().to_string())
        });
        assert_eq!(counts.unwrap_or(["NA"; 3].map(String::from)), columns[2..5], "{}", columns[0]);
    }
}

#[test]
fn a_test_is_flaky_only_if_it_passed_after_failing() {
    assert_eq!(outcomes(&["a()!a", "b()", "a()!a", "a()"]), [Flaky, Passed]);
    assert_eq!(outcomes(&["a", "a!a"]), [Failed]);
    assert_eq!(outcomes(&["a!a", "a!a"]), [Failed]);
    assert_eq!(outcomes(&["adds up!a", "other one", "adds up"]), [Flaky, Passed]);
}

#[test]
fn a_display_name_is_merged_only_where_the_report_shows_retries() {
    assert_eq!(outcomes(&["adds up", "adds up"]), [Passed, Passed]);
    assert_eq!(outcomes(&["adds up!a", "adds up", "new one"]), [Failed, Passed, Passed]);
    assert_eq!(outcomes(&["adds up!a", "adds up!b"]), [Failed, Failed]);
    assert_eq!(outcomes(&["[1] x!a", "[2] y", "[1] x", "[2] y"]), [Failed, Passed, Passed, Passed]);
    assert_eq!(outcomes(&["[1] x!a", "[2] y", "[1] x!a", "[2] y", "[1] x", "[2] y"]), [Flaky, Passed]);
    assert_eq!(outcomes(&["[1] x", "[2] y!a", "[2] y"]), [Passed, Flaky]);
}

#[test]
fn every_encoding_reads_alike_whatever_is_declared() {
    let text = |declared: &str| {
        let padding = "é".repeat(70_000);
        format!(
            "<?xml version='1.0' encoding='{declared}'?>\r\n<testsuite><!--{padding}--><testcase name='café'/></testsuite>"
        )
    };
    for text in ["UTF-8", "ISO-8859-1", "UTF-16"].map(text) {
        let marked = format!("\u{feff}{text}");
        let mut files: Vec<Vec<u8>> = vec![text.chars().map(|c| c as u8).collect()];
        for text in [&text, &marked] {
            files.push(text.clone().into());
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        for file in files {
            assert_eq!(summary(&read(file).unwrap()), [("café", Passed)]);
        }
    }
}

#[test]
fn bad_references_and_attributes_cost_only_themselves() {
    let results = read(
        "<testsuite name='T'><testcase name='&#xD83D;&#xDE00;&#0;&nbsp;&#99999999999; & x' time='1,234.5'>\
         <failure>a & b &#xZZ; &lt;</failure></testcase><testcase name='b' time='0,25'/><testcase name='c' time='?'/></testsuite>",
    )
    .unwrap();
    assert_eq!(results[0].name, "😀\u{fffd}&nbsp;&#99999999999; & x");
    assert_eq!(results[0].message.as_deref(), Some("a & b &#xZZ; <"));
    assert_eq!(results.iter().map(|result| result.duration_ms).collect::<Vec<_>>(), [1_234_500, 250, 0]);
}

#[test]
fn long_texts_are_cut_without_losing_what_follows() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..40 {
        let mut long = |pieces: &[&str]| {
            let count = *random.choice(&[3, 11_000, 16_384, 32_768, 50_000]).unwrap() + random.usize(..4);
            (0..count).map(|_| *random.choice(pieces).unwrap()).collect::<String>()
        };
        let message = long(&["é", "&amp;", "😀", ">", "'"]);
        let text = long(&["é", "&lt;", "\"", "]", ">"]);
        let section = long(&["é", "]", "<", " >", "] >", "&"]);
        let comment = long(&["é", "- ", "<", " >", "'"]);
        let results = read(format!(
            "<testsuite><testcase name='a'><error message=\"{message}\">{text}</error>\
             <system-out><![CDATA[{section}]]></system-out></testcase><!--{comment}--><testcase name='b'/></testsuite>"
        ))
        .unwrap();
        assert_eq!(summary(&results), [("a", Failed), ("b", Passed)]);
        let kept = results[0].message.as_ref().unwrap().trim_end_matches('…');
        assert_eq!(kept, message.replace("&amp;", "&").chars().take(MAX_MESSAGE_CHARS).collect::<String>());
    }
}

#[test]
fn a_report_that_is_cut_anywhere_is_called_incomplete() {
    let whole = fs::read(fixture("surefire/TEST-shop.MixedTest.xml")).unwrap();
    for length in 0..whole.trim_ascii_end().len() {
        let problem = read(&whole[..length]).unwrap_err();
        assert!(
            problem.kind == ErrorCategory::Usage && problem.cause.contains("cut off"),
            "{length}: {problem}"
        );
    }
}

#[test]
fn damaged_reports_are_read_or_refused_but_never_crash() {
    let whole = fs::read(fixture("gradle/TEST-shop.MixedTest.xml")).unwrap();
    let mut random = fastrand::Rng::with_seed(11);
    let refused = (0..600).filter(|_| {
        let mut damaged = whole.clone();
        for _ in 0..random.usize(1..6) {
            damaged[random.usize(..whole.len())] = *random.choice(b"<>&\"'/]![\0\xff\xc3;#").unwrap();
        }
        read(damaged).is_err()
    });
    assert!((1..600).contains(&refused.count()));
}

#[test]
fn other_files_and_those_past_a_limit_are_refused_by_name() {
    let cause = |content: String| read(content).unwrap_err().cause;
    assert!(cause("<project/>".into()).contains("not a JUnit XML report"));
    assert!(cause("Tests run: 3".into()).contains("not a JUnit XML report"));
    assert!(cause("<testsuite></testcase>".into()).contains("not well-formed"));
    assert!(cause("<testsuite>".repeat(MAX_DEPTH + 1)).contains("nests more than"));
    assert!(cause(format!("<testsuite {}/>", "a='b' ".repeat(200_000))).contains("longer than 1 MiB"));
}

#[test]
fn tasks_that_share_a_folder_get_their_own_fresh_reports() {
    let folder = tempfile::tempdir().unwrap();
    for (name, written) in [("stale", 900_500), ("first", 1_001_995), ("second", 1_003_500)] {
        let file = folder.path().join(format!("TEST-{name}.xml"));
        fs::write(&file, format!("<testsuite><testcase name='{name}'/></testsuite>")).unwrap();
        File::open(file).unwrap().set_modified(UNIX_EPOCH + Duration::from_millis(written)).unwrap();
    }
    let task = |started_at_ms| TestTask {
        started_at_ms,
        report_dirs: vec![folder.path().into()],
        ..TestTask::default()
    };
    let mut run =
        TestRun { started_at_ms: 1_000_000, tasks: vec![task(0), task(1_002_000)], ..TestRun::default() };
    aprd_build::fill_results(&mut run).unwrap();
    assert_eq!(summary(&run.tasks[0].results), [("first", Passed)]);
    assert_eq!(summary(&run.tasks[1].results), [("second", Passed)]);
}
