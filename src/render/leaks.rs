//! What a check for secrets has found, as text and as JSON.

use serde::Serialize;

use super::branches::{advice_line, quoted_line, reasons_and_history};
use super::branches_json::JsonPatch;
use super::json::{SCHEMA, to_line};
use super::names::{file_name, short_name};
use super::paint::{STRONG, hang, paint, style_of};
use super::reasons::all_reasons;
use crate::compile::Story;
use crate::compile::secrets::{Leak, PatchSearch, SecretPatch};
use crate::model::{Form, Location};
use crate::syntax::source::OpenFile;
use crate::text::{plural, printable};

/// A longer way is shown by its two ends.
const MOST_STEPS: usize = 7;

/// "a jump (je .LBB0_7) depends on the secret `bit`"
fn finding(leak: &Leak) -> String {
    let secrets: Vec<_> = leak.secrets.iter().map(|secret| format!("`{secret}`")).collect();
    let secrets = format!("the secret{} {}", if secrets.len() > 1 { "s" } else { "" }, secrets.join(" and "));
    match &leak.jumps[..] {
        [] => format!("the target of a call depends on {secrets}"),
        [jump] => format!("a jump ({}) depends on {secrets}", jump.instruction),
        [first, ..] => format!("{} jumps, such as {}, depend on {secrets}", leak.jumps.len(), first.instruction),
    }
}

pub fn heading(leak: &Leak) -> String {
    let place = paint(STRONG, &printable(&format!("{}:", leak.place)));
    let sentence = format!("in {}, {}", short_name(&leak.symbol), finding(leak));
    format!("{place} {}", paint(style_of(Form::Branch), &printable(&sentence)))
}

/// Each line of the source on the way, once.
fn way_lines(leak: &Leak, open: OpenFile<'_>) -> Vec<String> {
    let mut way: Vec<_> = leak.way.iter().collect();
    way.dedup_by(|next, last| next.has_line_of(last));
    if !leak.is_moved && way.last().is_none_or(|last| !last.has_line_of(&leak.place)) {
        way.push(&leak.place);
    }
    let is_in_one_file = way.iter().all(|place| place.path == leak.place.path);
    let name = |place: &Location| {
        if is_in_one_file { place.line.to_string() } else { format!("{}:{}", file_name(&place.path), place.line) }
    };
    let width = way.iter().map(|place| name(place).len()).max().unwrap_or(0);
    let quote = |place: &&Location| {
        let file = open(&place.path);
        quoted_line(&format!("{:>width$}", name(place)), file.as_ref().map_or("", |file| file.source.line(place.line)))
    };
    let mut lines: Vec<_> = way.iter().map(quote).collect();
    if lines.len() > MOST_STEPS {
        let skipped = MOST_STEPS / 2..lines.len() - MOST_STEPS / 2;
        lines.splice(skipped.clone(), [format!("  {:width$}   ({} more)", "", plural(skipped.len(), "line"))]);
    }
    lines
}

pub fn leak(leak: &Leak, story: Option<&Story>, open: OpenFile<'_>, columns: usize) -> Vec<String> {
    let mut passes = story.map(|story| reasons_and_history(story, columns)).unwrap_or_default();
    if leak.is_moved {
        let line = leak.place.line;
        let text = format!(
            "In the source these lines use the secret, and line {line} is not seen to. The compiler may have moved a test there."
        );
        passes.push(hang("  ", &text, columns));
    }
    [vec![heading(leak)], way_lines(leak, open), passes].concat()
}

pub fn patch_search(search: &PatchSearch, columns: usize) -> Vec<String> {
    let outcome = match search {
        PatchSearch::Found(found) => return patch(found, columns),
        PatchSearch::Failed { tries: 0 } => "No place for a barrier was found".into(),
        PatchSearch::Failed { tries } => format!("Tried {}, in vain", plural(*tries, "barrier")),
    };
    vec![advice_line(&format!("{outcome}. Compute the value with masks, or declare what is public."), columns)]
}

fn patch(patch: &SecretPatch, columns: usize) -> Vec<String> {
    let SecretPatch { rewrite, leaks_before, leaks_after, unchecked_after } = patch;
    let mut steps: Vec<_> =
        rewrite.lines.iter().map(|(line, text)| format!("Write at {}:{line}: {}", rewrite.path, text.trim())).collect();
    steps.push(match (leaks_after, unchecked_after) {
        (0, 0) => "Compiled so, no jump depends on a secret.".into(),
        (0, _) => {
            format!("Compiled so, no leak is left in the code that was seen; {} unchecked.", are(*unchecked_after))
        }
        _ => format!("Compiled so, of the {leaks_before} leaks {} left.", are(*leaks_after)),
    });
    let later = steps[1..].iter().map(|step| hang(&" ".repeat(11), &printable(step), columns));
    [advice_line(&steps[0], columns)].into_iter().chain(later).collect()
}

fn are(count: usize) -> String {
    if count == 1 { "1 is".into() } else { format!("{count} are") }
}

/// "1 jump depends on a secret; 9 are public; nothing is unchecked"
pub fn summary(leaks: &[Leak], all_jumps: usize, unchecked: usize) -> String {
    let jumps: usize = leaks.iter().map(|leak| leak.jumps.len()).sum();
    let calls = leaks.iter().filter(|leak| leak.jumps.is_empty()).count();
    let subject = match (jumps, calls) {
        (0, 0) => "no jump".into(),
        (_, 0) => plural(jumps, "jump"),
        (0, _) => plural(calls, "call"),
        _ => format!("{} and {}", plural(jumps, "jump"), plural(calls, "call")),
    };
    let verb = if jumps + calls > 1 { "depend" } else { "depends" };
    let others = all_jumps.saturating_sub(jumps);
    match unchecked {
        0 => format!("{subject} {verb} on a secret; {} public; nothing is unchecked", are(others)),
        _ => format!("of the code that was seen, {subject} {verb} on a secret; {} unchecked", are(unchecked)),
    }
}

#[derive(Serialize)]
pub struct JsonLeak<'l> {
    #[serde(flatten)]
    place: &'l Location,
    symbol: &'l str,
    kind: &'static str,
    secrets: Vec<String>,
    jumps: Vec<usize>,
    way: &'l [Location],
    decided_by: Option<String>,
    reason: Option<String>,
}

impl<'l> JsonLeak<'l> {
    pub fn new(leak: &'l Leak, story: Option<&Story>) -> Self {
        let copy = story.and_then(|story| story.copies.first());
        Self {
            place: &leak.place,
            symbol: leak.symbol.linker_name(),
            kind: if leak.jumps.is_empty() { "call" } else { "jump" },
            secrets: leak.secrets.iter().map(ToString::to_string).collect(),
            jumps: leak.jumps.iter().map(|jump| jump.at).collect(),
            way: &leak.way,
            decided_by: copy.and_then(|copy| copy.decided_by.clone()),
            reason: copy.map(all_reasons),
        }
    }
}

#[derive(Serialize)]
pub struct JsonSecretPatch {
    #[serde(flatten)]
    patch: JsonPatch,
    leaks_left: usize,
}

impl JsonSecretPatch {
    pub fn new(patch: &SecretPatch) -> Self {
        Self { patch: JsonPatch::new(Some(&patch.rewrite)), leaks_left: patch.leaks_after }
    }
}

/// `files` are the entries of a list of branches.
pub fn report(files: &[String], leaks: &[JsonLeak<'_>], remedy: Option<&JsonSecretPatch>) -> String {
    let (files, leaks, remedy) = (files.join(","), to_line(&leaks), to_line(&remedy));
    format!("{{\"schema\":{SCHEMA},\"files\":[{files}],\n\"leaks\":{leaks},\n\"remedy\":{remedy}}}")
}
