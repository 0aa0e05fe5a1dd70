//! Quick fixes, fix-all and "suppress this". Each is tried on the text before it is offered.

use serde_json::{Value, json};

use super::diagnostics::diagnostic;
use super::documents::Query;
use crate::report::Finding;
use crate::skill::Document;
use crate::text::{Edit, Patched, Span, ceil_boundary, floor_boundary, line_at, newline};

pub(super) const FIX_ALL: &str = "source.fixAll.skillcomb";
/// The command that stands for an action, in an editor that takes no edits in one.
pub(super) const APPLY_EDIT: &str = "skillcomb.applyEdit";
/// Of the findings in a selection, since each suppression is tried by a check of its own.
const MAX_SUPPRESSIONS_OFFERED: usize = 8;

/// What the editor says that it understands.
#[derive(Clone, Copy, Default)]
pub(super) struct Support {
    /// Without these, an action must be a command.
    literals: bool,
    /// With these, the editor refuses an edit if the text has changed since.
    versioned_edits: bool,
}

impl Support {
    pub(super) fn of(capabilities: &Value) -> Self {
        Self {
            literals: capabilities["textDocument"]["codeAction"]["codeActionLiteralSupport"].is_object(),
            versioned_edits: capabilities["workspace"]["workspaceEdit"]["documentChanges"] == true,
        }
    }
}

/// Kinds nest at dots: `source` includes `source.fixAll`, and `source.fix` does not.
fn includes(outer: &str, kind: &str) -> bool {
    outer.is_empty() || kind.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub(super) fn offer(mut query: Query<'_>, support: Support) -> Option<Value> {
    let only = query.params["context"]["only"].as_array();
    let is_wanted =
        |kind: &str| only.is_none_or(|only| only.iter().filter_map(Value::as_str).any(|wanted| includes(wanted, kind)));
    let selection = query.positions.span(&query.params["range"])?;
    // Editors ask for the cursor alone, and a finding may be one character of the line.
    let lines = line_at(query.text, selection.start).span().union(line_at(query.text, selection.end).span());
    let is_selected = |finding: &Finding, query: &Query<'_>| {
        let start = query.positions.span_of(finding.region).start;
        lines.start <= start && start <= lines.end
    };
    let mut actions = Vec::new();
    if is_wanted("quickfix") && query.session.findings_in(query.file).iter().any(|finding| is_selected(finding, &query))
    {
        let mut findings = query.session.proven(query.file);
        findings.retain(|finding| is_selected(finding, &query));
        actions.extend(findings.iter().filter_map(|finding| quick_fix(&query, finding)));
        for finding in findings.iter().take(MAX_SUPPRESSIONS_OFFERED) {
            actions.extend(suppression(&mut query, finding));
        }
    }
    if is_wanted(FIX_ALL)
        && !query.session.findings_in(query.file).is_empty()
        && let Some(fixed) = query.session.fixed(query.file)
    {
        let (title, edits) = ("skillcomb: apply all safe fixes".to_owned(), vec![difference(query.text, &fixed)]);
        actions.push(Action { title, kind: FIX_ALL, edits, diagnostic: None, is_preferred: false });
    }
    Some(actions.into_iter().map(|action| action.to_json(&query, support)).collect())
}

struct Action {
    title: String,
    kind: &'static str,
    edits: Vec<Edit>,
    diagnostic: Option<Value>,
    is_preferred: bool,
}

impl Action {
    fn quick_fix(query: &Query<'_>, finding: &Finding, title: String, edits: Vec<Edit>) -> Self {
        let diagnostic = Some(diagnostic(&query.positions, finding));
        Self { title, kind: "quickfix", edits, diagnostic, is_preferred: false }
    }

    fn to_json(&self, query: &Query<'_>, support: Support) -> Value {
        let edit = |edit: &Edit| json!({"range": query.positions.range(edit.span), "newText": edit.text});
        let edits: Vec<_> = self.edits.iter().map(edit).collect();
        let document = json!({"uri": query.uri, "version": query.version});
        let edit = if support.versioned_edits {
            json!({"documentChanges": [{"textDocument": document, "edits": edits}]})
        } else {
            json!({"changes": {query.uri: edits}})
        };
        if !support.literals {
            let argument = json!({"textDocument": document, "edit": edit});
            return json!({"title": self.title, "command": APPLY_EDIT, "arguments": [argument]});
        }
        let diagnostics = self.diagnostic.as_slice();
        json!({
            "title": self.title,
            "kind": self.kind,
            "edit": edit,
            "diagnostics": diagnostics,
            "isPreferred": self.is_preferred,
        })
    }
}

fn quick_fix(query: &Query<'_>, finding: &Finding) -> Option<Action> {
    let fix = finding.suggestion.as_ref()?;
    let caution = if fix.safe { "" } else { " (unsafe: this guesses at what was meant)" };
    let edits = fix.edits.iter().map(|(_, edit)| edit.clone()).collect();
    Some(Action {
        is_preferred: fix.safe,
        ..Action::quick_fix(query, finding, format!("{}{caution}", fix.title), edits)
    })
}

fn suppression(query: &mut Query<'_>, finding: &Finding) -> Option<Action> {
    let (rule, at) = (finding.rule.id, query.positions.span_of(finding.region).start);
    let candidates = query.session.with_document(query.file, |document| comments(document, rule, at))?;
    let edit = candidates.into_iter().find(|edit| hides_only(query, edit, rule))?;
    Some(Action::quick_fix(query, finding, format!("Suppress {rule} here"), vec![edit]))
}

/// The places where a comment could cover `offset`, the narrowest first.
fn comments(document: &Document<'_>, rule: &str, offset: usize) -> Vec<Edit> {
    let (text, end) = (document.text, newline(document.text));
    if let Some(header) = document.frame.header.filter(|_| offset < document.body_start) {
        return vec![Edit::insert(header.start, format!("# skillcomb: ignore {rule}{end}"))];
    }
    let comment = format!("<!-- skillcomb: ignore {rule} -->");
    let blocks = document.markdown().blocks.iter().rev().filter(|block| block.contains(offset));
    let above = |block: &Span| {
        let line = line_at(text, block.start);
        let margin = &text[line.start..block.start];
        margin.chars().all(|c| " \t>".contains(c)).then(|| Edit::insert(line.start, format!("{margin}{comment}{end}")))
    };
    let line = line_at(text, offset);
    let on_its_line = Edit::insert(line.start + line.text.trim_end().len(), format!(" {comment}"));
    [on_its_line].into_iter().chain(blocks.filter_map(above).take(2)).collect()
}

/// Whether the edit leaves fewer findings of `rule`, and as many of the others.
fn hides_only(query: &mut Query<'_>, edit: &Edit, rule: &str) -> bool {
    let mut count_with = |text: &str| {
        query.overlay.set(query.file, Some(text.into()));
        query.session.edited(query.file);
        let findings = query.session.findings_in(query.file);
        let ours = findings.iter().filter(|finding| finding.rule.id == rule).count();
        (ours, findings.len() - ours)
    };
    let after = count_with(&Patched::new(query.text, [edit]).text);
    let before = count_with(query.text);
    after.0 < before.0 && after.1 == before.1
}

/// The one edit that turns `old` into `new`, in whole lines so that no CRLF is split.
fn difference(old: &str, new: &str) -> Edit {
    let same = |(a, b): &(u8, u8)| a == b;
    let start = line_at(old, floor_boundary(old, old.bytes().zip(new.bytes()).take_while(same).count())).start;
    let common_end = old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(same).count();
    let end = line_at(old, ceil_boundary(old, old.len() - common_end)).next;
    Edit::replace(Span::new(start, end), &new[start..new.len() - (old.len() - end)])
}
