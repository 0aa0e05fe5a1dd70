//! The rules. Each is declared once, with its documentation and an example that the tests run.

/// Declares the modules of a folder, and lists their `RULES` in that order.
macro_rules! family {
    ($($module:ident,)*) => {
        $(mod $module;)*
        pub(super) static FAMILY: &[&[crate::rules::Rule]] = &[$($module::RULES),*];
    };
}

mod body;
mod files;
mod header;
mod in_step;
mod install;
mod keys;
mod manifest;
mod meta;
mod model;
mod project;
mod references;
mod safety;

use std::sync::LazyLock;

pub(crate) use in_step::{FOLLOWING_A_SOURCE, STALE_COPY};
pub(crate) use model::{
    Check, Collected, DefaultLevel, Diagnostic, Fingerprint, Fix, Fragment, Ledger, Project, Related, Rule, Severity,
    Unreleased, Visibility,
};

use crate::skill::FileKind;
use crate::text::spelling::nearest;
use crate::text::words::quoted;

/// The families, in the order of the manual, each with what goes wrong when its rules are broken.
pub(crate) static FAMILIES: &[(&str, &[&[Rule]])] = &[
    ("A skill is not found, or cannot be read", files::FAMILY),
    ("A file is unsafe to ship", safety::FAMILY),
    ("The frontmatter is refused or misread", header::FAMILY),
    ("A key does not do what it says", keys::FAMILY),
    ("The instructions have a problem", body::FAMILY),
    ("A link or path leads nowhere", references::FAMILY),
    ("A skill breaks after an install", install::FAMILY),
    ("A plugin does not install as intended", manifest::FAMILY),
    ("Users miss a skill or an update", project::FAMILY),
    ("Copies, catalogues or manifests are out of step", in_step::FAMILY),
    ("Anything else", meta::FAMILY),
];

pub(crate) fn all() -> impl Iterator<Item = &'static Rule> + Clone {
    FAMILIES.iter().flat_map(|(_, family)| family.iter().copied().flatten())
}

/// The rules that check a file of this kind.
pub(crate) fn for_kind(kind: FileKind) -> &'static [&'static Rule] {
    static BY_KIND: LazyLock<Vec<Vec<&Rule>>> = LazyLock::new(|| {
        FileKind::ALL.iter().map(|&kind| all().filter(|rule| rule.check.runs_on(kind)).collect()).collect()
    });
    &BY_KIND[kind as usize]
}

/// The rules about what the others found.
pub(crate) fn meta() -> impl Iterator<Item = &'static Rule> {
    meta::FAMILY.iter().copied().flatten()
}

/// The rule for what no other explains.
fn safety_net() -> &'static Rule {
    &meta::FAMILY[0][0]
}

pub(crate) fn find(id: &str) -> Result<&'static Rule, String> {
    all().find(|rule| rule.id == id).ok_or_else(|| match nearest(id, all().map(|rule| rule.id)) {
        Some(near) => format!("unknown rule {}; did you mean `{near}`?", quoted(id)),
        None => format!("unknown rule {}; `skillcomb rule` lists them all", quoted(id)),
    })
}
