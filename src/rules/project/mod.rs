//! Rules that compare skills with each other.

pub(super) mod causes;
pub(super) mod unrouted;

family! {
    no_route,
    install_command,
    subagents,
    duplicate_name,
    listing_budget,
    version_not_bumped,
}
