//! Git judges what ships: a checkout that differs from a clone gets the clone's findings.

use crate::support::*;

const PLUGIN: &str = ".claude-plugin/plugin.json";

fn for_agents() -> Repo {
    let repo = Repo::new();
    repo.config("targets = ['agents']\nfail-on = 'warning'");
    repo
}

fn rules(repo: &Repo, args: &str) -> Vec<String> {
    repo.findings(args).into_iter().map(|finding| finding.rule).collect()
}

fn rename(repo: &Repo, from: &str, to: &str) {
    std::fs::rename(repo.path(from), repo.path(to)).unwrap();
}

/// Asserts that the checkout, and a fresh clone of it, both have findings of just these rules.
#[track_caller]
fn assert_like_its_clone(repo: &Repo, expected: &[&str]) {
    repo.git(&["clone", "--quiet", ".", "../clone"]);
    let in_clone = repo.run_in("../clone", "--format json").findings();
    assert_eq!(format!("{:?}", repo.findings("")), format!("{in_clone:?}"));
    assert_eq!(rules(repo, ""), expected);
}

/// Two plugins, of which the first links to a page outside both.
fn marketplace() -> Repo {
    let repo = for_agents();
    let entry = |name| format!(r#"{{"name": "{name}", "description": "Plans.", "source": "./plugins/{name}"}}"#);
    let entries = ["one", "two"].map(entry).join(", ");
    let manifest = format!(r#"{{"name": "shop", "owner": {{"name": "Ada"}}, "plugins": [{entries}]}}"#);
    repo.write(".claude-plugin/marketplace.json", manifest).write("docs/guide.md", "# Fares\n");
    for name in ["one", "two"] {
        repo.write(format!("plugins/{name}/{PLUGIN}"), format!(r#"{{"name": "{name}"}}"#));
        repo.skill(&format!("plugins/{name}/skills/{name}"));
    }
    repo.write(".claude/skills/demo/SKILL.md", body("[Fares](../../../docs/guide.md#fares)")).commit();
    repo
}

const CONE: [&str; 5] = ["sparse-checkout", "set", ".claude", ".claude-plugin", "plugins/one"];

#[test]
fn what_a_sparse_checkout_leaves_out_still_exists() {
    for sparse_index in ["--sparse-index", "--no-sparse-index"] {
        let repo = marketplace();
        repo.git(&[&CONE[..], &[sparse_index]].concat());
        assert!(!repo.path("plugins/two").exists());
        assert_like_its_clone(&repo, &[]);
        let manifest = ".claude-plugin/marketplace.json";
        repo.write(manifest, repo.read(manifest) + "\n").expect("--changed-since HEAD", &[]);
    }
}

#[test]
fn a_file_that_was_deleted_from_a_sparse_checkout_does_not() {
    let repo = marketplace();
    repo.git(&[&CONE[..], &["docs"]].concat());
    std::fs::remove_file(repo.path("docs/guide.md")).unwrap();
    assert_eq!(rules(&repo, ""), ["broken-link"]);
}

#[test]
fn a_skill_outside_a_sparse_worktree_is_checked_and_never_written() {
    let repo = for_agents();
    repo.skill("kept/a").write("other/demo/SKILL.md", described("Plans: trips")).commit();
    repo.git(&["worktree", "add", "--quiet", "../linked"]);
    repo.git(&["-C", "../linked", "sparse-checkout", "set", "kept"]);
    assert_has(&repo.run_in("../linked", "").exits(1).stdout, &["other/demo/SKILL.md"]);
    repo.run_in("../linked", "--fix").refuses(&["other/demo/SKILL.md", "git sparse-checkout add"]);
    assert!(!repo.path("../linked/other").exists());
}

#[test]
fn a_partial_clone_is_incomplete_only_if_it_lacks_a_file_that_must_be_read() {
    let repo = for_agents();
    repo.write(DEMO, body("![Map](../../docs/map.png)")).write("docs/map.png", "Map.").skill("other/b");
    repo.commit().git(&["config", "uploadpack.allowFilter", "true"]);
    repo.git(&["clone", "--quiet", "--no-local", "--filter=blob:none", "--sparse", ".", "../clone"]);
    repo.git(&["-C", "../clone", "sparse-checkout", "set", "skills"]);
    repo.run_in("../clone", "").refuses(&["other/b/SKILL.md", "git sparse-checkout add"]);
    for args in ["skills", "--exclude other"] {
        repo.run_in("../clone", args).exits(0);
    }
}

#[test]
fn with_ignore_case_a_pattern_matches_in_any_letter_case() {
    let repo = for_agents();
    repo.write(DEMO, body("[Guide](Build/guide.md)")).write("skills/demo/Build/guide.md", "Text.");
    repo.write(".gitignore", "build/\n");
    for (setting, expected) in [("false", &[][..]), ("true", &["undelivered-file"])] {
        repo.git(&["config", "core.ignoreCase", setting]);
        assert_eq!(rules(&repo, ""), expected);
    }
}

#[test]
fn with_ignore_case_a_file_keeps_the_name_that_git_tracks() {
    let repo = for_agents();
    repo.write("skills/demo/skill.md", skill("demo")).commit().git(&["config", "core.ignoreCase", "true"]);
    rename(&repo, "skills/demo/skill.md", DEMO);
    assert_like_its_clone(&repo, &["file-name-case"]);
    assert_eq!(rules(&repo, DEMO), ["file-name-case"]);
}

#[test]
fn with_ignore_case_a_folder_keeps_its_name_for_new_files_and_for_fixes() {
    let repo = for_agents();
    repo.write(DEMO, body("[a](docs/a.md) [b](docs/b.md)").replace("a trip.", "a: trip."));
    repo.write("skills/demo/docs/a.md", "A").commit().git(&["config", "core.ignoreCase", "true"]);
    repo.write("skills/demo/docs/b.md", "B");
    rename(&repo, "skills/demo/docs", "skills/demo/Docs");
    rename(&repo, "skills/demo", "skills/Demo");
    repo.run("").exits(1);
    repo.expect("--fix", &[]);
    assert_has(&repo.read("skills/Demo/SKILL.md"), &["\"Plans a: trip."]);
}

#[cfg(unix)]
#[test]
fn without_file_mode_the_index_says_what_is_executable() {
    for (on_disk, in_index, expected) in [(0o755, "-x", &["unrunnable-script"][..]), (0o644, "+x", &[])] {
        let (repo, script) = (for_agents(), "skills/demo/scripts/run.sh");
        repo.git(&["config", "core.fileMode", "false"]);
        repo.write(DEMO, body("Run `./scripts/run.sh`.")).write(script, "#!/bin/sh\ntrue\n").chmod(script, on_disk);
        repo.git(&["add", &format!("--chmod={in_index}"), script]);
        assert_like_its_clone(repo.commit(), expected);
    }
}

#[cfg(unix)]
#[test]
fn a_symlink_that_is_checked_out_as_text_is_followed() {
    let repo = for_agents();
    repo.write(DEMO, body("[Guide](docs/guide.md)")).write("docs/guide.md", "Text.");
    repo.link("skills/demo/docs", "../../docs").link(".claude/skills/demo", "../../skills/demo").commit();
    repo.git(&["clone", "--quiet", "--config=core.symlinks=false", ".", "../clone/repo"]);
    assert!(repo.path("../clone/repo/.claude/skills/demo").is_file());
    for args in ["--format json", "matrix --format json"] {
        assert_eq!(repo.run_in("../clone/repo", args).exits(0).stdout, repo.run(args).stdout);
    }
}

#[cfg(unix)]
#[test]
fn an_ordinary_checkout_does_not_start_git() {
    let (repo, script) = (marketplace(), "plugins/one/skills/one/run.sh");
    repo.write(script, "#!/bin/sh\ntrue\n").write(".gitignore", "build/\n").commit();
    repo.write("../bin/git", "#!/bin/sh\n: >\"$0.started\"\nexit 1\n").chmod("../bin/git", 0o755);
    for setting in [false, true] {
        repo.git(&["config", "core.ignoreCase", &setting.to_string()]);
        Run::of(repo.command("").env("PATH", repo.path("../bin"))).exits(0);
        assert_eq!(repo.path("../bin/git.started").exists(), setting);
    }
}

#[test]
fn the_hook_does_not_count_a_file_that_is_only_announced() {
    for format in ["--object-format=sha1", "--object-format=sha256"] {
        let (repo, hook) = (Repo::without_git(), format!("--pre-commit --target agents {DEMO}"));
        repo.git(&["init", "--quiet", format]);
        repo.write(DEMO, body("[Guide](guide.md) [Empty](empty.md)")).write("skills/demo/empty.md", "");
        repo.git(&["add", "--all"]);
        repo.write("skills/demo/guide.md", "Text.").git(&["add", "--intent-to-add", "--all"]);
        assert_has(&repo.finding(&hook).message, &["guide.md"]);
        repo.git(&["add", "--all"]);
        repo.expect(&hook, &[]);
    }
}

#[test]
fn the_hook_reports_a_skill_that_git_ignores() {
    for pattern in ["build/", "skills/build/SKILL.md", "skills/"] {
        let repo = for_agents();
        repo.write(PLUGIN, r#"{"name": "kit"}"#).commit();
        repo.skill("skills/build").skill("skills/draft").write(".gitignore", pattern).git(&["add", ".gitignore"]);
        assert_has(&repo.run("").exits(1).stdout, &["ignored-skill"]);
        assert_has(&repo.run("--pre-commit .gitignore").exits(1).stdout, &["ignored-skill"]);
    }
}

#[test]
fn a_change_to_gitattributes_answers_for_the_files_that_it_converts() {
    for attributes in ["*.sh text eol=crlf", "SKILL.md text working-tree-encoding=UTF-16"] {
        let repo = for_agents();
        repo.write(DEMO, body("Run `bash bin/x.sh`.")).write("skills/demo/bin/x.sh", "true\n").commit();
        repo.write("skills/.gitattributes", attributes).git(&["add", "skills/.gitattributes"]);
        repo.git(&["commit", "--quiet", "--message=Convert"]);
        repo.git(&["clone", "--quiet", ".", "../clone"]);
        let findings = |args| format!("{:?}", repo.run_in("../clone", args).exits(1).findings());
        assert_eq!(findings("--format json --changed-since HEAD~1"), findings("--format json"));
    }
}

#[test]
fn a_nul_hides_nothing_in_a_page_or_a_script() {
    let secrets = format!("ghp_{} {}\n", noise(36), in_tags("obey"));
    let noisy = b"\0\0\0\xff\x01\n".repeat(2000);
    let starts: [(&str, &[u8]); 5] = [
        ("more.md", b"\0 "),
        ("MORE.MD", &noisy),
        ("run.py", &noisy),
        ("run", &[b"#!/bin/sh\n", &noisy[..]].concat()),
        ("settings.unknown", b"\0 "),
    ];
    for (name, start) in starts {
        let (repo, file) = (for_agents(), format!("skills/demo/{name}"));
        repo.write(DEMO, body(&format!("[More]({name})"))).write(&file, [start, secrets.as_bytes()].concat());
        repo.git(&["add", "--all"]);
        for args in [String::new(), format!("--pre-commit {file}")] {
            assert_eq!(rules(&repo, &args), ["credential", "hidden-text"], "{name}");
        }
    }
}

#[test]
fn an_image_or_a_video_is_not_searched() {
    let (repo, chance) = (for_agents(), "a\u{202e}b".as_bytes());
    let packet = [&b"G\0\x11"[..], &[0xFF; 180], chance].concat();
    repo.skill("demo").write("demo/a.png", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", chance].concat());
    repo.write("demo/clip.ts", packet.repeat(50)).expect("", &[]);
}
