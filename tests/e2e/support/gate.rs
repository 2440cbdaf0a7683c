//! The smallest project with a slip, for tests of what surrounds the code.

use aprd_api::{PatchStatus, Repair};

use super::{Project, Tool, User};

pub const GATE: &str = "public static boolean admits(int age) {\n  return age > 18;\n}";
pub const CHECKS: &str = "assertTrue(Gate.admits(18) && Gate.admits(19) && !Gate.admits(17));";
pub const REPAIR: &str = "repair --only template --first --patches 1 --json";

pub fn gate(user: &User, tool: Tool) -> Project<'_> {
    let project = Project::blank(user, tool);
    project.write_class("Gate", GATE);
    project.write_tests("GateTest", &format!("@Test void admitsAdults() {{ {CHECKS} }}"));
    project
}

#[track_caller]
pub fn assert_fixed(repair: &Repair) {
    let best = repair.patches.first();
    assert!(
        best.is_some_and(|patch| patch.status == PatchStatus::Confirmed && patch.diff.contains("age >= 18")),
        "{repair:#?}"
    );
}

/// In aprd's own workers, and not through the build tool.
#[track_caller]
pub fn assert_repaired(project: &Project) {
    project.start_here();
    let repair: Repair = project.aprd(REPAIR).succeeds().json();
    assert_fixed(&repair);
    assert!(repair.notes.iter().all(|note| !note.contains("slower")), "{repair:#?}");
}

#[track_caller]
pub fn assert_notes(repair: &Repair, text: &str) {
    assert!(repair.notes.iter().any(|note| note.contains(text)), "{text:?} is missing from {repair:#?}");
}
