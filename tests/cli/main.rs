//! Tests of the binary and the public library, from the outside.

mod baseline;
mod body;
mod changes;
mod commands;
mod config;
mod config_messages;
mod credentials;
mod docs;
mod escaping;
mod failures;
mod fix_delivery;
mod fixes;
mod forgiving;
mod github;
mod hostile;
mod layout;
mod long_reports;
mod outputs;
mod safety;
mod strict_fields;
mod strict_syntax;
mod support;
mod targets;
mod walk;
mod writing;
mod yaml;
