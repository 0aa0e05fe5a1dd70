//! The commands by which a README tells its users to install a marketplace, a plugin, an extension or a skill.

use super::markdown::Markdown;
use super::shell;
use crate::text::{Span, lines, lines_in};

/// What is typed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Program {
    /// `/plugin`, which both Claude Code and Copilot have.
    Slash,
    Claude,
    Codex,
    Copilot,
    Gemini,
    NpxSkills,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    AddMarketplace,
    /// The argument is `PLUGIN`, `PLUGIN@MARKETPLACE` or a repository.
    InstallPlugin,
    InstallExtension,
    AddSkills,
}

/// Each span is without quotes.
#[derive(Clone, Debug)]
pub(crate) struct InstallCommand {
    pub program: Program,
    pub action: Action,
    pub argument: Span,
    /// The values of `--skill`.
    pub skills: Vec<Span>,
    /// Whether `--ref` picks a branch or a tag.
    pub is_pinned: bool,
    pub has_full_depth: bool,
}

const FORMS: &[(&str, Program, Action)] = &[
    ("/plugin marketplace add", Program::Slash, Action::AddMarketplace),
    ("/plugin install", Program::Slash, Action::InstallPlugin),
    ("claude plugin marketplace add", Program::Claude, Action::AddMarketplace),
    ("claude plugins marketplace add", Program::Claude, Action::AddMarketplace),
    ("claude plugin install", Program::Claude, Action::InstallPlugin),
    ("claude plugins install", Program::Claude, Action::InstallPlugin),
    ("codex plugin marketplace add", Program::Codex, Action::AddMarketplace),
    ("codex plugin add", Program::Codex, Action::InstallPlugin),
    ("copilot plugin marketplace add", Program::Copilot, Action::AddMarketplace),
    ("copilot plugin install", Program::Copilot, Action::InstallPlugin),
    ("gemini extensions install", Program::Gemini, Action::InstallExtension),
    ("skills add", Program::NpxSkills, Action::AddSkills),
    ("skills install", Program::NpxSkills, Action::AddSkills),
];
/// A shell's prompt, and the words that run an npm package.
const LEADING_WORDS: [&str; 9] = ["$", ">", "%", "npx", "bunx", "pnpx", "pnpm", "yarn", "dlx"];

/// The commands that are set as code, in file order.
pub(crate) fn parse(text: &str) -> Vec<InstallCommand> {
    if !["plugin ", "plugins ", "skills ", "skills@", "extensions "].iter().any(|word| text.contains(word)) {
        return Vec::new();
    }
    let markdown = Markdown::parse(text, 0);
    let is_indented_code = |block: &&Span| {
        let before = &text.as_bytes()[..block.start];
        before.ends_with(b"\n\n    ") || before.ends_with(b"\n\r\n    ")
    };
    let indented = markdown.blocks.iter().filter(is_indented_code).filter(|it| !markdown.in_fenced_block(it.start));
    // Blanks of the same length join continued lines, so that every offset stays.
    let joined = text.replace("\\\r\n", "   ").replace("\\\n", "  ");
    let in_blocks = markdown.fenced_blocks.iter().chain(indented).flat_map(|&block| lines_in(&joined, block));
    let inline = markdown.inline_code.iter().flat_map(|&span| lines(&joined.as_str()[span]).take(1));
    let mut commands: Vec<_> = in_blocks
        .chain(inline)
        .flat_map(|line| shell::split(line.text))
        .filter_map(|command| read(&joined, &command.words))
        .collect();
    commands.sort_by_key(|command| command.argument);
    commands.dedup_by_key(|command| command.argument);
    commands
}

fn read(text: &str, words: &[&str]) -> Option<InstallCommand> {
    let start = words.iter().position(|word| !LEADING_WORDS.contains(word) && !word.starts_with('-'))?;
    let (program, action, rest) = FORMS.iter().find_map(|&(form, program, action)| {
        let typed = words.get(start..start + form.split(' ').count())?;
        let without_version = typed.iter().map(|word| word.split('@').next().unwrap_or(word));
        without_version.eq(form.split(' ')).then(|| (program, action, &words[start + typed.len()..]))
    })?;

    let span = |word: &str| Span::of(text, word.trim_matches(['"', '\'']));
    let (mut argument, mut skills, mut option) = (None, Vec::new(), "");
    for &word in rest {
        match option {
            _ if word.starts_with('-') => option = word,
            // These take every word up to the next option. A word of a placeholder or a redirection ends the list.
            "-s" | "--skill" if action == Action::AddSkills && word.starts_with(['<', '>', '[', '{', '(']) => break,
            "-s" | "--skill" if action == Action::AddSkills => skills.push(span(word)),
            "-a" | "--agent" | "--subagent" | "--sparse" => {}
            "-s" | "--scope" | "--ref" | "--metadata" | "-m" | "--marketplace" => option = "",
            _ => argument = argument.or(Some(span(word))),
        }
    }
    let is_pinned = rest.iter().any(|word| word.starts_with("--ref"));
    let has_full_depth = rest.contains(&"--full-depth");
    Some(InstallCommand { program, action, argument: argument?, skills, is_pinned, has_full_depth })
}

/// Whether a word in a command is meant to be typed as it stands, and is no placeholder such as `<plugin>` or `skill-name`.
pub(crate) fn is_literal_name(word: &str) -> bool {
    const STAND_INS: [&str; 14] = [
        "name", "your", "my", "foo", "bar", "baz", "xxx", "example", "some", "another", "other", "specific", "any",
        "desired",
    ];
    const NOUNS: [&str; 5] = ["skill", "skills", "plugin", "plugins", "marketplace"];
    let parts =
        || word.split(['-', '_', '.', ':', ' ']).map(|part| part.trim_end_matches(|c: char| c.is_ascii_digit()));
    let says_nothing = |part: &str| part.len() <= 1 || NOUNS.contains(&part) || ["one", "two", "id"].contains(&part);
    word.starts_with(|c: char| c.is_ascii_alphanumeric())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.: ".contains(c))
        && word.contains(|c: char| c.is_ascii_lowercase())
        && !word.contains("..")
        && !parts().any(|part| STAND_INS.contains(&part.to_ascii_lowercase().as_str()))
        && !parts().all(says_nothing)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(text: &str) -> Vec<String> {
        let words = |command: InstallCommand| [command.argument].into_iter().chain(command.skills).map(|it| &text[it]);
        parse(text).into_iter().map(|command| words(command).collect::<Vec<_>>().join(" ")).collect()
    }

    #[test]
    fn commands_are_read_wherever_they_are_set_as_code() {
        let text = "Run `/plugin install a@b`, not /plugin install c@d.\n\n    $ claude plugin install -s user e@f\n\n\
            ```sh\n# npx skills add g/h\nnpx -y skills@latest add i/j \\\n  --skill k 'l m' -a codex # n\n\
            droid plugin install o@p\n```\n\n<!-- `/plugin install q@r` -->\n";
        assert_eq!(arguments(text), ["a@b", "e@f", "i/j k l m"]);
        assert_eq!(arguments(&text.replace('\n', "\r\n")), arguments(text));
    }

    #[test]
    fn a_placeholder_is_no_name() {
        for word in ["<plugin>", "{x}", "$SKILL", "PLUGIN", "skill-name", "my-skill", "skill1", "plugin-a", "*", "a..."]
        {
            assert!(!is_literal_name(word), "{word}");
        }
        assert!(["tidy", "pm-skills", "Tidy Notes", "01-setup"].into_iter().all(is_literal_name));
    }
}
