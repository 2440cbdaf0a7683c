//! Fetching jars.

use std::fs::{self, File};

use aprd_api::{ErrorCategory, Invocation};
use aprd_build::Resolver;
use aprd_host::{Artifacts, Folders, UserError};

use crate::fixture::Fixture;

const JARS: [&str; 2] = ["org.apiguardian:apiguardian-api:1.0.0", "org.opentest4j:opentest4j:1.0.0"];

pub fn jars_are_fetched_once_and_then_need_no_tool(fixture: &Fixture) {
    // The tool's own caches start without the jars.
    let mut invocation = fixture.invocation();
    invocation
        .system_properties
        .0
        .insert("maven.repo.local".into(), fixture.root.join("m2").display().to_string());
    let folders = Folders { cache: fixture.root.join("cache"), ..fixture.folders.clone() };
    fs::create_dir_all(&folders.cache).unwrap();
    fs::create_dir_all(fixture.folders.cache.join("plugins")).unwrap();
    std::os::unix::fs::symlink(fixture.folders.cache.join("plugins"), folders.cache.join("plugins")).unwrap();
    let gradle_files =
        std::path::Path::new(&fixture.environment.0["GRADLE_USER_HOME"]).join("caches/modules-2/files-2.1");
    let _ = fs::remove_dir_all(gradle_files.join("org.opentest4j/opentest4j/1.0.0"));

    let jars = Resolver::new(&folders, Some(&invocation)).fetch(&JARS).unwrap();
    for (jar, class) in
        jars.iter().zip(["org/apiguardian/api/API.class", "org/opentest4j/ValueWrapper.class"])
    {
        assert!(jar.starts_with(&folders.cache));
        zip::ZipArchive::new(File::open(jar).unwrap()).unwrap().by_name(class).unwrap();
    }
    let by_maven = fixture.root.join("m2/org/opentest4j").exists();
    assert_eq!(
        by_maven,
        fixture.choose(false, true),
        "the project's own tool fetched it, with its own settings"
    );

    let mut without_tools = Invocation { executable: fixture.root.join("gone"), ..invocation.clone() };
    without_tools.environment.0.insert("PATH".into(), fixture.root.display().to_string());
    let offline = Resolver::new(&folders, Some(&without_tools));
    assert_eq!(offline.fetch(&JARS).unwrap(), jars);
    fs::remove_dir_all(folders.cache.join("jars")).unwrap();
    assert_eq!(offline.fetch(&JARS).unwrap(), jars, "the tool's cache has them");
    let problem = offline.fetch(&["shop:absent:1"]).unwrap_err().downcast::<UserError>().unwrap();
    assert!(
        problem.kind == ErrorCategory::Setup && problem.cause.contains("Neither Maven nor Gradle"),
        "{problem}"
    );
    assert!(offline.fetch(&["../up:a:1"]).unwrap_err().to_string().contains("does not name a jar"));
}
