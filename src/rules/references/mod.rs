//! Rules about the files and headings that a skill's Markdown refers to.

mod excuses;
mod near_miss;
mod support;

family! {
    links,
    anchors,
    missing_file,
    unmentioned,
}

pub(super) use support::speaks_of_another_file;
