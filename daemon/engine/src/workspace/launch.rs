//! A worker's command line: the build's own, moved into the sandbox.

use aprd_api::Values;
use aprd_host::guard::Access;
use aprd_host::{JVM_OPTION_VARIABLES, Jdk, join_paths, move_paths};

use super::layout::Layout;
use crate::jvm::{Launch, WorkerTools};

/// For builds that set none. A runaway candidate fills whatever heap there is, in every worker at once.
const SMALL_HEAP: [&str; 2] = ["-Xms64m", "-Xmx512m"];
const LARGE_HEAP: &str = "-Xmx1g";

pub(super) fn describe(
    layout: &Layout,
    jdk: &Jdk,
    tools: &WorkerTools,
    allowed: &[Access],
    number: usize,
) -> Launch {
    let (description, task) = (&layout.description, layout.description.task());
    let sandbox = layout.sandbox(number);
    let (checkout, tree) =
        (description.checkout.display().to_string(), layout.tree(number).display().to_string());
    let moved = |value: &String| move_paths(value, &checkout, &tree, |_| false);
    let temporary = sandbox.join("tmp").display().to_string();

    let inherited = description.run.invocation.environment.0.iter();
    let inherited = inherited.filter(|(name, _)| !task.withheld_variables.contains(name));
    let mut environment = Values(
        inherited.chain(&task.environment.0).map(|(name, value)| (name.clone(), moved(value))).collect(),
    );
    environment.0.insert("TMPDIR".to_owned(), temporary.clone());

    // Defaults come first, so that the build's own arguments override them.
    let mut arguments = ["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"].map(String::from).to_vec();
    let in_variables = JVM_OPTION_VARIABLES.iter().filter_map(|name| environment.0.get(*name));
    let in_variables = in_variables.flat_map(|options| options.split([' ', '\t', '\n', '"', '\'']));
    let chosen: Vec<&str> = task.jvm_arguments.iter().map(String::as_str).chain(in_variables).collect();
    let has = |wanted: &dyn Fn(&str) -> bool| chosen.iter().any(|argument| wanted(argument));
    if !has(&|argument| argument.starts_with("-XX:+Use") && argument.ends_with("GC")) {
        arguments.push("-XX:+UseSerialGC".to_owned());
    }
    if !has(&|argument| argument.starts_with("-Xmx") || argument.starts_with("-Xms")) {
        arguments.extend(SMALL_HEAP.map(String::from));
    }
    // JaCoCo would instrument every class again for each new loader, and nobody would read its counts.
    let is_jacoco = |argument: &str| {
        let jar = argument.strip_prefix("-javaagent:").and_then(|agent| agent.split('=').next());
        jar.and_then(|jar| jar.rsplit('/').next()).is_some_and(|name| name.contains("jacoco"))
    };
    // Agents are only read, and may lie in a build folder that the sandbox lacks.
    let outputs = description.on_disk(&description.checkout).components().as_path().display().to_string();
    let readable = |agent: &String| move_paths(agent, &checkout, &outputs, |_| false);
    arguments.extend(task.jvm_arguments.iter().filter(|argument| !is_jacoco(argument)).map(|argument| {
        if argument.starts_with("-javaagent:") { readable(argument) } else { moved(argument) }
    }));
    arguments
        .extend(task.system_properties.0.iter().map(|(name, value)| format!("-D{name}={}", moved(value))));
    // Mockito would attach this agent to its own JVM, through a process that the guard denies.
    let self_attaching = layout.libraries.iter().filter(|jar| {
        jar.file_name().is_some_and(|name| name.to_string_lossy().starts_with("byte-buddy-agent"))
    });
    arguments.extend(self_attaching.map(|jar| format!("-javaagent:{}", jar.display())));
    arguments.extend([format!("-Djava.io.tmpdir={temporary}"), "-XX:-HeapDumpOnOutOfMemoryError".to_owned()]);
    arguments.extend(["-cp".to_owned(), join_paths(&[&layout.class_path[..], &tools.class_path].concat())]);
    arguments.push("aprd.worker.Worker".to_owned());
    arguments.extend(tools.frameworks.iter().map(|name| (*name).to_owned()));

    let filters = [
        ("include-tag", &task.filters.include_tags),
        ("exclude-tag", &task.filters.exclude_tags),
        ("include-engine", &task.filters.include_engines),
        ("exclude-engine", &task.filters.exclude_engines),
        ("suite-file", &task.filters.suite_files),
        ("include-test", &task.filters.include_tests),
        ("exclude-test", &task.filters.exclude_tests),
    ];
    Launch {
        jdk: jdk.clone(),
        arguments,
        environment,
        working_directory: layout.working_directory(number),
        sandbox,
        scratch: vec![layout.tree(number), temporary.into()],
        guard: tools.guard.clone(),
        gson: tools.gson.clone(),
        allowed: allowed.to_vec(),
        debugger: (number == 0).then(|| tools.debugger_class_path.clone()),
        filters: filters
            .into_iter()
            .flat_map(|(kind, values)| values.iter().map(move |value| (kind, moved(value))))
            .collect(),
    }
}

/// The same with the large heap, unless the build chose its own.
pub(super) fn with_large_heap(launch: &Launch) -> Launch {
    let mut large = launch.clone();
    if let Some(at) = launch.arguments.windows(2).position(|pair| pair == SMALL_HEAP) {
        LARGE_HEAP.clone_into(&mut large.arguments[at + 1]);
    }
    large
}
