//! The parts from which a target is put together.

mod checks;
mod dialect;
pub(crate) mod discovery;
mod fence;
mod fields;
mod reading;
mod script;
mod terminal;
mod violation;

pub(crate) use checks::{ascii_name, name_is_exactly_folder, not_empty, portable_name};
pub(crate) use dialect::{Dialect, Doubt, Parses, Support};
pub(crate) use discovery::{Discovery, Search};
pub(crate) use fence::{Closer, Fence, Opener, Split};
pub(crate) use fields::{Field, Unit, Wanted};
pub(crate) use reading::{Input, Loaded, Reading, Skip};
pub(crate) use script::{
    first_chars, is_truthy_in_python, javascript_json, javascript_string, javascript_trim, python_string, scanned,
    text_node, with_lf,
};
pub(crate) use terminal::{invisible_as_space, without_escapes};
pub(crate) use violation::{FieldViolation, Objection, ViolationKind};

use std::rc::Rc;

use crate::parse::yaml::{Document, Node, Type};

pub(crate) struct TargetModel {
    pub id: &'static str,
    /// What a message calls the target.
    pub name: &'static str,
    /// What a list of targets says of it.
    pub title: &'static str,
    pub role: Role,
    pub format: Format,
    pub discovery: Discovery,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A program that hands skills to a model or installs them. It skips what it cannot read.
    Loader,
    /// A format or a checker. It rejects what it cannot read.
    Validator,
}

pub(crate) enum Format {
    Lines(fn(&Input<'_>) -> Reading),
    Yaml(YamlFormat),
}

pub(crate) struct YamlFormat {
    pub fence: Fence,
    pub dialect: Dialect,
    /// Rewrites a header that failed to parse, for one more try.
    pub repair: Option<fn(&str) -> String>,
    pub fields: &'static [Field],
    pub rejects_unknown_keys: bool,
    pub needs_utf8: bool,
    pub read: fn(&YamlFormat, &Input<'_>) -> Reading,
}

impl TargetModel {
    pub(crate) fn yaml(&self) -> Option<&YamlFormat> {
        match &self.format {
            Format::Yaml(format) => Some(format),
            Format::Lines(_) => None,
        }
    }

    pub(crate) fn read(&self, input: &Input<'_>) -> Reading {
        match &self.format {
            _ if input.bytes > self.discovery.max_bytes => Err(Skip::from("the file is too large")),
            _ if !input.is_in_plugin && self.discovery.reserved_folders.contains(&input.folder) => {
                Err(Skip::from("the folder's name is reserved"))
            }
            Format::Lines(read) => read(input),
            Format::Yaml(format) if format.needs_utf8 && !input.is_utf8 => Err(Skip::from("the file is not UTF-8")),
            Format::Yaml(format) => format.reading(input),
        }
    }
}

impl YamlFormat {
    /// What `read` makes of the file, with any doubt that came up on the way.
    pub(crate) fn reading(&self, input: &Input<'_>) -> Reading {
        let (reading, doubt) = input.parses.watch(|| (self.read)(self, input));
        Ok(Loaded { doubt, ..reading? })
    }

    /// What most targets do: split, parse, check the fields, and take the name and description.
    pub(crate) fn read_plainly(&self, input: &Input<'_>) -> Reading {
        let (_, document) = self.accept(input)?;
        Ok(self.name_and_description(&document.root, input))
    }

    pub(crate) fn accept<'a>(&self, input: &Input<'a>) -> Result<(Split<'a>, Rc<Document>), Skip> {
        let split = self.fence.split(input.text)?;
        let document = self.parse(split.header, input.parses)?;
        self.admit(&document.root, input)?;
        Ok((split, document))
    }

    /// Fails at the first field for which the target skips the skill.
    pub(crate) fn admit(&self, root: &Node, input: &Input<'_>) -> Result<(), Skip> {
        match self.violations(root, input.folder_to_match).into_iter().find(|violation| violation.skips) {
            Some(violation) => Err(violation.to_string().into()),
            None => Ok(()),
        }
    }

    pub(crate) fn parse(&self, header: &str, parses: &Parses) -> Result<Rc<Document>, Skip> {
        self.dialect.parse(header, parses).or_else(|first| match self.repair {
            Some(repair) => self.dialect.parse(&repair(header), parses).map_err(|_| first),
            None => Err(first),
        })
    }

    pub(crate) fn name_and_description(&self, root: &Node, input: &Input<'_>) -> Loaded {
        let text = |key| {
            root.get(key)
                .filter(|node| node.kind(self.dialect.schema) != Type::Null)
                .and_then(|node| self.dialect.text(node))
        };
        Loaded::new(text("name").unwrap_or_else(|| input.folder.into()), text("description"))
    }
}
