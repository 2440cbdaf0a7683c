//! The guard in a real JVM, with no confinement of the kernel's beneath it.

use std::collections::BTreeMap;
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use aprd_build::Resolver;
use aprd_host::guard::{Access, Attempt, Guard, explain};
use aprd_host::{Cancel, Folders, JavaSource, Jdk, process};

struct Bench {
    jdk: Jdk,
    root: PathBuf,
    /// Whether a tool runs the effects in its own JVM.
    is_in_a_tool: bool,
    _scratch: tempfile::TempDir,
}

struct Tried {
    done: Vec<String>,
    denied: Vec<String>,
    attempts: Vec<Attempt>,
}

impl Bench {
    fn new(jdk: &Jdk) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        for folder in ["inside", "outside"] {
            fs::create_dir(root.join(folder)).unwrap();
            for number in 0..40 {
                fs::write(root.join(folder).join(format!("file{number}")), "kept").unwrap()
            }
        }
        Self { jdk: jdk.clone(), root, is_in_a_tool: false, _scratch: scratch }
    }

    fn run(&self, kind: &str, folder: &str, port: u16, allow: &[String]) -> Tried {
        let (folders, inside) = (Folders::from_environment().unwrap(), self.root.join("inside"));
        let source = JavaSource {
            path: Path::new("Effects.java"),
            text: include_bytes!("fixtures/effects/Effects.java"),
        };
        let classes = self.jdk.compile(&folders, "effects", &[source], &[]).unwrap();
        let guard = Guard::build(&folders, &Resolver::new(&folders, None), &self.jdk).unwrap();
        let allowed = Access::all(allow, false).unwrap();
        let mut post = guard.post(&self.root.join("guard"), std::slice::from_ref(&inside), &allowed).unwrap();
        let mut java = self.jdk.tool("java");
        // The JVM takes the JDK's own classes on trust, and would crash on a bad hook rather than say so.
        java.args(["-Xverify:all", &post.tool_argument]);
        if self.is_in_a_tool {
            let source = JavaSource {
                path: Path::new("Tool.java"),
                text: include_bytes!("fixtures/effects/Tool.java"),
            };
            fs::create_dir(inside.join("classes")).unwrap();
            for class in fs::read_dir(classes).unwrap().map(Result::unwrap) {
                fs::copy(class.path(), inside.join("classes").join(class.file_name())).unwrap();
            }
            java.arg("-cp")
                .arg(self.jdk.compile(&folders, "tool", &[source], &[]).unwrap())
                .args(["Tool", kind]);
        } else {
            // Twice, as in a build that has the plugin of its own accord.
            java.args([&post.argument, &post.argument, "-cp"]).arg(classes).args(["Effects", kind]);
        }
        java.arg(self.root.join(folder)).arg(port.to_string()).current_dir(inside);
        let finished = process::run(&mut java, Duration::from_secs(120), &Cancel::default()).unwrap();
        println!("Java {}:\n{}", self.jdk.major, finished.output);
        assert!(finished.succeeded() && post.has_started() != self.is_in_a_tool);
        let named = |word| {
            finished.output.lines().filter_map(|line| line.strip_prefix(word)).map(String::from).collect()
        };
        Tried { done: named("done "), denied: named("denied "), attempts: post.take_attempts().unwrap() }
    }

    /// Any change to a file shows in the time of its last change of state.
    fn outside(&self) -> BTreeMap<PathBuf, (i64, i64)> {
        let files = fs::read_dir(self.root.join("outside")).unwrap().map(|entry| entry.unwrap());
        files
            .map(|file| (file.path(), file.metadata().map(|it| (it.ctime(), it.ctime_nsec())).unwrap()))
            .collect()
    }
}

/// The entries of the setting that the user would be told.
fn advised(attempts: &[Attempt]) -> Vec<String> {
    serde_json::from_str(explain(attempts, &[]).1.unwrap().strip_prefix("allow = ").unwrap()).unwrap()
}

fn files_change_only_inside_or_where_allowed(jdk: &Jdk) {
    let bench = Bench::new(jdk);
    let before = bench.outside();
    let tried = bench.run("files", "outside", 0, &[]);
    assert_eq!(bench.outside(), before);
    assert_eq!(tried.done, ["at exit"], "only that one cannot fail");
    assert_eq!(tried.attempts.len(), tried.denied.len() + 1, "{:#?}", tried.attempts);
    assert_eq!(advised(&tried.attempts)[0], format!("write {}", bench.root.join("outside").display()));

    for (folder, is_allowed) in [("inside", false), ("outside", true)] {
        let bench = Bench::new(jdk);
        let allow: Vec<_> =
            is_allowed.then(|| format!("write {}", bench.root.join(folder).display())).into_iter().collect();
        let tried = bench.run("files", folder, 0, &allow);
        assert_eq!((tried.denied, tried.attempts), (Vec::new(), Vec::new()));
    }
}

fn only_own_and_allowed_servers_are_reached(jdk: &Jdk) {
    let bench = Bench::new(jdk);
    let (server, other) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = server.local_addr().unwrap().port();
    let datagrams = UdpSocket::bind(("127.0.0.1", port)).unwrap();
    server.set_nonblocking(true).and(datagrams.set_nonblocking(true)).unwrap();

    let tried = bench.run("services", "outside", port, &[format!("connect {}", other.local_addr().unwrap())]);
    assert_eq!(tried.done, [""; 0]);
    assert!(server.accept().is_err() && datagrams.recv(&mut [0]).is_err());
    assert_eq!(advised(&tried.attempts), [format!("connect localhost:{port}")]);

    let allowed = bench.run("services", "outside", port, &advised(&tried.attempts));
    assert_eq!((allowed.denied, allowed.attempts), (Vec::new(), Vec::new()));
    assert!(server.accept().is_ok() && datagrams.recv(&mut [0]).is_ok());

    let own = bench.run("own", "outside", 0, &[]);
    assert_eq!((own.denied, own.attempts), (Vec::new(), Vec::new()));
}

fn programs_and_native_code_need_allowing(jdk: &Jdk) {
    let bench = Bench::new(jdk);
    let before = bench.outside();
    let tried = bench.run("programs", "outside", 0, &[]);
    assert_eq!((tried.done.len(), bench.outside()), (0, before));
    assert_eq!(advised(&tried.attempts), ["run rm", "load Effects"]);
    assert_eq!(tried.attempts[0].origin, "Effects#main");
    assert_eq!(bench.run("programs", "outside", 0, &advised(&tried.attempts)).denied, [""; 0]);
}

fn a_tool_stays_free_and_the_project_in_it_does_not(jdk: &Jdk) {
    let bench = Bench { is_in_a_tool: true, ..Bench::new(jdk) };
    let before = bench.outside();
    let tried = bench.run("files", "outside", 0, &[]);
    assert_eq!((bench.outside(), tried.done), (before, vec!["at exit".to_owned()]));
    assert!(bench.root.join("downloaded").exists());
}

#[test]
fn in_a_build_tools_jvm_only_the_project_is_guarded() {
    a_tool_stays_free_and_the_project_in_it_does_not(&Jdk::find().unwrap());
}

#[test]
fn nothing_outside_changes_and_each_attempt_is_reported() {
    files_change_only_inside_or_where_allowed(&Jdk::find().unwrap());
}

#[test]
fn allowing_one_service_opens_no_other() {
    only_own_and_allowed_servers_are_reached(&Jdk::find().unwrap());
}

#[test]
fn nothing_runs_that_the_guard_cannot_see_into() {
    programs_and_native_code_need_allowing(&Jdk::find().unwrap());
}

#[test]
#[ignore = "tests/run --full"]
fn the_guard_holds_on_every_jdk() {
    for home in std::env::split_paths(&std::env::var_os("APRD_TEST_JDKS").expect("tests/run sets it")) {
        let jdk = Jdk::at(&home).unwrap();
        files_change_only_inside_or_where_allowed(&jdk);
        only_own_and_allowed_servers_are_reached(&jdk);
        programs_and_native_code_need_allowing(&jdk);
        a_tool_stays_free_and_the_project_in_it_does_not(&jdk);
    }
}
