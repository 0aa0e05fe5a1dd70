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

/// In the order of the manual.
pub(crate) fn all() -> impl Iterator<Item = &'static Rule> + Clone {
    let families = [
        files::FAMILY,
        safety::FAMILY,
        header::FAMILY,
        keys::FAMILY,
        body::FAMILY,
        references::FAMILY,
        install::FAMILY,
        manifest::FAMILY,
        project::FAMILY,
        in_step::FAMILY,
        meta::FAMILY,
    ];
    families.into_iter().flatten().copied().flatten()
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
