//! The rules of docs/architecture.md that the compiler does not enforce.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use aprd_host::{Cancel, process};
use syn::visit::{self, Visit};
use syn::{Attribute, ItemMod, ItemUse, UseTree};
use walkdir::WalkDir;

/// A module or an item, from the crate's root.
type Name = Vec<String>;

/// What one module's own code names, tests aside.
#[derive(Default)]
struct Mentions {
    paths: Vec<Vec<String>>,
}

impl Mentions {
    fn add_tree(&mut self, tree: &UseTree, prefix: &[String]) {
        let with = |last: &syn::Ident| [prefix, &[last.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&path.tree, &with(&path.ident)),
            UseTree::Name(name) => self.paths.push(with(&name.ident)),
            UseTree::Rename(rename) => self.paths.push(with(&rename.ident)),
            UseTree::Glob(_) => self.paths.push(prefix.to_vec()),
            UseTree::Group(group) => {
                for item in &group.items {
                    self.add_tree(item, prefix);
                }
            }
        }
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&item.tree, &[]);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, module: &ItemMod) {
        let is_for_tests = |attribute: &Attribute| {
            attribute.path().is_ident("cfg")
                && attribute.parse_args::<syn::Ident>().is_ok_and(|it| it == "test")
        };
        if !module.attrs.iter().any(is_for_tests) {
            visit::visit_item_mod(self, module);
        }
    }
}

struct Crate(BTreeMap<Name, Mentions>);

impl Crate {
    fn read(sources: &Path) -> Self {
        let mut modules = BTreeMap::new();
        for file in WalkDir::new(sources).into_iter().map(Result::unwrap) {
            let path = file.path().strip_prefix(sources).unwrap().to_str().unwrap();
            let Some(path) = path.strip_suffix(".rs") else { continue };
            let name: Name =
                path.split('/').filter(|part| !["mod", "lib"].contains(part)).map(Into::into).collect();
            if !name.iter().any(|part| ["tests", "testing", "fakes"].contains(&part.as_str())) {
                let mut mentions = Mentions::default();
                mentions.visit_file(&syn::parse_file(&fs::read_to_string(file.path()).unwrap()).unwrap());
                modules.insert(name, mentions);
            }
        }
        Self(modules)
    }

    /// The module that defines what `path` names, through any re-exports. `None` for other crates.
    fn home_of(&self, path: &[String], from: &Name) -> Option<Name> {
        let mut module = from.clone();
        for (position, segment) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ if position == 0 => return None,
                _ => {
                    let is_import = |other: &&Vec<String>| other.len() > 1 && other.last() == Some(segment);
                    let import = self.0[&module].paths.iter().find(is_import).filter(|_| module != *from);
                    return import.and_then(|import| self.home_of(import, &module)).or(Some(module));
                }
            }
        }
        Some(module)
    }

    /// The modules that use a sibling which, directly or not, uses them. A folder counts with all that is in it.
    fn modules_in_cycles(&self) -> Vec<String> {
        let mut edges: BTreeSet<(String, String)> = BTreeSet::new();
        for (from, mentions) in &self.0 {
            for to in mentions.paths.iter().filter_map(|path| self.home_of(path, from)) {
                let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
                if shared < from.len().min(to.len()) {
                    edges.insert((from[..=shared].join("::"), to[..=shared].join("::")));
                }
            }
        }
        // An edge lies on no cycle if nothing leads to its start, or nothing leaves its end.
        loop {
            let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
            let before = edges.len();
            edges.retain(|(from, to)| ends.contains(from) && starts.contains(to));
            if edges.len() == before {
                return edges.into_iter().map(|(from, to)| format!("{from} -> {to}")).collect();
            }
        }
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

#[test]
fn the_modules_of_the_engine_and_of_the_service_have_no_cycle() {
    for sources in ["daemon/engine/src", "daemon/service/src"] {
        let modules = Crate::read(&root().join(sources));
        assert!(modules.0.len() > 20, "{sources}");
        assert_eq!(modules.modules_in_cycles(), [""; 0], "{sources}");
    }
}

#[test]
fn a_cycle_is_found_through_a_folder_and_a_re_export() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("b")).unwrap();
    let cycles = |inner: &str| {
        let files = [
            ("lib.rs", "mod a; mod b; pub use a::A;"),
            ("a.rs", "pub struct A; fn f() { crate::b::g() }"),
            ("b/mod.rs", "mod inner; pub use inner::g;"),
            ("b/inner.rs", inner),
        ];
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Crate::read(folder.path()).modules_in_cycles()
    };
    assert_eq!(cycles("use crate::{A}; pub fn g() {}"), ["a -> b", "b -> a"]);
    assert_eq!(cycles("pub fn g() {} #[cfg(test)] mod tests { use crate::A; }"), [""; 0]);
}

#[test]
fn the_client_and_the_model_crate_link_only_what_their_jobs_need() {
    for (package, needed, needless) in [
        ("aprd-client", "ureq", &["sled", "ort", "git2", "aprd-engine"][..]),
        ("aprd-models", "ort", &["aprd-syntax", "tree-sitter"]),
    ] {
        let mut tree = Command::new(env!("CARGO"));
        tree.current_dir(root()).args([
            "tree",
            "--offline",
            "--edges=normal",
            "--prefix=none",
            "-p",
            package,
        ]);
        let output = process::run(&mut tree, Duration::from_secs(300), &Cancel::default()).unwrap().output;
        let linked: Vec<&str> = output.lines().filter_map(|line| line.split(' ').next()).collect();
        assert!(linked.contains(&needed), "{output}");
        assert!(needless.iter().all(|name| !linked.contains(name)), "{package} links too much:\n{output}");
    }
}

#[test]
fn every_path_in_the_code_map_exists() {
    let map = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let quoted = map.split('`').skip(1).step_by(2);
    let paths: Vec<&str> = quoted.filter(|text| text.ends_with(".rs") || text.ends_with('/')).collect();
    assert!(paths.len() > 20);
    for path in paths {
        let folders = ["", "daemon/engine/src", "daemon/service/src"];
        assert!(folders.iter().any(|folder| root().join(folder).join(path).exists()), "{path}");
    }
}
