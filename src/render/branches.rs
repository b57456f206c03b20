//! Source branches and their stories as plain text.

use crate::compile::{Branch, CopyStory, FRONT_END, Story};
use crate::model::Form;
use crate::text::{demangle, plural, printable, shorten};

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

/// A line in the form that editors jump to. `quote` is the branch's line of source.
pub fn list_line(branch: &Branch, quote: &str) -> String {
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
    fn headline(&self) -> String {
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
        format!("{}{instruction} in {}{times}", first.form.phrase(), places.join(" and "))
    }

    fn cause(&self) -> String {
        let story = self.copies[0];
        match story.decided_by.as_deref() {
            Some(FRONT_END) | None => format!("  {}.", story.reason),
            Some(pass) => format!("  Decided by {pass}: {}.", lower_first(&story.reason)),
        }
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
            let shown = if stop.reason == self.copies[0].reason { what } else { &stop.reason };
            let walk = stop.decision.as_ref().map(|id| format!("  [{id}]")).unwrap_or_default();
            lines.push(format!("    {pass:width$}  {:7} {shown}.{walk}", stop.form.word()));
        }
        lines
    }
}

fn lower_first(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// The answer in three lines, and then the passes that changed or weighed the branch.
pub fn story(branch: &Branch, story: &Story, quote: &str) -> Vec<String> {
    let fates = fates(story);
    let mut lines = Vec::new();
    for (at, fate) in fates.iter().take(MOST_TOLD_FATES).enumerate() {
        if at == 0 {
            let origin = if branch.is_added() { "the compiler added " } else { "" };
            lines.push(format!("{}: {origin}{}", branch.location, fate.headline()));
            if !quote.trim().is_empty() {
                lines.push(format!("  {} | {}", branch.location.line, shorten(quote.trim(), QUOTE_COLUMNS)));
            }
        } else {
            lines.push(format!("  It is also {}", fate.headline()));
        }
        lines.push(fate.cause());
        lines.extend(fate.history());
    }
    lines.extend(fates.iter().skip(MOST_TOLD_FATES).map(|fate| format!("  It is also {}.", fate.headline())));
    lines.iter().map(|line| printable(line).into_owned()).collect()
}

pub fn advice_line(sentence: &str) -> String {
    format!("  change   {}", printable(sentence))
}
