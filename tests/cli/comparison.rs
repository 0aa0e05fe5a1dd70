//! `skillcomb changes`, and `version-not-bumped`.

use crate::support::*;

const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const PLUGIN: &str = ".claude-plugin/plugin.json";

fn marketplace(entry: &str) -> String {
    format!(
        r#"{{"name": "shelf", "owner": {{"name": "Docs"}}, "plugins": [{{"name": "kit", "source": "./"{entry}}}]}}"#
    )
}

fn base(text: &str) -> Repo {
    let repo = Repo::demo(text);
    repo.write(MARKETPLACE, marketplace("")).write(PLUGIN, r#"{"name": "kit"}"#).commit();
    repo
}

/// Each as `KIND PATH: DETAIL`.
#[track_caller]
fn changes(repo: &Repo) -> Vec<String> {
    let report = repo.run("changes HEAD --format json").exits(0).json();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    items(&report["changes"])
        .iter()
        .map(|one| format!("{} {}: {}", text(&one["kind"]), text(&one["path"]), text(&one["detail"])))
        .collect()
}

#[test]
fn what_no_user_notices_prints_nothing() {
    let repo = base(&skill("demo"));
    repo.write("README.md", "Hello.")
        .write(DEMO, described("\"Plans a trip.  Use before booking.\"").replace('\n', "\r\n"));
    repo.skill("tests/fixtures/deep/sample");
    for format in ["text", "markdown"] {
        assert_eq!(repo.run(&format!("changes HEAD --format {format}")).exits(0).both_streams(), "");
    }
}

#[test]
fn skills_are_added_removed_and_renamed() {
    let repo = base(&skill("demo"));
    repo.write("skills/old/SKILL.md", header("name: old\ndescription: Packs bags.")).commit();
    repo.git(&["rm", "--quiet", "-r", "skills"]);
    repo.skill("skills/trip").write("skills/new/SKILL.md", header("name: new\ndescription: Books trains."));
    let expected = [
        "added skills/new/SKILL.md: adds the skill `new`",
        "removed skills/old/SKILL.md: removes the skill `old`",
        "renamed skills/trip/SKILL.md: `demo` is now `trip`",
    ];
    assert_eq!(changes(&repo), expected);
}

#[test]
fn a_move_that_keeps_the_name_is_no_change() {
    let repo = Repo::new();
    repo.skill(".codex/skills/a/demo").commit().git(&["mv", ".codex/skills/a", ".codex/skills/b"]);
    assert_eq!(repo.run("changes HEAD --target codex").exits(0).stdout, "");
}

#[test]
fn a_manifest_changes_the_status_of_untouched_skills() {
    let repo = base(&skill("demo"));
    repo.write(MARKETPLACE, marketplace("").replace(r#""owner": {"name": "Docs"}, "#, ""));
    let found = changes(&repo).join("\n");
    assert_has(&found, &["status skills/demo/SKILL.md: claude-code/install", "copilot/install no longer get"]);
    assert_lacks(&found, &["codex"]);
    assert_has(&repo.run("changes HEAD").stdout, &["Totals", "0 skills (-1)"]);
}

#[test]
fn descriptions_and_invocation() {
    let repo = base(&skill("demo"));
    repo.write(DEMO, header("name: demo\ndescription: Books trains.\ndisable-model-invocation: true"));
    let expected = [
        "invocation skills/demo/SKILL.md: the model may no longer invoke it",
        "description skills/demo/SKILL.md: the description now reads \"Books trains.\", and was \"Plans a trip. Use before booking.\"",
    ];
    assert_eq!(changes(&repo), expected);
}

#[test]
fn only_wider_powers_are_listed() {
    let repo = base(&extra("allowed-tools: Read Bash(git log:*) Bash(npm:*)"));
    repo.write("skills/demo/scripts/a.py", "one").write("skills/demo/scripts/same.py", "one\n").commit();
    let hook = "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: make";
    let text = extra(&format!("allowed-tools: Bash(git push:*) Bash(npm test:*)\n{hook}")) + "Today: !`date`\n";
    repo.write(DEMO, text).write("skills/demo/scripts/a.py", "two").write("skills/demo/scripts/b.sh", "");
    repo.write("skills/demo/scripts/same.py", "one\r\n");
    repo.write("hooks/hooks.json", r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "lint"}]}]}}"#);
    let expected = [
        "powers hooks/hooks.json: the plugin has a hook that now runs `lint` on `Stop`",
        "powers skills/demo/SKILL.md: may now use Bash(git push:*)",
        "powers skills/demo/SKILL.md: has a hook that now runs `make` on `Stop`",
        "powers skills/demo/SKILL.md: now runs, as it loads, `date`",
        "powers skills/demo/SKILL.md: has new scripts: `scripts/b.sh`",
        "powers skills/demo/SKILL.md: has changed scripts: `scripts/a.py`",
    ];
    assert_eq!(changes(&repo), expected);
}

#[test]
fn a_subagent_that_loses_its_tool_list_gains_every_tool() {
    let repo = base(&skill("demo"));
    repo.write("agents/scout.md", header("name: scout\ndescription: Looks around.\ntools: Read")).commit();
    repo.write("agents/scout.md", header("name: scout\ndescription: Looks around."));
    assert_eq!(changes(&repo), ["powers agents/scout.md: may now use every tool"]);
}

#[test]
fn text_from_files_stays_text() {
    let repo = base(&skill("demo"));
    repo.write(DEMO, described(&format!("\"![x](y) @ada \\e[2J ghp_{}\"", noise(36))));
    for format in ["text", "markdown", "json"] {
        assert_lacks(&repo.run(&format!("changes HEAD --format {format}")).exits(0).stdout, &["\u{1b}", &noise(36)]);
    }
    assert_lacks(&repo.run("changes HEAD --format markdown").stdout, &["![x]", "@ada"]);
}

#[test]
fn an_unknown_reference_says_what_to_do() {
    base(&skill("demo")).run("changes origin/main").refuses(&["origin/main", "fetch"]);
}

#[test]
fn the_markdown_report_has_the_changes_since_its_base() {
    let repo = base(&skill("demo"));
    let run = repo.write(DEMO, extra("allowed-tools: Bash")).run("--prefer-changed HEAD --format markdown");
    assert_has(&run.stdout, &["What users will notice", "may now use Bash"]);
    assert_lacks(&repo.run("--prefer-changed gone --format markdown").exits(0).stdout, &["What users will notice"]);
}

#[test]
fn a_pinned_version_must_follow_the_content() {
    let pinned = [
        (PLUGIN, r#"{"name": "kit", "version": "1.0.0"}"#.to_owned()),
        (MARKETPLACE, marketplace(r#", "version": "1.0.0""#)),
    ];
    for (file, text) in pinned {
        let repo = base(&skill("demo"));
        repo.write(file, &text).commit().write("README.md", "Hello.").skill(".claude/skills/ours");
        repo.expect("--changed-since HEAD", &[]);
        repo.write("skills/demo/notes.md", "New.")
            .expect("--changed-since HEAD", &[&format!("{file}:1 warning version-not-bumped")]);
        repo.expect("", &[]);
        repo.expect("--pre-commit skills/demo/notes.md", &[]);
        repo.write(file, text.replace("1.0.0", "1.0.1")).expect("--changed-since HEAD", &[]);
    }
}

#[test]
fn renaming_a_plugin_renames_its_skills() {
    let repo = base(&skill("demo"));
    repo.write(MARKETPLACE, marketplace("").replace("kit", "box")).write(PLUGIN, r#"{"name": "box"}"#);
    assert_has(
        &changes(&repo).join("\n"),
        &["renamed skills/demo/SKILL.md: on claude-code/install", "`kit:NAME` is now `box:NAME`"],
    );
}
