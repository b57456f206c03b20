//! The few lines round a branch in a dump, to show what a pass did to it.

use serde::{Deserialize, Serialize};

use super::CallPath;
use super::conditionals::{self, Conditional};
use crate::model::BranchId;
use crate::syntax::mir;
use crate::text::{Span, shorten};

const LINES_BEFORE: usize = 4;
const LINES_AFTER: usize = 3;
const MOST_COPIES: usize = 2;
const COLUMNS: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExcerptLine {
    pub text: String,
    /// It is the branch's own jump or select.
    pub is_own: bool,
}

/// A dump, with where each branch stands in it.
#[derive(Default)]
pub struct IndexedDump<'a> {
    text: &'a str,
    offsets: Vec<(BranchId, usize)>,
    is_machine_code: bool,
}

impl<'a> IndexedDump<'a> {
    /// The instructions of `conditionals` are parts of `text`.
    pub fn new(text: &'a str, conditionals: &[Conditional<&str>], is_machine_code: bool) -> Self {
        let owned = conditionals.iter().zip(conditionals::owners(conditionals));
        let offsets = owned
            .filter_map(|(conditional, owner)| Some((owner?, Span::of(text, conditional.instruction).start as usize)));
        Self { text, offsets: offsets.collect(), is_machine_code }
    }

    /// Empty where the branch has neither a jump nor a select.
    pub fn excerpt(&self, branch: BranchId, calls: &CallPath) -> Vec<ExcerptLine> {
        let offsets = self.offsets.iter().filter(|(owner, _)| *owner == branch).map(|&(_, offset)| offset);
        let is_by_these_calls =
            |offset: &usize| CallPath::in_comment(self.text[*offset..].lines().next().unwrap_or("")).may_become(calls);
        let offsets = offsets.filter(is_by_these_calls);
        let starts: Vec<_> = offsets.take(MOST_COPIES).map(|offset| self.start_of_line(offset)).collect();
        let is_code = |line: &&str| {
            let line = line.trim_start();
            !line.is_empty() && !["; ", "DBG_", "#dbg_", "liveins:"].iter().any(|start| line.starts_with(start))
        };
        let offset = |line: &str| Span::of(self.text, line).start as usize;
        let mut excerpt = Vec::new();
        let mut last_shown = None;
        for &start in &starts {
            let before: Vec<_> = self.text[..start].lines().rev().filter(is_code).take(LINES_BEFORE).collect();
            let after = self.text[start..].lines().filter(is_code).take(1 + LINES_AFTER);
            let lines: Vec<_> = before.into_iter().rev().chain(after).collect();
            if last_shown.is_some_and(|last| lines.first().is_some_and(|first| offset(first) > last)) {
                excerpt.push(ExcerptLine { text: "…".into(), is_own: false });
            }
            for line in lines {
                if Some(offset(line)) > last_shown {
                    excerpt.push(ExcerptLine { text: self.brief(line), is_own: starts.contains(&offset(line)) });
                    last_shown = Some(offset(line));
                }
            }
        }
        excerpt
    }

    fn start_of_line(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |end| end + 1)
    }

    fn brief(&self, line: &str) -> String {
        let end = [", !", " ; "].iter().filter_map(|sign| line.find(sign)).min().unwrap_or(line.len());
        let code = line[..end].trim();
        let code = if self.is_machine_code { mir::brief(code) } else { code.into() };
        shorten(&code, COLUMNS).into_owned()
    }
}
