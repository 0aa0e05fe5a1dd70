//! Text from a repository can act on nothing that shows it, and credentials are never shown.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::*;

const TRAP: &str = "::warning::x ##[group]x ##vso[task.x] \x1b[2J \u{9b}2J \u{202e}\u{200f}\u{61c}x \r::notice::x";

/// Every way to have skillcomb print a file's text, as in an Actions step.
pub(crate) fn all_outputs(repo: &Repo, targets: &str) -> Vec<(String, String)> {
    let checks = FORMATS.iter().map(|format| format!("--format {format}")).chain(["--diff --unsafe-fixes".into()]);
    let shows = ["show .", "show . --format json"].map(String::from);
    let with_targets = checks.chain(shows).map(|args| format!("{args} --target {targets}"));
    let others = ["list", "list --format json", "read demo"].map(String::from);
    let run = |args: String| {
        let output = Run::of(repo.command(&args).env("GITHUB_ACTIONS", "true")).both_streams();
        (args, output)
    };
    with_targets.chain(others).map(run).collect()
}

#[track_caller]
fn assert_inert(args: &str, output: &str) {
    assert!(!output.is_empty(), "{args}");
    for line in output.split('\n') {
        let is_ours =
            args.contains("github") && ["::error file=", "::warning file="].iter().any(|ours| line.starts_with(ours));
        assert!(is_ours || !line.trim_start().starts_with("::"), "{args}: {line:?}");
        assert!(!line.contains("##[group") && !line.contains("##vso["), "{args}: {line:?}");
        assert!(!line.contains(['\x1b', '\u{9b}', '\u{202e}', '\u{200f}', '\u{61c}', '\r']), "{args}: {line:?}");
    }
}

#[test]
fn a_files_text_is_no_command_or_terminal_escape() {
    let text = header(&format!("name: demo\ndescription: Plans: {TRAP}\n{TRAP}\nstatus: {TRAP}"));
    let repo = Repo::demo(format!("{text}  {TRAP} [a](<##[group]a.md>)\n"));
    repo.write("other/SKILL.md", format!("\n{}{TRAP}\n", skill("::warning::x")));
    for targets in ["strict", "agents"] {
        all_outputs(&repo, targets).iter().for_each(|(args, output)| assert_inert(args, output));
    }
}

#[cfg(unix)]
#[test]
fn a_files_name_is_no_command_or_terminal_escape() {
    let repo = Repo::new();
    repo.write(format!("{TRAP}\n::notice::x/SKILL.md"), described("Plans: trips"));
    all_outputs(&repo, "agents").iter().for_each(|(args, output)| assert_inert(args, output));
}

#[cfg(unix)]
#[test]
fn a_stream_that_is_named_as_a_file_is_no_way_round() {
    let repo = Repo::demo(described("Plans: trips").replace("Plan the trip.", TRAP));
    let args = "--target agents --diff --output /dev/stdout";
    assert_inert(args, &Run::of(repo.command(args).env("GITHUB_ACTIONS", "true")).stdout);
}

#[test]
fn a_complaint_is_no_command_or_terminal_escape() {
    let repo = Repo::demo(registry(""));
    for args in ["", "--target", "--format", "--config", "--changed-since", "rule", "read"] {
        assert_inert(args, &Run::of(repo.command(args).arg(format!("x\n{TRAP}"))).exits(2).stderr);
    }
    let run = repo.config(r#""\n::warning::x ##[group]x \u001b[2J" = 1"#).run("").exits(2);
    assert_inert("config", &run.stderr);
}

#[cfg(unix)]
#[test]
fn an_odd_file_name_is_escaped_in_annotations_and_exact_in_json() {
    let repo = Repo::new();
    repo.broken("a,b::c%0A\nd##[e");
    assert_eq!(repo.finding("").path, "a,b::c%0A\nd##[e/SKILL.md");
    assert_has(&repo.run("--format github").stdout, &["::error file=a%2Cb%3A%3Ac%250A%0Ad"]);
}

#[test]
fn a_files_text_makes_no_markup_in_markdown() {
    let markup = "<img src=x> ![a](//example.com/a.png) **b** @octocat";
    for line in [markup.to_owned(), format!("` {markup}"), format!("`` {markup} `"), format!("\\`{markup}`")] {
        let repo = Repo::demo(registry(&line));
        let page = repo.run("--format markdown").exits(1).stdout;
        let comment = repo.run("--format rdjson").json()["diagnostics"][0]["message"].take();
        for page in [&page, comment.as_str().unwrap()] {
            assert_has(page, &["img src"]);
            assert_no_markup(page);
        }
    }
}

#[test]
fn a_folders_name_makes_no_markup_in_markdown() {
    for folder in ["1. a`b", "- a`b", "    a`b", "`@octocat``"] {
        let page = Repo::new().broken(folder).run("--format markdown").exits(1).stdout;
        let spans: Vec<_> = Parser::new(&page).filter(|event| matches!(event, Event::Code(_))).collect();
        assert!(spans.contains(&Event::Code(format!("{folder}/SKILL.md:1").into())), "{page}");
        assert_no_markup(&page);
    }
}

#[track_caller]
pub(crate) fn assert_no_markup(page: &str) {
    for event in Parser::new_ext(page, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Image { .. } | Tag::Link { .. }) => panic!("a link in {page}"),
            Event::Html(html) | Event::InlineHtml(html) => assert_eq!(&*html, "<!-- -->", "{page}"),
            Event::Text(text) => assert_lacks(&text, &["@octocat"]),
            _ => {}
        }
    }
}

/// Asserts that no output has a part of the credential that stands for `TOKEN` in `text`.
fn stays_secret(text: String) {
    let secret = noise(36);
    let repo = Repo::demo(text.replace("TOKEN", &format!("ghp_{secret}")));
    let targets = "strict,forgiving,agents";
    assert!(repo.findings(&format!("--target {targets}")).iter().any(|finding| finding.rule == "credential"));
    for (args, output) in all_outputs(&repo, targets) {
        let output = output.to_lowercase();
        let leaked = [&secret[..10], &secret[26..]].iter().any(|part| output.contains(&part.to_lowercase()));
        assert!(!leaked, "{args}: {output:.3000}");
    }
}

cases! { stays_secret:
    a_credential_is_masked_in_the_excerpts_of_other_findings(body("Send TOKEN to [the host](host.md)."));
    a_credential_is_masked_in_a_fix(described("Signs in: with TOKEN"));
    a_credential_is_masked_beside_a_fix(format!("\n{}", described("Signs in with TOKEN")));
    a_credential_is_masked_in_a_link(body("[a](docs/TOKEN.md)"));
    a_credential_is_masked_in_a_name(skill("TOKEN"));
    a_credential_is_masked_in_a_key_and_a_glob(extra("TOKEN: a\nglobs:\n  - TOKEN/*"));
    a_credential_is_masked_where_a_message_cuts_it(
        registry(&(20..70).step_by(7).map(|width| format!("{} TOKEN\n", "a".repeat(width))).collect::<String>()));
}
