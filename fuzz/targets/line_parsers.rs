//! The strict and the forgiving parser.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    skillcomb::invariants::line_parsers(text);
});
