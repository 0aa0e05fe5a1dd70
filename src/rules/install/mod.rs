//! Rules about what works in the author's checkout, and will not run or arrive after an install.

mod needs;
mod uncloned;

family! {
    scripts,
    undelivered,
    install_path,
    variables,
    load_time,
}

pub(super) use needs::Needs;
