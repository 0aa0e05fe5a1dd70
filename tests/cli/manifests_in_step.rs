//! Versions and lists in manifests are brought into line, and `[house]` applies to manifests.

use crate::support::*;

const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const PLUGIN: &str = "plugins/a/.claude-plugin/plugin.json";
const CODEX_PLUGIN: &str = "plugins/a/.codex-plugin/plugin.json";

fn entry(name: &str, version: &str) -> String {
    format!(
        "\t\t{{\n\t\t\t\"name\": \"{name}\",\n\t\t\t\"source\": \"./plugins/{name}\",\n\t\t\t\"version\": \"{version}\"\n\t\t}}"
    )
}

/// As a Windows editor saves it.
fn marketplace(entries: &[String]) -> String {
    let entries = entries.join(",\n");
    format!("{{\n\t\"name\": \"shelf\",\n\t\"owner\": {{\"name\": \"o\"}},\n\t\"plugins\": [\n{entries}\n\t]\n}}\n")
        .replace('\n', "\r\n")
}

fn manifest(name: &str, version: &str) -> String {
    format!(r#"{{"name": "{name}", "version": "{version}"}}"#)
}

fn repo() -> Repo {
    let repo = Repo::new();
    repo.write(MARKETPLACE, marketplace(&[entry("a", "1.0.0")])).write(PLUGIN, manifest("a", "1.0.0"));
    repo.skill("plugins/a/skills/demo").commit();
    repo
}

/// Asserts that `--fix` leaves the one finding, and that the unsafe fix resolves it.
#[track_caller]
fn needs_unsafe_fix(repo: &Repo, rule: &str) {
    assert_eq!(repo.finding("--fix").rule, rule);
    repo.expect("--fix --unsafe-fixes", &[]);
}

#[test]
fn an_entry_follows_its_plugins_version() {
    for args in ["--fix", "--fix --changed-since HEAD", &format!("--fix --pre-commit {PLUGIN}")] {
        let repo = repo();
        repo.write(PLUGIN, manifest("a", "1.1.0")).git(&["add", "--all"]);
        repo.expect(args, &[]);
        assert_eq!(repo.read(MARKETPLACE), marketplace(&[entry("a", "1.1.0")]), "{args}");
    }
}

#[test]
fn among_a_plugins_own_manifests_the_highest_version_is_a_guess() {
    let files = [PLUGIN, CODEX_PLUGIN, "plugins/a/.cursor-plugin/plugin.json", "plugins/a/.other-plugin/plugin.json"];
    for raised in files {
        let repo = repo();
        for file in files {
            repo.write(file, manifest("a", if file == raised { "1.10.0" } else { "1.9.0" }));
        }
        assert!(!repo.findings("--fix").is_empty());
        assert_eq!(files.iter().filter(|file| repo.read(file).contains("1.10.0")).count(), 1);
        repo.expect("--fix --unsafe-fixes", &[]);
        assert!(files.iter().chain([&MARKETPLACE]).all(|file| repo.read(file).contains("1.10.0")), "{raised}");
    }
}

#[test]
fn an_entry_is_not_lowered_while_the_plugins_own_manifests_disagree() {
    let (repo, raised) = (repo(), marketplace(&[entry("a", "2.0.0")]));
    repo.write(MARKETPLACE, &raised).write(CODEX_PLUGIN, manifest("a", "2.0.0")).run("--fix").exits(0);
    assert_eq!(repo.read(MARKETPLACE), raised);
}

#[test]
fn an_unlisted_plugin_gets_an_entry_like_its_neighbours() {
    let repo = repo();
    repo.write("plugins/b/.claude-plugin/plugin.json", manifest("b", "2.0.0")).skill("plugins/b/skills/tidy");
    needs_unsafe_fix(&repo, "unlisted-plugin");
    assert_eq!(repo.read(MARKETPLACE), marketplace(&[entry("a", "1.0.0"), entry("b", "2.0.0")]));
}

#[test]
fn a_plugin_that_only_one_agents_marketplace_lists_is_added_to_the_others() {
    let (repo, path) = (repo(), ".agents/plugins/marketplace.json");
    let entry = |name| format!(r#"{{"name": "{name}", "source": {{"source": "local", "path": "./plugins/{name}"}}}}"#);
    repo.write(path, format!(r#"{{"name": "shelf", "plugins": [{}]}}"#, entry("b")));
    repo.write("plugins/b/.codex-plugin/plugin.json", manifest("b", "2.0.0")).skill("plugins/b/skills/tidy");
    repo.expect("--select unlisted-plugin --fix --unsafe-fixes", &[]);
    assert_eq!(repo.read(path), format!(r#"{{"name": "shelf", "plugins": [{}, {}]}}"#, entry("b"), entry("a")));
}

#[test]
fn a_skill_that_one_agents_list_lacks_is_added() {
    for folder in ["skills", "extra"] {
        let listing = |names: &[&str]| {
            let paths: Vec<_> = names.iter().map(|name| format!("\"./{folder}/{name}\"")).collect();
            format!("{{\"name\": \"a\", \"skills\": [\n  {}\n]}}", paths.join(",\n  "))
        };
        let repo = repo();
        repo.skill(&format!("plugins/a/{folder}/one")).skill(&format!("plugins/a/{folder}/two"));
        std::fs::remove_dir_all(repo.path("plugins/a/skills/demo")).unwrap();
        repo.write(PLUGIN, listing(&["one", "two"])).write(CODEX_PLUGIN, listing(&["one"]));
        needs_unsafe_fix(&repo, "unlisted-skill");
        assert_eq!(repo.read(CODEX_PLUGIN), listing(&["one", "two"]));
    }
}

#[test]
fn a_folder_of_which_no_skill_is_listed_is_not_published() {
    let (repo, listing) = (repo(), r#"{"name": "a", "skills": ["./skills/demo"]}"#);
    repo.write(PLUGIN, listing).skill("plugins/a/skills/retired/tidy");
    assert!(repo.findings("--fix --unsafe-fixes").iter().any(|finding| finding.rule == "unlisted-skill"));
    assert_eq!(repo.read(PLUGIN), listing);
}

#[test]
fn a_skill_gets_an_entry_of_its_own_only_where_that_is_the_custom() {
    let repo = Repo::new();
    let entries = |names: &[&str]| {
        let entry = |name| format!(r#"{{"name": "{name}", "source": "./skills/{name}"}}"#);
        marketplace(&names.iter().map(entry).collect::<Vec<_>>())
    };
    let fix = "--target claude-code --fix --unsafe-fixes";
    repo.write(MARKETPLACE, entries(&["one"])).skill("skills/one").skill("skills/two").run(fix);
    assert_has(&repo.read(MARKETPLACE), &[r#"{"name": "two", "source": "./skills/two"}"#]);

    repo.write(MARKETPLACE, entries(&["one"])).skill("skills/three").run(fix);
    assert_eq!(repo.read(MARKETPLACE), entries(&["one"]));
}

#[test]
fn entries_whose_folders_are_gone_are_removed_and_not_pointed_at_a_neighbour() {
    let repo = repo();
    repo.write("plugins/tool-1/.claude-plugin/plugin.json", manifest("tool-1", "1.0.0"))
        .skill("plugins/tool-1/skills/tidy");
    let entries = |names: &[&str]| marketplace(&names.iter().map(|name| entry(name, "1.0.0")).collect::<Vec<_>>());
    repo.write(MARKETPLACE, entries(&["gone", "a", "tool-1", "tool-2", "removed"]));
    let findings = repo.findings("--fix");
    assert!(findings.len() == 3 && findings.iter().all(|it| it.help.contains("remove the entry")), "{findings:?}");
    repo.expect("--fix --unsafe-fixes", &[]);
    assert_eq!(repo.read(MARKETPLACE), entries(&["a", "tool-1"]));
}

#[test]
fn a_listed_skill_whose_folder_is_gone_is_taken_off_the_list() {
    let repo = repo();
    repo.write(PLUGIN, r#"{"name": "a", "skills": ["./skills/removed", "./skills/demo"]}"#);
    needs_unsafe_fix(&repo, "manifest-path");
    assert_eq!(repo.read(PLUGIN), r#"{"name": "a", "skills": ["./skills/demo"]}"#);
}

#[test]
fn house_conventions_apply_to_manifests_and_entries() {
    let repo = repo();
    let config = "[house.plugin]\nrequired-keys = ['author.name']\nallowed-values = { license = ['MIT'] }\n\
                  [house.entry]\npatterns = { version = '^2' }\n";
    repo.config(config).write(PLUGIN, "{\"name\": \"a\",\n\"license\": \"ISC\",\n\"author\": {\"name\": \" \"}}");
    let error = |file, line| format!("{file}:{line} error manifest-convention");
    repo.expect("--select manifest-convention", &[&error(MARKETPLACE, 8), &error(PLUGIN, 2), &error(PLUGIN, 3)]);

    repo.config(&format!("{config}[[overrides]]\npaths = ['plugins/a']\nhouse = {{}}"));
    repo.expect("--select manifest-convention", &[&error(MARKETPLACE, 8)]);

    std::fs::remove_file(repo.path(PLUGIN)).unwrap();
    repo.expect("--select manifest-convention", &[&error(MARKETPLACE, 6), &error(MARKETPLACE, 8)]);
}

#[test]
fn the_keys_that_the_config_lists_follow_the_main_manifest() {
    let repo = repo();
    let manifest =
        |license: &str, words: &str| format!(r#"{{"name": "a", "license": "{license}", "keywords": {words}}}"#);
    let entry = |words: &str| format!(r#"{{"name": "a", "source": "./plugins/a", "keywords": {words}}}"#);
    repo.write(PLUGIN, manifest("MIT", r#"["x", "y"]"#)).write(CODEX_PLUGIN, manifest("ISC", r#"[ "x","y" ]"#));
    repo.write(MARKETPLACE, marketplace(&[entry("[]")])).expect("", &[]);

    repo.config("[house.plugin]\nmatching-keys = ['license', 'keywords', 'author']\n[house.entry]\nmatching-keys = ['keywords']");
    let error = |file, line| format!("{file}:{line} error value-mismatch");
    repo.expect("--fix", &[&error(MARKETPLACE, 5), &error(CODEX_PLUGIN, 1)]);
    repo.expect("--fix --unsafe-fixes", &[]);
    assert_eq!(repo.read(CODEX_PLUGIN), manifest("MIT", r#"[ "x","y" ]"#));
    assert_eq!(repo.read(MARKETPLACE), marketplace(&[entry(r#"["x", "y"]"#)]));
}
