//! Hermes Agent: libyaml under PyYAML, and a line scanner for whatever that does not read.
//!
//! It reads a skill twice. The index in the prompt decides whether it loads and gives the name. The tool that lists
//! skills gives the whole description, and sees only the start of the file.

use std::rc::Rc;

use super::model::*;
use crate::parse::yaml::{Document, Node, Schema, Type};
use crate::text::BOM;

const DESCRIPTION_LIMIT: usize = 1024;
/// How many characters of a description the index has, and how many of the file the list tool reads.
const INDEXED: usize = 60;
const LISTED: usize = 4000;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "hermes",
    name: "Hermes",
    title: "Hermes Agent",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::Prefix, closer: Closer::TrailingSpace },
        dialect: Dialect { trims_final_block: true, ..Dialect::PYYAML_C },
        repair: None,
        fields: &[
            Field::new("description", Wanted::Anything).max(DESCRIPTION_LIMIT, Unit::CodePoints).misread(),
            Field::new("platforms", Wanted::Anything).inspect(no_system),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["hermes"],
        keeps_namesakes: false,
        shown_description: Some(INDEXED),
        ..Discovery::ANYWHERE
    },
};

/// A list with some operating system in it is taken as deliberate, though it hides the skill on the others.
fn no_system(platforms: &Node) -> Option<Objection> {
    let is_system = |entry: &Node| {
        let entry = python_string(entry).trim().to_lowercase();
        ["macos", "windows", "termux", "android"].contains(&entry.as_str())
            || ["darwin", "linux", "win32"].iter().any(|system| system.starts_with(&entry))
    };
    if !is_truthy_in_python(platforms) || is_system(platforms) || platforms.items().iter().any(is_system) {
        return None;
    }
    Some(Objection {
        span: platforms.span,
        what: "is taken as a list of operating systems, and names none",
        help: "List `linux`, `macos` or `windows`, or move the key under `metadata`.",
    })
}

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    if !input.is_utf8 {
        return Ok(Loaded { header_dropped: true, ..Loaded::new(input.folder.into(), Some("".into())) });
    }
    with_lf(input, |input| {
        let whole = File::parse(format, input.text, input.parses);
        format.admit(whole.root(), input)?;
        let name = whole.root().get("name").map_or_else(|| input.folder.into(), python_string);
        let listed = if input.text.len() - whole.body.len() < LISTED {
            whole.listed_description(format, &name, input.folder)
        } else {
            File::parse(format, first_chars(input.text, LISTED), input.parses).listed_description(
                format,
                &name,
                input.folder,
            )
        };
        let description = listed.unwrap_or_else(|| indexed_description(whole.root().get("description")));
        Ok(Loaded { header_dropped: whole.root().entries().is_empty(), ..Loaded::new(name, Some(description)) })
    })
}

struct File<'a> {
    parsed: Option<Rc<Document>>,
    /// What the line scanner found, if the header did not parse.
    scanned: Node,
    body: &'a str,
}

impl<'a> File<'a> {
    fn parse(format: &YamlFormat, text: &'a str, parses: &Parses) -> Self {
        let Some(Split { header, rest }) = format.fence.split(text).ok().filter(|split| split.rest.contains('\n'))
        else {
            return Self { parsed: None, scanned: Node::empty_map(), body: text.trim_start_matches(BOM) };
        };
        if let Ok(document) = format.parse(header, parses) {
            return Self { parsed: Some(document), scanned: Node::empty_map(), body: rest };
        }
        let entries = header.lines().filter_map(|line| line.split_once(':'));
        let scanned = scanned(entries.map(|(key, value)| (key.trim(), text_node(value.trim()))));
        Self { parsed: None, scanned, body: rest }
    }

    fn root(&self) -> &Node {
        self.parsed.as_ref().map_or(&self.scanned, |document| &document.root)
    }

    /// `None` if the list tool fails on the header, or knows the skill by another name than the index does.
    fn listed_description(&self, format: &YamlFormat, indexed_name: &str, folder: &str) -> Option<Rc<str>> {
        let name = match self.root().get("name") {
            Some(_) => self.root().string("name", Schema::Legacy)?,
            None => folder,
        };
        if name != indexed_name {
            return None;
        }
        let description = match self.root().get("description").filter(|value| is_truthy_in_python(value)) {
            Some(value) => match value.kind(Schema::Legacy) {
                Type::Text => format.dialect.text(value)?,
                Type::List | Type::Map => return Some(python_string(value)),
                _ => return None,
            },
            None => {
                let mut lines = first_chars(self.body, LISTED).lines().map(str::trim);
                lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default().into()
            }
        };
        Some(shortened(&description, DESCRIPTION_LIMIT).unwrap_or(description))
    }
}

fn indexed_description(value: Option<&Node>) -> Rc<str> {
    let text = value.filter(|value| is_truthy_in_python(value)).map(python_string).unwrap_or_default();
    let text = text.trim().trim_matches(['"', '\'']);
    shortened(text, INDEXED).unwrap_or_else(|| text.into())
}

fn shortened(text: &str, limit: usize) -> Option<Rc<str>> {
    let is_long = first_chars(text, limit).len() < text.len();
    is_long.then(|| format!("{}...", first_chars(text, limit - 3)).into())
}
