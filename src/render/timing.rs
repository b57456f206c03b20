//! What timing some changes has shown, as text and as JSON.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::json::{SCHEMA, to_line};
use super::names::file_name;
use super::paint::{FAINT, REMEDY, hang, paint};
use super::remedies::{build_lines, build_text, caveat_text, experiment_name, flag_steps};
use crate::compile::remedy::{BuildTool, Caveat, Rewrite, Tweak, is_for_the_link};
use crate::model::Timing;
use crate::text::{printable, shorten};

const BAR_COLUMNS: f64 = 20.0;
const NAME_COLUMNS: usize = 56;

#[derive(Clone, Debug)]
pub enum TrialResult {
    /// With the compiler's error.
    Refused(String),
    /// It gives the code of the program as built, or of an earlier trial.
    SameCode,
    OtherOutput,
    NotTimed,
    Timed(Timing),
}

pub struct TrialRow {
    pub tweaks: Vec<Tweak>,
    pub rewrites: Vec<Rewrite>,
    pub flags: Vec<String>,
    /// The one file whose compile gets those flags.
    pub only_for: Option<String>,
    pub caveats: Vec<Caveat>,
    pub build_tool: Option<BuildTool>,
    pub result: TrialResult,
}

#[derive(Serialize)]
struct JsonTrial {
    name: String,
    patch: Option<String>,
    flags: Vec<String>,
    only_for: Option<String>,
    link_flags: Vec<String>,
    build_lines: Vec<String>,
    caveats: Vec<String>,
    result: &'static str,
    old_seconds: Option<f64>,
    new_seconds: Option<f64>,
    ratio: Option<f64>,
    interval: Option<[f64; 2]>,
    p_value: Option<f64>,
    runs: usize,
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        10.0.. => format!("{seconds:.1} s"),
        1.0.. => format!("{seconds:.2} s"),
        0.1.. => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{:.1} ms", seconds * 1e3),
    }
}

/// "2.8 times as fast (2.4 to 3.0)"
pub fn verdict(timing: &Timing) -> String {
    let Timing { ratio, interval: [least, most], .. } = *timing;
    if timing.is_faster() {
        format!("{:.2} times as fast ({:.2} to {:.2})", 1.0 / ratio, 1.0 / most, 1.0 / least)
    } else if timing.is_slower() {
        format!("{ratio:.2} times as slow ({least:.2} to {most:.2})")
    } else {
        format!("no clear difference (new time over old is {least:.2} to {most:.2})")
    }
}

/// "203 ms to 71 ms: 2.8 times as fast (2.4 to 3.0), p < 0.001 by a U test on 9 runs of each"
pub fn measurement(timing: &Timing) -> String {
    let p_value = if timing.p_value < 0.001 { "p < 0.001".into() } else { format!("p = {:.3}", timing.p_value) };
    let (old, new, runs) = (duration(timing.old), duration(timing.new), timing.runs);
    format!("{old} to {new}: {}, {p_value} by a U test on {runs} runs of each", verdict(timing))
}

impl TrialRow {
    fn timing(&self) -> Option<Timing> {
        if let TrialResult::Timed(timing) = self.result { Some(timing) } else { None }
    }

    fn name(&self) -> String {
        let first_line = |rewrite: &Rewrite| Some(format!("{}:{}", file_name(&rewrite.path), rewrite.lines.first()?.0));
        let places: Vec<_> = self.rewrites.iter().filter_map(first_line).collect();
        let mut name = experiment_name(&self.tweaks);
        if let Some(file) = &self.only_for {
            name += &format!(", for {} alone", file_name(file));
        }
        if places.is_empty() { name } else { format!("{}: {name}", places.join(", ")) }
    }

    /// Sentences without their full stops.
    fn flag_steps(&self) -> Vec<String> {
        if let Some(file) = &self.only_for {
            return vec![format!("Compile only {file} with {}", self.flags.join(" "))];
        }
        let in_the_build = self.build_tool.and_then(|tool| build_text(tool, &self.flags));
        flag_steps(&self.flags).into_iter().chain(in_the_build).collect()
    }

    fn patch(&self) -> Option<String> {
        if self.rewrites.is_empty() { None } else { Some(self.rewrites.iter().map(|it| it.patch.as_str()).collect()) }
    }

    fn json(&self) -> String {
        let (link_flags, flags) = self.flags.iter().cloned().partition(|flag| is_for_the_link(flag));
        let timing = self.timing();
        to_line(&JsonTrial {
            name: self.name(),
            patch: self.patch(),
            flags,
            link_flags,
            only_for: self.only_for.clone(),
            build_lines: match self.build_tool {
                Some(tool) if self.only_for.is_none() => build_lines(tool, &self.flags),
                _ => Vec::new(),
            },
            caveats: self.caveats.iter().map(caveat_text).collect(),
            result: match self.result {
                TrialResult::Refused(_) => "refused",
                TrialResult::SameCode => "same-code",
                TrialResult::OtherOutput => "other-output",
                TrialResult::NotTimed => "not-timed",
                TrialResult::Timed(_) => "timed",
            },
            old_seconds: timing.map(|it| it.old),
            new_seconds: timing.map(|it| it.new),
            ratio: timing.map(|it| it.ratio),
            interval: timing.map(|it| it.interval),
            p_value: timing.map(|it| it.p_value),
            runs: timing.map_or(0, |it| it.runs),
        })
    }
}

pub fn json(trials: &[TrialRow], best: Option<&TrialRow>) -> String {
    let trials: Vec<_> = trials.iter().map(|trial| format!("\n{}", trial.json())).collect();
    format!(
        "{{\"schema\":{SCHEMA},\"trials\":[{}],\n\"best\":{}}}",
        trials.join(","),
        best.map_or("null".into(), TrialRow::json)
    )
}

/// Each trial's bar is its ratio, since the machine's speed may drift between the rounds.
pub fn chart(trials: &[TrialRow], block: char, columns: usize) -> Vec<String> {
    let mut timed: Vec<_> =
        trials.iter().filter_map(|trial| Some((printable(&trial.name()).into_owned(), trial.timing()?))).collect();
    let mut lines = Vec::new();
    if let Some(&(_, first)) = timed.first() {
        timed.sort_by(|(_, one), (_, other)| one.ratio.total_cmp(&other.ratio));
        timed.insert(0, ("as built".into(), Timing { ratio: 1.0, ..first }));
        let width = timed.iter().map(|(name, _)| name.width().min(NAME_COLUMNS)).max().unwrap_or(0);
        let longest = timed.iter().map(|(_, timing)| timing.ratio).fold(1.0, f64::max);
        for (name, timing) in timed {
            let bar = block.to_string().repeat((timing.ratio / longest * BAR_COLUMNS).round().max(1.0) as usize);
            // A long name gets a line of its own.
            let is_long = name.width() > width;
            lines.extend(is_long.then(|| format!("  {name}")));
            let name = if is_long { "" } else { &name };
            lines.push(format!(
                "  {name:width$}  {:>8}  {:.2}  {bar}",
                duration(first.old * timing.ratio),
                timing.ratio
            ));
        }
    }
    let untimed = |trial: &TrialRow| {
        let cause = match &trial.result {
            TrialResult::Refused(error) => format!("the build refuses it ({})", shorten(error, NAME_COLUMNS * 2)),
            TrialResult::OtherOutput => "the program's result is not the same".into(),
            TrialResult::NotTimed => "it was not timed".into(),
            TrialResult::SameCode | TrialResult::Timed(_) => return None,
        };
        Some(hang("  ", &printable(&format!("{}: {cause}.", trial.name())), columns))
    };
    lines.extend(trials.iter().filter_map(untimed));
    let same: Vec<_> =
        trials.iter().filter(|trial| matches!(trial.result, TrialResult::SameCode)).map(TrialRow::name).collect();
    if !same.is_empty() {
        lines.push(paint(FAINT, "  These give the same code as a version above:"));
        lines.push(hang("    ", &printable(&same.join("; ")), columns));
    }
    lines
}

/// `finalist` is the trial that was measured afresh, with that timing.
pub fn conclusion(finalist: Option<&TrialRow>, columns: usize) -> Vec<String> {
    let Some((finalist, timing)) = finalist.and_then(|it| Some((it, it.timing()?))) else {
        return vec!["Nothing was faster.".into()];
    };
    let measured = format!("Measured afresh, {}, with the same result.", measurement(&timing));
    if !timing.is_faster() {
        return vec![hang(
            "",
            &printable(&format!("Nothing was faster beyond doubt. The best was {}. {measured}", finalist.name())),
            columns,
        )];
    }
    let mut lines =
        vec![format!("{} {}", paint(REMEDY, "Faster:"), printable(&finalist.name())), hang("  ", &measured, columns)];
    let sentences = finalist.caveats.iter().map(caveat_text).chain(finalist.flag_steps());
    lines.extend(sentences.map(|sentence| hang("  ", &printable(&format!("{sentence}.")), columns)));
    if let Some(patch) = finalist.patch() {
        lines.extend(["  Apply this with `patch -p1`:".into(), String::new()]);
        lines.extend(patch.lines().map(|line| line.split('\t').map(printable).collect::<Vec<_>>().join("\t")));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trial_that_gives_no_new_code_is_named_and_has_no_bar() {
        let row = TrialRow {
            tweaks: Vec::new(),
            rewrites: Vec::new(),
            flags: Vec::new(),
            only_for: Some("src/hot.c".into()),
            caveats: Vec::new(),
            build_tool: None,
            result: TrialResult::SameCode,
        };
        let said = chart(&[row], '#', 200).concat();
        assert!(said.contains("the same code as a version above") && said.contains("for hot.c alone"), "{said}");
        assert!(!said.contains('#'), "{said}");
    }

    #[test]
    fn flags_for_one_file_are_never_spelt_for_the_whole_build() {
        let timing = Timing::new(&[2.0, 2.1, 2.2, 2.3, 2.4, 2.5, 2.6], &[1.0, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6]).unwrap();
        let row = TrialRow {
            tweaks: Vec::new(),
            rewrites: Vec::new(),
            flags: vec!["-mllvm".into(), "-jump-is-expensive".into()],
            only_for: Some("src/hot.c".into()),
            caveats: Vec::new(),
            build_tool: Some(BuildTool::CMake),
            result: TrialResult::Timed(timing),
        };
        let said = conclusion(Some(&row), 200).concat() + &row.json();
        assert!(said.contains("Compile only src/hot.c with -mllvm -jump-is-expensive."), "{said}");
        assert!(!said.contains("add_compile_options"), "{said}");
    }
}
