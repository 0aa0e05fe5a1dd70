use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashSet;

use super::needs::{Needs, is_ordered};
use crate::parse::markdown::Code;
use crate::parse::mentions::{Base, Mention, PLUGIN_ROOT};
use crate::parse::shell;
use crate::repository::Lookup;
use crate::rules::model::*;
use crate::skill::{BundledFile, Call};
use crate::text::paths::{normalize, relative};
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "unrunnable-script",
    level: DefaultLevel::Warning,
    summary: "A script of the skill or its plugin cannot run the way that the text calls it.",
    explanation: "A script that is called directly needs the executable bit, which git records, and a `#!` line unless it \
        is a shell script. One that a shell runs, or whose `#!` line is used, must not have CRLF line endings. One that is \
        handed to an interpreter must be in that interpreter's language. A file that speaks of `chmod` is trusted to set the bit. \
        The finding is an error where a skill, command or subagent gives the exact command, and that certainly fails.",
    basis: "How Unix runs a program, and public reports of skills whose scripts exited with 126 after an install.",
    example: Example::body("Run `./sort.sh notes.txt`.", "Run `bash ./sort.sh notes.txt`.").files(&["sort.sh"]),
    check: Check::Document(FileKind::PROSE, check),
}];

/// A file that the text runs.
struct Script<'a> {
    name: &'a str,
    path: Cow<'a, Path>,
    /// `None` for one of the plugin's, outside the skill.
    bundled: Option<&'a BundledFile>,
}

/// Why a script fails when it is called in one way.
struct Failure {
    why: String,
    help: String,
    is_certain: bool,
}

/// One call of a script.
struct Use {
    span: Span,
    must_run: bool,
}

fn check(file: &Document<'_>, context: &mut LintContext<'_>) {
    let (needs, mut speaks_of_chmod) = (Needs::of(file), None);
    let mut sets_bit = || *speaks_of_chmod.get_or_insert_with(|| file.text.contains("chmod"));
    // For each script and interpreter, what fails if anything, and the call to report.
    let mut judged: BTreeMap<_, (Option<Failure>, Option<Use>)> = BTreeMap::new();
    // The text before a script decides its interpreter, so these lines need not be split again.
    let mut sound = HashSet::default();
    for mention in file.mentions() {
        if mention.is_file() && shell::interpreter_for(mention.path).is_none() {
            continue;
        }
        let Some(script) = script_at(file, mention) else { continue };
        let lead = file.around(mention.span).0.rsplit('`').next();
        if sound.contains(&(script.name, lead)) {
            continue;
        }
        let Some(call) = file.call(mention).filter(|call| is_call(file, mention, call)) else { continue };
        let judge = || (failure(file, &script, &call, &mut sets_bit), None);
        match judged.entry((script.name, call.interpreter)).or_insert_with(judge) {
            (None, _) => _ = sound.insert((script.name, lead)),
            (Some(_), reported @ (None | Some(Use { must_run: false, .. }))) if is_in_command(file, mention, &call) => {
                let must_run = needs.must_run(mention, &call);
                if must_run || reported.is_none() {
                    *reported = Some(Use { span: mention.span, must_run });
                }
            }
            _ => {}
        }
    }
    for ((name, _), (failure, reported)) in judged {
        let Some((Failure { why, help, is_certain }, Use { span, must_run })) = failure.zip(reported) else { continue };
        context.report(span, || {
            let message = format!(
                "The agent {} run {}: it {why}.",
                if is_certain { "cannot" } else { "may fail to" },
                code(name)
            );
            Diagnostic::new(message, help).about(name).error_if(is_certain && must_run)
        });
    }
}

fn script_at<'a>(file: &'a Document<'_>, mention: &Mention<'a>) -> Option<Script<'a>> {
    let of_bundle =
        |own: &'a BundledFile| Script { name: &own.name, path: Cow::Borrowed(&own.path), bundled: Some(own) };
    let start = match mention.base {
        Base::Variable { name: PLUGIN_ROOT, .. } => &*file.plugin()?.root,
        Base::Relative if mention.path.starts_with(".claude/") => file.claude_project()?,
        _ => return file.bundled(mention).map(of_bundle),
    };
    let path = normalize(&start.join(mention.path));
    if let Some(own) = file.bundle().file(&relative(&path, file.location.folder())) {
        return Some(of_bundle(own));
    }
    let exists = file.tree.lookup(&file.location.root, start, mention.path) == Lookup::Found;
    exists.then_some(Script { name: mention.path, path: path.into(), bundled: None })
}

/// In a sentence, a path in backticks only names the file, and `sort.py --all` is short for the real command.
fn is_call(file: &Document<'_>, mention: &Mention<'_>, call: &Call<'_>) -> bool {
    if !file.around(mention.span).0.trim_end_matches('"').ends_with('`') {
        return true;
    }
    let is_program = mention.path.ends_with(".sh") || has_prefix(file, mention);
    [is_ordered(file, mention), is_program, call.has_arguments].into_iter().filter(|&sign| sign).count() >= 2
}

fn has_prefix(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    mention.base != Base::Relative || file.text[mention.span].starts_with("./")
}

/// Not in prose, nor in a block that only lists files.
fn is_in_command(file: &Document<'_>, mention: &Mention<'_>, call: &Call<'_>) -> bool {
    match file.markdown().code_at(file.text, mention.span.start) {
        Some(Code::Inline) => true,
        Some(Code::Block { language: "" }) => {
            call.interpreter.is_some() || has_prefix(file, mention) || file.around(mention.span).1.starts_with(" --")
        }
        Some(Code::Block { language }) => Code::is_shell(language),
        None => false,
    }
}

fn failure(
    file: &Document<'_>,
    script: &Script<'_>,
    call: &Call<'_>,
    sets_bit: &mut dyn FnMut() -> bool,
) -> Option<Failure> {
    let fails =
        |why: &str, help: &str, is_certain| Some(Failure { why: why.to_owned(), help: help.to_owned(), is_certain });
    let usual = shell::interpreter_for(script.name);
    let text: &str = &match script.bundled {
        Some(own) => Cow::Borrowed(&*own.source(file.tree)?.text),
        None => Cow::Owned(file.read_script(&script.path)?.text),
    };
    // A checkout that converts line endings converts the Markdown too, and says nothing of the repository.
    let has_crlf = crate::text::newline(text) == "\r\n" && crate::text::newline(file.text) == "\n";
    if let Some(interpreter) = call.interpreter.filter(|used| shell::is_wrong_interpreter(used, script.name)) {
        return fails(&format!("is not a script for `{interpreter}`"), &format!("Run it with `{}`.", usual?), true);
    }
    let needs_bash = || {
        text.lines().next().is_some_and(|first| first.starts_with("#!") && first.contains("bash"))
            && ["[[ ", "=(", "<<<", "BASH_SOURCE"].iter().any(|syntax| text.contains(syntax))
    };
    if call.interpreter == Some("sh") && needs_bash() {
        return fails("is written for Bash, and `sh` is another shell on many systems", "Run it with `bash`.", false);
    }
    let is_direct = call.interpreter.is_none() && usual != Some("pwsh");
    if has_crlf && (usual == Some("bash") || is_direct && text.starts_with("#!")) {
        let help = "Convert it to LF, and keep it so with `eol=lf` in .gitattributes.";
        // A shell gets through simple commands, each with a stray character, but not through a block.
        let breaks_syntax = ["then\r", "do\r", "{\r", "pipefail\r"].iter().any(|ending| text.contains(ending));
        let why = "has CRLF line endings, which a Unix shell takes for part of each command";
        return fails(why, help, is_direct && text.starts_with("#!") || breaks_syntax);
    }
    if !is_direct || usual.is_none() && !text.starts_with("#!") {
        return None;
    }
    let or_name_it = usual.map_or(String::new(), |usual| format!(", or put `{usual}` before it"));
    if !text.starts_with("#!") && usual != Some("bash") {
        let why = "is run directly, and has no `#!` line, so the shell reads it as shell commands";
        return fails(why, &format!("Start the file with one{or_name_it}."), true);
    }
    if file.tree.is_executable(&script.path) == Some(false) && !sets_bit() {
        let help = format!("Set the bit with `chmod +x` or `git update-index --chmod=+x`{or_name_it}.");
        return fails("is run directly, and is not executable", &help, true);
    }
    None
}
