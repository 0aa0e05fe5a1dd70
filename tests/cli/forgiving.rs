//! The forgiving parser, its catalogue, the commands over them, and the `forgiving` target.

use serde_json::json;
use skillcomb::forgiving::{Catalogue, EmbeddedSkill, Frontmatter, SkillInfo, parse};

use crate::support::*;

const POSTGRES: &str = "---\nname: postgres\ndescription: |\n  Know-how for\n  schemas.\nglobs:\n  - \"**/*.sql\"\n  \
                        - \"**/migrations/**\"\n---\nConnect first.\n";

fn fields(lines: &str) -> Frontmatter {
    parse(&header(lines)).0
}

fn names(skills: Vec<&SkillInfo>) -> Vec<&str> {
    skills.into_iter().map(|skill| skill.name.as_str()).collect()
}

#[test]
fn the_four_fields_and_the_body_are_read_with_either_line_ending() {
    for text in [POSTGRES.to_owned(), POSTGRES.replace('\n', "\r\n")] {
        let (header, body) = parse(&text);
        assert_eq!(header.name.unwrap(), "postgres");
        assert_eq!(header.description.unwrap(), "Know-how for\nschemas.");
        assert_eq!(header.globs.unwrap(), ["**/*.sql", "**/migrations/**"]);
        assert_eq!((header.always_apply, body.as_str()), (None, "Connect first.\n"));
    }
}

#[test]
fn without_an_opening_fence_all_is_body() {
    for text in ["name: a\nText.\n", "\n---\nname: a\n---\n", "\u{feff}---\nname: a\n---\n"] {
        assert_eq!(parse(text), (Frontmatter::default(), text.to_owned()));
    }
}

#[test]
fn without_a_closing_fence_all_is_header() {
    let (header, body) = parse("---\nname: a\nSome text.\ndescription: b");
    assert_eq!([header.name.unwrap(), header.description.unwrap(), body], ["a", "b", ""]);
}

#[test]
fn descriptions_are_read_as_the_format_says() {
    let forms = [
        ("description: \"quoted: text\"", Some("quoted: text")),
        ("description: 'single'", Some("single")),
        ("description: text # kept", Some("text # kept")),
        ("description: one\ndescription: two", Some("two")),
        ("# description: no\n\nother: x\ndescription: yes", Some("yes")),
        ("description: |\n    deep\n  less\n\n   end\nname: a", Some("  deep\nless\n\n end")),
        ("metadata:\n  description: nested", None),
        ("description: >\n  folded", None),
        ("description: \"two\n  lines\"", None),
        ("description: &anchor text", None),
    ];
    for (lines, description) in forms {
        assert_eq!(fields(lines).description.as_deref(), description, "{lines}");
    }
}

#[test]
fn a_field_that_does_not_parse_is_unset() {
    assert_eq!(fields("globs: [\"a\", \"b\"]\nalwaysApply: perhaps"), Frontmatter::default());
}

#[test]
fn always_apply_has_two_spellings() {
    assert_eq!(fields("alwaysApply: true").always_apply, Some(true));
    assert_eq!(fields("always_apply: false").always_apply, Some(false));
}

fn embedded(content: &str) -> Catalogue {
    let mut catalogue = Catalogue::new();
    let skill = EmbeddedSkill { name: "given", description: "Given.", globs: &["*.md"], always_apply: true, content };
    catalogue.add_embedded(skill);
    catalogue
}

#[test]
fn an_embedded_header_wins_over_the_struct() {
    let catalogue = embedded(&POSTGRES.replace("globs:", "alwaysApply: false\nglobs:"));
    let skill = catalogue.list()[0];
    assert_eq!([&skill.name, &skill.description], ["postgres", "Know-how for\nschemas."]);
    assert_eq!((skill.globs.len(), skill.always_apply, &skill.path), (2, false, &None));
    assert_eq!(catalogue.read("postgres").unwrap().unwrap(), "Connect first.\n");
    assert_eq!(catalogue.read("given").unwrap(), None);
}

#[test]
fn the_struct_fills_in_for_an_embedded_header() {
    let catalogue = embedded("Only a body.");
    let skill = catalogue.list()[0];
    assert_eq!([&skill.name, &skill.description, &skill.globs[0]], ["given", "Given.", "*.md"]);
    assert!(skill.always_apply);
}

#[test]
fn a_directory_skill_hides_an_embedded_one() {
    let repo = Repo::without_git();
    let mut catalogue = embedded("Embedded.");
    catalogue.add_directory(repo.broken("given").path("")).unwrap();
    let [skill] = catalogue.list()[..] else { panic!("{catalogue:?}") };
    assert_eq!((skill.description.as_str(), skill.path.clone()), ("", Some(repo.path("given/SKILL.md"))));
    assert_eq!(catalogue.read("given").unwrap().unwrap(), "Only a body.\n");
    assert_eq!(names(catalogue.match_skills(&["README.md"])), [""; 0]);
}

#[test]
fn an_unreadable_skill_does_not_cost_the_others() {
    let repo = Repo::without_git();
    repo.skill("good").write("bad/SKILL.md", b"\xff\xfe");
    let mut catalogue = Catalogue::new();
    let errors = catalogue.add_directory(repo.path("")).unwrap_err();
    assert_eq!(errors.iter().map(|error| error.path.clone()).collect::<Vec<_>>(), [repo.path("bad/SKILL.md")]);
    assert_eq!(names(catalogue.list()), ["good"]);
}

#[test]
fn a_star_stays_in_its_segment_and_a_bad_glob_spares_the_others() {
    let catalogue = embedded(&header("alwaysApply: false\nglobs:\n  - \"[\"\n  - \"*.sql\"\n  - src/**"));
    for (path, matches) in [("a.sql", true), ("./a.sql", true), ("db/a.sql", false), ("src/a/b", true), ("[", false)] {
        assert_eq!(catalogue.match_skills(&[path]).len(), usize::from(matches), "{path}");
    }
}

fn library() -> Repo {
    let repo = Repo::new();
    repo.write("lib/db/SKILL.md", POSTGRES).write("lib/git/SKILL.md", header("alwaysApply: true")).skill("other");
    repo
}

#[test]
fn list_has_every_skill_under_the_root_and_no_body() {
    let repo = library();
    let expected = json!([
        {"name": "git", "description": "", "path": "lib/git/SKILL.md", "globs": [], "always_apply": true},
        {"name": "postgres", "description": "Know-how for\nschemas.", "path": "lib/db/SKILL.md",
         "globs": ["**/*.sql", "**/migrations/**"], "always_apply": false},
    ]);
    assert_eq!(repo.check("list --root lib").exits(0).json(), expected);
    let text = repo.run("list").exits(0).stdout;
    assert_eq!(text.lines().count(), 3);
    assert_has(&text, &["other", "Know-how for schemas."]);
    assert_lacks(&text, &["Connect first."]);
}

#[test]
fn read_prints_only_the_body() {
    assert_eq!(library().run("read postgres --root lib").exits(0).stdout, "Connect first.\n");
}

#[test]
fn read_suggests_a_name_and_list_needs_its_root() {
    library().run("read postgress").refuses(&["\"postgres\""]);
    library().run("list --root absent").refuses(&["absent"]);
}

#[test]
fn match_adds_the_skills_that_always_apply() {
    let repo = library();
    for (files, expected) in [("a.rs", &["git"][..]), ("a.rs db/migrations/1.rb b.sql", &["git", "postgres"])] {
        let found = repo.check(&format!("match {files} --root lib")).exits(0).json();
        assert_eq!(items(&found).iter().map(|skill| skill["name"].as_str().unwrap()).collect::<Vec<_>>(), expected);
    }
}

fn loses(marked: String, label: &str) {
    lint("forgiving", marked, &[label]);
}

cases! { loses:
    an_inline_glob_list_is_lost(extra("globs: «[\"**/*.md\"]»"), "error unread-field");
    a_folded_description_is_lost(described("«>\n  Plans a trip."), "error unread-field");
    a_quoted_value_on_two_lines_is_lost(described("«\"Plans\n  a trip.\""), "error unread-field");
    the_rest_of_a_wrapped_description_is_lost(described("Plans\n  «a trip."), "error unread-field");
    a_flag_that_is_no_boolean_is_lost(extra("alwaysApply: «perhaps»"), "error unread-field");
    a_header_after_a_bom_is_lost(format!("\u{feff}«{}", skill("demo")), "error byte-order-mark");
    a_header_after_a_blank_line_is_lost(format!("«\n{}", skill("demo")), "error missing-frontmatter");
    the_body_of_an_open_header_is_lost(
        format!("«{}", skill("demo").replace("\n---\n", "\n\n")), "error unterminated-frontmatter");
    an_invalid_glob_is_an_error(extra("globs:\n  - \"**/*.md\"\n  - «src/[a»"), "error invalid-glob");
    a_glob_that_matches_nothing_is_a_warning(
        extra("globs:\n  - \"**/*.md\"\n  - «src/*.md»"), "warning unmatched-glob");
    no_description_is_a_warning(format!("«{}", header("name: demo")), "warning no-description");
    no_header_is_a_warning("«Only a body.\n".into(), "warning no-description");
}

cases! { passes:
    what_is_not_yaml_may_still_be_read("forgiving", described("Plans: a trip to #1"));
    unknown_fields_lose_nothing("forgiving", extra("tags: [a, b]\nmetadata:\n  team: docs"));
}
