//! `--stdin-filename`.

use std::fs::File;

use crate::support::*;

fn pipe(repo: &Repo, text: &str, args: &str) -> Run {
    repo.write("../piped", text);
    Run::of(repo.command(&format!("check --target agents {args}")).stdin(File::open(repo.path("../piped")).unwrap()))
}

#[test]
fn the_text_stands_in_for_the_file_and_only_that_is_reported() {
    let repo = Repo::demo(skill("demo"));
    repo.broken("other").write("skills/demo/ref.md", "");
    let run = pipe(&repo, &body("[a](ref.md) [b](gone.md)"), &format!("--stdin-filename {DEMO} --format json"));
    assert_eq!(run.skills(), 1);
    let [finding] = &run.findings()[..] else { panic!("{run}") };
    assert_eq!((finding.path.as_str(), finding.column), (DEMO, 17));
}

#[test]
fn the_file_need_not_exist_and_may_clash_with_one_that_does() {
    let repo = Repo::new();
    repo.write(".github/skills/old/SKILL.md", skill("demo") + "More.");
    let run = pipe(&repo, &skill("demo"), "--stdin-filename .github/skills/demo/SKILL.md --format concise -");
    assert_has(&run.exits(1).stdout, &[".github/skills/demo/SKILL.md:2:7: error[duplicate-name]"]);
    assert!(!repo.path(".github/skills/demo").exists());
}

#[test]
fn fix_prints_the_text_and_writes_nothing() {
    let repo = Repo::demo("Saved.");
    let args = format!("--fix --stdin-filename {DEMO}");
    let crlf = |text: String| text.replace('\n', "\r\n");
    assert_eq!(
        pipe(&repo, &crlf(described("Plans: trips")), &args).exits(0).stdout,
        crlf(described("\"Plans: trips\""))
    );
    let unmendable = pipe(&repo, "No header.", &args).exits(1);
    assert_eq!(unmendable.stdout, "No header.");
    assert_has(&unmendable.stderr, &["missing-frontmatter"]);
    assert_eq!(repo.read(DEMO), "Saved.");
}

#[test]
fn a_file_that_is_not_ours_passes() {
    pipe(&Repo::demo("Broken."), "[a](gone.md)", "--stdin-filename README.md").exits(0);
}
