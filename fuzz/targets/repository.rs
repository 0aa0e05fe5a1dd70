//! Manifests, links and routes, in a repository held in memory. The first byte chooses the targets.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((&choice, bytes)) = input.split_first() {
        skillcomb::invariants::repository(choice, bytes);
    }
});
