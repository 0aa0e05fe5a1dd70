//! Rules about the body.

family! {
    structure,
    home_path,
    budgets,
    substitutions,
}
