//! The fixer. The first byte chooses the targets, and whether fixes may guess.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((&choice, bytes)) = input.split_first() {
        skillcomb::invariants::fix(choice, &String::from_utf8_lossy(bytes));
    }
});
