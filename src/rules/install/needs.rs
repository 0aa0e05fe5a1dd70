//! Whether a text certainly fails without a file. That makes a finding about the file an error, and not a warning.

use std::cell::OnceCell;

use crate::parse::load_time;
use crate::parse::markdown::Code;
use crate::parse::mentions::Mention;
use crate::parse::shell;
use crate::rules::model::*;
use crate::skill::Call;

pub(in crate::rules) struct Needs<'a, 's> {
    file: &'a Document<'s>,
    /// The words of the `!` commands that must name a file for the text to load, in file order.
    at_load_time: OnceCell<Vec<Span>>,
}

impl<'a, 's> Needs<'a, 's> {
    pub(in crate::rules) fn of(file: &'a Document<'s>) -> Self {
        Self { file, at_load_time: OnceCell::new() }
    }

    /// Whether Claude Code gives up on the text if the file cannot be run or printed.
    pub(in crate::rules) fn aborts_without(&self, mention: &Mention<'_>) -> bool {
        let words = self.at_load_time.get_or_init(|| operands_at_load_time(self.file));
        let next = words.partition_point(|word| word.end < mention.span.end);
        words.get(next).is_some_and(|word| word.overlaps(mention.span))
    }

    /// Whether an agent is told to run this very command. A sentence's "run `sort.py`" leaves the model to add
    /// `python`, and the model may never open a reference page.
    pub(in crate::rules) fn must_run(&self, mention: &Mention<'_>, call: &Call<'_>) -> bool {
        let file = self.file;
        if !file.kind.has_header() || ((file.targets - file.borrowed) & Targets::loaders()).is_empty() {
            return false;
        }
        let is_whole_command = call.interpreter.is_some() || shell::interpreter_for(mention.path) == Some("bash");
        self.aborts_without(mention)
            || match file.markdown().code_at(file.text, mention.span.start) {
                Some(Code::Block { language: "" }) => is_whole_command,
                Some(Code::Block { language }) => Code::is_shell(language),
                Some(Code::Inline) => is_whole_command && is_ordered(file, mention),
                None => false,
            }
    }
}

/// Whether "run" or the like comes before the backticks that have `mention` in them.
pub(super) fn is_ordered(file: &Document<'_>, mention: &Mention<'_>) -> bool {
    let Some((words, _)) = file.around(mention.span).0.rsplit_once('`') else { return false };
    let mut last = words.trim_end_matches([' ', ':']).rsplit(' ').map(str::to_lowercase);
    words.ends_with('!')
        || last.next().is_some_and(|verb| ["run", "execute"].contains(&&*verb))
            && !last.next().is_some_and(|word| ["not", "don't", "never"].contains(&&*word))
}

fn operands_at_load_time(file: &Document<'_>) -> Vec<Span> {
    let is_run = matches!(file.kind, FileKind::Skill | FileKind::Command)
        && (file.targets - file.borrowed).contains(Target::ClaudeCode);
    let mut operands = Vec::new();
    for span in if is_run { load_time::commands(file.text, file.body_start) } else { Vec::new() } {
        for command in shell::deciding(&shell::split(&file.text[span])) {
            let printed = command.words.iter().skip(1).filter(|_| command.program() == "cat").copied();
            operands.extend(printed.chain(command.script().map(|(script, _)| script)).map(|word| file.span(word)));
        }
    }
    operands.sort();
    operands
}
