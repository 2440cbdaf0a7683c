//! Which modules a POM builds.

use std::fs;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::Event;

/// Whether the POM in `folder` builds the module in the folder `module`.
pub fn aggregates(folder: &Path, module: &Path) -> bool {
    let pom = fs::read(folder.join("pom.xml")).unwrap_or_default();
    let pom = aprd_host::decode(&pom);
    let listed = texts_of(&pom, &["module", "subproject"]);
    if listed.is_empty() {
        // From model 4.1 on, a parent that lists nothing builds the folders that it holds.
        let discovers = texts_of(&pom, &["modelVersion"]).first().is_some_and(|version| version != "4.0.0")
            && texts_of(&pom, &["packaging"]).first().is_some_and(|packaging| packaging == "pom");
        return discovers && module.parent() == Some(folder);
    }
    let mut listed = listed.iter().filter_map(|path| folder.join(path).canonicalize().ok());
    listed.any(|listed| listed == module || (listed.is_file() && listed.parent() == Some(module)))
}

/// The texts of the elements with these names, as far as the file is well formed.
fn texts_of(pom: &str, names: &[&str]) -> Vec<String> {
    let (mut reader, mut texts, mut is_wanted) = (Reader::from_str(pom), Vec::new(), false);
    loop {
        match reader.read_event() {
            Ok(Event::Start(element)) => is_wanted = names.contains(&element.local_name().into_inner()),
            Ok(Event::Text(text)) if is_wanted && !text.trim().is_empty() => {
                texts.push(text.trim().to_owned())
            }
            Ok(Event::End(_)) => is_wanted = false,
            Ok(Event::Eof) | Err(_) => return texts,
            Ok(_) => {}
        }
    }
}
