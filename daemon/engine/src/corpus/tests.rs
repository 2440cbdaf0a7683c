//! The corpus on real repositories and files.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use aprd_api::PairSource;
use aprd_host::UserError;
use aprd_syntax::Pair;
use tempfile::TempDir;

use super::*;

const AMPLE: Duration = Duration::from_secs(600);
const QUERY: &str = "return ledger.owed(guest) * nights;";

struct Scene {
    folders: Folders,
    root: PathBuf,
    _scratch: TempDir,
}

impl Scene {
    fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let base = scratch.path().canonicalize().unwrap();
        let scene = Self {
            folders: Folders { home: base.join("home"), cache: base.join("cache") },
            root: base.join("inn"),
            _scratch: scratch,
        };
        fs::create_dir_all(scene.root.join("src/test")).unwrap();
        scene.git(&["init"]);
        scene
    }

    fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").args(["-c", "user.name=t", "-c", "user.email=t@localhost"]);
        let output = git.args(arguments).current_dir(&self.root).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    fn commit(&self, file: &str, statement: &str) -> String {
        fs::write(self.root.join(file), format!("class A {{\n  int f() {{\n    {statement}\n  }}\n}}\n"))
            .unwrap();
        self.git(&["add", "."]);
        self.git(&["commit", "-m", "Change\n\nMore."]);
        self.git(&["rev-parse", "HEAD"])
    }

    fn nearest(&self, corpus: &mut Corpus) -> PastPair {
        corpus.catch_up(&self.folders, &self.root, AMPLE, &Cancel::default()).unwrap();
        corpus.nearest(QUERY, &Symptoms::default(), 1).unwrap()[0].past.clone()
    }

    fn counts(&self, kind: SourceKind) -> (usize, usize) {
        let listed = list(&self.folders, Some(&self.root)).unwrap();
        listed.iter().find(|source| source.kind == kind).map(|source| (source.pairs, source.commits)).unwrap()
    }

    fn add_file(&self, bytes: &[u8]) -> Result<(SourceSummary, usize)> {
        fs::write(self.root.join("pairs.jsonl"), bytes).unwrap();
        add(&self.folders, &self.root.join("pairs.jsonl"), &Cancel::default())
    }
}

#[test]
fn history_is_mined_once_without_tests_and_a_stopped_run_is_taken_up() {
    let (scene, mut corpus) = (Scene::new(), Corpus::default());
    scene.commit("src/A.java", "return ledger.owed(guest);");
    assert_eq!(scene.nearest(&mut corpus).source, PairSource::Starter);
    let fix = scene.commit("src/A.java", "return ledger.owedWithTax(guest);");
    scene.commit("src/test/B.java", "return 1;");
    scene.commit("src/test/B.java", "return 2;");

    corpus.catch_up(&scene.folders, &scene.root, Duration::ZERO, &Cancel::default()).unwrap();
    assert_eq!(scene.counts(SourceKind::History), (0, 1));
    for corpus in [&mut corpus, &mut Corpus::default()] {
        let found = scene.nearest(corpus);
        assert_eq!((found.commit, found.title.as_str()), (Some(fix.clone()), "Change"));
        assert_eq!(scene.counts(SourceKind::History), (1, 4));
    }
}

#[test]
fn a_change_that_is_learnt_is_retrieved_until_it_is_forgotten() {
    let (scene, mut corpus) = (Scene::new(), Corpus::default());
    let before = scene.commit("src/A.java", "return ledger.owed(guest);");
    let after = scene.commit("src/A.java", "return ledger.paid(guest);");
    scene.git(&["reset", "--hard", &before]);
    for _ in 0..2 {
        learn_change(&scene.folders, &scene.root, [&before, &after], PairSource::Applied, "r1.1", None)
            .unwrap();
    }
    assert_eq!(
        (scene.nearest(&mut corpus).source, scene.counts(SourceKind::Learnt).0),
        (PairSource::Applied, 1)
    );
    forget_change(&scene.folders, &scene.root, &after).unwrap();
    assert_eq!(scene.nearest(&mut corpus).source, PairSource::Starter);
}

#[test]
fn a_file_is_read_however_it_was_saved_and_serves_until_it_is_removed() {
    let (scene, mut corpus) = (Scene::new(), Corpus::default());
    scene.commit("src/A.java", "return 1;");
    let text = "{\"bug\": \"return ledger.owed(guest);\", \"fix\": \"return ledger.paid(guest);\", \"title\": \"é\"}\r\n\r\n\
        {\"bug\": \"a();\", \"fix\": \"a( );\", \"other\": 1}";
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        text.into(),
        format!("\u{feff}{text}").into_bytes(),
        text.chars().map(|letter| letter as u8).collect(),
        utf16,
    ] {
        let (listed, skipped) = scene.add_file(&bytes).unwrap();
        assert_eq!((listed.pairs, skipped, scene.nearest(&mut corpus).title.as_str()), (1, 1, "é"));
    }
    remove(&scene.folders, &scene.root.join("pairs.jsonl")).unwrap();
    assert_eq!(scene.nearest(&mut corpus).source, PairSource::Starter);
}

#[test]
fn a_bad_line_is_named_and_the_earlier_pairs_stay() {
    let scene = Scene::new();
    scene.add_file(br#"{"bug": "go(1);", "fix": "go(2);"}"#).unwrap();
    let error =
        scene.add_file(b"{\"bug\": \"go(1);\", \"fix\": \"go(3);\"}\n{\"bug\": \"go();\"}").unwrap_err();
    assert!(error.downcast::<UserError>().unwrap().cause.contains("line 2: missing field `fix`"));
    assert_eq!(scene.counts(SourceKind::File).0, 1);
}

#[test]
fn a_line_that_was_cut_off_costs_only_itself() {
    let scene = Scene::new();
    let store = CorpusStore::at(&scene.folders, SourceKind::Learnt, &scene.root);
    let origin = mining::Origin { source: PairSource::Seen, commit: None, title: "", failure: None };
    let entries = [origin.entry(Pair { bug: "a();".into(), fix: "b();".into() })];
    let (_lock, file) = (store.lock().unwrap(), store.folder.join("pairs.jsonl"));
    store.append(&entries).unwrap();
    let whole = fs::read(&file).unwrap();
    for cut in 0..whole.len() - 1 {
        fs::write(&file, [&whole[..], &whole[..cut]].concat()).unwrap();
        store.append(&entries).unwrap();
        assert_eq!(store.entries().unwrap().len(), 2, "cut at {cut}");
    }
}
