//! Declared copies that are not what their sources are.

use std::path::Path;

use crate::drift::{CopyState, Obstacle, StaleCopy};
use crate::fs::{Content, FileChange};
use crate::parse::MAX_FILE_BYTES;
use crate::repository::SKILL_FILE;
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::words::{code, list_first};
use crate::text::{floor_boundary, line_at};

pub(crate) const STALE_COPY: &str = "stale-copy";

pub(super) const RULES: &[Rule] = &[Rule {
    id: STALE_COPY,
    level: DefaultLevel::Error,
    summary: "A copy that your config declares differs from its source, is missing, or is left over.",
    explanation: "Each skill under the `from` of a `[[copies]]` table must have an identical copy under `to`, bundled files and \
        executable bits included. `--fix` refreshes the copy. That fix is unsafe if it would overwrite or delete text that git \
        does not have.",
    basis: basis::CONFIG,
    example: Example::tree("skills/demo/SKILL.md", "skills/demo/SKILL.md\ncodex/skills/demo/SKILL.md")
        .config("[[copies]]\nfrom = \"skills\"\nto = \"codex/skills\""),
    check: Check::Project(|project| project.drift.copies.iter().map(diagnostic).collect()),
}];

const FILES_SHOWN: usize = 3;

fn diagnostic(stale: &StaleCopy) -> Diagnostic {
    let show = |path: &Path| code(&relative(path, &stale.root));
    let (source, copy) = (show(&stale.source), show(&stale.copy));
    let message = match (stale.state, &stale.obstacle) {
        (_, Some(Obstacle::Unreadable(file, why))) => {
            format!("The copy in {copy} cannot be compared with its source, since {} was not read: {why}.", show(file))
        }
        (CopyState::Missing, _) => {
            format!("Users of the copies do not get this skill: {source} has no copy in {copy}.")
        }
        (CopyState::LeftOver, _) => {
            format!("Users of the copies get a skill that is gone: {copy} has no source in {source}.")
        }
        (CopyState::Differs, _) => {
            let differences = stale.changes.iter().map(|change| difference(change, &stale.copy));
            let how = if stale.changes.is_empty() {
                String::new()
            } else {
                format!(": {}", list_first(differences, FILES_SHOWN))
            };
            format!("Users of the copy in {copy} do not get what {source} has{how}.")
        }
    };
    let help = match (&stale.obstacle, stale.state) {
        (Some(Obstacle::Unreadable(..)), _) => {
            "Make it a readable file of at most 64 MiB, or exclude the source.".into()
        }
        (Some(Obstacle::InTheWay(path)), _) => {
            format!("Remove {}, which is in the way, and run `skillcomb --fix`.", show(path))
        }
        (Some(Obstacle::Unstaged(_)), _) => format!("The working tree is in step. Stage {copy} with `git add`."),
        (Some(Obstacle::Uncommitted(file)), _) => format!(
            "{} has text that is not committed. Move what you want of it to the source; `--fix --unsafe-fixes` discards the rest.",
            show(file)
        ),
        (None, CopyState::Missing) => "Run `skillcomb --fix` to make the copy.".into(),
        (None, CopyState::Differs) => {
            "Make any edit in the source, and run `skillcomb --fix` to refresh the copy.".to_owned()
        }
        (None, CopyState::LeftOver) => "Run `skillcomb --fix` to delete it, or move it to the source's place.".into(),
    };

    let title = match stale.state {
        CopyState::Missing => "Make the copy",
        CopyState::Differs => "Refresh the copy from its source",
        CopyState::LeftOver => "Delete the left-over copy",
    };
    let (file, span, fix) = match single_edit(stale) {
        Some((change, edit)) => (&change.file, edit.span, Fix::safe_edits(title, [edit])),
        None => {
            (&stale.skill_file, Span::default(), Fix { files: stale.changes.clone(), ..Fix::safe_edits(title, []) })
        }
    };
    let fix = match stale.obstacle {
        None => Some(fix),
        Some(Obstacle::Uncommitted(_)) => Some(Fix { safe: false, ..fix }),
        Some(_) => None,
    };
    let diagnostic = Diagnostic::new(message, help).about("copy").detail(digest(stale)).fix(fix).at(file, span);
    Diagnostic { filed_under: Some(stale.copy.join(SKILL_FILE).into()), ..diagnostic }
}

/// A clause about one file of the copy.
fn difference(change: &FileChange, copy: &Path) -> String {
    let how = match (&change.old, &change.new) {
        (Content::Absent, _) => "is missing",
        (_, Content::Absent) => "is left over",
        (Content::File { bytes: old, .. }, Content::File { bytes: new, is_executable }) if old == new => {
            if *is_executable {
                "is not executable"
            } else {
                "is executable"
            }
        }
        (old, new) if without_returns(old) == without_returns(new) => "has other line endings",
        _ => "differs",
    };
    format!("{} {how}", code(&relative(&change.file, copy)))
}

fn without_returns(content: &Content) -> Vec<u8> {
    let Content::File { bytes, .. } = content else { return Vec::new() };
    bytes.iter().copied().filter(|&byte| byte != b'\r').collect()
}

/// Stands for the differences, so that a baseline which accepts them hides no later ones.
fn digest(stale: &StaleCopy) -> Fingerprint {
    stale.changes.iter().fold(Fingerprint::default(), |digest, change| {
        let digest = digest.with(relative(&change.file, &stale.copy));
        // A skill that has no copy may change, and still have none.
        match stale.state {
            CopyState::Differs => digest.with(without_returns(&change.old)).with(without_returns(&change.new)),
            CopyState::Missing => Fingerprint::default().with("missing"),
            CopyState::LeftOver => Fingerprint::default().with("left over"),
        }
    })
}

/// If only the text of one file differs, the lines that do. An editor or a code host can apply such a fix.
fn single_edit(stale: &StaleCopy) -> Option<(&FileChange, Edit)> {
    let [change] = &stale.changes[..] else { return None };
    let (old, new) = change.as_text_edit().filter(|(old, _)| old.len() as u64 <= MAX_FILE_BYTES)?;
    let same_start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let start = line_at(old, floor_boundary(old, same_start)).start.min(floor_boundary(old, same_start));
    let [old_lines, new_lines] = [old, new].map(|text| text[start..].split_inclusive('\n').rev());
    let same_end: usize = old_lines.zip(new_lines).take_while(|(a, b)| a == b).map(|(line, _)| line.len()).sum();
    Some((change, Edit::replace(Span::new(start, old.len() - same_end), &new[start..new.len() - same_end])))
}
