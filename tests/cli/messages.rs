//! Whole messages, so that one that stops making sense is seen. `INSTA_UPDATE=always cargo test` rewrites them.

use std::fmt::Write;

use crate::support::*;

/// Each text, followed by its findings.
fn messages(targets: &str, texts: &[String]) -> String {
    let (repo, mut page) = (Repo::new(), String::new());
    for text in texts {
        writeln!(page, "{text:?}").unwrap();
        for finding in repo.write(DEMO, text).findings(&format!("--target {targets} --ignore invocation-mismatch")) {
            writeln!(page, "  {}:{} {}: {}", finding.line, finding.column, finding.label(), finding.message).unwrap();
            writeln!(page, "    help: {}", finding.help).unwrap();
            if let Some(safe) = finding.fix["safe"].as_bool() {
                writeln!(page, "    fix: {}", if safe { "safe" } else { "unsafe" }).unwrap();
            }
        }
        page.push('\n');
    }
    page
}

#[test]
fn for_agents() {
    let texts = [
        "Plan the trip.\n".to_owned(),
        format!("\u{feff}{}", skill("demo")),
        format!("<!-- made -->\n{}", skill("demo")),
        skill("demo").replace("\n---\n", "\n\n"),
        skill("demo").replace("\n---\n", "\n--- \n"),
        skill("Demo Trips"),
        skill("trips"),
        header("name: demo"),
        header("name: demo\ndescripton: Plans trips."),
        header("name: demo\ndescription Plans trips."),
        header("name:demo\ndescription: Plans trips."),
        described("Plans: trips"),
        described("Posts to #travel"),
        described("Plans trips # by train"),
        described("**Plans** trips"),
        described("\"Plan\" a trip"),
        described("\"Plans trips"),
        described("\"Plans trips\"# short"),
        described("\"Reads C:\\new\""),
        described("Plans --- trips\ndisable-model-invocation: true"),
        described("Plans trips.license: MIT"),
        described("Plans trips\nand books stays."),
        described("Plans trips.\nUse when: asked."),
        described("|\n  Plans trips.\nTriggers: \"a\", \"b\"."),
        extra("disable-model-invocation true"),
        extra("disable_model_invocation: true"),
        extra("user-invocable: \"false\""),
        extra("argument-hint: [from] [to]"),
        extra("allowed-tools: [Read, Grep]\n  - Bash"),
        extra("metadata:\n\tteam: travel"),
        extra("license: MIT\nlicense: ISC"),
    ];
    insta::assert_snapshot!(messages("agents", &texts));
}

#[test]
fn for_the_line_parsers() {
    let texts = [
        format!("\n{}", registry("")),
        registry("description: Posts plans to #travel"),
        registry("description: >\n  Plans a trip by train."),
        registry("description: \"Says \\\"go\\\" to all\""),
        registry("name: demo #draft"),
        registry("tags: [a, b,]"),
    ];
    insta::assert_snapshot!(messages("strict,forgiving", &texts));
}
