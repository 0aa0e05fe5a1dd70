//! Rules that compare skills with each other.

mod collection;

family! {
    duplicate_name,
    listing_budget,
}
