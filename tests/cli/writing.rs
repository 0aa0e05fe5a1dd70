//! What replacing a file keeps, what it refuses, and the names in a patch.
#![cfg(unix)]

use std::fs;
use std::process::Command;

use crate::support::*;

const FIX: &str = "--target agents --fix";

fn fixable() -> Repo {
    Repo::demo(described("Plans: trips"))
}

fn files_of_demo(repo: &Repo) -> usize {
    fs::read_dir(repo.path("skills/demo")).unwrap().count()
}

#[test]
fn what_a_killed_fix_left_is_gone_after_the_next() {
    let repo = Repo::demo(described("Plans: trips") + &"a".repeat(200_000));
    let mut limited = Command::new("sh");
    limited.args(["-c", &format!("ulimit -c 0; ulimit -f 50; exec \"$0\" {FIX}"), env!("CARGO_BIN_EXE_skillcomb")]);
    assert_eq!(Run::of(limited.current_dir(repo.path(""))).code, None);
    repo.write("skills/demo/.skillcomb-SKILL.md-Ab12Cd", "Half").run(FIX).exits(0);
    assert_eq!(files_of_demo(&repo), 1);
}

#[test]
fn a_hard_link_is_not_broken() {
    let repo = fixable();
    fs::hard_link(repo.path(DEMO), repo.path("../other.md")).unwrap();
    repo.run(FIX).refuses(&[DEMO, "hard links"]);
    assert_eq!([repo.read(DEMO), repo.read("../other.md")], [described("Plans: trips"), described("Plans: trips")]);
}

#[test]
fn a_file_that_only_others_may_write_is_left_whole() {
    let repo = fixable();
    repo.chmod(DEMO, 0o464).run_unprivileged(FIX).refuses(&[DEMO, "read-only"]);
    assert_eq!(repo.read(DEMO), described("Plans: trips"));
}

#[cfg(target_os = "linux")]
#[test]
fn extended_attributes_are_kept() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    let repo = fixable();
    setxattr(repo.path(DEMO), "user.key", b"value", XattrFlags::empty()).expect("TMPDIR needs extended attributes");
    repo.run(FIX).exits(0);
    let mut value = [0; 5];
    getxattr(repo.path(DEMO), "user.key", &mut value[..]).unwrap();
    assert_eq!(&value, b"value");
}

#[test]
fn a_missing_folder_is_no_way_through_a_planted_link() {
    let repo = fixable();
    repo.write("../outside/kept", "").link("out", "../outside").link("report", "../outside/kept");
    for path in ["absent/../out/new", "absent/../report", "skills/absent/../../out/kept"] {
        repo.run(&format!("--output {path}")).refuses(&["link"]);
    }
    assert_eq!((repo.path("../outside/new").exists(), repo.read("../outside/kept")), (false, String::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_patch_names_odd_files_as_git_does() {
    use std::os::unix::ffi::OsStrExt;
    let repo = Repo::new();
    for folder in [&b"a\tb"[..], b"a\xff", b"a b", b"a\"\\", b"a\n##[b"] {
        repo.write(std::path::Path::new(std::ffi::OsStr::from_bytes(folder)).join(DEMO), described("Plans: trips"));
    }
    let patch = repo.run("--target agents --diff").exits(1).stdout;
    assert_has(&patch, &["--- a/a b/skills/demo/SKILL.md\t\n"]);
    repo.write("../patch", patch).git(&["apply", "../patch"]);
    repo.expect("--target agents", &[]);
}
