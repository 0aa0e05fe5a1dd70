//! The shapes of numbers, URLs, e-mail addresses and other values that several agents demand.

use super::schema::{Shape, is_one_of};
use crate::parse::json::{Json, Value};
use crate::text::paths::starts_with_host;

impl Shape {
    pub(super) const NUMBER: Self = Self::number("must be a number", |json| json.as_number().is_some());
    pub(super) const POSITIVE: Self =
        Self::number("must be a number above 0", |json| json.as_number().is_some_and(|it| it > 0.0));
    pub(super) const NOT_NEGATIVE: Self =
        Self::number("must be a number, 0 or more", |json| json.as_number().is_some_and(|it| it >= 0.0));
    pub(super) const WHOLE: Self = Self::number("must be a whole number, 0 or more", |json| whole(json).is_some());
    pub(super) const POSITIVE_WHOLE: Self =
        Self::number("must be a whole number above 0", |json| whole(json).is_some_and(|it| it > 0.0));
    pub(super) const PORT: Self =
        Self::number("must be a port number", |json| whole(json).is_some_and(|it| it <= 65535.0));
    /// For an agent written in Rust, to which `30.0` is no whole number.
    pub(super) const DIGITS: Self =
        Self::number(Self::WHOLE.demand, |json| matches!(&json.value, Value::Number(Some(number)) if number.is_u64()));

    pub(super) const TEXT_MAP: Self = Self::new("must be an object whose values are all strings", |json| {
        json.is_object() && json.members().iter().all(|member| member.value.as_str().is_some())
    });
    pub(super) const FILLED_TEXTS: Self = Self::new("must be a list of strings that are not empty", |json| {
        json.as_list().is_some_and(|items| items.iter().all(Self::FILLED_TEXT.accepts))
    });
    pub(super) const PATH_OR_OBJECT: Self =
        Self::new("must be one path, or an object", |json| json.is_object() || json.as_str().is_some()).fixed_by(
            |old| {
                let [path]: [String; 1] = serde_json::from_str(old).ok()?;
                Some(serde_json::Value::from(path).to_string())
            },
        );
    pub(super) const MATCHER: Self = Self::new("must be a string, such as `Edit|Write`", Self::TEXT.accepts)
        .guessed_by(|old| {
            let names: Vec<String> = serde_json::from_str(old).ok()?;
            (!names.is_empty()).then(|| serde_json::Value::from(names.join("|")).to_string())
        });
    pub(super) const ON_FAILURE: Self =
        Self::new("must be `continue` or `block`", |json| is_one_of(json, &["continue", "block"]));

    pub(super) const URL: Self =
        Self::new("must be a URL with a scheme, such as `https://`", |json| scheme(json).is_some())
            .guessed_by(meant_url);
    /// In a `package.json`, the same key may hold an object.
    pub(super) const REPOSITORY: Self = Self::TEXT.guessed_by(meant_url);
    pub(super) const WEB_URL: Self = Self::new("must be a URL that starts with `http://` or `https://`", |json| {
        has_scheme(json, &["http", "https"])
    });
    pub(super) const HTTPS_URL: Self =
        Self::new("must be a URL that starts with `https://`", |json| has_scheme(json, &["https"]));
    pub(super) const EMAIL: Self = Self::new("must be a plain e-mail address, with a dot in its domain", |json| {
        json.as_str().is_some_and(|text| text.is_empty() || is_email(text))
    });

    /// A number in quotes most likely means that number.
    const fn number(demand: &'static str, accepts: fn(&Json) -> bool) -> Self {
        Self::new(demand, accepts).fixed_by(|old| {
            let number: u32 = old.strip_prefix('"')?.strip_suffix('"')?.parse().ok()?;
            (number > 0).then(|| number.to_string())
        })
    }
}

/// The URL in an object such as npm's `repository`, or an address such as `example.com/docs` with `https://` before it.
fn meant_url(old: &str) -> Option<String> {
    let url = match serde_json::from_str(old).ok()? {
        serde_json::Value::String(address) => starts_with_host(&address).then(|| format!("https://{address}"))?,
        object => object.get("url")?.as_str()?.trim_start_matches("git+").to_owned(),
    };
    (url.contains("://") && !url.contains(char::is_whitespace)).then(|| serde_json::Value::from(url).to_string())
}

fn whole(json: &Json) -> Option<f64> {
    json.as_number().filter(|number| *number >= 0.0 && number.fract() == 0.0)
}

/// Whether `json` is a string of this many hexadecimal digits.
pub(super) fn is_hex(json: &Json, digits: usize) -> bool {
    json.as_str().is_some_and(|text| text.len() == digits && text.chars().all(|c| c.is_ascii_hexdigit()))
}

pub(super) fn has_scheme(json: &Json, schemes: &[&str]) -> bool {
    scheme(json).is_some_and(|scheme| schemes.iter().any(|known| known.eq_ignore_ascii_case(scheme)))
}

/// The scheme of a string that JavaScript's `new URL` takes.
fn scheme(json: &Json) -> Option<&str> {
    let (scheme, rest) = json.as_str()?.trim().split_once(':')?;
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let needs_host = ["http", "https", "ws", "wss", "ftp"].iter().any(|known| known.eq_ignore_ascii_case(scheme));
    let authority = rest.trim_start_matches(['/', '\\']).split(['/', '\\', '?', '#']).next()?;
    (is_scheme && (!needs_host || is_host_and_port(authority.rsplit('@').next()?))).then_some(scheme)
}

fn is_host_and_port(text: &str) -> bool {
    if let Some(address) = text.strip_prefix('[') {
        return address.split_once(']').is_some_and(|(address, _)| address.parse::<std::net::Ipv6Addr>().is_ok());
    }
    let (host, port) = text.split_once(':').unwrap_or((text, ""));
    !host.is_empty()
        && !host.contains([' ', '<', '>', '[', ']', '^', '|', '%'])
        && (port.is_empty() || port.parse::<u16>().is_ok())
}

/// As Copilot has it, which is narrower than what mail servers take.
fn is_email(text: &str) -> bool {
    let Some((user, domain)) = text.split_once('@') else { return false };
    let Some((labels, top)) = domain.rsplit_once('.') else { return false };
    let is_made_of = |word: &str, others: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
    };
    user.split('.').all(|word| is_made_of(word, "_'+-"))
        && !user.ends_with('\'')
        && labels.split('.').all(|label| is_made_of(label, "-") && !label.starts_with('-'))
        && top.len() >= 2
        && top.chars().all(|c| c.is_ascii_alphabetic())
}
