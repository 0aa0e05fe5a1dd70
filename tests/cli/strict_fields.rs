//! The strict validator's field rules.

use crate::support::*;

fn accepts(key: &str, values: &[&str]) {
    values.iter().for_each(|value| passes("strict", registry(&format!("{key}: {value}"))));
}

cases! { accepts:
    a_description_has_10_to_200_code_points(
        "description", &[&"a".repeat(10), &"a".repeat(200), &"🚆".repeat(200), &format!("'{}'", "a".repeat(200))]);
    a_version_is_semver("version", &["0.0.0", "2.0.0-rc.1", "1.0.0+build.5", "1.0.0-a+b", "01.0.0", "\"1.0.0\""]);
    an_author_is_a_handle("author", &["a", "Ada_L.ove-lace9", &"a".repeat(40)]);
    a_licence_is_an_spdx_id("license", &["Apache-2.0", "BSD-3-Clause", "GPL-3.0-only", "CC-BY-4.0", "Unlicense"]);
    there_are_one_to_eight_tags(
        "tags", &["[a]", "[a,b,c,d,e,f,g,h]", "[3d, node.js, a-]", &format!("[{}]", "a".repeat(32))]);
    there_are_three_statuses("status", &["stable", "beta", "deprecated"]);
    a_date_is_on_the_calendar("created", &["2024-02-29", "2000-02-29", "2026-12-31\nupdated: 2026-12-31"]);
}

/// Each value is one error, whose span is the value.
fn refuses(key: &str, values: &[&str], rule: &str) {
    for value in values {
        lint("strict", registry(&format!("{key}: «{value}»")), &[&format!("error {rule}")]);
    }
}

cases! { refuses:
    refuses_a_description_of_another_length(
        "description", &[&"a".repeat(9), &"🚆".repeat(9), &"a".repeat(201)], "field-length");
    refuses_other_versions(
        "version", &["v1.0.0", "1.0.0.0", "1.0.x", "1.0.0-", "1.0.0+", "1.0.0-a_b", "١.٠.٠"], "version-format");
    refuses_other_authors("author", &["Ada Lovelace", "ada@example.com", "zoë", &"a".repeat(41)], "author-format");
    refuses_other_licences(
        "license", &["mit", "MIT OR ISC", "Proprietary", "https://example.com/license", "Apache-2.0+"], "license-id");
    refuses_no_tags_and_nine("tags", &["[]", "[a,b,c,d,e,f,g,h,i]"], "tags-format");
    refuses_other_statuses("status", &["Stable", "alpha"], "status-value");
    refuses_other_dates(
        "updated", &["2026-02-29", "1900-02-29", "2026-04-31", "2026-13-01", "2026-00-10", "2026-1-4", "04/01/2026"],
        "date-format");
}

fn field(line: &str, label: &str, words: &[&str]) {
    reports("strict", registry(line), label, words);
}

cases! { field:
    a_number_is_not_a_version("version: «1.0»", "error field-type", &["number"]);
    a_boolean_is_not_an_author("author: «true»", "error field-type", &["boolean"]);
    text_is_not_a_tag_list("tags: «a, b»", "error field-type", &["list"]);
    a_list_is_not_a_description("description: «[plans a trip]»", "error field-type", &["list"]);
    a_name_must_be_the_folder("name: «trips»", "error name-folder", &["trips", "demo"]);
    a_near_licence_is_suggested("license: «Apache 2.0»", "error license-id", &["Apache-2.0"]);
    a_deprecated_licence_is_a_warning("license: «GPL-3.0»", "warning license-id", &["deprecated"]);
    a_repeated_tag_is_a_warning("tags: [ci, cd, «ci»]", "warning tags-format", &["ci"]);
    updated_before_created_is_a_warning(
        "created: 2026-02-01\nupdated: «2026-01-31»", "warning date-format", &["created"]);
    featured_has_no_effect("«featured»: true", "warning featured-ignored", &["no effect"]);
    an_unknown_key_is_a_warning("«homepage»: example.com", "warning unknown-key", &["homepage"]);
}

#[test]
fn an_unknown_key_names_the_nearest_known_one() {
    let finding = Repo::demo(registry("creatd: 2026-01-04")).finding("");
    assert_eq!((finding.severity.as_str(), finding.line), ("warning", 9));
    assert_has(&finding.advice(), &["`created`"]);
}

#[test]
fn each_bad_tag_has_its_own_span() {
    let text = registry(&format!("tags: [«旅行», ok, «CI», «.net», «a b», «{}»]", "a".repeat(33)));
    lint("strict", text, &["error tags-format"; 5]);
}

#[test]
fn all_missing_fields_make_one_finding() {
    let words = ["version", "author", "license", "tags", "status"];
    reports("strict", format!("«{}", skill("demo")), "error missing-field", &words);
}

fn named(names: &[&str], labels: &[&str]) {
    for name in names {
        let value = if labels.is_empty() { (*name).to_owned() } else { format!("«{name}") };
        lint_in(&Repo::new(), &format!("{name}/SKILL.md"), "", registry(&format!("name: {value}")), labels);
    }
}

cases! { named:
    a_slug_has_3_to_64_characters(&["abc", "3-d", "a--b", "all-in", &"a".repeat(64)], &[]);
    refuses_other_slugs(&["ab", "Demo", "a_b", "-abc", "abc-", "café", &"a".repeat(65)], &["error name-format"]);
    all_and_cli_are_reserved(&["all", "cli"], &["error reserved-name"]);
    a_number_is_not_a_name(&["2048"], &["error field-type"]);
}

#[test]
fn the_folder_is_the_real_one_when_run_inside_the_skill() {
    let repo = Repo::demo(registry(""));
    repo.write("skills/other/SKILL.md", registry(""));
    for path in [".", "SKILL.md", "../demo/."] {
        repo.run_in("skills/demo", path).exits(0);
    }
    assert_has(&repo.run_in("skills/other", ".").exits(1).stdout, &["name-folder"]);
}

#[test]
fn a_skill_at_the_root_of_a_repository_may_have_any_name() {
    Repo::new().write("SKILL.md", registry("")).expect("--target strict,spec", &[]);
    Repo::without_git().write("SKILL.md", registry("")).expect("", &["SKILL.md:2 error name-folder"]);
}
