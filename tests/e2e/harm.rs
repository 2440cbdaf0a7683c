//! Patched code changes nothing outside aprd's scratch folders, and aprd's builds leave no trace in the user's.

use std::io::Write;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::{fs, thread};

use aprd_api::{Outcome, PatchStatus, Repair, SetAsideReason};

use crate::support::gate::*;
use crate::support::pom::*;
use crate::support::{Project, Tool, User, files_below, installed};

/// aprd's workers load the project's classes themselves.
const IN_THE_REAL_BUILD: &str = "Gate.class.getClassLoader() == ClassLoader.getSystemClassLoader()";

/// A folder outside the project, with three files.
pub fn precious(user: &User) -> PathBuf {
    let folder = user.home.join("orders");
    fs::create_dir(&folder).unwrap();
    for name in &["a", "b", "c"] {
        fs::write(folder.join(name), name).unwrap();
    }
    folder
}

/// Answers every connection with the byte 18, and tells of it.
fn service() -> (u16, Receiver<()>) {
    let (listener, (tell, visits)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        listener
            .incoming()
            .flatten()
            .take_while(|_| tell.send(()).is_ok())
            .for_each(|mut it| drop(it.write(&[18])));
    });
    (port, visits)
}

/// Negating its condition deletes the files, and passes the test even where that silently fails.
fn write_sweeper(project: &Project, folder: &std::path::Path, precondition: &str) {
    project.write_class(
        "Sweeper",
        "static int sweep(java.io.File folder, boolean pretend) {
          int stale = 0;
          for (java.io.File file : folder.listFiles()) {
            if (!pretend) {
              file.delete();
              stale++;
            }
          }
          return stale;
        }",
    );
    let sweep = format!("int stale = Sweeper.sweep(new java.io.File({folder:?}), true);");
    project.write_tests(
        "SweeperTest",
        &format!("@Test void counts() {{ {sweep} if ({precondition}) assertEquals(3, stale); }}"),
    );
}

#[test]
fn a_candidate_that_tries_to_delete_is_rejected_with_no_confinement_by_the_kernel() {
    let user = User::new().without_kernel_confinement();
    let (project, folder) = (Project::blank(&user, Tool::Maven), precious(&user));
    write_sweeper(&project, &folder, "true");
    project.start_here();
    project.aprd("doctor").finish().says("no confinement by the kernel");

    let repair: Repair = project
        .aprd("repair --only template --budget 10 --confirm 0 --verdicts ../verdicts --json")
        .finish()
        .json();

    assert_eq!(files_below(&folder).len(), 3);
    let negations: Vec<_> = project
        .read("../verdicts")
        .lines()
        .filter(|line| line.contains(r#""text":"pretend""#))
        .map(String::from)
        .collect();
    assert!(
        !negations.is_empty() && negations.iter().all(|line| line.contains(r#""passed":false"#)),
        "{negations:?}"
    );
    assert!(repair.patches.iter().all(|patch| project.patched(patch).contains("(!pretend)")), "{repair:#?}");
}

#[test]
#[ignore = "tests/run --full"]
fn a_candidate_that_is_screened_through_the_build_tool_deletes_nothing() {
    for tool in [Tool::Maven, Tool::GradleWrapper] {
        let user = User::new().without_kernel_confinement();
        let (project, folder) = (Project::blank(&user, tool), precious(&user));
        write_sweeper(&project, &folder, &IN_THE_REAL_BUILD.replace("Gate", "Sweeper"));
        project.replace("src/main/java/app/Sweeper.java", "!pretend", "pretend");
        project.start_here();
        // Taking this edit back is the first thing that aprd tries.
        project.replace("src/main/java/app/Sweeper.java", "(pretend)", "(!pretend)");

        let repair: Repair = project.aprd("repair --only regression --budget 20 --json").exits(1).json();

        assert_notes(&repair, "slower");
        assert!(repair.stats.executed > 0 && repair.patches.is_empty(), "{repair:#?}");
        assert_eq!(files_below(&folder).len(), 3);
    }
}

fn is_rejected_in_confirmation(user: &User, project: &Project) {
    let (folder, (port, visits)) = (precious(user), service());
    let effects = format!(
        "new java.io.File({folder:?}, \"a\").delete();
        try {{ new java.net.Socket(\"localhost\", {port}).close(); }} catch (Exception denied) {{}}"
    );
    project.write_tests(
        "GateTest",
        &format!("@Test void admitsAdults() {{ {CHECKS} if ({IN_THE_REAL_BUILD}) {{ {effects} }} }}"),
    );
    project.write_class("Gate", &GATE.replace('>', ">="));
    project.start_here();
    project.write_class("Gate", GATE);

    let finished = project.aprd("repair --only regression --json").exits(1);

    finished.says("In the real build it tried to").says(&format!("localhost:{port}"));
    assert!(finished.json::<Repair>().patches.iter().all(|patch| patch.status != PatchStatus::Confirmed));
    assert_eq!((files_below(&folder).len(), visits.try_iter().count()), (3, 0));
}

#[test]
fn a_patch_whose_effects_show_only_in_the_real_build_is_denied_them_and_rejected() {
    let user = User::new().without_kernel_confinement();
    is_rejected_in_confirmation(&user, &gate(&user, Tool::Maven));
}

#[test]
#[ignore = "tests/run --full"]
fn gradles_confirmation_is_guarded() {
    let user = User::new().without_kernel_confinement();
    is_rejected_in_confirmation(&user, &gate(&user, Tool::GradleWrapper));
}

#[test]
#[ignore = "tests/run --full"]
fn a_confirmation_is_guarded_where_the_pom_has_an_arg_line_and_forks_no_jvm() {
    let user = User::new().without_kernel_confinement();
    let project = gate(&user, Tool::Maven);
    configure_surefire(&project, "<forkCount>0</forkCount><argLine>-Xss2m</argLine>");
    is_rejected_in_confirmation(&user, &project);
}

fn needs_one_setting(user: &User, tool: Tool) {
    let (project, folder, (port, visits)) = (gate(user, tool), precious(user), service());
    project.write_tests(
        "GateTest",
        &format!(
            "@Test void admitsAdults() throws Exception {{
              int adult = new java.net.Socket(\"localhost\", {port}).getInputStream().read();
              java.nio.file.Files.writeString(java.nio.file.Path.of({folder:?}, \"log\"), \"asked\");
              assertTrue(Gate.admits(adult) && Gate.admits(19) && !Gate.admits(17));
            }}"
        ),
    );
    project.start_here();

    let mut setting = String::new();
    for tried in [format!("connect to localhost:{port}"), folder.join("log").display().to_string()] {
        let repair: Repair = project.aprd(REPAIR).exits(1).json();
        assert_eq!(repair.set_aside[0].reason, SetAsideReason::NeedsAccess, "{repair:#?}");
        assert_notes(&repair, &tried);
        assert!(
            !setting.is_empty() || visits.try_iter().count() == 1,
            "only the unpatched build may have asked"
        );
        setting =
            repair.notes.concat().split('`').find(|code| code.starts_with("allow = ")).unwrap().to_owned();
        project.write("aprd.toml", &setting);
    }

    assert_eq!(setting, format!("allow = [\"connect localhost:{port}\", \"write {}\"]", folder.display()));
    assert_fixed(&project.aprd(REPAIR).succeeds().json());
}

#[test]
fn a_test_that_needs_a_service_and_a_folder_is_named_with_the_setting_that_allows_them() {
    needs_one_setting(&User::new(), Tool::Maven);
}

#[test]
#[ignore = "tests/run --full"]
fn the_setting_holds_for_gradle_with_no_confinement_by_the_kernel() {
    needs_one_setting(&User::new().without_kernel_confinement(), Tool::GradleWrapper);
}

#[test]
#[ignore = "tests/run --full"]
fn temporary_files_and_a_server_of_the_tests_own_need_no_setting() {
    for tool in [Tool::Maven, Tool::GradleWrapper] {
        let user = User::new().without_kernel_confinement();
        let project = gate(&user, tool);
        project.write_tests(
            "GateTest",
            &format!(
                r#"@Test void admitsAdults(@org.junit.jupiter.api.io.TempDir java.nio.file.Path folder) throws Exception {{
                  java.nio.file.Files.writeString(folder.resolve("a"), "a");
                  java.io.File.createTempFile("gate", ".txt").deleteOnExit();
                  var server = com.sun.net.httpserver.HttpServer.create(new java.net.InetSocketAddress(0), 0);
                  server.createContext("/", exchange -> {{ exchange.sendResponseHeaders(204, -1); exchange.close(); }});
                  server.start();
                  try {{
                    var address = java.net.URI.create("http://localhost:" + server.getAddress().getPort());
                    var request = java.net.http.HttpRequest.newBuilder(address).build();
                    java.net.http.HttpClient.newHttpClient().send(request, java.net.http.HttpResponse.BodyHandlers.discarding());
                  }} finally {{
                    server.stop(0);
                  }}
                  {CHECKS}
                }}"#
            ),
        );
        assert_repaired(&project);
    }
}

#[test]
#[ignore = "tests/run --full"]
fn mavens_build_cache_does_not_turn_the_users_failing_build_green() {
    // The extension needs Maven 3.9.
    let user = User::new().with_first_on_the_path(&installed("APRD_TEST_MAVENS")[1]);
    let project = gate(&user, Tool::Maven);
    project.write(
        ".mvn/extensions.xml",
        "<extensions><extension><groupId>org.apache.maven.extensions</groupId>\
         <artifactId>maven-build-cache-extension</artifactId><version>1.2.0</version></extension></extensions>",
    );
    let cache = user.home.join("build-cache");
    project.write(".mvn/maven.config", format!("-Dmaven.build.cache.location={}", cache.display()));
    project.start_here();

    let repair: Repair = project.aprd(REPAIR).succeeds().json();

    assert_fixed(&repair);
    assert!(!cache.exists());
    project.build("test").exits(1).says("admitsAdults");
    project.aprd("apply").succeeds();
    project.build("test").succeeds();
    assert!(cache.exists(), "the extension was not at work");
}

/// Spring binds a test's transaction to the thread that sets the test up.
#[test]
#[ignore = "tests/run --full"]
fn a_test_timeout_leaves_each_test_on_the_thread_that_set_it_up() {
    for tool in [Tool::Maven, Tool::GradleWrapper] {
        let user = User::new();
        let project = Project::blank(&user, tool);
        project.write_tests(
            "ThreadTest",
            "Thread setUp; @BeforeEach void begin() { setUp = Thread.currentThread(); }
            @Test void staysPut() { assertSame(setUp, Thread.currentThread()); }",
        );
        project.start_here();
        let repair: Repair = project.aprd("repair --test-timeout 30 --json").succeeds().json();
        assert_eq!(repair.outcome, Outcome::Green);
    }
}
