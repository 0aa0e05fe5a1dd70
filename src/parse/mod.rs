//! Parsers. They turn text into values with spans, and know nothing of targets or rules.

pub(crate) mod defect;
pub(crate) mod forgiving;
pub(crate) mod frame;
pub(crate) mod hash;
pub(crate) mod install_commands;
pub(crate) mod intended;
pub(crate) mod json;
pub(crate) mod json_list;
pub(crate) mod keys;
pub(crate) mod load_time;
pub(crate) mod markdown;
pub(crate) mod markers;
pub(crate) mod mentions;
pub(crate) mod prose;
pub(crate) mod shell;
pub(crate) mod strict;
pub(crate) mod suppression;
pub(crate) mod toml_command;
pub(crate) mod yaml;

/// The largest SKILL.md that is read.
pub(crate) const MAX_FILE_BYTES: u64 = 8 << 20;
/// The largest header that is parsed.
pub(crate) const MAX_HEADER_BYTES: usize = 256 << 10;
