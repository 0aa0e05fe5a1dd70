//! Edits of manifests, which keep a file's formatting and the order of its keys, and new symlinks.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstNode, CstRootNode};

use crate::fs::{Content, FileChange, FileSystem, Kind};
use crate::parse::json::{self, Json};
use crate::repository::{MAX_MANIFEST_MEBIBYTES, Manifest};
use crate::text::{BOM, Span};

pub(super) use jsonc_parser::cst::CstInputValue as Value;

/// A list with more items than this gets a line for each.
const MAX_ITEMS_IN_LINE: usize = 2;

#[derive(Clone, Debug)]
pub(super) enum Segment {
    Key(String),
    Index(usize),
}

/// A value in a JSON file, which need not exist yet.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub file: Arc<Path>,
    pub path: Vec<Segment>,
}

#[derive(Clone, Debug)]
pub(super) enum Edit {
    /// Several proposals may each make the same file. The first does.
    Create(Arc<Path>, Arc<str>),
    Set(Place, Value),
    /// Adds items to a list, and makes a list of a lone value or of none.
    Extend(Place, Vec<Value>),
    Remove(Place),
    RemoveByteOrderMark(Arc<Path>),
    Link(Arc<Path>, PathBuf),
}

/// Why the edits of one file cannot be made.
pub(super) struct Obstacle {
    pub file: Arc<Path>,
    pub why: &'static str,
}

impl Place {
    pub(super) fn top(file: &Path) -> Self {
        Self { file: file.into(), path: Vec::new() }
    }

    /// The innermost value that holds `span`, or whose key does.
    pub(super) fn at(manifest: &Manifest, span: Span) -> Self {
        let (mut place, mut value) = (Self::top(&manifest.file), manifest.object());
        while let Some(holder) = value {
            let items = holder.as_list().unwrap_or_default();
            let index = items.partition_point(|item| item.span.end <= span.start);
            let item = items.get(index).filter(|item| item.span.contains(span.start));
            let member = holder.members().iter().find(|it| it.key_span.union(it.value.span).contains(span.start));
            place.path.extend(item.map(|_| Segment::Index(index)).or(member.map(|it| Segment::Key(it.key.clone()))));
            value = item.or(member.map(|member| &member.value));
        }
        place
    }

    pub(super) fn key(&self, key: &str) -> Self {
        let mut place = self.clone();
        place.path.push(Segment::Key(key.to_owned()));
        place
    }

    /// The same place in a copy of the file.
    pub(super) fn in_file(&self, file: &Path) -> Self {
        Self { file: file.into(), path: self.path.clone() }
    }
}

impl Edit {
    pub(super) fn create(file: &Path, value: Value) -> Self {
        let document = CstRootNode::parse("", &ParseOptions::default()).expect("an empty text is a document");
        document.set_value(value);
        document.value().iter().for_each(break_long_lists);
        Self::Create(file.into(), document.to_string().into())
    }

    pub(super) fn copy(manifest: &Manifest, file: &Path) -> Self {
        Self::Create(file.into(), manifest.source.text.trim_start_matches(BOM).into())
    }

    pub(super) fn file(&self) -> &Arc<Path> {
        match self {
            Self::Create(file, _) | Self::RemoveByteOrderMark(file) | Self::Link(file, _) => file,
            Self::Set(place, _) | Self::Extend(place, _) | Self::Remove(place) => &place.file,
        }
    }

    /// The same edit of a copy, which has no byte order mark.
    pub(super) fn in_file(self, file: &Path) -> Option<Self> {
        match self {
            Self::Set(place, value) => Some(Self::Set(place.in_file(file), value)),
            Self::Extend(place, items) => Some(Self::Extend(place.in_file(file), items)),
            Self::Remove(place) => Some(Self::Remove(place.in_file(file))),
            Self::Create(..) | Self::RemoveByteOrderMark(_) | Self::Link(..) => None,
        }
    }
}

/// An object with those of the members that have a value.
pub(super) fn object<'k>(members: impl IntoIterator<Item = (&'k str, Option<Value>)>) -> Value {
    Value::Object(members.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect())
}

/// A copy of `json`, whose spans point into `text`.
pub(super) fn value_of(text: &str, json: &Json) -> Value {
    match &json.value {
        json::Value::Null => Value::Null,
        json::Value::Boolean(boolean) => Value::Bool(*boolean),
        json::Value::Number(_) => Value::Number(text[json.span].to_owned()),
        json::Value::Text(string) => Value::String(string.clone()),
        json::Value::List(items) => Value::Array(items.iter().map(|item| value_of(text, item)).collect()),
        json::Value::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|member| member.key_span);
            Value::Object(members.into_iter().map(|it| (it.key.clone(), value_of(text, &it.value))).collect())
        }
    }
}

/// The changes that `edits` make to `files`, by path.
pub(super) fn apply<'e>(
    files: &dyn FileSystem,
    root: &Path,
    edits: impl Iterator<Item = &'e Edit>,
) -> Result<Vec<FileChange>, Obstacle> {
    let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
    edits.for_each(|edit| by_file.entry(edit.file()).or_default().push(edit));
    let mut changes = Vec::new();
    for (&file, edits) in &by_file {
        let is_blocking = |above: &Path| {
            files.kind(above).is_ok_and(|kind| kind != Kind::Folder) || by_file.contains_key(&Arc::from(above))
        };
        let change = match file.ancestors().skip(1).take_while(|&above| above != root).any(is_blocking) {
            _ if !file.starts_with(root) => Err("it lies outside the repository"),
            true => Err("a symlink or a file is in the place of its folder"),
            false => change_of(files, file, edits),
        };
        changes.push(change.map_err(|why| Obstacle { file: file.clone(), why })?);
    }
    changes.retain(|change| change.old != change.new);
    Ok(changes)
}

fn change_of(files: &dyn FileSystem, file: &Arc<Path>, edits: &[&Edit]) -> Result<FileChange, &'static str> {
    const IS_TAKEN: &str = "something else is there already";
    const NOT_JSON: &str = "it cannot be edited as JSON";
    let old = Content::read(files, file, (MAX_MANIFEST_MEBIBYTES as u64) << 20).map_err(|_| IS_TAKEN)?;
    let (text, is_executable) = match (&old, edits[0]) {
        (Content::Absent, Edit::Link(_, target)) => {
            return Ok(FileChange { file: file.clone(), old, new: Content::Link(target.clone()) });
        }
        (Content::Absent, Edit::Create(_, text)) => (&**text, false),
        (_, Edit::Link(..) | Edit::Create(..)) | (Content::Absent | Content::Link(_), _) => return Err(IS_TAKEN),
        (Content::File { bytes, is_executable }, _) => (str::from_utf8(bytes).map_err(|_| NOT_JSON)?, *is_executable),
    };
    let keeps_mark = text.starts_with(BOM) && !edits.iter().any(|edit| matches!(edit, Edit::RemoveByteOrderMark(_)));
    let document = CstRootNode::parse(text.trim_start_matches(BOM), &ParseOptions::default()).map_err(|_| NOT_JSON)?;
    for edit in edits {
        edit_document(&document, edit).ok_or(NOT_JSON)?;
    }
    let text = format!("{}{document}", if keeps_mark { BOM } else { "" });
    Ok(FileChange { file: file.clone(), new: Content::File { bytes: text.as_bytes().into(), is_executable }, old })
}

fn edit_document(document: &CstRootNode, edit: &Edit) -> Option<()> {
    let (Edit::Set(place, _) | Edit::Extend(place, _) | Edit::Remove(place)) = edit else { return Some(()) };
    let child = |holder: CstNode, segment: &Segment| match segment {
        Segment::Key(key) => holder.as_object()?.get(key)?.value(),
        Segment::Index(index) => holder.as_array()?.elements().into_iter().nth(*index),
    };
    let (last, above) = place.path.split_last()?;
    let holder = above.iter().try_fold(document.value()?, child)?;
    let old = child(holder.clone(), last);
    match (edit, last) {
        (Edit::Remove(_), Segment::Key(key)) => holder.as_object()?.get(key).into_iter().for_each(|it| it.remove()),
        (Edit::Remove(_), Segment::Index(_)) => old?.remove(),
        (Edit::Set(_, value), _) => break_long_lists(&set(&holder, last, value.clone())?),
        (Edit::Extend(_, items), _) => {
            let list = match old.as_ref().and_then(CstNode::as_array) {
                Some(list) => list,
                None => {
                    let lone = old.and_then(|old| old.as_string_lit()?.decoded_value().ok()).map(Value::String);
                    set(&holder, last, Value::Array(Vec::from_iter(lone)))?.as_array()?
                }
            };
            let is_new = list.elements().len() <= 1;
            for item in items {
                break_long_lists(&list.append(item.clone()));
            }
            if is_new && list.elements().len() > MAX_ITEMS_IN_LINE {
                list.ensure_multiline();
            }
        }
        _ => {}
    }
    Some(())
}

/// Returns the new value.
fn set(holder: &CstNode, segment: &Segment, value: Value) -> Option<CstNode> {
    match segment {
        Segment::Key(key) => {
            let object = holder.as_object()?;
            match object.get(key) {
                Some(member) => member.set_value(value),
                None if key == "name" => _ = object.insert(0, key, value),
                None => _ = object.append(key, value),
            }
            object.get(key)?.value()
        }
        Segment::Index(index) => {
            let list = holder.as_array()?;
            list.elements().into_iter().nth(*index)?.as_string_lit()?.replace_with(value)
        }
    }
}

fn break_long_lists(node: &CstNode) {
    if let Some(list) = node.as_array().filter(|list| list.elements().len() > MAX_ITEMS_IN_LINE) {
        list.ensure_multiline();
    }
    node.children().iter().for_each(break_long_lists);
}
