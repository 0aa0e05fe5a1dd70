//! Why a path that leads nowhere may be no mistake: it is a placeholder, or its file is written at run time, optional,
//! the user's own or another skill's.

use std::path::Path;

use foldhash::HashSet;

use super::support::{READ, last_words, speaks_of_another_file, words_near};
use crate::parse::mentions::Mention;
use crate::parse::shell;
use crate::repository::Lookup;
use crate::rules::model::*;
use crate::text::ceil_boundary;

/// How far above a path the text may name the skill that has it, in bytes.
const SECTION_BYTES: usize = 2000;
/// Of the different names in such text, nearest first.
const MAX_NAMES: usize = 16;

/// For this one mention.
pub(super) fn is_illustration(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    const STEMS: [&str; 9] =
        ["filename", "file", "foo", "bar", "name", "script-name", "script_name", "file-name", "file_name"];
    const STARTS: [&str; 5] = ["my-", "my_", "your-", "your_", "xxx"];
    let name = file.name();
    let is_about_skills = name.contains("skill") && !name.contains("skills-");
    let is_about_plugins = mention.variable().is_some() && ["plugin", "hook-"].iter().any(|word| name.contains(word));
    let path = mention.path.to_lowercase();
    is_about_skills
        || is_about_plugins
        || STEMS.contains(&stem(&path))
        || path.split('/').any(|segment| STARTS.iter().any(|start| segment.starts_with(start)))
        || speaks_of_another_file(file, mention.span)
}

fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.split('.').next().unwrap_or(name)
}

/// Neither instructions nor a script, which an author would bundle.
fn is_data(path: &str) -> bool {
    !path.ends_with(".md") && shell::interpreter_for(path).is_none()
}

/// Whether the name says that a run or a user makes the file. `start` is the folder that `path` starts from.
pub(super) fn is_made_later(file: &Document<'_>, start: &Path, path: &str) -> bool {
    const ENDINGS: [&str; 7] = [".log", ".pid", ".lock", ".env", ".db", ".sqlite", ".tmp"];
    const FOLDERS: [&str; 9] = ["node_modules", ".venv", "venv", "cache", ".cache", "logs", "output", "state", "tmp"];
    const SETTINGS: [&str; 7] = ["config", "settings", "credentials", "secrets", "state", "cache", "preferences"];
    let has_model = || {
        let Some((name, extension)) = path.rsplit_once('.') else { return false };
        let models = ["example", "sample", "template"]
            .into_iter()
            .flat_map(|word| [format!("{path}.{word}"), format!("{name}.{word}.{extension}")]);
        models.into_iter().any(|model| file.tree.lookup(&file.location.root, start, &model) == Lookup::Found)
    };
    let is_content = ["references/", "assets/", "templates/", "examples/"].iter().any(|it| path.contains(it));
    ENDINGS.iter().any(|ending| path.ends_with(ending))
        || path.contains(".local.")
        || !is_content && path.split('/').any(|folder| FOLDERS.contains(&folder))
        || !is_content && is_data(path) && SETTINGS.contains(&stem(path))
        || has_model()
}

/// Whether this mention tells the model to write the file. That excuses the path throughout the text.
pub(super) fn writes(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    const VERBS: [&str; 8] = ["create", "generate", "write", "save", "store", "append", "download", "record"];
    const PARTICIPLES: [&str; 7] = ["created", "generated", "written", "saved", "stored", "cached", "downloaded"];
    const OPERATORS: [&str; 7] = [">", ">>", "tee", "touch", "-o", "--out", "--output"];
    let (before, after) = file.around(mention.span);
    let mut words = before.trim_end_matches(['"', '\'', '=']).split_whitespace();
    // A `>` that starts its line is a quote's.
    if words.next_back().is_some_and(|word| OPERATORS.contains(&word) && (word != ">" || words.next().is_some())) {
        return true;
    }
    let before = before.to_lowercase();
    let clause = before.rsplit(['.', ':', ';', ',', '|']).next().unwrap_or_default();
    let is_verb = |word: &str| VERBS.contains(&word.trim_end_matches('s')) || PARTICIPLES.contains(&word);
    let is_object = last_words(clause).next().is_some_and(|last| {
        is_verb(last) || ["to", "into", "as", "at"].contains(&last) && last_words(clause).any(is_verb)
    });
    let mut next_words = after.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let participle = next_words.find(|word| !["is", "are", "will", "be", "auto", "gets"].contains(word));
    is_object && !last_words(clause).any(|word| READ.contains(&word))
        || participle.is_some_and(|word| PARTICIPLES.contains(&word))
}

/// Whether this mention allows for the file's absence, or gives it to the user. That too holds throughout the text.
pub(super) fn does_without(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    const TESTS: [&str; 4] = [" -f", " -e", " -s", " -x"];
    const CONDITIONS: [&str; 10] = [
        "if it exists",
        "if exists",
        "if present",
        "when present",
        "if available",
        "if missing",
        "if absent",
        "if it is missing",
        "if it does not exist",
        "if it doesn't exist",
    ];
    const OWNERS: [&str; 6] =
        ["user's own", "user's project", "your project", "your own", "the project's", "your repo"];
    let (before, after) = file.around(mention.span);
    let command = before.trim_end_matches(['"', '\'', ' ']);
    let is_test = |flag: &&str| {
        let program = command.strip_suffix(flag).map(|rest| rest.trim_end_matches([' ', '!']));
        program.is_some_and(|program| program.ends_with('[') || program.ends_with("test"))
    };
    let rest_of_command = after.split('`').next().unwrap_or_default();
    let has_fallback = is_data(mention.path) || command.ends_with("cat");
    let next = after.trim_start_matches(['`', '"', '*', ' ']);
    let near = words_near(file, mention.span);
    let lead = before.rsplit(". ").next().unwrap_or_default().to_lowercase();
    TESTS.iter().any(is_test)
        || has_fallback && ["||", "2>/dev/null", "2> /dev/null"].iter().any(|sign| rest_of_command.contains(sign))
        || ["exists", "is present", "is missing", "does not exist", "doesn't exist"]
            .iter()
            .any(|it| next.starts_with(it))
        || CONDITIONS.iter().any(|words| near.contains(words))
        || OWNERS.iter().any(|words| lead.contains(words) || next.starts_with(&format!("in {words}")))
            && !last_words(&lead).next().is_some_and(|word| READ.contains(&word) && lead.contains(','))
}

/// Whether the text above names a skill that has the path.
pub(super) fn is_a_named_skills(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    // No person writes a page with more paths than this, and reading the section above each would take seconds.
    const MAX_PATHS: usize = 10_000;
    if file.mentions().len() > MAX_PATHS {
        return has_an_owner(file, mention);
    }
    let start = ceil_boundary(file.text, mention.span.start.saturating_sub(SECTION_BYTES).max(file.body_start));
    let section = &file.text[start..file.span(file.around(mention.span).1).end];
    let is_name = |word: &&str| {
        let span = file.span(word);
        let is_marked = file.text[..span.start].ends_with(['`', '*', '[', ':'])
            && file.text[span.end..].starts_with(['`', '*', ']', ':']);
        word.len() > 1 && (word.contains('-') || is_marked || file.text[span.end..].starts_with(" skill"))
    };
    let mut seen = HashSet::default();
    let words = section.rsplit(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'));
    let names: Vec<_> = words.filter(|word| is_name(word) && seen.insert(*word)).take(MAX_NAMES).collect();
    let (root, Some(skills)) = (&file.location.root, file.location.folder().parent()) else { return false };
    let has_named_skill = |skills: &Path| {
        let listing = file.tree.listing(skills);
        let has_path =
            |name: &&str| file.tree.lookup(root, skills, &format!("{name}/{}", mention.path)) == Lookup::Found;
        names.iter().filter(|name| listing.kind_of(name).is_some()).any(has_path)
    };
    // Another plugin's skills are in `PLUGINS/NAME/skills`.
    let is_in_named_plugin = |plugins: &Path| {
        let listing = file.tree.listing(plugins);
        let named = names.iter().filter(|name| listing.kind_of(name).is_some());
        named
            .filter_map(|name| file.tree.resolve(root, plugins, &format!("{name}/skills")).ok())
            .any(|found| has_named_skill(&found.path))
    };
    has_an_owner(file, mention)
        || skills.starts_with(root) && has_named_skill(skills)
        || skills.ancestors().nth(2).is_some_and(|plugins| plugins.starts_with(root) && is_in_named_plugin(plugins))
}

/// As in "`city-maps`'s `references/zones.md`". That skill may be in any plugin, or in another repository.
fn has_an_owner(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    let before = file.text[..mention.span.start].trim_end_matches('`').trim_end();
    let Some(owner) = before.trim_end_matches('s').strip_suffix(['\'', '’']) else { return false };
    let name = owner.trim_end_matches('`').rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '-').next();
    name.is_some_and(|name| (name.contains('-') || owner.ends_with('`')) && name != file.location.folder_name())
}
