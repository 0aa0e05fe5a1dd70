//! Keeps an output from replacing an input. `--sarif skills/a/SKILL.md` is an easy mistake, since `--sarif` looks like
//! a switch.
//!
//! A manifest or a link can make any file an input, so no list of names is enough. A file that has content is replaced
//! only if it is one of our reports, or is where nothing is read. The names only keep a report from becoming an input.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::args::Check;
use crate::output::recognise::{self, Likeness};
use crate::output::{Format, statistics};
use crate::parse::shell;
use crate::repository::SKILL_FILE;
use crate::text::paths::relative;
use crate::workspace::Workspace;
use crate::{config, disk, finish};

const INPUT_NAMES: [&str; 17] = [
    SKILL_FILE,
    config::FILE_NAME,
    "README.md",
    "plugin.json",
    "marketplace.json",
    "gemini-extension.json",
    "hooks.json",
    "mcp.json",
    ".mcp.json",
    ".lsp.json",
    "openai.yaml",
    "skills-lock.json",
    ".skill-lock.json",
    ".git",
    ".gitignore",
    ".gitattributes",
    ".gitmodules",
];
/// A folder that has one of these is a skill, a plugin or a repository.
const CONTENT_MARKERS: [&str; 6] =
    [SKILL_FILE, ".git", ".claude-plugin", ".codex-plugin", ".cursor-plugin", "gemini-extension.json"];
const IS_INPUT: &str = "skillcomb reads a file of this kind, and will not replace it; name another file";

/// Runs before the check, so that nothing is fixed for a report that cannot be written.
pub(super) fn check(args: &Check, workspace: &Workspace) -> Result<(), String> {
    if args.statistics && !statistics::FORMATS.contains(&args.format) {
        return Err("--statistics needs the format text, concise, json or markdown".to_owned());
    }
    let cwd = &workspace.cwd;
    let inputs = Inputs::new(args, workspace);
    if args.write_baseline && inputs.has_by_name(&inputs.baseline) {
        return Err(format!("cannot write {}: {IS_INPUT}", relative(&workspace.baseline_file, cwd)));
    }
    let mut taken = None;
    for (flag, path) in [("--output", &args.output), ("--sarif", &args.sarif)] {
        let Some(path) = path else { continue };
        let refusal = |why: String| format!("cannot write {}, the value of {flag}: {why}", path.display());
        let typed = cwd.join(path);
        for within in [&workspace.root, cwd] {
            disk::refuse_planted_link(&typed, within).map_err(|error| refusal(error.to_string()))?;
        }
        if disk::is_stream(&typed) {
            continue;
        }
        let file = disk::real_path(&typed);
        if taken.as_ref() == Some(&file) {
            return Err(refusal("--output names the same file; give each report its own".to_owned()));
        }
        let writes_maybe_report = flag == "--output" && (args.diff || args.format == Format::Gitlab);
        inputs.refuse(&file, writes_maybe_report).map_err(refusal)?;
        taken = Some(file);
    }
    Ok(())
}

/// What a run reads, by real path.
struct Inputs {
    folders: Vec<PathBuf>,
    /// Those that the command line or the config names, which need not exist.
    files: Vec<PathBuf>,
    baseline: PathBuf,
}

impl Inputs {
    fn new(args: &Check, workspace: &Workspace) -> Self {
        let real = |path: &PathBuf| disk::real_path(&workspace.cwd.join(path));
        Self {
            folders: args.paths.iter().chain([&workspace.root, &workspace.folder]).map(real).collect(),
            files: args.stdin_filename.iter().chain(&workspace.config.path).map(real).collect(),
            baseline: real(&workspace.baseline_file),
        }
    }

    fn refuse(&self, file: &Path, writes_maybe_report: bool) -> Result<(), String> {
        if self.has_by_name(file) || file == self.baseline || file.ends_with(finish::BASELINE_FILE) {
            return Err(IS_INPUT.to_owned());
        }
        let Ok(metadata) = fs::metadata(file) else { return Ok(()) };
        if metadata.is_dir() {
            return Err("it is a folder".to_owned());
        }
        let is_bundled = file.ancestors().skip(1).any(|folder| folder.join(SKILL_FILE).is_file());
        let is_page_or_script = is_markdown(file) || shell::interpreter_for(&file.to_string_lossy()).is_some();
        let may_replace = match likeness_of(file) {
            _ if metadata.len() == 0 => !(is_bundled && is_page_or_script),
            Likeness::Report => true,
            Likeness::MaybeReport if writes_maybe_report || !is_bundled => true,
            _ => !is_page_or_script && !has_other_names(&metadata) && !self.may_reach(file),
        };
        let why = "it is not a report of skillcomb's, and may be an input; name another file, or delete this one first";
        if may_replace { Ok(()) } else { Err(why.to_owned()) }
    }

    /// Whether a file at this path is read whatever it contains.
    fn has_by_name(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default();
        let is_in = |folder: &str| file.parent().is_some_and(|parent| parent.ends_with(folder));
        let is_git_data = file.iter().any(|part| part.eq_ignore_ascii_case(".git"))
            && file.extension().is_none_or(|extension| extension == "lock");
        let is_subagent_or_command = is_markdown(file) && (is_in("agents") || is_in("commands"));
        self.files.iter().any(|named| named == file)
            || INPUT_NAMES.iter().any(|input| name.eq_ignore_ascii_case(input))
            || is_git_data
            || is_subagent_or_command && self.may_reach(file)
    }

    /// Whether this run could read the file, or one that has it as a PATH could.
    fn may_reach(&self, file: &Path) -> bool {
        let has_content = |folder: &Path| CONTENT_MARKERS.iter().any(|name| folder.join(name).exists());
        self.folders.iter().any(|folder| file.starts_with(folder)) || file.ancestors().skip(1).any(has_content)
    }
}

fn is_markdown(file: &Path) -> bool {
    file.extension().is_some_and(|extension: &OsStr| extension.eq_ignore_ascii_case("md"))
}

fn likeness_of(file: &Path) -> Likeness {
    let mut head = Vec::new();
    let read = File::open(file).and_then(|file| file.take(recognise::HEAD_BYTES).read_to_end(&mut head));
    read.map_or(Likeness::Other, |_| recognise::likeness(&head))
}

/// A hard link is the same file, and may be in a skill.
#[cfg(unix)]
fn has_other_names(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}
