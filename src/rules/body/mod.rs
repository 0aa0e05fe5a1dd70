//! Rules about the body.

family! {
    structure,
    links,
    bundled_files,
    home_path,
    budgets,
    substitutions,
}
