//! Hidden text, credentials and merge conflicts.

use crate::support::*;

fn error(marked: &str, rule: &str, words: &[&str]) {
    reports("agents", body(marked), &format!("error {rule}"), words);
}

cases! { error:
    tag_characters_are_spelt_out(
        &format!("Plan.«{}» Go.", in_tags("a hidden note")), "hidden-text", &["a hidden note"]);
    tags_cannot_pose_as_a_flag(&format!("🏴«{}\u{e007f}", in_tags("a hidden note")), "hidden-text", &["a hidden note"]);
    a_bidirectional_override_is_named("Open «\u{202e}»txt.exe", "hidden-text", &["202E"]);
    a_zero_width_run_is_one_finding("Pl«\u{200b}\u{200c}\u{200d}\u{200b}»an.", "hidden-text", &[]);
    hidden_text_in_code_counts(&format!("```\nplan«{}»\n```", in_tags("note")), "hidden-text", &["note"]);
}

#[test]
fn hidden_text_in_a_header_counts_for_strict_too() {
    lint("strict", registry(&format!("description: Plans a trip.«{}»", in_tags("note"))), &["error hidden-text"]);
}

#[test]
fn credentials_are_known_by_their_providers_shape() {
    let tokens = [
        ("GitHub", format!("ghp_{}", noise(36))),
        ("GitLab", format!("glpat-{}", noise(20))),
        ("AWS", format!("AKIA{}", noise(16).to_uppercase())),
        ("Anthropic", format!("sk-ant-api03-{}", noise(95))),
        ("OpenAI", format!("sk-proj-{}", noise(120))),
        ("Stripe", format!("sk_live_{}", noise(24))),
        ("Google", format!("AIza{}", noise(35))),
    ];
    for (provider, token) in tokens {
        error(&format!("```\nexport KEY=\"«{token}»\"\n```"), "credential", &[provider]);
    }
}

#[test]
fn a_private_key_is_found_and_masked() {
    let kind = "PRIVATE KEY";
    let repo = Repo::demo(body(&format!("-----BEGIN {kind}-----\n{}\n-----END {kind}-----", noise(64))));
    repo.expect("--target agents", &["skills/demo/SKILL.md:5 error credential"]);
    assert_lacks(&repo.run("read demo").exits(0).stdout, &[&noise(10)]);
}

#[test]
fn a_conflict_in_the_header_is_one_finding() {
    let text = header(
        "name: demo\n«<<<<<<< HEAD\ndescription: Plans trips.\n=======\ndescription: Books stays.\n>>>>>>> topic",
    );
    lint("agents", text, &["error merge-conflict"]);
}

fn quiet(text: &str) {
    passes("agents", body(text));
}

cases! { quiet:
    emoji_sequences_pass("👨\u{200d}👩\u{200d}👧 ❤\u{fe0f}\u{200d}🔥 1\u{fe0f}\u{20e3} 👍🏽");
    a_regional_flag_passes(&format!("🏴{}\u{e007f}", in_tags("gbsct")));
    scripts_that_need_joiners_pass("می\u{200c}روم and क्\u{200d}ष");
    a_direction_mark_in_hebrew_passes("שלום\u{200f} (1)");
    placeholder_credentials_pass(
        &format!("ghp_{} sk-ant-your-key-here AKIA{}EXAMPLE ghp_<token>", "x".repeat(36), "Q7".repeat(4) + "Z"));
    a_prefix_inside_a_word_is_no_credential(&format!("task-{}", noise(48)));
    a_conflict_in_a_code_block_is_an_example("```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```");
    an_underlined_heading_is_no_conflict("Journey\n=======\n\nPlan it.");
}

#[test]
fn a_conflict_in_a_strict_header_is_one_finding() {
    let text = registry("«<<<<<<< HEAD\ncreated: 2026-01-01\n=======\ncreated: 2026-01-02\n>>>>>>> topic");
    lint("strict", text, &["error merge-conflict"]);
}

#[test]
fn no_piece_of_a_credential_is_printed() {
    let secret = noise(64);
    let cut_by_a_reader = format!("---\nname: demo\n---\n{} ghp_{}\n", "a".repeat(70), &secret[..36]);
    let row_of_a_key = extra(&format!("key: -----BEGIN PRIVATE {}-----\n{secret}", "KEY"));
    let beside_its_id = body(&format!("AKIA{} {}", "Q7W2ZP3L9XRB4NC8", &secret[..40]));
    for text in [cut_by_a_reader, row_of_a_key, beside_its_id] {
        let repo = Repo::demo(text);
        for command in FORMATS
            .map(|format| format!("--target strict,agents --format {format}"))
            .into_iter()
            .chain(["show .".to_owned()])
        {
            assert_lacks(&repo.run(&command).both_streams(), &[&secret[4..16]]);
        }
    }
}
