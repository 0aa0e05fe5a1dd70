use std::fs;
use std::path::Path;

/// Each module may import only from those after it.
const LAYERS: [&str; 15] = [
    "cli",
    "output",
    "run",
    "catalogue",
    "config",
    "report",
    "lint",
    "rules",
    "policy",
    "skill",
    "discover",
    "targets",
    "parse",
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
        for above in &LAYERS[..layer] {
            assert!(!text.contains(&format!("crate::{above}")), "{} imports {above}", file.display());
        }
    }
}
