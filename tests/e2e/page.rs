//! The page, in a real browser.

use std::fs;

use aprd_api::Repair;

use crate::support::faults::*;
use crate::support::{Browser, Project, Tool, User, wait_for};

/// As WCAG defines it, over all text on shaded lines. A canvas lays the translucent backgrounds on each other.
const LEAST_CONTRAST: &str = "(() => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d');
    const layers = node => node ? [...layers(node.parentElement), getComputedStyle(node).backgroundColor] : ['white'];
    const luminance = colours => {
        for (const colour of colours) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
        const linear = value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
        const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(value => linear(value / 255));
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    return Math.min(...[...document.querySelectorAll('[class*=heat-], [class*=heat-] *')].map(node => {
        const ratio = luminance([...layers(node), getComputedStyle(node).color]) / luminance(layers(node));
        return Math.max(ratio, 1 / ratio);
    }));
})()";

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

#[test]
fn a_patch_is_judged_and_applied_undone_and_dismissed_from_the_keyboard_in_any_window() {
    let user = User::new();
    let project = Project::new(&user, "parking", Tool::Maven);
    let address = project.aprd("open --print").succeeds().stdout;
    let mut browser = Browser::open(&user, address.trim());
    browser.await_text("No repair yet");
    project.replace(PARKING_WRAP.file, "    return fee;", "    return Math.min(fee, 12 * centsPerHour);");
    project.replace(PARKING_WRAP.file, "<= FREE", "< FREE");
    let broken = project.read(PARKING_WRAP.file);

    let repair: Repair = project.aprd("repair --only template --patches 2 --json").succeeds().json();

    browser.await_text("public Tariff(int centsPerHour)");
    let text = browser.await_text("The real build passes");
    for wanted in ["BROKEN BY THIS EDIT", "confidence", "aprd apply r1.1", "ticket = "] {
        assert!(text.contains(wanted), "{wanted} is not in {text}");
    }
    assert_eq!(browser.evaluate("document.querySelector('article .added mark').textContent"), "=");
    assert!(
        browser
            .evaluate("document.querySelector('.heat-4').textContent")
            .as_str()
            .unwrap()
            .contains("< FREE")
    );
    let mut backgrounds = Vec::new();
    for (width, scheme) in [(1180, "light"), (1180, "dark"), (380, "light")] {
        browser.set_window(width, scheme);
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true, "{width}");
        backgrounds.push(browser.evaluate("getComputedStyle(document.body).backgroundColor"));
        let contrast = browser.evaluate(LEAST_CONTRAST).as_f64().unwrap();
        assert!(contrast >= 4.5, "shaded code has a contrast of {contrast} in the {scheme} scheme");
        browser.save_screenshot(&user, &format!("page-{width}-{scheme}.png"));
    }
    assert_ne!(backgrounds[0], backgrounds[1]);

    browser.press("p");
    browser.press("Enter");
    browser.await_text("Undo");
    assert_eq!(project.read(PARKING_WRAP.file), broken.replace("< FREE", "<= FREE"));
    browser.press("Enter");
    wait_for("the undo", || {
        (project.read(PARKING_WRAP.file) == broken).then_some(()).ok_or_else(String::new)
    });
    browser.await_text("aprd apply r1.1");
    let branches = || project.git(&format!("branch --list {}", repair.patches[0].branch));
    browser.double_click("dismiss-r1.1");
    browser.await_text("Take back");
    assert_eq!((branches().as_str(), project.repairs()[0].dismissed.len()), ("", 1));
    browser.evaluate("document.getElementById('dismiss-r1.1').focus()");
    for text in ["aprd apply r1.1", "Take back", "aprd apply r1.1"] {
        // The daemon's answer comes before the page takes the next key.
        wait_for("the page", || {
            (browser.evaluate("document.body.ariaBusy") != "true").then_some(()).ok_or_else(String::new)
        });
        browser.press("Enter");
        browser.await_text(text);
    }
    assert_ne!(branches(), "");

    browser.double_click("toggle-r1.1");
    browser.await_text("aprd undo r1.1");
    project.write(PARKING_WRAP.file, &broken);
    browser.await_text("aprd apply r1.1");
    project.git("checkout -qb other");
    browser.evaluate("document.getElementById('toggle-r1.1').click()");
    browser.await_text("other is checked out");
    browser.evaluate("document.querySelector('#alert button').click()");
    assert_eq!(browser.evaluate("document.getElementById('alert').offsetHeight"), 0);

    project.aprd("stop").succeeds();
    browser.await_text("The daemon is not running");
    project.aprd("start").succeeds();
    project.aprd("locate").succeeds();
    let text = browser.await_text("r2 is newer");
    assert!(text.contains("aprd apply r1.1") && !text.contains("not running"), "{text}");
    browser.evaluate("scrollTo(0, 400)");
    browser.press("k");
    browser.await_text("No patch was searched for");
    assert_eq!(browser.evaluate("scrollY"), 0);
    browser.evaluate("location.hash = 'r999'");
    browser.await_text("There is no repair r999");
    browser.evaluate("location.hash = 'r1.1'; location.reload()");
    browser.await_text("aprd apply r1.1");

    fs::rename(&project.root, user.home.join("moved")).unwrap();
    browser.await_text("Its folder is gone");
    browser.evaluate("document.querySelector('nav button').click()");
    browser.await_text("No repair yet");
}
