use crate::rules::model::*;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "credential",
    level: DefaultLevel::Security("8.0"),
    summary: "The file contains what looks like a real credential.",
    explanation: "Only a provider's own prefix, length and alphabet count, with a random-looking rest, so placeholders pass. \
        The credential is masked in every output. In the example, `<token>` stands for one.",
    basis: "The token formats of GitHub, GitLab, AWS, Anthropic, OpenAI, Stripe, Slack, Google and others, and PEM private keys.",
    example: Example::body("export GH_TOKEN=<token>", "export GH_TOKEN=ghp_your_token_here"),
    check: Check::File(FileKind::ALL, |file, context| {
        for secret in file.secrets() {
            let help = "Revoke it, since it stays in the history, and read it from the environment instead.";
            context.report(secret.span, || {
                Diagnostic::new(format!("Anyone who gets this file can use what looks like {}.", secret.provider), help)
                    .about(&file.text[secret.span])
            });
        }
    }),
}];
