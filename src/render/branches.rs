//! Source branches and their stories as plain text.

use unicode_width::UnicodeWidthStr;

use crate::compile::remedy::Advice;
use crate::compile::{Branch, CopyStory, Reason, Story};
use crate::model::{Form, Location};
use crate::syntax::source::SourceFile;
use crate::text::{Span, demangle, plural, printable, shorten};

const FORMS: [Form; 4] = [Form::Branch, Form::Select, Form::None, Form::Unknown];

/// More than these are only counted.
const MOST_NAMED_FUNCTIONS: usize = 2;
const MOST_TOLD_FATES: usize = 3;
const MOST_STOPS: usize = 7;

const NAME_COLUMNS: usize = 60;
const QUOTE_COLUMNS: usize = 100;

fn name(symbol: &str) -> String {
    shorten(&demangle(symbol), NAME_COLUMNS).into_owned()
}

/// "2 branch, 1 select"
fn counts(forms: impl Iterator<Item = Form> + Clone) -> String {
    let counted = FORMS.map(|form| (forms.clone().filter(|other| *other == form).count(), form.word()));
    let parts: Vec<_> =
        counted.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect();
    parts.join(", ")
}

/// "7 branches: 4 branch, 3 select"
pub fn tally(branches: &[&Branch]) -> String {
    if branches.is_empty() {
        return "no branches".into();
    }
    format!("{}: {}", plural(branches.len(), "branch"), counts(branches.iter().map(|branch| branch.form())))
}

/// A line in the form that editors jump to.
pub fn list_line(branch: &Branch, file: Option<&SourceFile>) -> String {
    let quote = file.map_or("", |file| file.source.line(branch.location.line));
    let mut line = format!("{}: {:7} in {}", branch.location, branch.form().word(), name(branch.function()));
    if branch.is_added() {
        line += ", added by the compiler";
    }
    if branch.copies.len() > 1 {
        line += &format!(" ({} copies: {})", branch.copies.len(), counts(branch.copies.iter().map(|copy| copy.form)));
    }
    if !quote.trim().is_empty() {
        line += &format!("  | {}", shorten(quote.trim(), QUOTE_COLUMNS));
    }
    printable(&line).into_owned()
}

/// Copies that came to the same form in the same way.
struct Fate<'s> {
    copies: Vec<&'s CopyStory>,
}

fn fates(story: &Story) -> Vec<Fate<'_>> {
    let mut fates = Vec::<Fate<'_>>::new();
    for copy in &story.copies {
        // A copy that was not traced has nothing to tell but its form.
        let is_alike = |other: &CopyStory| {
            other.copy.form == copy.copy.form && (other.decided_by == copy.decided_by || !copy.is_traced)
        };
        match fates.iter_mut().find(|fate| is_alike(fate.copies[0])) {
            Some(fate) => fate.copies.push(copy),
            None => fates.push(Fate { copies: vec![copy] }),
        }
    }
    fates
}

impl Fate<'_> {
    /// "a conditional jump (jle .LBB0_2) in f"
    fn headline(&self, branch: &Branch) -> String {
        let first = &self.copies[0].copy;
        let mut symbols: Vec<_> = Vec::new();
        for symbol in self.copies.iter().map(|story| story.copy.symbol.as_str()) {
            if !symbols.contains(&symbol) {
                symbols.push(symbol);
            }
        }
        let mut places: Vec<_> = symbols.iter().take(MOST_NAMED_FUNCTIONS).map(|symbol| name(symbol)).collect();
        if symbols.len() > places.len() {
            places.push(plural(symbols.len() - places.len(), "more function"));
        }
        let instruction = first.instruction.as_ref().map(|text| format!(" ({text})")).unwrap_or_default();
        let times = if self.copies.len() > 1 { format!(", {} times", self.copies.len()) } else { String::new() };
        let is_indirect = branch.is_computed_goto() && first.form == Form::Branch;
        let phrase = if is_indirect { "an indirect jump" } else { first.form.phrase() };
        format!("{phrase}{instruction} in {}{times}", places.join(" and "))
    }

    fn causes(&self) -> impl Iterator<Item = String> {
        let story = self.copies[0];
        story.reasons.iter().enumerate().map(move |(at, Reason { basis, pass, text })| {
            let sentence = match pass {
                Some(pass) if at == 0 => format!("Decided by {pass}: {}", lower_first(text)),
                Some(pass) => format!("Besides, {pass} {}", lower_first(text)),
                None => text.clone(),
            };
            format!("  {sentence}.  [{}]", basis.label())
        })
    }

    fn history(&self) -> Vec<String> {
        let history = &self.copies[0].history;
        let skipped = history.len().saturating_sub(MOST_STOPS);
        let mut lines = Vec::new();
        if skipped > 0 {
            lines.push(format!("    ({}; --format json has them all)", plural(skipped, "earlier change")));
        }
        let names: Vec<_> =
            history[skipped..].iter().map(|stop| stop.pass.as_deref().unwrap_or("(a pass not named)")).collect();
        let width = names.iter().map(|name| name.len()).max().unwrap_or(0);
        for (stop, pass) in history[skipped..].iter().zip(names) {
            let what = stop.reason.split(". ").next().unwrap_or(&stop.reason);
            let is_told = self.copies[0].reasons.iter().any(|reason| reason.text == stop.reason);
            let shown = if is_told { what } else { &stop.reason };
            let walk = stop.decision.as_ref().map(|id| format!("  [{id}]")).unwrap_or_default();
            lines.push(format!("    {pass:width$}  {:7} {shown}.{walk}", stop.form.word()));
        }
        lines
    }
}

/// The line of source, and under it a mark on the branch's own test.
fn quotation(place: &Location, file: &SourceFile) -> Vec<String> {
    let line = file.source.line(place.line).trim();
    if line.is_empty() {
        return Vec::new();
    }
    let gutter = format!("  {}", place.line);
    let mut lines = vec![format!("{gutter} | {}", shorten(line, QUOTE_COLUMNS))];
    if let Some(test) = file.test_at(place) {
        let whole = Span::of(file.source.text(), line).range();
        let [start, end] =
            [test.start_byte(), test.end_byte()].map(|at| at.clamp(whole.start, whole.end) - whole.start);
        let [start, end] = [start, end].map(|at| printable(&line[..at]).width());
        if start < end && end < QUOTE_COLUMNS {
            lines.push(format!("{:1$} | {2:start$}{3}", "", gutter.len(), "", "^".repeat(end - start)));
        }
    }
    lines
}

fn lower_first(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// The answer, and then the passes that changed or weighed the branch.
pub fn story(branch: &Branch, story: &Story, file: Option<&SourceFile>) -> Vec<String> {
    let fates = fates(story);
    let mut lines = Vec::new();
    for (at, fate) in fates.iter().take(MOST_TOLD_FATES).enumerate() {
        if at == 0 {
            let origin = if branch.is_added() { "the compiler added " } else { "" };
            lines.push(format!("{}: {origin}{}", branch.location, fate.headline(branch)));
            lines.extend(file.into_iter().flat_map(|file| quotation(&branch.location, file)));
        } else {
            lines.push(format!("  It is also {}", fate.headline(branch)));
        }
        lines.extend(fate.causes());
        lines.extend(fate.history());
    }
    lines.extend(fates.iter().skip(MOST_TOLD_FATES).map(|fate| format!("  It is also {}.", fate.headline(branch))));
    lines.iter().map(|line| printable(line).into_owned()).collect()
}

/// In short, the story of another test in the same condition.
pub fn other_test(branch: &Branch, story: &Story, file: Option<&SourceFile>) -> Vec<String> {
    let test = file.and_then(|file| Some(format!("`{}` ", file.quote(file.test_at(&branch.location)?))));
    let Location { line, column, .. } = branch.location;
    let mut lines = Vec::new();
    if let Some(fate) = fates(story).first() {
        lines.push(format!("  Its test {}at {line}:{column} has {}", test.unwrap_or_default(), fate.headline(branch)));
        lines.extend(fate.causes().take(1).map(|cause| format!("  {cause}")));
    }
    lines.iter().map(|line| printable(line).into_owned()).collect()
}

pub fn advice(advice: &Advice) -> Vec<String> {
    let mut lines = Vec::new();
    for remedy in &advice.remedies {
        for (at, step) in remedy.steps().into_iter().chain([remedy.consequences()]).enumerate() {
            lines.push(if at == 0 { advice_line(&step) } else { format!("{:11}{}", "", printable(&step)) });
        }
    }
    if lines.is_empty() {
        lines.push(advice_line(&advice.apology()));
    }
    lines
}

pub fn advice_line(sentence: &str) -> String {
    format!("  change   {}", printable(sentence))
}
