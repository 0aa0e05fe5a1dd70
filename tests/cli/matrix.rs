//! `skillcomb matrix`.

use serde_json::json;

use crate::routes::{edit, shelf};
use crate::support::*;

#[test]
fn json_has_every_route_for_every_skill() {
    let repo = shelf();
    repo.write("plugins/two/commands/beta.md", "Run it.\n").skill("plugins/two/skills/office/gamma");
    let matrix = repo.run("matrix --format json").exits(0).json();
    assert_eq!((&matrix["version"], &matrix["offered"]), (&json!(1), &json!(["claude-code/install"])));
    let [alpha, beta, gamma] = items(&matrix["skills"]) else { panic!("{matrix}") };
    assert_eq!(alpha["path"], "plugins/one/skills/alpha/SKILL.md");
    assert!(alpha["listing_tokens"].as_u64() > Some(0) && alpha["body_tokens"].as_u64() > Some(0));
    assert_eq!(alpha["routes"].as_object().unwrap().len(), 10);
    assert_eq!(alpha["routes"]["claude-code/install"], json!({"status": "loads", "name": "one:alpha"}));
    assert_eq!(alpha["routes"]["npx-skills/install"], json!({"status": "loads", "name": "alpha"}));
    assert_eq!(alpha["routes"]["gemini/install"]["reason"], "there is no `gemini-extension.json`");
    assert_eq!(beta["routes"]["claude-code/install"]["status"], "shadowed");
    assert_eq!(gamma["routes"]["claude-code/install"]["status"], "unreached");
    assert_eq!(gamma["routes"]["codex/install"]["name"], "two:gamma");
}

#[test]
fn a_header_decides_between_skipped_and_misread() {
    let repo = Repo::new();
    repo.write(
        ".agents/skills/demo/SKILL.md",
        header("name: demo\ndescription: Fixes issue #12 fast\nuser-invocable: 'no'"),
    );
    repo.skill(".agents/skills/chat")
        .write(".agents/skills/chat/agents/openai.yaml", "policy:\n  products: [chatgpt]\n");
    let matrix = repo.run("matrix --format json --target codex,copilot").exits(0).json();
    let status = |skill: usize, route: &str| matrix["skills"][skill]["routes"][route]["status"].clone();
    assert_eq!([status(0, "codex/project"), status(0, "copilot/project")], ["skipped", "loads"]);
    assert_eq!([status(1, "codex/project"), status(1, "copilot/project")], ["misread", "skipped"]);
}

#[test]
fn text_groups_skills_by_cause_and_stays_short() {
    let repo = shelf();
    edit(&repo, ".claude-plugin/marketplace.json", "\"shelf\"", "\"my_shelf\"");
    (0..200).for_each(|number| _ = repo.skill(&format!("plugins/one/skills/s{number}")));
    let text = repo.run("matrix").exits(0).stdout;
    assert_has(&text, &["202 skills unreached on copilot/install", "and 198 more", "/ 2000"]);
    assert!(text.lines().count() < 20, "{text}");
    assert_has(
        &repo.run("matrix --format markdown").stdout,
        &["| `copilot/install` | borrowed | 0 | - | - | - | 202 |"],
    );
}

#[test]
fn a_path_narrows_the_rows_but_not_what_is_known() {
    let repo = shelf();
    repo.skill("plugins/two/skills/alpha");
    let matrix = repo.run("matrix plugins/two/skills/alpha --format json").exits(0).json();
    assert_eq!(items(&matrix["skills"]).len(), 1);
    assert_eq!(matrix["skills"][0]["routes"]["npx-skills/install"]["status"], "shadowed");
}

#[test]
fn it_says_why_there_is_nothing_to_show() {
    Repo::new().run("matrix").refuses(&["no SKILL.md found"]);
    shelf().run("matrix --target strict").refuses(&["`strict` takes no route"]);
    shelf().run("matrix gone").refuses(&["gone"]);
}
