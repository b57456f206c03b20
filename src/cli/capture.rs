//! Running the user's compiler, and keeping what each pass that we model was given.

use std::collections::{BTreeMap, BTreeSet};
use std::io::IsTerminal;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::engine::{Choices, Document};
use crate::model::{Form, Settings};
use crate::passes::PASSES;
use crate::passes::pipeline::{Capture, Section};
use crate::syntax::debug_info::leading_number;
use crate::syntax::{forms, ir};
use crate::text::{Diagnostic, Source};
use crate::toolchain::{Cancel, Compiler, Interruptible, Language};

/// The compiler prints the whole module for each function and run.
const MOST_DUMP_BYTES: usize = 600 << 20;

/// Makes the compiler log each pass that changes the code, as `forms::last_changes` reads it.
const CHANGE_LOG: [&str; 2] = ["-print-changed=quiet", "-print-module-scope"];

/// Counts the seconds on standard error while `work` takes long.
pub fn with_progress<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let (done, waiting) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (start, mut has_shown) = (Instant::now(), false);
            while waiting.recv_timeout(Duration::from_millis(500)) == Err(mpsc::RecvTimeoutError::Timeout)
                && std::io::stderr().is_terminal()
            {
                super::output::progress(&format!("{what}: {:.0} s; Ctrl-C cancels", start.elapsed().as_secs_f32()));
                has_shown = true;
            }
            has_shown.then(|| super::output::progress(""));
        });
        let _done = done;
        work()
    })
}

/// The compiler with line numbers, and these options for LLVM.
fn traced(compiler: &Compiler, options: &[&str], cancel: &Cancel) -> Result<crate::toolchain::Finished, Diagnostic> {
    let flags = options.iter().flat_map(|option| compiler.llvm_flag(option)).chain(compiler.line_flags());
    compiler.run(false, &flags.collect::<Vec<_>>(), cancel)
}

pub fn final_forms(compiler: &Compiler, extra: &[&str], cancel: &Cancel) -> Result<forms::Forms, Diagnostic> {
    Ok(forms::in_assembly(&traced(compiler, extra, cancel)?.text(), &compiler.file.to_string_lossy()))
}

/// The functions with a branch from the main file, as an option that keeps a log to them.
fn own_functions(compiler: &Compiler, wanted: Option<&str>, cancel: &Cancel) -> Result<Option<String>, Diagnostic> {
    if compiler.language == Language::Rust {
        return Ok(Some(String::new()));
    }
    let flags = ["-emit-llvm", "-Xclang", "-disable-llvm-passes"].map(String::from);
    let text = compiler.run(false, &[&flags[..], &compiler.line_flags()].concat(), cancel)?.text();
    let (module, main) = (ir::Module::parse(Source::new("", &text).into())?, compiler.file.to_string_lossy());
    let is_own = |function: &&crate::model::Function| {
        let is_wanted = wanted.is_none_or(|wanted| crate::text::demangle(&function.name).contains(wanted));
        is_wanted
            && (function.line..function.line + 40)
                .find_map(|line| module.source_line(line))
                .is_some_and(|at| forms::is_same_file(&at.path, &main))
    };
    let names: Vec<_> = module.functions.iter().filter(is_own).map(|function| function.name.as_str()).collect();
    if names.len() * text.len() * 8 > MOST_DUMP_BYTES {
        let cause = format!("its {} functions are too many to trace through every run of SimplifyCFG", names.len());
        return Err(Diagnostic::new(&main, cause).hint("Choose one with --function, or a machine pass with --pass."));
    }
    Ok((!names.is_empty()).then(|| format!("-filter-print-funcs={}", names.join(","))))
}

/// The log and the assembly. With no `filter`, nothing is dumped.
fn dump_before_simplifycfg(
    compiler: &Compiler,
    filter: Option<&str>,
    cancel: &Cancel,
) -> Result<(String, String), Diagnostic> {
    let _held = Interruptible::hold();
    // Files are written many times faster than standard error, which LLVM does not buffer.
    let folder = (compiler.release >= 19)
        .then(tempfile::tempdir)
        .and_then(Result::ok)
        .filter(|folder| !folder.path().to_string_lossy().contains(' '));
    let place =
        folder.as_ref().map(|folder| format!("-ir-dump-directory={}", folder.path().display())).unwrap_or_default();
    let options =
        filter.into_iter().flat_map(|filter| ["-print-before=simplifycfg", "-print-module-scope", filter, &place]);
    let mut finished = traced(compiler, &options.filter(|option| !option.is_empty()).collect::<Vec<_>>(), cancel)?;
    let mut files: Vec<_> = folder.iter().flat_map(std::fs::read_dir).flatten().flatten().collect();
    files.sort_by_cached_key(|file| leading_number(&file.file_name().to_string_lossy()));
    let mut log = std::mem::take(&mut finished.stderr);
    log.extend(files.iter().filter_map(|file| std::fs::read_to_string(file.path()).ok()));
    Ok((log, finished.text()))
}

/// A stage for each function and run, but for those with no branch or with the code of the run before.
fn simplifycfg_stages(log: &str, release: u8) -> Vec<(Section, String)> {
    let mut by_function = BTreeMap::<&str, Vec<&str>>::new();
    let mut order = Vec::new();
    for (header, dump) in forms::dumps(log) {
        let Some((_, function)) = header.split_once(" on ").filter(|_| header.starts_with("Before")) else { continue };
        order.extend((!by_function.contains_key(function)).then_some(function));
        by_function.entry(function).or_default().push(dump);
    }
    let mut stages = Vec::<(Section, String)>::new();
    for function in order {
        let (dumps, mut before) = (&by_function[function], String::new());
        for (run, dump) in (1..).zip(dumps) {
            let Ok(module) = ir::Module::parse(Source::new("", *dump).into()) else { continue };
            let body = module.functions.iter().position(|own| own.name == function).map_or("", |at| module.body(at));
            // Metadata is numbered anew in each dump.
            let code: String = body.lines().flat_map(|line| line.split(", !dbg").next()).collect();
            let from_end = dumps.len() - run;
            let options = [
                (from_end == 0 && release >= 19, "speculate-unpredictables=true"),
                (matches!(from_end, 1 | 2), "hoist-common-insts=true"),
            ];
            let knobs: Vec<_> = options
                .iter()
                .filter(|option| option.0 && dumps.len() > 5)
                .map(|option| option.1.to_string())
                .collect();
            match stages.last_mut() {
                _ if !code.contains("br i1") => {}
                Some((section, _)) if code == before => {
                    section.runs.push(run);
                    section.knobs = knobs;
                }
                _ => stages.push((
                    Section { function: Some(function.into()), runs: vec![run], knobs, is_source: false },
                    dump.to_string(),
                )),
            }
            before = code;
        }
    }
    stages
}

/// `wants` says which passes are asked for.
pub fn capture(
    compiler: &Compiler,
    source: &Source,
    function: Option<&str>,
    wants: &(dyn Fn(&str) -> bool + Sync),
    cancel: &Cancel,
) -> Result<Source, Diagnostic> {
    let (main, release) = (compiler.file.to_string_lossy(), compiler.release);
    let optimise = || -> Result<_, Diagnostic> {
        if compiler.language == Language::Ir {
            return Ok((vec![(Section { is_source: true, ..Section::default() }, String::new())], String::new()));
        }
        let wants_ir = PASSES.iter().any(|pass| pass.leaves.is_some_and(|form| form != Form::None) && wants(pass.name));
        let filter = if wants_ir { own_functions(compiler, function, cancel)? } else { None };
        let (log, assembly) = dump_before_simplifycfg(compiler, filter.as_deref(), cancel)?;
        Ok((simplifycfg_stages(&log, release), assembly))
    };
    let stop_before = |pass: &str| {
        Ok::<_, Diagnostic>((Section::default(), traced(compiler, &[&format!("-stop-before={pass}")], cancel)?.text()))
    };
    let back_end = || -> Result<Vec<_>, Diagnostic> {
        if compiler.language == Language::Rust {
            return Ok(Vec::new());
        }
        let early = stop_before("early-tailduplication")?;
        let pass = if release >= 13 { "si-pre-emit-peephole" } else { "si-remove-short-exec-branches" };
        let late = (early.1.contains("triple = \"amdgcn") && release >= 11 && wants("execz"))
            .then(|| stop_before(pass))
            .transpose()?;
        let is_usable = |(_, text): &(Section, String)| Document::open(Source::new("", text).into(), None).is_ok();
        Ok(Some(early)
            .filter(|early| wants("tail-dup") && early.1.contains("  bb.1") && is_usable(early))
            .into_iter()
            .chain(late)
            .collect())
    };
    let (front, back) = rayon::join(optimise, back_end);
    let (mut stages, assembly) = front?;
    stages.extend(back?);
    let finals = forms::in_assembly(&assembly, &main);
    let is_knob = |own: &&str| {
        PASSES
            .iter()
            .flat_map(|pass| pass.knobs)
            .any(|knob| own.strip_prefix(knob.name).is_some_and(|rest| rest.starts_with('=')))
    };
    let words = compiler
        .flags
        .iter()
        .flat_map(|flag| flag.trim_start_matches("-C").trim_start_matches("llvm-args=").split(' '));
    let mut capture = Capture {
        compiler: if compiler.is_known {
            compiler.name.clone()
        } else {
            format!("{}, for which LLVM {release} is the nearest model", compiler.name)
        },
        llvm: release,
        knobs: words.map(|word| word.trim_start_matches('-')).filter(is_knob).map(Into::into).collect(),
        finals: finals
            .iter()
            .flat_map(|(function, lines)| {
                lines.iter().map(|(line, form)| (function.clone(), *line, form.word().into(), None))
            })
            .collect(),
        finished: finals.into_keys().collect(),
    };
    let text = |capture: &Capture| source.with_text(capture.write(source.text(), &stages));
    // Older releases keep no change log for machine passes, so their surprises could not be named.
    if release >= 16 {
        let surprises = surprises(text(&capture), release)?;
        if !surprises.is_empty() {
            name_the_changers(compiler, &mut capture, &surprises, cancel)?;
        }
    }
    Ok(text(&capture))
}

/// The functions and lines whose final form is not what their decisions lead one to expect.
fn surprises(captured: Source, release: u8) -> Result<BTreeSet<(String, u32)>, Diagnostic> {
    let document = Document::open(captured.into(), None)?;
    let mut settings = Settings { release, ..Settings::default() };
    super::input::set_knobs(&mut settings, &document.program().own_knobs())?;
    let mut rulings = document.rulings(&document.all_functions(), &settings, &Choices::default())?;
    rulings.retain(|at| {
        document
            .program()
            .outcome(at.function, &at.decision)
            .is_some_and(|outcome| outcome.sequel(&at.decision).is_some())
    });
    Ok(rulings.iter().map(|ruling| (document.function_name(ruling.function).into(), ruling.decision.line)).collect())
}

fn name_the_changers(
    compiler: &Compiler,
    capture: &mut Capture,
    surprises: &BTreeSet<(String, u32)>,
    cancel: &Cancel,
) -> Result<(), Diagnostic> {
    let functions: BTreeSet<_> = surprises.iter().map(|(function, _)| function.as_str()).collect();
    let filter = format!("-filter-print-funcs={}", functions.into_iter().collect::<Vec<_>>().join(","));
    let log = traced(compiler, &[&CHANGE_LOG[..], &[&filter]].concat(), cancel)?.stderr;
    for ((function, line), pass) in forms::last_changes(&log, &compiler.file.to_string_lossy())
        .into_iter()
        .filter(|(place, _)| surprises.contains(place))
    {
        match capture.finals.iter_mut().find(|row| row.0 == function && row.1 == line) {
            Some(row) => row.3 = Some(pass),
            None => capture.finals.push((function, line, Form::None.word().into(), Some(pass))),
        }
    }
    Ok(())
}

/// What became of a source line on which no pass that we model has decided.
pub fn story(compiler: &Compiler, line: u32) -> Result<Option<String>, Diagnostic> {
    let finished = traced(compiler, &CHANGE_LOG, &Cancel::default())?;
    let main = compiler.file.to_string_lossy();
    let (changes, forms) = (forms::last_changes(&finished.stderr, &main), forms::in_assembly(&finished.text(), &main));
    let pass = changes.iter().rfind(|((_, own), _)| *own == line).map(|(_, pass)| format!(", last changed by {pass}"));
    let form = forms.values().filter_map(|lines| lines.get(&line).copied()).min();
    let (what, by) = (form.unwrap_or(Form::None).phrase(), pass.as_deref().unwrap_or(""));
    Ok((form.is_some() || pass.is_some())
        .then(|| format!("{main}:{line}: no pass that is modelled decides here; the final assembly has {what}{by}")))
}
