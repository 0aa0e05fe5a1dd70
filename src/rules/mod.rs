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
mod meta;
mod model;
mod project;
mod safety;

pub(crate) use model::{
    Check, DefaultLevel, Diagnostic, Fix, Fragment, LintContext, Raised, Related, Rule, Severity, SkillSummary,
};

use crate::text::spelling::nearest;
use crate::text::words::quoted;

/// In the order in which they run.
pub(crate) fn all() -> impl Iterator<Item = &'static Rule> + Clone {
    let families = [files::FAMILY, safety::FAMILY, header::FAMILY, body::FAMILY, project::FAMILY, meta::FAMILY];
    families.into_iter().flatten().copied().flatten()
}

pub(crate) fn find(id: &str) -> Result<&'static Rule, String> {
    all().find(|rule| rule.id == id).ok_or_else(|| match nearest(id, all().map(|rule| rule.id)) {
        Some(near) => format!("unknown rule {}; did you mean `{near}`?", quoted(id)),
        None => format!("unknown rule {}; `skillcomb rule` lists them all", quoted(id)),
    })
}
