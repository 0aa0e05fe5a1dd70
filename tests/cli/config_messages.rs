//! A mistake in a config or a baseline gets a message that says what to write.

use crate::support::*;

fn refused(config: impl AsRef<[u8]>, words: &[&str]) {
    Repo::demo(skill("demo")).write("skillcomb.toml", config).run("").refuses(words);
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

cases! { refused:
    a_boolean_level_gets_the_levels("[rules]\nunquoted-colon = false", &[":2:", r#""off", "warning" or "error""#]);
    a_boolean_threshold_gets_its_own_words("fail-on = true", &[r#""error", "warning" or "never""#]);
    one_target_gets_brackets(r#"targets = "agents""#, &[r#"write `["agents"]`"#]);
    one_override_gets_two_brackets("[overrides]\npaths = ['a']", &["`[[overrides]]`"]);
    a_dotted_key_gets_quotes("[house]\npatterns = { metadata.owner = 'x' }", &[r#"`"metadata.owner" = ...`"#]);
    a_dotted_key_in_a_table_gets_quotes("[house.allowed-values]\nmetadata.owner = ['x']", &[r#""metadata.owner""#]);
    an_empty_exclude_is_named("exclude = ['']", &[":1:12", "empty glob"]);
    a_utf16_config_is_named(utf16("\u{feff}targets = []"), &["UTF-16", "save it as UTF-8"]);
    a_utf16_config_needs_no_mark(utf16("targets = []"), &["UTF-16"]);
    a_bad_byte_gets_its_line(b"\n# caf\xe9\n", &["0xE9 on line 2", "save the file as UTF-8"]);
}

#[test]
fn a_utf16_baseline_is_named() {
    Repo::demo(skill("demo")).write("b", utf16("\u{feff}{}")).run("--baseline b").refuses(&["UTF-16"]);
}

fn wide_skill(mark: &str, width: usize, name: &str) {
    let text = format!("{mark}{}", skill("demo"));
    let bytes: Vec<_> = text.chars().flat_map(|c| u32::from(c).to_le_bytes().into_iter().take(width)).collect();
    assert_has(&Repo::demo(bytes).finding("--target agents").advice(), &[name, "Save the file as UTF-8"]);
}

cases! { wide_skill:
    a_utf16_skill_needs_no_mark("", 2, "UTF-16");
    a_utf32_skill_is_named("\u{feff}", 4, "UTF-32");
    a_utf32_skill_needs_no_mark("", 4, "UTF-32");
}

#[test]
fn a_negated_glob_gets_a_notice() {
    let repo = Repo::demo(registry(""));
    assert_has(&repo.run("--exclude !keep").exits(0).stderr, &["\"!keep\"", "brings nothing back"]);
    assert_has(&repo.config("exclude = ['!a/b']").run("").exits(0).stderr, &["\"!a/b\""]);
}

#[test]
fn an_override_that_matches_nothing_gets_a_notice_in_a_whole_run() {
    let repo = Repo::demo(registry(""));
    repo.config("[[overrides]]\npaths = ['absent', 'skills']\n[[overrides]]\npaths = ['skils']");
    assert_has(&repo.run("").exits(0).stderr, &["`[[overrides]]` number 2;"]);
    assert_eq!(repo.run("skills").exits(0).stderr, "");
}
