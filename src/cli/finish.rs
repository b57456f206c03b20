//! Finishing a compile after the user's choices, and showing what they changed.

use std::sync::Arc;

use similar::TextDiff;

use super::input::Input;
use crate::engine::{Choice, Choices, Document, Scope};
use crate::model::{Form, Settings, Verdict};
use crate::session::World;
use crate::syntax::forms;
use crate::text::{Diagnostic, Source};
use crate::toolchain::{Cancel, ToolchainChoice, execute};

/// The comments in which the AMDGPU back end gives a function's figures.
const FIGURES: [(&str, &str); 4] =
    [("code bytes", "; codeLenInByte"), ("VGPRs", "; NumVgprs"), ("SGPRs", "NumSgprs"), ("occupancy", "; Occupancy")];

/// The one stage in which `world` departs from the real compile, with and without the departures.
/// None if a source file's compile is to go just as it did.
fn departure(input: &Input, world: &World) -> Result<Option<[World; 2]>, Diagnostic> {
    let as_compiled = World { settings: input.as_compiled()?, choices: Choices::default(), ..world.clone() };
    if input.compiler.is_none() {
        return Ok(Some([world.clone(), as_compiled]));
    }
    let (document, functions) = (&world.document, world.document.all_functions());
    let real = document.rulings(&functions, &as_compiled.settings, &as_compiled.choices)?;
    let is_real = |id: &str| real.iter().any(|own| own.decision.verdict == Verdict::Rewrite && document.id(own) == id);
    let mut changed = document.rulings(&functions, &world.settings, &world.choices)?;
    changed.retain(|ruling| ruling.performed != is_real(&document.id(ruling)));
    let Some(first) = changed.first() else { return Ok(None) };
    if let Some(other) = changed.iter().find(|other| other.decision.stage != first.decision.stage) {
        let cause = format!(
            "{} and {} are in different stages, and a compile resumes from one",
            document.id(first),
            document.id(other)
        );
        return Err(Diagnostic::plain(cause).hint("Change one at a time."));
    }
    let parts: Vec<_> = changed
        .iter()
        .filter_map(|own| Some((own, document.program().part(own.function, &own.decision, &as_compiled.settings)?)))
        .collect();
    let Some((_, part)) = parts.first() else { return Ok(None) };
    let stage = Arc::new(Document::open(Source::new("", part.program.source().text()).into(), None)?);
    let choice = |(ruling, part): &(&crate::engine::Ruling, crate::model::Part<'_>)| {
        (
            [ruling.decision.pass.name, stage.function_key(part.function), &part.site].join(":"),
            if ruling.performed { Choice::Force } else { Choice::Veto },
        )
    };
    let choices = Choices { by_id: parts.iter().map(choice).collect(), veto_the_rest: false };
    let plain = World {
        document: stage,
        settings: part.settings.clone(),
        choices: Choices::default(),
        scope: Scope::default(),
    };
    Ok(Some([World { choices, ..plain.clone() }, plain]))
}

fn resume(world: &World, is_object: bool, choice: &ToolchainChoice, cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
    let world = World { settings: Settings { pins_vetoes: true, ..world.settings.clone() }, ..world.clone() };
    let (program, mut text) = (world.document.program(), world.output()?);
    for leg in 0.. {
        let Some(probe) = program.finishing_leg(leg, &text, &world.settings) else { break };
        let writer = world.settings.release.clamp(*program.written_by().start(), *program.written_by().end());
        let mut command = choice.require(probe.tool, Some(writer))?.command(probe.tool)?;
        let is_last = program.finishing_leg(leg + 1, "", &world.settings).is_none();
        command.args(&probe.arguments).args((is_last && is_object).then_some("-filetype=obj"));
        let finished = execute(&mut command, probe.input.as_bytes(), cancel)?.succeeded()?;
        if is_last {
            return Ok(finished.stdout);
        }
        text = finished.text();
    }
    match is_object || !forms::instructions(&text, "").any(|(.., code)| code.starts_with("s_")) {
        true => Err(Diagnostic::new(
            world.document.source().name(),
            "this kind of input cannot be compiled on; use --emit same",
        )),
        false => Ok(text.into()),
    }
}

/// Assembly or an object. With no departure from the real compile, it is the compiler's own.
pub fn emit(
    input: &Input,
    world: &World,
    is_object: bool,
    choice: &ToolchainChoice,
    cancel: &Cancel,
) -> Result<Vec<u8>, Diagnostic> {
    match (departure(input, world)?, &input.compiler) {
        (Some([changed, _]), _) => resume(&changed, is_object, choice, cancel),
        (None, compiler) => Ok(compiler
            .iter()
            .map(|compiler| compiler.run(is_object, &[], cancel))
            .next()
            .transpose()?
            .map(|done| done.stdout)
            .unwrap_or_default()),
    }
}

/// The final assembly's figures and diff. Stopping and resuming can itself move registers, so both sides go the same way.
pub fn consequence(
    input: &Input,
    world: &World,
    choice: &ToolchainChoice,
    cancel: &Cancel,
) -> Result<Vec<String>, Diagnostic> {
    let Some([changed, plain]) = departure(input, world)? else {
        return Ok(vec!["Nothing departs from the real compile yet: veto or force a rewrite, or turn a knob.".into()]);
    };
    let finish =
        |world: &World| resume(world, false, choice, cancel).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let (before, after) = rayon::join(|| finish(&plain), || finish(&changed));
    let (assemblies, mut lines) = ([before?, after?], Vec::new());
    let functions = assemblies.each_ref().map(|assembly| {
        let mut functions = std::collections::BTreeMap::<_, Vec<_>>::new();
        forms::instructions(assembly, "")
            .for_each(|(function, _, code)| functions.entry(function).or_default().push(code));
        functions
    });
    for (name, old, new) in functions[0]
        .iter()
        .filter_map(|(name, old)| Some((name, old, functions[1].get(name).filter(|new| *new != old)?)))
    {
        let jumps = |code: &[&str]| {
            code.iter()
                .filter(|line| forms::form_of(line.split_whitespace().next().unwrap_or("")) == Form::Branch)
                .count()
        };
        let figure = |assembly: &str, mark: &str| {
            let own = assembly.split_once(&format!("\n{name}:"))?.1;
            own.split_once(mark)?.1.lines().next()?.trim_start_matches([':', '=', ' ']).parse::<usize>().ok()
        };
        let stated = FIGURES
            .iter()
            .filter_map(|(what, mark)| Some((*what, figure(&assemblies[0], mark)?, figure(&assemblies[1], mark)?)));
        let counted = [("instructions", old.len(), new.len()), ("conditional jumps", jumps(old), jumps(new))];
        lines.push(format!("{:22}{:>8}{:>8}", crate::text::demangle(name), "before", "after"));
        lines.extend(counted.into_iter().chain(stated).map(|(what, old, new)| format!("  {what:20}{old:>8}{new:>8}")));
        let diff = TextDiff::from_slices(old, new).unified_diff().to_string();
        lines.extend(
            diff.lines()
                .filter(|line| !line.starts_with('\\'))
                .map(|line| if line.starts_with("@@") { String::new() } else { line.into() })
                .chain([String::new()]),
        );
    }
    if lines.is_empty() {
        lines.push(format!(
            "The final assembly is the same either way{}.",
            undoer(&plain, &changed, choice, cancel)
                .map(|pass| format!(": {pass} undoes the difference"))
                .unwrap_or_default()
        ));
    }
    Ok(lines)
}

/// The pass after which the two compiles' machine code has the same instructions for good.
fn undoer(plain: &World, changed: &World, choice: &ToolchainChoice, cancel: &Cancel) -> Option<String> {
    let log = |world: &World| {
        let probe = world
            .document
            .program()
            .finishing_leg(0, &world.output().ok()?, &world.settings)
            .filter(|probe| probe.tool == "llc")?;
        let mut command = choice.require("llc", Some(world.settings.release)).ok()?.command("llc").ok()?;
        Some(
            execute(command.args(&probe.arguments).arg("-print-after-all"), probe.input.as_bytes(), cancel)
                .ok()?
                .stderr,
        )
    };
    let (old, new) = (log(plain)?, log(changed)?);
    let opcodes = |dump: &str| {
        dump.split_whitespace()
            .filter(|word| {
                word.len() > 2
                    && word.bytes().take(2).all(|byte| !byte.is_ascii_lowercase())
                    && word.starts_with(char::is_uppercase)
            })
            .count()
    };
    let pairs: Vec<_> = forms::dumps(&old).zip(forms::dumps(&new)).collect();
    let last = pairs.iter().rposition(|(old, new)| opcodes(old.1) != opcodes(new.1))?;
    Some(pairs.get(last + 1)?.0.0.rsplit_once('(')?.1.trim_end_matches(')').into())
}

/// The assembly of the real compiler alone, with these flags for LLVM.
pub fn with_flags(input: &Input, flags: &[String], choice: &ToolchainChoice) -> Result<Vec<u8>, Diagnostic> {
    let (program, cancel) = (input.document.program(), Cancel::default());
    if let Some(compiler) = &input.compiler {
        let is_new =
            |flag: &&String| !compiler.flags.iter().any(|own| own.contains(flag.split('=').next().unwrap_or(flag)));
        return Ok(compiler
            .run(
                false,
                &flags.iter().filter(is_new).flat_map(|flag| compiler.llvm_flag(flag)).collect::<Vec<_>>(),
                &cancel,
            )?
            .stdout);
    }
    let mut text = program.source().text().to_string();
    for leg in 0.. {
        let Some(mut probe) =
            program.finishing_leg(leg, &text, &Settings { knobs: Default::default(), ..input.settings.clone() })
        else {
            break;
        };
        if let (Some(trial), "llc", 0) =
            (program.trial_probes(&input.document.all_functions(), &input.settings).pop(), probe.tool, leg)
        {
            // Machine IR starts again just before its pass.
            probe.arguments.iter_mut().for_each(|word| {
                *word = word.replace("-run-pass=", "-start-before=").replace("-start-after=", "-start-before=")
            });
            probe.input = trial.input;
        }
        let mut command = choice.require(probe.tool, Some(input.settings.release))?.command(probe.tool)?;
        text =
            execute(command.args(&probe.arguments).args(flags), probe.input.as_bytes(), &cancel)?.succeeded()?.text();
        if probe.tool == "llc" {
            return Ok(text.into());
        }
    }
    Err(Diagnostic::plain("this kind of input cannot be compiled on"))
}
