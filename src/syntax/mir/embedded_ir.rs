//! The little that machine passes read from the IR module at the top of a MIR file.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::syntax::attributes::with_groups;
use crate::syntax::debug_info::leading_number;
use crate::text::{Line, Span};

#[derive(Default)]
pub struct EmbeddedIr {
    pub span: Span,
    pub triple: Option<Span>,
    pub layout: Span,
    /// Some function does more than the stubs that stand in for hand-written MIR.
    pub has_code: bool,
    pub has_debug_info: bool,
    /// What follows each defined function's name.
    definitions: Vec<Span>,
    by_name: FxHashMap<CompactString, usize>,
    groups: FxHashMap<u32, Span>,
}

impl EmbeddedIr {
    pub fn take(&mut self, text: &str, line: Line<'_>) {
        self.span.end = line.whole.end;
        match line.text.as_bytes().first() {
            Some(b'%') => self.has_code = true,
            Some(b'!') => self.has_debug_info |= line.text.starts_with("!llvm.dbg.cu"),
            Some(b'd') if line.text.starts_with("define ") => {
                let rest = line.text.split_once('@').map_or("", |(_, rest)| rest);
                let parts = rest.strip_prefix('"').map_or_else(|| rest.split_once('('), |rest| rest.split_once('"'));
                if let Some((name, tail)) = parts {
                    self.by_name.insert(name.into(), self.definitions.len());
                    self.definitions.push(Span::of(text, tail));
                }
            }
            Some(b'a') => {
                if let Some(number) = line.text.strip_prefix("attributes #").and_then(leading_number) {
                    self.groups.insert(number, line.span());
                }
            }
            Some(b't') if line.text.starts_with("target triple") => {
                self.triple = line.text.split('"').nth(1).map(|triple| Span::of(text, triple));
            }
            Some(b't') if line.text.starts_with("target datalayout") => self.layout = line.span(),
            _ => {}
        }
    }

    pub fn definition_count(&self) -> usize {
        self.definitions.len()
    }

    /// `position` finds a function that has no name, or whose name YAML and IR escape differently.
    pub fn attributes<'a>(
        &'a self,
        text: &'a str,
        name: &str,
        position: Option<usize>,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        let definition = self.by_name.get(name).copied().or(position).map(|at| &text[self.definitions[at].range()]);
        definition.into_iter().flat_map(|tail| with_groups(tail, &self.groups, text))
    }
}
