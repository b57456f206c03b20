//! Decisions as plain text, fit for a terminal, a pipe or a bug report.

use std::borrow::Cow;

use compact_str::ToCompactString;

use crate::engine::{DecisionResult, Document};
use crate::model::{Candidate, Flip, Mark, Settings, Verdict, Walk};
use crate::stages::history_of;
use crate::text::{demangle, plural, printable};

/// "Flips at probability=0.8001", marked where `release` has no way to set the knob.
pub fn flip_sentence(flip: &Flip, settings: &Settings) -> String {
    let caveat = if flip.knob.is_what_if_in(settings.release) { " (a what-if)" } else { "" };
    format!("Flips at {}={}{caveat}.", flip.name, flip.value)
}

/// The reason and the flip.
pub fn why(candidate: &dyn Candidate, settings: &Settings) -> String {
    match candidate.flip() {
        Some(flip) => [&candidate.reason(), ". ", &flip_sentence(&flip, settings)].concat(),
        None => candidate.reason() + ".",
    }
}

/// A line in the form that editors jump to.
pub fn report_line(
    document: &Document,
    result: &DecisionResult,
    candidate: &dyn Candidate,
    settings: &Settings,
) -> String {
    let decision = &result.decision;
    let verdict = decision.verdict.word();
    let gap = &"        "[verdict.len()..];
    let place = [document.path_of(decision), ":", &decision.line.to_compact_string()].concat();
    let why = why(candidate, settings);
    let line =
        [&place, ": ", verdict, gap, document.id(result).as_str(), "  [", decision.cause.word, "] ", &why].concat();
    match printable(&line) {
        Cow::Borrowed(_) => line,
        Cow::Owned(mended) => mended,
    }
}

/// "5 decisions: 2 rewrite, 3 keep"
pub fn tally(verdicts: impl Iterator<Item = Verdict> + Clone) -> String {
    let count = |wanted: Verdict| (verdicts.clone().filter(|verdict| *verdict == wanted).count(), wanted.word());
    let parts: Vec<_> =
        Verdict::ALL.map(count).iter().filter(|(n, _)| *n > 0).map(|(n, word)| format!("{n} {word}")).collect();
    match verdicts.count() {
        0 => "no decisions".into(),
        all => format!("{}: {}", plural(all, "decision"), parts.join(", ")),
    }
}

/// The whole walk.
pub fn explanation(
    document: &Document,
    result: &DecisionResult,
    candidate: &dyn Candidate,
    settings: &Settings,
) -> String {
    let decision = &result.decision;
    let walk = candidate.walk(usize::MAX);
    let target = document.program().target(result.function, settings);
    let function = demangle(document.function_name(result.function));
    let mut lines = vec![document.id(result).to_string()];
    let mut field = |name: &str, value: String| lines.push(format!("  {name:9}{value}"));
    field("where", format!("{}:{}, {} in {function}", document.path_of(decision), decision.line, decision.block));
    if let Some(source) = document.location(decision) {
        field("source", format!("{}:{}", source.path, source.line));
    }
    field("target", format!("{} ({})", target.name.as_deref().unwrap_or("none"), target.origin));
    let release = settings.model(decision.pass).map_or(settings.release, |(_, release)| release);
    let shipped = if decision.model.draft { "a draft".into() } else { format!("LLVM {release}") };
    field("model", format!("{} ({shipped}): {}", decision.model.name, decision.model.summary));
    let knobs = settings.knobs.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>();
    if !knobs.is_empty() {
        field("knobs", knobs.join(" "));
    }
    field("verdict", format!("{} [{}]", decision.verdict.word(), decision.cause.word));
    field("reason", why(candidate, settings));
    match (decision.legal, candidate.forbidden_by()) {
        (Some(true), _) => field("legal", "yes".into()),
        (Some(false), cause) => field("legal", format!("no: {}", cause.unwrap_or_default())),
        (None, _) => field("legal", "not known".into()),
    }
    if let Some(outcome) = decision.outcome() {
        let by = outcome.changed_by.as_ref().map(|pass| format!(", last changed by {pass}")).unwrap_or_default();
        field("final", format!("{}: the assembly has {} here{by}", outcome.form.word(), outcome.form.phrase()));
    }
    lines.push(String::new());
    lines.extend(step_table(&walk, document));
    lines.extend(walk.facts.iter().chain(&history_of(decision)).map(|fact| format!("  {fact}")));
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

fn step_table(walk: &Walk, document: &Document) -> Vec<String> {
    if walk.steps.is_empty() {
        return Vec::new();
    }
    let limit = walk.limit.map(|limit| format!(", at most {limit}")).unwrap_or_default();
    let mut lines = vec![format!("  {} in the model's {}s{limit}: {}", walk.quantity, walk.unit, walk.formula)];
    lines.push(format!("  {:>7} {:>5} {:>6}", "line", "cost", "total"));
    let last_real = walk.steps_to_verdict();
    let mut last_quote = None;
    for (at, step) in walk.steps.iter().enumerate() {
        if at == last_real {
            lines.push("  -- LLVM has stopped; the walk goes on to show the rest --".into());
        }
        let quote = document.quote(step.line).map(|(place, text)| format!("{:24}; {}: {text}", "", place.line));
        if quote.is_some() && quote != last_quote {
            lines.extend(quote.clone());
            last_quote = quote;
        }
        let cost = step.cost.map_or("-".into(), |cost| cost.to_string());
        // Line 0 is debug info's word for no line.
        let line = if step.line == 0 { "-".into() } else { step.line.to_string() };
        lines.push(format!("  {line:>7} {cost:>5} {:>6}  {}", step.total, step.text));
        let decides = at + 1 == last_real;
        if matches!(step.mark, Mark::Blocks | Mark::Unknown) || (step.cost.is_none() && !step.note.is_empty()) {
            lines.push(format!("{:24}^ {}", "", step.note));
        } else if let (Some(test), true) = (&step.test, decides) {
            lines.push(format!("{:24}^ {}: {}", "", test.numbers, if test.holds { "holds" } else { "fails" }));
        }
    }
    lines.push(String::new());
    lines
}

/// A build's flags can fill the screen. Where they do not fit, those that most shape the code are named first.
pub fn flags_within(flags: &[String], columns: usize) -> String {
    const SHAPING: [&str; 8] = ["-O", "-march", "-mcpu", "-mtune", "--target=", "--offload", "-Copt-level", "-Ctarget"];
    let whole = flags.join(" ");
    if whole.len() <= columns {
        return whole;
    }
    let is_shaping = |flag: &&str| SHAPING.iter().any(|start| flag.starts_with(start));
    let shaping: Vec<_> = flags.iter().map(String::as_str).filter(is_shaping).collect();
    let with_first = |count: usize| format!("{} and more flags", shaping[..count].join(" "));
    (1..=shaping.len()).rev().map(with_first).find(|text| text.len() <= columns).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_command_is_named_by_the_flags_that_shape_the_code() {
        let flags = ["-DNDEBUG", "-O3", "-I/a/long/folder", "-march=znver4"].map(String::from);
        assert_eq!(flags_within(&flags, 50), "-DNDEBUG -O3 -I/a/long/folder -march=znver4");
        assert_eq!(flags_within(&flags, 40), "-O3 -march=znver4 and more flags");
        assert_eq!(flags_within(&flags, 20), "-O3 and more flags");
        assert_eq!(flags_within(&flags, 10), "");
    }
}
