//! Every guess and every sentence about a route.
//!
//! An installer knows only what its agent meets. This module adds what the author meant the agent to meet, and puts each
//! fault into words.

mod configs;
mod cures;
mod gone;
mod keys;
mod launch;
mod listing;
mod misplaced;
mod omissions;
mod published;
mod sentence;
mod strays;
mod suggested;
mod unlisted;
mod versions;
mod wording;

pub(crate) use configs::part_loss;
pub(crate) use cures::{enable_command, is_cured_by_enable};
pub(crate) use listing::add_listing_fix;
pub(crate) use omissions::{Omissions, add_omissions};
pub(crate) use sentence::Wording;
pub(crate) use wording::{describe, why_out_of_reach};
