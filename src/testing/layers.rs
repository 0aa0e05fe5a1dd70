use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each module may import only from those after it.
const LAYERS: &[&str] = &[
    "cli",
    "server",
    "output",
    "enable",
    "workspace",
    "scaffold",
    "catalogue",
    "config",
    "lint",
    "finish",
    "report",
    "rules",
    "drift",
    "policy",
    "routes",
    "explain",
    "skill",
    "installers",
    "repository",
    "targets",
    "parse",
    "fs",
    "disk",
    "text",
];

#[test]
fn imports_go_one_way() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in ignore::Walk::new(&source).map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()) {
        let top = Path::new(file.strip_prefix(&source).unwrap().iter().next().unwrap()).file_stem().unwrap();
        if ["lib", "main", "testing"].iter().any(|name| top == *name) {
            continue;
        }
        let layer = LAYERS.iter().position(|name| top == *name).expect("a new module needs a place in LAYERS");
        let text = fs::read_to_string(&file).unwrap();
        for module in imported_modules(&text, "crate::") {
            assert!(!LAYERS[..layer].contains(&module), "{} imports {module}", file.display());
        }
    }
}

/// The first name of each path that follows `start`, those in a group too.
fn imported_modules<'t>(text: &'t str, start: &str) -> Vec<&'t str> {
    fn first_name(path: &str) -> &str {
        path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    }
    let mut modules = Vec::new();
    for path in text.split(start).skip(1) {
        modules.push(first_name(path));
        let mut depth = 0;
        for (at, c) in path.char_indices() {
            match c {
                '{' => depth += 1,
                '}' => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                break;
            } else if depth == 1 && matches!(c, '{' | ',') {
                modules.push(first_name(&path[at + 1..]));
            }
        }
    }
    modules.retain(|name| !name.is_empty());
    modules
}

#[test]
fn grouped_imports_are_seen() {
    let text = "use crate::{\n    a::{b, c},\n    d,\n};\nfn f(x: crate::e::T, y: u8) { crate::g() }";
    assert_eq!(imported_modules(text, "crate::"), ["a", "d", "e", "g"]);
}

/// In these folders, no file may import one that imports it, by any number of steps.
const WITHOUT_CIRCLES: &[&str] = &["repository", "installers", "explain", "routes", "workspace", "enable"];

#[test]
fn no_files_of_the_core_import_each_other() {
    for folder in WITHOUT_CIRCLES {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder);
        let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for file in ignore::Walk::new(&folder).map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()) {
            let below = file.strip_prefix(&folder).unwrap();
            let module = Path::new(below.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap().to_owned();
            let sibling =
                "\nuse ".to_owned() + &"super::".repeat(below.iter().count() - usize::from(file.ends_with("mod.rs")));
            let text = fs::read_to_string(&file).unwrap();
            let names = imported_modules(&text, &sibling).into_iter().filter(|name| *name != module);
            let names: Vec<_> = names.map(str::to_owned).collect();
            imports.entry(module).or_default().extend(names);
        }
        imports.remove("mod");
        while let Some(leaf) = imports.iter().find(|(_, used)| used.iter().all(|name| !imports.contains_key(name))) {
            imports.remove(&leaf.0.clone());
        }
        assert!(imports.is_empty(), "{}: {imports:?}", folder.display());
    }
}
