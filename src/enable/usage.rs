//! The commands that a repository's users type to install it.

use super::names::Names;
use super::proof::installable;
use super::state::marketplace_of;
use crate::installers::RouteKind;
use crate::routes::Resolved;
use crate::targets::Target;

pub(crate) struct Usage {
    pub target: Target,
    /// The first adds the marketplace, if there is one. Each of the others installs one plugin.
    pub commands: Vec<String>,
}

/// `None` if the route installs no skill, or has no command line.
pub(super) fn usage(route: Resolved<'_>, names: &Names) -> Option<Usage> {
    if route.kind != RouteKind::Install || !route.deliveries.values().any(|delivery| delivery.status.is_delivered()) {
        return None;
    }
    let address = names.address.as_deref();
    let url = quoted(&address.map_or("URL".to_owned(), |address| format!("https://{address}")));
    let short = address.map_or(Some("OWNER/REPO"), |address| address.strip_prefix("github.com/"));
    let source = short.map_or(url.clone(), quoted);
    let from_marketplace = |program: &str, verb: &str| {
        let plugins = installable(route).into_iter().filter(|(_, plugin)| plugin.has_skills);
        let installs = plugins.map(|(id, _)| format!("{program} plugin {verb} {}", quoted(&id)));
        [format!("{program} plugin marketplace add {source}")].into_iter().chain(installs).collect()
    };
    let commands = match (route.target, marketplace_of(route)) {
        (Target::ClaudeCode, Some(_)) => from_marketplace("claude", "install"),
        (Target::Codex, Some(_)) => from_marketplace("codex", "add"),
        (Target::Copilot, Some(_)) => from_marketplace("copilot", "install"),
        (Target::Copilot, None) => vec![format!("copilot plugin install {source}")],
        (Target::Gemini, _) => vec![format!("gemini extensions install {url}")],
        _ => return None,
    };
    Some(Usage { target: route.target, commands })
}

/// One word for a shell.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "@:/._-".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
