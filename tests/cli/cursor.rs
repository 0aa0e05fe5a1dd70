//! Cursor, which is modelled from its documents.

use crate::routes::marketplace;
use crate::support::*;

const MARKETPLACE: &str = ".cursor-plugin/marketplace.json";
const MANIFEST: &str = ".cursor-plugin/plugin.json";

fn labels(repo: &Repo) -> Vec<String> {
    repo.findings("--target cursor").iter().map(Finding::label).collect()
}

fn plugin(manifest: &str, expected: &[&str]) {
    let repo = Repo::new();
    repo.write(MANIFEST, manifest).skill("skills/alpha");
    assert_eq!(labels(&repo), expected);
}

cases! { plugin:
    a_name_is_enough(r#"{"name": "one"}"#, &[]);
    a_byte_order_mark_is_not_known_to_matter("\u{feff}{\"name\": \"one\"}", &[]);
    a_path_needs_no_dot(r#"{"name": "one", "skills": "skills", "displayName": "One"}"#, &[]);
    a_manifest_must_be_json(r#"{"name": "one""#, &["error invalid-manifest"]);
    a_manifest_needs_a_name(r#"{"version": "1.0.0"}"#, &["error manifest-field"]);
    a_name_has_no_spaces(r#"{"name": "My Plugin"}"#, &["error manifest-field"]);
    a_capital_in_a_name_is_a_warning(r#"{"name": "One"}"#, &["warning manifest-field"]);
    a_value_of_another_type_is_a_warning(r#"{"name": "one", "author": "Ann"}"#, &["warning manifest-field"]);
    a_path_may_not_leave_the_plugin(r#"{"name": "one", "skills": "../skills"}"#, &["error manifest-path"]);
    only_the_schema_allows_a_glob(r#"{"name": "one", "skills": "skills/*"}"#, &["warning manifest-path"]);
    a_usual_folder_that_is_gone_is_a_warning(r#"{"name": "one", "agents": "./agents/"}"#, &["warning manifest-path"]);
    a_hooks_file_must_exist(r#"{"name": "one", "hooks": "hooks/cursor.json"}"#, &["error manifest-path"]);
}

fn entry(source: &str, plugin_root: Option<&str>, expected: &[&str]) {
    let mut text = marketplace(&[&format!(r#"{{"name": "one", "source": {source}}}"#)]);
    if let Some(folder) = plugin_root {
        text.insert_str(1, &format!(r#""metadata": {{"pluginRoot": "{folder}"}}, "#));
    }
    let repo = Repo::new();
    repo.write(MARKETPLACE, text).write(format!("plugins/one/{MANIFEST}"), r#"{"name": "one"}"#);
    assert_eq!(labels(repo.skill("plugins/one/skills/alpha")), expected);
}

cases! { entry:
    a_source_needs_no_dot(r#""plugins/one""#, None, &[]);
    a_source_may_be_an_object(r#"{"path": "plugins/one"}"#, None, &[]);
    a_source_must_exist(r#""plugins/two""#, None, &["error manifest-path"]);
    the_plugin_root_goes_before_a_source(r#""./one""#, Some("plugins"), &[]);
    the_plugin_root_is_not_doubled(r#""./plugins/one""#, Some("./plugins"), &[]);
}

#[test]
fn a_source_may_be_a_url() {
    let entries = [r#"{"name": "one", "source": "./"}"#, r#"{"name": "two", "source": "https://example.com/two.git"}"#];
    let repo = Repo::new();
    repo.write(MARKETPLACE, marketplace(&entries)).write(MANIFEST, r#"{"name": "one"}"#);
    assert_eq!(labels(repo.skill("skills/alpha")), [""; 0]);
}

#[test]
fn its_manifest_implies_cursor() {
    let repo = Repo::new();
    repo.write(MANIFEST, r#"{"name": "one""#).skill("skills/alpha");
    assert_has(&repo.finding("").message, &["Cursor (by its docs) loses the plugin (1 skill)"]);
    repo.expect("--target agents", &[]);
}

#[test]
fn a_list_of_skills_takes_the_place_of_the_folder() {
    let repo = Repo::new();
    repo.write(MANIFEST, r#"{"name": "one", "skills": "extra"}"#).skill("skills/alpha").skill("extra/beta");
    assert_eq!(labels(&repo), ["error undelivered-skill"]);
}

#[test]
fn a_category_folder_is_a_warning_in_a_plugin_and_fine_in_a_project() {
    let repo = Repo::new();
    assert_eq!(labels(repo.skill(".cursor/skills/office/beta")), [""; 0]);
    repo.write(MANIFEST, r#"{"name": "one"}"#).skill("skills/office/alpha");
    let finding = repo.finding("--target cursor");
    assert_eq!(finding.label(), "warning skill-too-deep");
    assert_has(&finding.message, &["Cursor (by its docs) risks losing 1 skill"]);
}

#[test]
fn the_version_in_its_manifest_is_held_to_the_others() {
    let repo = Repo::new();
    repo.write(MANIFEST, r#"{"name": "one", "version": "0.1.0"}"#).skill("skills/alpha");
    repo.write("gemini-extension.json", r#"{"name": "one", "version": "1.0.0"}"#);
    repo.expect("--target agents", &[".cursor-plugin/plugin.json:1 warning version-mismatch"]);
}

cases! { reports:
    a_bad_name_only_draws_a_warning(
        "cursor", header("name: «Demo\ndescription: Plans a trip."), "warning name-format", &["with a warning"]);
    another_name_only_draws_a_warning(
        "cursor", header("name: «tidy\ndescription: Plans a trip."), "warning name-folder", &["with a warning"]);
    a_long_description_only_draws_a_warning(
        "cursor", described(&format!("«{}", "Plan. ".repeat(200))), "warning field-length", &["with a warning"]);
    invalid_yaml_whose_meaning_is_plain_is_a_warning(
        "cursor", described("Use when«: asked."), "warning unquoted-colon", &["invalid YAML"]);
    a_description_is_required(
        "cursor", format!("«{}", header("name: demo")), "error missing-field", &["Cursor (by its docs)"]);
}

#[test]
fn every_list_says_that_it_was_not_run() {
    let repo = Repo::new();
    repo.write(MANIFEST, r#"{"name": "one"}"#).skill("skills/alpha");
    let note = "Modelled from documentation, and not tested: cursor/project and cursor/install.";
    assert_has(&repo.run("matrix --target cursor").stdout, &[note]);
    assert_has(&repo.run("matrix --target cursor --format markdown").stdout, &[note]);
    assert_has(&repo.run("show skills/alpha --target cursor").stdout, &["(by its docs)"]);
    for command in ["matrix", "show skills/alpha"] {
        assert_has(&repo.check(&format!("{command} --target cursor")).stdout, &["\"from_documentation\""]);
        assert_lacks(&repo.check(&format!("{command} --target codex")).stdout, &["\"from_documentation\""]);
    }
}
