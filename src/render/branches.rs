//! Source branches and their stories as text, in colour.

use unicode_width::UnicodeWidthStr;

use super::advice_view::AdviceView;
use super::names::{file_name, short_name};
use super::paint::{FAINT, GUTTER, REMEDY, STRONG, hang, paint, style_of};
use super::reasons::{action_text, basis_label, explanation_text, reason_text};
use super::unseen::unseen_text;
use crate::compile::reasons::Reason;
use crate::compile::remedy::Advice;
use crate::compile::{Addition, Branch, BranchCopy, CopyStory, Gap, Note, Sharing, Story, Unchecked, test_in_line};
use crate::model::{Form, Location, Symbol};
use crate::syntax::source::SourceFile;
use crate::text::{lower_first, plural, printable, shorten};

/// More than these are only counted.
const MOST_NAMED_FUNCTIONS: usize = 2;
const MOST_EXPLAINED_GROUPS: usize = 2;
const MOST_STOPS: usize = 5;

const QUOTE_COLUMNS: usize = 100;
const LEAD_COLUMNS: usize = 20;

/// "2 jump, 1 select"
fn counts(forms: impl Iterator<Item = Form> + Clone) -> String {
    let counted = Form::ALL.map(|form| (forms.clone().filter(|other| *other == form).count(), form.plain_word()));
    let parts: Vec<_> =
        counted.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect();
    parts.join(", ")
}

/// "7 branches: 4 jump, 3 select"
pub fn tally(branches: &[&Branch]) -> String {
    if branches.is_empty() {
        return "no branches".into();
    }
    format!("{}: {}", plural(branches.len(), "branch"), counts(branches.iter().map(|branch| branch.form())))
}

/// "a.h:3, in b.c:9"
pub fn inline_chain(calls: &[Location]) -> String {
    calls.iter().map(|call| format!("{}:{}", call.short_path(), call.line)).collect::<Vec<_>>().join(", in ")
}

/// What follows a branch's place and form in a list.
fn whereabouts(branch: &Branch) -> String {
    // rustc writes a library's branch into many functions, of which the list may show just some.
    let is_shown = |function: &&Symbol| branch.copies.iter().any(|copy| copy.functions.contains(function));
    let function = branch.defined_in.iter().find(is_shown).map_or(branch.function(), |it| it.as_written());
    let mut words = format!("in {}", short_name(function));
    words += match branch.addition() {
        Some(Addition::ByTheCompiler) => ", added by the compiler",
        Some(Addition::InAssembly) => ", written in assembly",
        Some(Addition::InACallee) => ", inside a function that is called here",
        Some(Addition::WithoutLine) => ", with no line of its own",
        Some(Addition::WithoutTest) => ", whose test is not found",
        None => "",
    };
    if branch.copies.len() > 1 {
        words += &format!(" ({} copies: {})", branch.copies.len(), counts(branch.copies.iter().map(|copy| copy.form)));
    }
    if let Some([one, other]) = branch.counts {
        words += &format!(", which ran {one} times one way and {other} the other");
    }
    printable(&words).into_owned()
}

/// One line in the form that editors jump to, with no colour.
pub fn list_line(branch: &Branch, file: Option<&SourceFile>) -> String {
    let quote = file.map_or("", |file| file.source.line(branch.location.line));
    let mut line = format!("{}: {:7} {}", branch.location, branch.form().plain_word(), whereabouts(branch));
    if !quote.trim().is_empty() {
        line += &format!("  | {}", shorten(quote.trim(), QUOTE_COLUMNS));
    }
    printable(&line).into_owned()
}

/// A line in the form that editors jump to, to stand above the branch's `quotation`.
pub fn list_heading(branch: &Branch) -> String {
    let place = paint(STRONG, &format!("{}:", branch.location));
    let form = paint(style_of(branch.form()), &format!("{:7}", branch.form().plain_word()));
    format!("{place} {form} {}", whereabouts(branch))
}

/// A line for each copy that has an address, with the calls that brought it in.
pub fn address_lines(branch: &Branch) -> Vec<String> {
    let line = |copy: &BranchCopy| {
        let addresses: Vec<_> = copy.addresses().map(|address| format!("{address:#x}")).collect();
        let mnemonic = copy.instruction.as_deref()?.split(' ').next()?;
        let calls =
            if copy.calls.is_empty() { String::new() } else { format!(", inlined at {}", inline_chain(&copy.calls)) };
        let line = format!("    {}: {mnemonic} in {}{calls}", addresses.join(" "), short_name(&copy.symbol));
        if addresses.is_empty() { None } else { Some(paint(FAINT, &printable(&line))) }
    };
    branch.copies.iter().filter_map(line).collect()
}

/// Copies that came to the same form in the same way.
pub(super) struct CopyGroup<'s> {
    copies: Vec<&'s CopyStory>,
    /// Other copies come from other calls.
    names_its_call: bool,
}

pub(super) fn copy_groups(story: &Story) -> Vec<CopyGroup<'_>> {
    let mut copy_groups = Vec::<CopyGroup<'_>>::new();
    let names_its_call = story.copies.windows(2).any(|pair| pair[0].copy.calls.last() != pair[1].copy.calls.last());
    for copy in &story.copies {
        let is_alike = |other: &CopyStory| {
            let has_its_reason = other.decided_by == copy.decided_by && other.reasons[0] == copy.reasons[0];
            let is_as_certain = other.copy.may_be_anothers() == copy.copy.may_be_anothers();
            let is_indirect = |story: &CopyStory| story.copy.jumps.first().is_some_and(|jump| jump.is_indirect);
            other.copy.form == copy.copy.form
                && is_indirect(other) == is_indirect(copy)
                && is_as_certain
                && (has_its_reason || !copy.is_traced && !other.is_traced)
        };
        match copy_groups.iter_mut().find(|group| is_alike(group.copies[0])) {
            Some(group) => group.copies.push(copy),
            None => copy_groups.push(CopyGroup { copies: vec![copy], names_its_call }),
        }
    }
    copy_groups
}

impl CopyGroup<'_> {
    /// "a conditional jump (jle .LBB0_2) in f"
    pub(super) fn headline(&self) -> String {
        let first = &self.copies[0].copy;
        let mut symbols: Vec<_> = Vec::new();
        for symbol in self.copies.iter().map(|story| story.copy.symbol.as_str()) {
            if !symbols.contains(&symbol) {
                symbols.push(symbol);
            }
        }
        let mut places: Vec<_> = symbols.iter().take(MOST_NAMED_FUNCTIONS).map(|symbol| short_name(symbol)).collect();
        if symbols.len() > places.len() {
            places.push(plural(symbols.len() - places.len(), "more function"));
        }
        let address = first.addresses().next().map(|address| format!(", at {address:#x}")).unwrap_or_default();
        let others = if first.jumps.len() > 1 { format!(", one of {}", first.jumps.len()) } else { String::new() };
        let instruction =
            first.instruction.as_ref().map(|text| format!(" ({text}{address}{others})")).unwrap_or_default();
        let times = if self.copies.len() > 1 { format!(", {} times", self.copies.len()) } else { String::new() };
        let phrase = match first.jumps.first() {
            Some(jump) if jump.is_indirect => "an indirect jump",
            _ if first.form == Form::Branch && (first.may_be_anothers() || first.note == Some(Note::PartNotKnown)) => {
                "perhaps a conditional jump"
            }
            _ if first.form == Form::Select && first.sharing.is_some_and(Sharing::is_in_doubt) => "perhaps a select",
            _ if self.may_be_in_another_jump() => "no known jump or select",
            _ if first.is_masked() => "a masked region and no jump",
            _ => first.form.phrase(),
        };
        let is_by_one_call = self.copies.iter().all(|other| other.copy.calls.last() == first.calls.last());
        let call = if is_by_one_call && self.names_its_call { first.calls.last() } else { None };
        let call = call.map(|call| format!(", inlined at {}:{}", file_name(&call.path), call.line)).unwrap_or_default();
        format!("{phrase}{instruction} in {}{call}{times}", places.join(" and "))
    }

    /// A jump with no line may be listed at the place of one that the compiler added.
    fn is_the_compilers(&self, branch: &Branch) -> bool {
        branch.addition() == Some(Addition::ByTheCompiler) && self.copies[0].copy.note != Some(Note::NoLine)
    }

    fn may_be_in_another_jump(&self) -> bool {
        self.copies[0].reasons[0] == Reason::LostAfterMerge
            || self.copies.iter().any(|story| story.is_gone_without_proof())
    }

    fn painted_headline(&self) -> String {
        paint(style_of(self.copies[0].copy.form), &self.headline())
    }

    fn reasons(&self) -> impl Iterator<Item = String> {
        let story = self.copies[0];
        story.reasons.iter().enumerate().map(move |(at, reason)| {
            let text = reason_text(reason, story);
            let sentence = match reason.pass() {
                Some(pass) if at == 0 && story.was_decided_at_link() => {
                    format!("Decided by {pass}, at the link: {}", lower_first(&text))
                }
                Some(pass) if at == 0 => format!("Decided by {pass}: {}", lower_first(&text)),
                Some(pass) => format!("Besides, {pass} {}", lower_first(&text)),
                None => text,
            };
            let sentence = if self.is_true_of_all(reason) {
                sentence
            } else {
                format!("Of the first: {}", lower_first(&sentence))
            };
            format!("{}.  {}", printable(&sentence), paint(FAINT, &format!("[{}]", basis_label(reason.basis()))))
        })
    }

    fn is_true_of_all(&self, reason: &Reason) -> bool {
        let text = reason_text(reason, self.copies[0]);
        let has_it = |story: &&CopyStory| story.reasons.iter().any(|other| reason_text(other, story) == text);
        self.copies.iter().filter(|story| story.is_traced == self.copies[0].is_traced).all(has_it)
    }

    fn have_one_history(&self) -> bool {
        let deeds = |story: &CopyStory| -> Vec<_> {
            story.history.iter().map(|stop| (stop.pass.clone(), stop.explanation.action.clone())).collect()
        };
        self.copies.iter().all(|story| deeds(story) == deeds(self.copies[0]))
    }

    fn history(&self, columns: usize) -> Vec<String> {
        let story = self.copies[0];
        let history = &story.history;
        let skipped = history.len().saturating_sub(MOST_STOPS);
        let mut lines = Vec::new();
        if !history.is_empty() && !self.have_one_history() {
            lines.push(paint(FAINT, "    The first of them:"));
        }
        if skipped > 0 {
            lines.push(format!("    ({}; --format json has them all)", plural(skipped, "earlier change")));
        }
        let names: Vec<_> =
            history[skipped..].iter().map(|stop| stop.pass.as_deref().unwrap_or("(a pass not named)")).collect();
        let width = names.iter().map(|name| name.len()).max().unwrap_or(0);
        let mut is_at_link = false;
        for (stop, pass) in history[skipped..].iter().zip(names) {
            if stop.is_at_link && !is_at_link {
                lines.push(paint(FAINT, "    At the link:"));
            }
            is_at_link = stop.is_at_link;
            // The grounds of a reason already stand above.
            let shown = if story.reason_of(stop).is_some() {
                action_text(&stop.explanation.action)
            } else {
                explanation_text(&stop.explanation, &story.ir_facts)
            };
            let walk = stop.decision.as_ref().map(|id| paint(FAINT, &format!("  [{id}]"))).unwrap_or_default();
            let form = paint(style_of(stop.form), &format!("{:7}", stop.form.plain_word()));
            let lead = format!("    {:width$}  {form} ", printable(pass));
            lines.push(hang(&lead, &format!("{}.{walk}", printable(&shown)), columns));
        }
        lines
    }
}

/// The line of source, and under it a mark on the branch's own test.
pub fn quotation(branch: &Branch, file: &SourceFile) -> Vec<String> {
    let place = branch.asked_at();
    let line = file.source.line(place.line);
    if line.trim().is_empty() {
        return Vec::new();
    }
    let at_its_column = || {
        let start = file.offset(place)? - file.source.offset_of(place.line);
        Some(start..start)
    };
    let test = test_in_line(file, place).or_else(at_its_column);
    let indentation = line.len() - line.trim_start().len();
    let mut first = indentation;
    // A test far along a long line is brought into sight.
    if let Some(test) = test.as_ref().filter(|test| test.start > indentation + QUOTE_COLUMNS - LEAD_COLUMNS) {
        first = (test.start - LEAD_COLUMNS..test.start).find(|&at| line.is_char_boundary(at)).unwrap_or(test.start);
    }
    let cut = if first > indentation { "…" } else { "" };
    let number = format!("  {} |", place.line);
    let quote = format!("{cut}{}", printable(&shorten(line[first..].trim_end(), QUOTE_COLUMNS)));
    let mut lines = vec![format!("{} {quote}", paint(GUTTER, &number))];
    if let Some(test) = test {
        let [start, end] =
            [test.start, test.end].map(|at| cut.width() + printable(&line[first..at.max(first)]).width());
        let carets = "^".repeat(end.min(quote.width()).saturating_sub(start).max(1));
        let gutter = paint(GUTTER, &format!("{:>1$}", "|", number.len()));
        lines.push(format!("{gutter} {:start$}{}", "", paint(style_of(branch.form()), &carets)));
    }
    lines
}

/// Where a branch is written, if it is told at a call that brings it in.
fn origin(branch: &Branch) -> String {
    let Location { path, line, .. } = &branch.location;
    if branch.is_added() {
        return format!("{}:{line}", file_name(path));
    }
    format!(
        "`{}` ({}:{line})",
        short_name(branch.inlined_from.as_deref().unwrap_or(branch.function())),
        file_name(path)
    )
}

/// The answer, and then the passes that changed or weighed the branch. `file` is the one that it is asked about in.
pub fn story(branch: &Branch, story: &Story, file: Option<&SourceFile>, columns: usize) -> Vec<String> {
    let copy_groups = copy_groups(story);
    let Some((first, others)) = copy_groups.split_first() else { return Vec::new() };
    let maker = if first.is_the_compilers(branch) { "the compiler added " } else { "" };
    let place = paint(STRONG, &format!("{}:", branch.asked_at()));
    let mut lines = vec![format!("{place} {maker}{}", first.painted_headline())];
    lines.extend(file.into_iter().flat_map(|file| quotation(branch, file)));
    if branch.through.is_some() {
        lines.push(hang("  ", &printable(&format!("This line inlines it from {}.", origin(branch))), columns));
    }
    let calls = &first.copies[0].copy.calls;
    if first.copies[0].copy.address.is_some() && calls.len() > usize::from(branch.through.is_some()) {
        lines.push(hang("  ", &printable(&format!("It is inlined at {}.", inline_chain(calls))), columns));
    }
    lines.extend(first.reasons().map(|reason| hang("  ", &reason, columns)));
    lines.extend(first.history(columns));
    for group in others.iter().take(MOST_EXPLAINED_GROUPS) {
        let opening = if group.is_the_compilers(branch) { "The compiler also added" } else { "It is also" };
        lines.push(format!("  {opening} {}", group.painted_headline()));
        lines.extend(group.reasons().take(1).map(|reason| hang("    ", &reason, columns)));
    }
    let rest = others.iter().skip(MOST_EXPLAINED_GROUPS).flat_map(|group| &group.copies);
    if rest.clone().next().is_some() {
        lines.push(format!("  Its other copies are: {}.", counts(rest.map(|story| story.copy.form))));
    }
    lines
}

/// Without the story's heading.
pub(super) fn reasons_and_history(story: &Story, columns: usize) -> Vec<String> {
    let Some(first) = copy_groups(story).into_iter().next() else { return Vec::new() };
    first.reasons().take(1).map(|reason| hang("  ", &reason, columns)).chain(first.history(columns)).collect()
}

pub(super) fn quoted_line(number: &str, line: &str) -> String {
    format!(
        "{} {}",
        paint(GUTTER, &printable(&format!("  {number} |"))),
        printable(&shorten(line.trim(), QUOTE_COLUMNS))
    )
}

/// In short, the story of another branch of the same place. The last reason is not given again.
pub fn in_short(
    branch: &Branch,
    story: &Story,
    file: Option<&SourceFile>,
    last_reason: &mut String,
    columns: usize,
) -> Vec<String> {
    let copy_groups = copy_groups(story);
    let Some(group) = copy_groups.first() else { return Vec::new() };
    let Location { line, column, .. } = branch.asked_at();
    let subject = if branch.through.is_some() {
        format!("At {line}:{column}, {} has", origin(branch))
    } else if group.is_the_compilers(branch) {
        format!("At {line}:{column}, the compiler added")
    } else if branch.is_added() {
        format!("At {line}:{column}, there is")
    } else {
        let test = file.and_then(|file| Some(format!("`{}` ", file.quote(file.test_at(&branch.location)?))));
        format!("The test {}at {line}:{column} has", test.unwrap_or_default())
    };
    let mut lines = vec![format!("  {} {}", printable(&subject), group.painted_headline())];
    // Whom it shares with says more than which pass took its own test away.
    let reasons = &group.copies[0].reasons;
    let note =
        if group.copies[0].copy.sharing.is_some() { reasons.iter().position(|it| *it == Reason::Note) } else { None };
    let reason = group.reasons().nth(note.unwrap_or(0)).unwrap_or_default();
    if *last_reason == reason {
        lines[0] += ", likewise";
    } else {
        lines.push(hang("    ", &reason, columns));
        *last_reason = reason;
    }
    lines
}

pub fn advice(advice: &Advice, columns: usize) -> Vec<String> {
    let advice = AdviceView::new(advice);
    let mut lines = Vec::new();
    for remedy in &advice.remedies {
        for (at, step) in remedy.steps().into_iter().chain([remedy.consequences()]).enumerate() {
            lines.push(if at == 0 {
                advice_line(&step, columns)
            } else {
                hang(&" ".repeat(11), &printable(&step), columns)
            });
        }
    }
    if lines.is_empty() {
        lines.push(advice_line(&advice.no_remedy_text(), columns));
    }
    lines
}

pub fn advice_line(sentence: &str, columns: usize) -> String {
    hang(&format!("  {}   ", paint(REMEDY, "change")), &printable(sentence), columns)
}

pub fn gap_reason(gap: &Gap) -> String {
    match gap {
        Gap::NoCode => "it has no code in this compile, since nothing here uses it; check a file that does".into(),
        Gap::OnlyInlined => "it has no code of its own, so name a function that it is inlined into".into(),
        Gap::Unreadable => "its code is not found in the assembly".into(),
        Gap::Undecoded => "it has bytes or instructions that branchwise cannot read, and they may jump".into(),
        Gap::UnownedJumps(count) => {
            let jumps = plural(*count, "jump");
            format!("it has {jumps} that no branch accounts for, such as in inline assembly")
        }
        Gap::NoLines(count) => format!("it has {}, and no line tables", plural(*count, "jump")),
        Gap::OtherLanguage => "the build compiles this file, and branchwise does not follow its language".into(),
        Gap::OtherCompiler(name) => format!("the build uses {name}, which did not run; --llvm N checks clang instead"),
        Gap::LinkTimeOptimisation => {
            "with link-time optimisation, the link makes the final code; --build follows it".into()
        }
        Gap::SecretReaches { secret, unseen } => unseen_text(secret, unseen),
        Gap::OutsideBuild => "the project's build does not compile this file; give its flags after `--`".into(),
    }
}

pub fn unchecked_line(Unchecked { path, line, function, gap }: &Unchecked) -> String {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    let function = function.as_ref().map(|function| format!("{function}: ")).unwrap_or_default();
    printable(&format!("{path}{line}: unchecked: {function}{}", gap_reason(gap))).into_owned()
}
