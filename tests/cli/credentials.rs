//! Credentials in every wrapping are found, and no output shows them.

use crate::escaping::all_outputs;
use crate::support::*;

const KEY_ID: &str = concat!("AKIA", "Q7W2ZP3L9XRB4NC8");

/// Asserts that no output has eight characters running of `secret`.
#[track_caller]
fn assert_hidden(repo: &Repo, secret: &str) {
    for (args, output) in all_outputs(repo, "strict,forgiving,agents") {
        let output = output.replace("<U+0000>", "").replace("<U+200B>", "");
        for at in 0..secret.len() - 8 {
            assert!(!output.contains(&secret[at..at + 8]), "{args}: {output:.3000}");
        }
    }
}

/// A key of two and a half rows, each line put into `wrapping` at its `@`.
fn private_key(wrapping: &str, fields: &[&str]) -> String {
    let (material, kind) = (noise(150), concat!("RSA PRIVATE", " KEY-----"));
    let (begin, end) = (format!("-----BEGIN {kind}"), format!("-----END {kind}"));
    let lines = [&[begin.as_str()], fields, &[&material[..64], &material[64..128], &material[128..], &end]].concat();
    lines.iter().map(|line| wrapping.replace('@', line)).collect()
}

fn key_is_found(text: String) {
    let repo = Repo::demo(text);
    assert_eq!(repo.findings("--target agents").iter().filter(|finding| finding.rule == "credential").count(), 1);
    assert_hidden(&repo, &noise(64));
}

cases! { key_is_found:
    a_key_indented_with_tabs_is_found(extra(&format!("key: |\n{}", private_key("\t@\n", &[]))));
    a_key_in_a_quote_is_found(body(&private_key("> @\r\n", &[])));
    a_key_in_a_comment_is_found(body(&private_key("  // @\n", &[])));
    a_key_in_joined_strings_is_found(body(&private_key("\"@\\n\" +\n", &[])));
    an_encrypted_key_is_found(body(&private_key("@\n", &["Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,0A", ""])));
    a_pgp_key_is_found(body(&private_key("@\n", &[""]).replace("KEY-", "KEY BLOCK-")));
}

#[test]
fn talk_of_a_key_is_no_key() {
    let marker = concat!("PRIVATE", " KEY-----");
    let long = noise(64);
    for text in [
        format!("> -----BEGIN {marker}\n> ...\n> -----END {marker}\n> {long}"),
        format!("It starts with `-----BEGIN {marker}`, as in {long}."),
        format!("\"-----BEGIN {marker}\\n<your key>\\n\""),
    ] {
        passes("agents", body(&text));
    }
}

#[test]
fn an_aws_secret_is_hidden_wherever_its_key_id_is() {
    let secret = noise(40);
    let after_a_commit = body(&format!("commit 3f786850e387550fdab836ed7e6dc881de23001b {KEY_ID} {secret}"));
    let in_a_url = body(&format!("s3://{KEY_ID}:{}%2F{}@bucket", &secret[..19], &secret[20..]));
    let in_another_field = described(&format!("Uses {secret}\nkey: {KEY_ID}"));
    let far_below = extra(&format!("key: {KEY_ID}")) + &"Plan it.\n".repeat(100) + &secret;
    for text in [after_a_commit, in_a_url, in_another_field, far_below] {
        assert_hidden(&Repo::demo(text), &secret);
    }
}

#[test]
fn a_token_with_invisible_characters_in_it_is_hidden() {
    let secret = noise(36);
    assert_hidden(&Repo::demo(body(&format!("ghp_{}\u{200b}{}", &secret[..3], &secret[3..]))), &secret);
    let wide: Vec<_> = format!("\u{feff}ghp_{secret}\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_hidden(&Repo::demo(wide), &secret);
}

#[test]
fn a_token_in_a_folders_name_is_hidden() {
    let secret = noise(36);
    assert_hidden(Repo::new().write(format!("ghp_{secret}/SKILL.md"), described("Plans: trips")), &secret);
}

#[test]
fn a_complaint_quotes_no_token() {
    let secret = noise(36);
    let config = Repo::demo(skill("demo")).config(&format!("fail-on = 'ghp_{secret}'")).run("");
    let baseline =
        Repo::demo(skill("demo")).write("b", format!(r#"{{"version": "ghp_{secret}"}}"#)).run("--baseline b");
    let usage = Repo::new().run(&format!("--format ghp_{secret}"));
    for run in [config, baseline, usage] {
        assert_lacks(&run.refuses(&["ghp_***"]).stderr, &[&secret[..8]]);
    }
}

#[test]
fn a_baseline_holds_no_token_and_still_accepts_its_finding() {
    let (repo, secret) = (Repo::new(), noise(36));
    repo.broken(&format!("ghp_{secret}")).run("--write-baseline").exits(0);
    assert_lacks(&repo.read(".skillcomb-baseline.json"), &[&secret[..8]]);
    repo.expect("", &[]);
}

#[test]
fn a_secret_that_only_another_file_gives_away_is_hidden() {
    let secret = noise(40);
    // In the longer ones, a message cuts out the secret's end or its start.
    let long = "word ".repeat(30);
    for text in [secret.clone(), format!("{} {secret} {long}", &long[..25]), format!("{long}{secret} {}", &long[..24])]
    {
        let repo = Repo::demo(described(&format!("Uses: {text}")) + &format!("[a](<{text}.md>)\n"));
        repo.write("skills/zoo/SKILL.md", skill("zoo")).write("skills/zoo/env.sh", format!("{KEY_ID} {secret}"));
        for format in FORMATS.iter().map(|format| format!("--format {format}")).chain(["--diff".into()]) {
            let [one, many] = [1, 8].map(|threads| repo.run(&format!("--target agents {format} --threads {threads}")));
            assert_eq!(one.both_streams(), many.both_streams());
            assert_lacks(&one.both_streams(), &[&secret[..8], &secret[32..]]);
        }
    }
}

#[test]
fn writing_a_baseline_says_when_it_accepts_a_credential() {
    let run = Repo::demo(body(&format!("ghp_{}", noise(36)))).run("--target agents --write-baseline").exits(0);
    assert_has(&run.stderr, &["accepts a credential", DEMO]);
    assert_lacks(&Repo::demo("No frontmatter.").run("--write-baseline").exits(0).stderr, &["credential"]);
}
