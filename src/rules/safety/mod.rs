//! Things that must not be in any file, whoever reads it.

family! {
    hidden_text,
    credential,
    merge_conflict,
}
