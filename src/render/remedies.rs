//! The words for remedies, and for the experiments that failed.

use crate::compile::remedy::{
    BuildTool, Caveat, Effect, Effects, Failure, Measure, NoPatch, Outcome, Tweak, is_for_the_link,
};
use crate::text::{demangle, plural, shorten};

const NAME_COLUMNS: usize = 40;

/// The weights of `__builtin_expect` are 2000 to 1.
const EXPECTED_SHARE: &str = "99.95%";

fn verb(holds: bool) -> &'static str {
    if holds { "holds" } else { "fails" }
}

pub fn experiment_name(tweaks: &[Tweak]) -> String {
    let name = |tweak: &Tweak| match tweak {
        Tweak::Flags(flags) => flags.clone(),
        Tweak::Odds(share) => format!("a hint with odds of {share}"),
        Tweak::Expect { holds } => format!("__builtin_expect (the test {})", verb(*holds)),
        Tweak::ColdPath { holds } => format!("cold_path (the test {})", verb(*holds)),
        Tweak::Unpredictable => "__builtin_unpredictable".into(),
        Tweak::SelectUnpredictable => "select_unpredictable".into(),
        Tweak::EagerTests => "`&` for `&&`".into(),
        Tweak::OneStore => "one store of a picked value".into(),
        Tweak::BothValues => "both values and then a pick".into(),
        Tweak::Barrier => "a barrier".into(),
        Tweak::ValueBarrier { variable } => format!("a barrier on `{variable}`"),
    };
    tweaks.iter().map(name).collect::<Vec<_>>().join(" with ")
}

pub fn failure_text(tweaks: &[Tweak], failure: &Failure) -> String {
    let name = experiment_name(tweaks);
    match failure {
        Failure::MissesAim | Failure::Undone => name,
        Failure::Refused(error) => format!("{name}, which the compiler refused ({error})"),
        Failure::TooNew { oldest_rust } => {
            format!("{name}, which is newer than the crate's rust-version of 1.{oldest_rust}")
        }
        Failure::NotAccepted { compiler } => format!("{name}, which the build's {compiler} is not known to accept"),
        Failure::ChangesMeaning { symbol } => format!("{name}, which could change the meaning of {}", demangle(symbol)),
        Failure::MovesAValue => format!("{name}, which would move a value that is not Copy"),
    }
}

pub fn caveat_text(caveat: &Caveat) -> String {
    match *caveat {
        Caveat::AlwaysStores(ref target) => {
            format!("It now stores to {target} every time, so no other thread may use that meanwhile")
        }
        Caveat::Odds(share) => {
            format!("The hint asserts that the test holds {}% of the time", (share * 1e4).round() / 1e2)
        }
        Caveat::Expected { holds } => {
            format!("The hint asserts that the test {} {EXPECTED_SHARE} of the time", verb(holds))
        }
        Caveat::Unpredictable => "The hint asserts that the test is hard to predict".into(),
        Caveat::EveryTestRuns => "Every test then runs. None of them has an effect or can fail".into(),
        Caveat::OnlyABarrier => "The barrier gives no code, and asserts nothing about the data".into(),
        Caveat::NoErrno => "This relaxes the language: the functions of <math.h> no longer set errno".into(),
        Caveat::DefinesBehaviour => {
            "This gives a meaning to what the language leaves undefined, and the source is still at fault".into()
        }
        Caveat::NeedsAvx2 => "The program then needs a processor with AVX2".into(),
    }
}

/// Completes "Compiled so, ...".
pub fn outcome_text(outcome: Outcome) -> String {
    match outcome {
        Outcome::LeftLoop => "its jump stands before the loop".into(),
        Outcome::NewForm(form) => format!("it has {}", form.phrase()),
        Outcome::Jumps { before, after } => format!("it has {} where it had {before}", plural(after, "jump")),
        Outcome::FunctionJumps { before, after } => {
            format!("its function has {} where it had {before}", plural(after, "jump"))
        }
    }
}

/// The lines that give a build these flags.
pub fn build_lines(tool: BuildTool, flags: &[String]) -> Vec<String> {
    let (for_the_link, for_compiles): (Vec<_>, Vec<_>) =
        flags.iter().map(String::as_str).partition(|it| is_for_the_link(it));
    let listed = |flags: &[&str], quote: char| {
        flags.iter().map(|flag| format!("{quote}{flag}{quote}")).collect::<Vec<_>>().join(", ")
    };
    let [compile_line, link_line] = match tool {
        // Without SHELL:, CMake would drop a second -mllvm.
        BuildTool::CMake => [
            format!("add_compile_options(\"SHELL:{}\")", for_compiles.join(" ")),
            format!("add_link_options({})", for_the_link.join(" ")),
        ],
        BuildTool::Meson => [
            format!("add_project_arguments({}, language: ['c', 'cpp'])", listed(&for_compiles, '\'')),
            format!("add_project_link_arguments({}, language: ['c', 'cpp'])", listed(&for_the_link, '\'')),
        ],
        BuildTool::Cargo => [format!("build.rustflags = [{}]", listed(&for_compiles, '"')), String::new()],
    };
    let lines = [(compile_line, for_compiles), (link_line, for_the_link)].into_iter();
    lines.filter(|(_, flags)| !flags.is_empty()).map(|(line, _)| line).collect()
}

/// A sentence without its full stop. None where there are no flags.
pub fn build_text(tool: BuildTool, flags: &[String]) -> Option<String> {
    let place = match tool {
        BuildTool::CMake => "In CMakeLists.txt, before the targets",
        BuildTool::Meson => "In meson.build",
        BuildTool::Cargo => "At the top of .cargo/config.toml",
    };
    let lines: Vec<_> = build_lines(tool, flags).iter().map(|line| format!("`{line}`")).collect();
    if lines.is_empty() { None } else { Some(format!("{place}, that is {}", lines.join(" and "))) }
}

/// "Compile with -a", "Link with -Wl,-b", or both.
pub fn flag_steps(flags: &[String]) -> Vec<String> {
    let (for_the_link, for_compiles): (Vec<_>, Vec<_>) =
        flags.iter().map(String::as_str).partition(|it| is_for_the_link(it));
    let steps = [("Compile", for_compiles), ("Link", for_the_link)].into_iter();
    steps
        .filter(|(_, flags)| !flags.is_empty())
        .map(|(verb, flags)| format!("{verb} with {}", flags.join(" ")))
        .collect()
}

pub fn no_patch_text(reason: NoPatch) -> &'static str {
    match reason {
        NoPatch::NotUsersFile => "The test is in a file that is not yours to change.",
        NoPatch::InMacro => "The test is inside a macro, and branchwise does not rewrite macros.",
    }
}

pub fn measure_name(measure: &Measure) -> &str {
    match measure {
        Measure::Instructions => "instructions",
        Measure::Jumps => "jumps",
        Measure::Figure(name) => name,
    }
}

/// The branch's function measure by measure, and the others in sum.
pub fn effect_sentences(effects: &Effects) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(first) = effects.in_function.first() {
        let change = |Effect { measure, before, after, .. }: &Effect| {
            let name = measure_name(measure);
            if before == after { format!("{name} still {before}") } else { format!("{name} {before} to {after}") }
        };
        let changes: Vec<_> = effects.in_function.iter().map(change).collect();
        sentences.push(format!("In {}: {}", shorten(&demangle(&first.symbol), NAME_COLUMNS), changes.join(", ")));
    }
    let of = |measure: Measure| effects.elsewhere.iter().filter(move |effect| effect.measure == measure);
    let gain = |measure| of(measure).map(|effect| effect.after as isize - effect.before as isize).sum::<isize>();
    if !effects.elsewhere.is_empty() {
        sentences.push(format!(
            "It also changes {}: instructions {:+}, jumps {:+}",
            plural(of(Measure::Jumps).count(), "other function"),
            gain(Measure::Instructions),
            gain(Measure::Jumps)
        ));
    } else if effects.has_other_functions {
        sentences.push("No other function changes".into());
    }
    sentences
}
