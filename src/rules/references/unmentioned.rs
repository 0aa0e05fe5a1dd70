use aho_corasick::AhoCorasick;
use foldhash::HashMap;

use crate::rules::model::*;
use crate::skill::BundledFile;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "unmentioned-file",
    level: DefaultLevel::OptIn,
    summary: "Nothing in the skill mentions a file that comes with it.",
    explanation: "A model finds a bundled file only by being told of it. A file counts as mentioned if its name or its \
        folder is in SKILL.md, or in a file that is itself mentioned. Licences, READMEs, hidden files and `agents/` are exempt.",
    basis: "The Agent Skills specification, by which bundled files are loaded only when the skill refers to them.",
    example: Example::body("Sort them.", "Sort them by `rules.md`.").files(&["rules.md"]),
    check: Check::Text(check),
}];

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let files: Vec<_> = skill.bundle().files.iter().filter(|file| !is_exempt(file)).collect();
    // Each word is looked up once, so a long chain of files costs no more than its text.
    let mut by_word: HashMap<&str, Vec<usize>> = HashMap::default();
    for (index, file) in files.iter().enumerate() {
        let folders = file.name.match_indices('/').map(|(at, _)| &file.name[..=at]);
        for word in folders.chain([file.file_name()]).chain(file.file_name().strip_suffix(".py")) {
            by_word.entry(word).or_default().push(index);
        }
    }
    let spaced = AhoCorasick::new(by_word.keys().filter(|word| word.contains(' ') && !word.ends_with('/'))).ok();

    let mut mentioned = vec![false; files.len()];
    let mut pending = vec![skill.text];
    while let Some(text) = pending.pop() {
        let text = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
        let paths = text.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c));
        let paths = paths.map(|path| path.trim_start_matches("./").trim_end_matches('.'));
        let with_spaces = spaced.iter().flat_map(|names| names.find_overlapping_iter(&*text));
        let words = paths.flat_map(|path| [path, path.rsplit('/').next().unwrap_or(path)]);
        for word in words.chain(with_spaces.map(|found| &text[found.range()])) {
            for index in by_word.remove(word).unwrap_or_default() {
                if !std::mem::replace(&mut mentioned[index], true) {
                    pending.extend(files[index].source(skill.tree).map(|source| &*source.text));
                }
            }
        }
    }
    for (file, _) in files.iter().zip(mentioned).filter(|(_, mentioned)| !mentioned) {
        context.report(skill.frame.opener, || {
            let message = format!("The agent will not find {}: nothing in the skill mentions it.", code(&file.name));
            Diagnostic::new(message, "Say in the body when to use it, or remove it.").about(&file.name)
        });
    }
}

fn is_exempt(file: &BundledFile) -> bool {
    let name = file.name.to_lowercase();
    file.is_linked
        || name.ends_with("__init__.py")
        || name.contains("/.")
        || [".", "license", "licence", "notice", "readme", "changelog", "agents/"].iter().any(|it| name.starts_with(it))
}
