//! Throwaway repositories, runs of the binary in them, and sample text.

pub(crate) mod generated;
mod repo;
mod run;
mod sample;

pub(crate) use repo::Repo;
pub(crate) use run::{Finding, Run, assert_has, assert_lacks, items};
pub(crate) use sample::*;

/// Makes one test of each row, which passes its values to `$check`.
macro_rules! cases {
    ($check:ident: $($name:ident($($value:expr),* $(,)?);)+) => {
        $(#[test]
        fn $name() {
            $check($($value),*);
        })+
    };
}
pub(crate) use cases;
