//! Runs each rule's bad and good example.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use regex::bytes::{Captures, Regex};

use crate::fs::Disk;
use crate::rules::{self, DefaultLevel, Fragment, Rule, Severity};
use crate::targets::Targets;
use crate::workspace::{Options, Selection, Workspace};

const STRICT_KEYS: &str = "version: 1.0.0\nauthor: docs-team\nlicense: MIT\ntags: [notes]\nstatus: stable";

fn expand(text: &str) -> Vec<u8> {
    let notation =
        Regex::new(r"<(?:(\d+) (?:letters|quote marks|line breaks)|U\+([0-9A-F]+)|0x([0-9A-F]{2})|token)>").unwrap();
    let expanded = notation.replace_all(text.as_bytes(), |found: &Captures<'_>| {
        let number = |group, radix| {
            Some(u32::from_str_radix(str::from_utf8(found.get(group)?.as_bytes()).unwrap(), radix).unwrap())
        };
        match (number(1, 10), number(2, 16), number(3, 16)) {
            (Some(count), ..) if found[0].ends_with(b"marks>") => vec![b'>'; count as usize],
            (Some(count), ..) if found[0].ends_with(b"breaks>") => vec![b'\n'; count as usize],
            (Some(count), ..) => vec![b'a'; count as usize],
            (_, Some(code), _) => char::from_u32(code).unwrap().to_string().into_bytes(),
            (.., Some(byte)) => vec![byte as u8],
            _ => b"ghp_".iter().copied().chain((0..36).map(|index| b"k7Qw2ZpL9xRb4Nc8Vt5H"[index * 7 % 20])).collect(),
        }
    });
    expanded.into_owned()
}

/// A sound skill, with `lines` in place of the keys that they set.
fn skill(rule: &Rule, folder: &str, lines: &str, body: &str) -> String {
    let extra = if rule.example.target == "strict" { STRICT_KEYS } else { "" };
    let sound = format!("name: {folder}\ndescription: Tidies notes.\n{extra}");
    let is_set = |line: &str| lines.lines().any(|given| given.split(':').next() == line.split(':').next());
    let header: Vec<_> = sound.lines().filter(|line| !is_set(line)).chain(lines.lines()).collect();
    format!("---\n{}\n---\n{body}\n", header.join("\n"))
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, expand(text)).unwrap();
}

fn lay_out(rule: &Rule, root: &Path, line: &str) {
    let (path, note) = line.split_once(' ').unwrap_or((line, ""));
    let path = root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    match (note.strip_prefix("-> "), note) {
        #[cfg(unix)]
        (Some(target), _) => std::os::unix::fs::symlink(target, path).unwrap(),
        _ if note.starts_with("= ") => write(&path, &note["= ".len()..]),
        (_, "(FIFO)") => assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success()),
        _ => {
            let folder = path.parent().unwrap().file_name().unwrap().to_str().unwrap();
            write(&path, &skill(rule, folder, note.trim_matches(['(', ')']), &format!("Sort the {folder} notes.")));
        }
    }
}

fn commit_base(rule: &Rule, root: &Path) -> Selection {
    if rule.example.base.is_empty() {
        return Selection::All;
    }
    rule.example.base.lines().for_each(|line| lay_out(rule, root, line));
    let identity = "-c user.name=Test -c user.email=test@example.com";
    for arguments in ["init --quiet --template=", "add --all", &format!("{identity} commit --quiet --message=Base")] {
        let mut git = std::process::Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        assert!(git.args(arguments.split(' ')).current_dir(root).status().unwrap().success());
    }
    Selection::ChangedSince("HEAD".into())
}

fn findings(rule: &Rule, text: &str) -> Vec<(&'static str, Severity)> {
    let (example, scratch) = (&rule.example, tempfile::TempDir::with_prefix("repository").unwrap());
    let root = dunce::canonicalize(scratch.path()).unwrap();
    let folder = root.join("skills").join(example.folder);
    let selection = commit_base(rule, &root);
    match example.fragment {
        Fragment::Header => write(&folder.join("SKILL.md"), &skill(rule, example.folder, text, "Sort them.")),
        Fragment::Body => write(&folder.join("SKILL.md"), &skill(rule, example.folder, "", text)),
        Fragment::File => write(&folder.join("SKILL.md"), text),
        Fragment::Tree => text.lines().for_each(|line| lay_out(rule, &root, line)),
    }
    for file in example.files {
        let (path, text) = file.split_once(" = ").unwrap_or((file, ""));
        write(&folder.join(path), text);
    }
    let opt_in =
        if rule.level == DefaultLevel::OptIn { format!("rules.{} = 'warning'\n", rule.id) } else { String::new() };
    fs::write(root.join("skillcomb.toml"), opt_in + example.config).unwrap();
    let targets: Targets = example.target.parse().unwrap();
    // The other examples are single skills, which no manifest offers to their target.
    let named_alone = if rule.id == "no-route" { targets } else { Targets::NONE };
    let options = Options { targets, named_alone, selection, ..Options::default() };
    let report = Workspace::open(Arc::new(Disk), &root, options).unwrap().check(&AtomicUsize::new(0)).unwrap();
    assert!(report.failures.is_empty(), "{}: {}", rule.id, report.failures[0].why);
    report.findings.iter().map(|finding| (finding.rule.id, finding.severity)).collect()
}

#[test]
#[cfg_attr(not(unix), ignore = "some examples are links")]
fn each_bad_example_gives_its_rule_alone_and_each_good_one_nothing() {
    let wrong = rules::all().filter_map(|rule| {
        let (bad, good) = (findings(rule, rule.example.bad), findings(rule, rule.example.good));
        let fires = !bad.is_empty() && bad.iter().all(|&(id, _)| id == rule.id);
        (!fires || !good.is_empty()).then(|| format!("{}: bad gives {bad:?}, good gives {good:?}", rule.id))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn rule_ids_are_unique_kebab_case_words() {
    for rule in rules::all() {
        assert!(rule.id.split('-').all(|word| word.starts_with(|c: char| c.is_ascii_lowercase())), "{}", rule.id);
        assert_eq!(rules::all().filter(|other| other.id == rule.id).count(), 1, "{}", rule.id);
        // GitHub's limit on a rule's full description.
        assert!(rule.summary.len() + rule.explanation.len() < 1024, "{}", rule.id);
    }
}
