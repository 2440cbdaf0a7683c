//! The page, in a real browser.

use aprd_api::Repair;

use crate::support::faults::*;
use crate::support::{Browser, Project, Tool, User};

#[test]
fn the_page_shows_a_new_repairs_diff_and_branch_and_markup_from_a_test_stays_text() {
    let user = User::new();
    let project = Project::new(&user, "lending", Tool::Maven);
    project.add_test("MarkupTest");
    project.start_with(&LENDING_GUARD);
    let address = project.aprd("open --print").succeeds().stdout;
    let mut browser = Browser::open(&user, address.trim());
    browser.await_text("aprd");

    let repair: Repair = project.aprd("repair --first --json").succeeds().json();

    let patch = &repair.patches[0];
    let text = browser.await_text(&patch.branch);
    let added: Vec<_> =
        patch.diff.lines().filter_map(|line| line.strip_prefix("+ ")).map(str::trim).collect();
    assert!(
        !added.is_empty() && added.iter().all(|line| text.contains(line)),
        "{added:?} is not all in {text}"
    );
    assert!(text.contains(r#"<img id="stars" src="x"><b>no stars</b>"#), "{text}");
    assert_eq!(browser.evaluate("document.getElementById('stars') === null"), true);
    let from_elsewhere = "performance.getEntriesByType('resource').filter(file => !file.name.startsWith(location.origin)).length";
    assert_eq!(browser.evaluate(from_elsewhere), 0);
}
