//! Gathers what the redactor must know about one build of one snapshot.

use std::fs;
use std::path::Path;

use aprd_api::{Invocation, Options, Snapshot};
use aprd_host::Redactor;

/// A folder under `copy` may be a whole tree of dependencies.
const FILES_READ_PER_FOLDER: usize = 100;

/// The test tasks' own values are still to be learnt, from each description of the build.
pub fn redactor(root: &Path, invocation: &Invocation, snapshot: &Snapshot, options: &Options) -> Redactor {
    let redactor = aprd_build::redactor_for(invocation);
    redactor.learn_file(&invocation.directory.join(".env"));
    for path in snapshot.left_out.iter().chain(&options.copy).map(|path| root.join(path)) {
        redactor.learn_file(&path);
        let inside = fs::read_dir(&path).into_iter().flatten().flatten().take(FILES_READ_PER_FOLDER);
        for entry in inside {
            redactor.learn_file(&entry.path());
        }
    }
    redactor
}
