//! The strict and the forgiving parser, and the cutting of a body into passages.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    skillcomb::invariants::line_parsers(text);
    skillcomb::invariants::passages(text);
});
