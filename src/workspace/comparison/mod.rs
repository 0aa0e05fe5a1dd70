//! Compares what each route delivers at a base and now. It describes, and does not judge.
//!
//! Both sides are resolved whole, since one line of a manifest can change the status of every skill. Only the
//! skills with a changed file are then read again, for their `facts`.

mod compare;
mod exceptions;
mod facts;
mod pairs;
mod plugins;
mod powers;
mod routes;
