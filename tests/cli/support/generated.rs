//! Seeded repositories with broken manifests, ignored files and parts in unusual places, and edits of them.

use super::{Repo, noise};

/// Picks by a linear congruential sequence, so that a seed names one repository on every platform.
pub(crate) struct Dice(u64);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }
}

const SKILL_FOLDERS: &[&str] = &[
    "one/skills/a",
    "one/skills/b",
    "two/skills/c",
    "skills/d",
    ".claude/skills/e",
    ".agents/skills/f",
    // From here on, some agent does not look.
    "one/skills/office/g",
    "one/extra/h",
    "one/skills/a/inner",
    "two/i",
    "two/skills/email-templates",
    "skills/office/j",
    ".claude/skills/office/k",
];
const USUAL_FOLDERS: usize = 6;

const FRONTMATTER: &[&str] = &[
    "name: NAME\ndescription: Use when: asked.",
    "name: NAME\ndescription: Counts the # of notes.",
    "name: NAME\ndescription: [Sorts] notes.",
    "name: a\ndescription: Sorts other notes.",
    "name: My NAME\ndescription: Sorts notes.",
    "description: Sorts notes.",
    "name: NAME",
    "name: NAME\ndescription: Sorts notes.\nmetadata: x",
    "name: NAME\ndescription: Sorts notes.\ndisable-model-invocation: true",
    "name: NAME\ndescription: Sorts notes.\ncontext: fork\nagent: helper",
];

/// A manifest's path, its valid text, and broken or unusual ones.
const MANIFESTS: &[(&str, &str, &[&str])] = &[
    (
        ".claude-plugin/marketplace.json",
        r#"{"name":"shop","owner":{"name":"o"},"plugins":[{"name":"one","source":"./one"},{"name":"two","source":"./two"}]}"#,
        &[
            r#"{"name":"shop","owner":{"name":"o"},"plugins":[{"name":"one","source":"one"},{"name":"two","source":"./two"},]}"#,
            r#"{"name":"my shop","plugins":[{"name":"one","source":"./one"},{"name":"two","source":"./tow"}]}"#,
            r#"{"name":"shop","owner":{"name":"o"},"plugins":[{"name":"one","source":"./one","skills":["./skills/a"]}]}"#,
            r#"{"name":"shop","owner":{"name":"o"},"plugins":[{"name":"all","source":"./","strict":false,"skills":["./skills/d"]}]}"#,
            r#"{"name":"shop","owner":{"name":"o"},"metadata":{"pluginRoot":"./one"},"plugins":[{"name":"one","source":"./"}]}"#,
            "\u{feff}{\"name\":\"shop\",\"owner\":{\"name\":\"o\"},\"plugins\":[{\"name\":\"one\",\"source\":\"./one\",\"version\":\"2.0.0\"}]}",
        ],
    ),
    (
        "one/.claude-plugin/plugin.json",
        r#"{"name":"one","version":"1.0.0"}"#,
        &[
            r#"{"name":"one",}"#,
            r#"{"name":"one","skills":"extra"}"#,
            r#"{"name":"one","skills":["./extra/h","./gone"]}"#,
            r#"{"name":"one","agents":["bots/helper.md"],"hooks":"./cfg/h.json"}"#,
            r#"{"name":"one","commands":"${CLAUDE_PLUGIN_ROOT}/prompts"}"#,
            r#"{"name":"one kit","author":"Ada"}"#,
        ],
    ),
    (
        ".agents/plugins/marketplace.json",
        r#"{"name":"shop","plugins":[{"name":"one","source":"./one"},{"name":"two","source":"./two"}]}"#,
        &[r#"{"name":"shop","plugins":[{"name":"one","source":{"source":"local","path":"one"}}]}"#, r#"{"plugins":[]"#],
    ),
    (
        "one/.codex-plugin/plugin.json",
        r#"{"name":"one"}"#,
        &[r#"{"name":"one","skills":"skills"}"#, r#"{"name":"uno","skills":"./extra"}"#],
    ),
    (
        "two/plugin.json",
        r#"{"name":"two"}"#,
        &[r#"{"$schema":"https://agent-plugins.org/schemas/1.0.0/plugin.schema.json","name":"two"}"#, r#"{"name":7}"#],
    ),
    ("gemini-extension.json", r#"{"name":"shop","version":"1.0.0"}"#, &[r#"{"name":"my shop"}"#]),
];

const PARTS: &[(&str, &str)] = &[
    ("one/agents/helper.md", "---\nname: helper\ndescription: Helps.\n---\nHelp.\n"),
    ("one/bots/helper.md", "---\nname: helper\ndescription: Helps: often.\n---\nHelp.\n"),
    ("one/prompts/go.md", "Go.\n"),
    ("one/cfg/h.json", r#"{"hooks":{}}"#),
];

const IGNORED: &[&str] = &["b/\n", "/two/plugin.json\n", "agents/\n", "extra/\n", "/skills/d\n", "openai.yaml\n"];

/// Half of an AWS key pair, which is a secret only because of the key ID beside it.
pub(crate) fn planted_secret() -> String {
    noise(40)
}

fn write_skill(repo: &Repo, folder: &str, frontmatter: &str) {
    let name = folder.rsplit('/').next().unwrap();
    repo.write(
        format!("{folder}/SKILL.md"),
        format!("---\n{}\n---\nWork in {folder}.\n", frontmatter.replace("NAME", name)),
    );
}

/// A repository without a fault.
pub(crate) fn healthy(dice: &mut Dice) -> Repo {
    let repo = Repo::new();
    for (index, folder) in SKILL_FOLDERS[..USUAL_FOLDERS].iter().enumerate() {
        if index == 0 || index == 2 || dice.one_in(2) {
            write_skill(&repo, folder, "name: NAME\ndescription: Sorts notes.");
        }
    }
    for (index, (path, text, _)) in MANIFESTS.iter().enumerate() {
        if index == 0 || dice.one_in(3) {
            repo.write(path, text);
        }
    }
    repo
}

/// Makes one change that may cost some agent something. Returns the file that it wrote.
pub(crate) fn damage(repo: &Repo, dice: &mut Dice) -> String {
    let (path, text) = match dice.below(12) {
        0..3 => {
            let folder = dice.pick(&SKILL_FOLDERS[..USUAL_FOLDERS]);
            write_skill(repo, folder, dice.pick(FRONTMATTER));
            return format!("{folder}/SKILL.md");
        }
        3..5 => {
            let folder = dice.pick(&SKILL_FOLDERS[USUAL_FOLDERS..]);
            write_skill(repo, folder, "name: NAME\ndescription: Sorts notes.");
            return format!("{folder}/SKILL.md");
        }
        5..8 => {
            let (path, _, broken) = dice.pick(MANIFESTS);
            (path, dice.pick(broken).to_owned())
        }
        8 => {
            let (path, text) = dice.pick(PARTS);
            (path, text.to_owned())
        }
        9 => (".gitignore", dice.pick(IGNORED).to_owned()),
        10 => {
            let policy = dice.pick(&["{allow_implicit_invocation: \"no\"}", "{products: [chatgpt]}"]);
            ("one/skills/a/agents/openai.yaml", format!("policy: {policy}\n"))
        }
        _ => {
            let (id, key) = (format!("AK{}{}", "IAQ7RZ3MT5", "WK2NB6HD"), planted_secret());
            (
                "one/.mcp.json",
                format!(r#"{{"mcpServers":{{"s":{{"command":"s","args":["{key}"],"env":{{"ID":"{id}"}}}}}}}}"#),
            )
        }
    };
    repo.write(path, text);
    path.to_owned()
}

/// A committed repository, with up to four faults on top.
pub(crate) fn damaged(seed: u64) -> Repo {
    let mut dice = Dice::new(seed);
    let repo = healthy(&mut dice);
    repo.commit();
    for _ in 0..=dice.below(4) {
        damage(&repo, &mut dice);
    }
    repo
}
