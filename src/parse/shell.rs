//! Just enough of the shell's syntax to tell which programs a command line runs.
//!
//! `cd docs && python3 -u "sort.py" || true` is three simple commands, of which the second runs the script `sort.py`.

/// Programs whose first argument is a script, each with the extensions of the scripts that it can run.
const INTERPRETERS: &[(&[&str], &[&str])] = &[
    (&["bash", "sh", "zsh", "source"], &["sh", "bash", "zsh"]),
    (&["python", "python3"], &["py"]),
    (&["node", "bun", "tsx", "deno"], &["js", "mjs", "cjs", "ts", "mts"]),
    (&["ruby"], &["rb"]),
    (&["pwsh", "powershell"], &["ps1"]),
];

pub(crate) struct Simple<'a> {
    /// As typed, quotes included, and without the assignments before the program.
    pub words: Vec<&'a str>,
    /// The operator before it: `&&`, `||`, `|`, `;`, or nothing.
    pub after: &'a str,
}

impl<'a> Simple<'a> {
    pub(crate) fn program(&self) -> &'a str {
        self.words.first().map_or("", |word| unquote(word))
    }

    pub(crate) fn unquoted_words(&self) -> impl Iterator<Item = &'a str> {
        self.words.iter().map(|word| unquote(word))
    }

    /// Whether the argument at `index` must name a file that exists: an input of `cat`, or a script for a wrapper.
    pub(crate) fn reads(&self, index: usize) -> bool {
        let is_output = self.words[index - 1].ends_with('>') || self.words[index - 1].starts_with('-');
        !is_output
            && (self.program() == "cat"
                || index <= 2 && self.script().is_some() && interpreter_for(unquote(self.words[index])).is_some())
    }

    /// The script that it runs, and the interpreter unless the script is itself the program.
    pub(crate) fn script(&self) -> Option<(&'a str, Option<&'a str>)> {
        let mut words = self.words.iter().map(|word| unquote(word));
        let first = words.next()?;
        let mut interpreter = None;
        for word in [first].into_iter().chain(words) {
            let name = word.rsplit('/').next().unwrap_or(word);
            if is_interpreter(name) || ["uv", "npx", "bunx"].contains(&word) {
                interpreter = Some(name);
            } else if interpreter.is_none() {
                return word.contains('/').then_some((word, None));
            } else if ["-c", "-m", "-e"].contains(&word) {
                return None;
            } else if !word.starts_with('-') && word != "run" {
                return Some((word, interpreter));
            }
        }
        None
    }
}

/// The steps of a command line, or none if it has a fallback, a test or a `cd`, since any file may then be absent.
pub(crate) fn unguarded(line: &str) -> Vec<Simple<'_>> {
    let steps = split(line);
    let is_guard =
        |step: &Simple<'_>| step.after == "||" || ["if", "test", "[", "[[", "cd", "for"].contains(&step.program());
    if steps.iter().any(is_guard) { Vec::new() } else { steps }
}

/// Whether a path leads into a folder that a package manager fills.
pub(crate) fn is_installed_path(path: &str) -> bool {
    path.split('/').any(|folder| ["node_modules", ".venv", "venv"].contains(&folder))
}

/// Whether a path leads into a folder that a build fills.
pub(crate) fn is_built_path(path: &str) -> bool {
    path.split('/').any(|folder| ["target", "dist", "build"].contains(&folder))
}

pub(crate) fn is_interpreter(program: &str) -> bool {
    INTERPRETERS.iter().any(|(names, _)| names.contains(&program))
}

/// The usual interpreter for the file at `path`, going by its extension.
pub(crate) fn interpreter_for(path: &str) -> Option<&'static str> {
    let (_, extension) = path.rsplit_once('.')?;
    INTERPRETERS.iter().find(|(_, extensions)| extensions.contains(&extension)).map(|(names, _)| names[0])
}

/// Whether `program` is an interpreter for another language than that of the file at `path`.
pub(crate) fn is_wrong_interpreter(program: &str, path: &str) -> bool {
    let language = |name| INTERPRETERS.iter().position(|(names, _)| names.contains(&name));
    language(program).zip(interpreter_for(path).and_then(language)).is_some_and(|(used, needed)| used != needed)
}

fn unquote(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}

pub(crate) fn split(line: &str) -> Vec<Simple<'_>> {
    let bytes = line.as_bytes();
    let mut commands = Vec::new();
    let mut current = Simple { words: Vec::new(), after: "" };
    let mut at = 0;
    while at < bytes.len() {
        if let Some(operator) = operator(&bytes[at..]) {
            at += operator.len();
            if !current.words.is_empty() {
                let after = if operator == "\n" { ";" } else { operator };
                commands.push(std::mem::replace(&mut current, Simple { words: Vec::new(), after }));
            }
        } else if bytes[at].is_ascii_whitespace() {
            at += 1;
        } else if bytes[at] == b'#' {
            at += memchr::memchr(b'\n', &bytes[at..]).unwrap_or(bytes.len() - at);
        } else {
            let word = &line[at..at + word_length(&bytes[at..])];
            at += word.len();
            let is_assignment = word.split_once('=').is_some_and(|(name, _)| !name.contains(['/', '-']));
            if !(current.words.is_empty() && is_assignment) {
                current.words.push(word);
            }
        }
    }
    if !current.words.is_empty() {
        commands.push(current);
    }
    commands
}

fn operator(rest: &[u8]) -> Option<&'static str> {
    match rest {
        [b'&', b'&', ..] => Some("&&"),
        [b'|', b'|', ..] => Some("||"),
        [b'|', ..] => Some("|"),
        [b';', ..] => Some(";"),
        [b'\n', ..] => Some("\n"),
        _ => None,
    }
}

/// The commands whose failure makes the whole line fail: those after the last `;` that no `||` or `|` covers.
pub(crate) fn deciding<'c, 'a>(commands: &'c [Simple<'a>]) -> Vec<&'c Simple<'a>> {
    let chain = &commands[commands.iter().rposition(|command| command.after == ";").unwrap_or(0)..];
    if chain.iter().any(|command| command.after == "||") {
        return Vec::new();
    }
    let is_piped = |index: usize| chain.get(index + 1).is_some_and(|next| next.after == "|");
    chain.iter().enumerate().filter(|&(index, _)| !is_piped(index)).map(|(_, command)| command).collect()
}

/// At least 1. Quotes and `$(...)` hold a word together.
fn word_length(bytes: &[u8]) -> usize {
    let (mut quote, mut depth, mut escaped) = (None, 0_usize, false);
    for (at, &byte) in bytes.iter().enumerate() {
        let ends_word = byte.is_ascii_whitespace() || operator(&bytes[at..]).is_some();
        match byte {
            _ if escaped => escaped = false,
            b'\\' if quote != Some(b'\'') => escaped = true,
            _ if quote == Some(byte) => quote = None,
            _ if quote.is_some() => {}
            b'"' | b'\'' => quote = Some(byte),
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            _ if ends_word && depth == 0 && at > 0 => return at,
            _ => {}
        }
    }
    bytes.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scripts_of_a_command_line() {
        let line = "A=1 ./a.sh 'x; y' && python3 -u \"b c.py\" | uv run python d.py || python -m e # f/g.sh\ncat h/i";
        let scripts: Vec<_> = split(line).iter().map(|command| (command.after, command.script())).collect();
        let expected = [
            ("", Some(("./a.sh", None))),
            ("&&", Some(("b c.py", Some("python3")))),
            ("|", Some(("d.py", Some("python")))),
            ("||", None),
            (";", None),
        ];
        assert_eq!(scripts, expected);
    }
}
