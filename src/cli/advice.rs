//! What to change in the source or the flags, proved by compiling it.

use super::capture::final_forms;
use super::input::Input;
use crate::model::{Form, Value, Verdict};
use crate::session::Focus;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Compiler, Language};

/// `line` with the condition of its first `if` or `while` between `before` and `after`.
fn hinted(line: &str, before: &str, after: &str) -> Option<String> {
    let start = ["if (", "if(", "while (", "while("].iter().find_map(|word| Some(line.find(word)? + word.len()))?;
    let mut depth = 1;
    let end = start
        + line[start..].find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        })?;
    Some(format!("{}{before}{}{after}{}", &line[..start], &line[start..end], &line[end..]))
}

/// The hints worth trying, as the text before and after the condition.
fn hints(focus: &Focus) -> Vec<(String, String)> {
    let expecting = |share: f64| {
        ("__builtin_expect_with_probability(!!(".to_string(), format!("), 1, {})", (share * 1e6).round() / 1e6))
    };
    let is_kept = focus.ruling.decision.verdict == Verdict::Keep;
    let shares = match focus.flip.as_ref().map(|flip| flip.value) {
        Some(Value::Probability(ratio)) => {
            // A round number on the far side of the turn. The region may be the `else`, so both ways are tried.
            let (share, round) = (ratio.probability().fraction(), if is_kept { f64::ceil } else { f64::floor });
            let scale = if share > 0.99 { 1e4 } else { 1e2 };
            vec![round(share * scale) / scale, 1.0 - round(share * scale) / scale]
        }
        Some(Value::Weights(_)) if is_kept => vec![0.5],
        _ if !is_kept && focus.ruling.decision.pass.leaves == Some(Form::Select) => vec![0.001, 0.999],
        _ => Vec::new(),
    };
    let may_help = is_kept && focus.flip.is_some() && focus.ruling.decision.pass.leaves == Some(Form::Select);
    may_help
        .then(|| ("__builtin_unpredictable(".into(), ")".into()))
        .into_iter()
        .chain(shares.into_iter().map(expecting))
        .collect()
}

/// Sentences about a decision of a source file. Advice that the compiler does not follow is left out.
pub fn advise(input: &Input, focus: &Focus, cancel: &Cancel) -> Result<Vec<String>, Diagnostic> {
    let (decision, document) = (&focus.ruling.decision, &input.document);
    let outcome =
        document.program().outcome(focus.ruling.function, decision).filter(|_| decision.pass.leaves.is_some());
    let (Some(compiler), Some(now)) = (&input.compiler, outcome) else { return Ok(Vec::new()) };
    let (function, line) = (document.function_name(focus.ruling.function), decision.line);
    let changed = |compiler: &Compiler, options: &[&str]| {
        let forms = final_forms(compiler, options, cancel).ok()?;
        let own = forms.iter().filter(|(own, _)| *own == function || !forms.contains_key(function));
        let form = own.filter_map(|(_, lines)| lines.get(&line).copied()).min().unwrap_or(Form::None);
        ((form == Form::Branch) != (now.form == Form::Branch))
            .then(|| format!("(compiled so, the line has {})", form.phrase()))
    };
    let by_hint = || {
        let _held = crate::toolchain::Interruptible::hold();
        let (folder, text) = (tempfile::tempdir().ok()?, super::files::read(&compiler.file).ok()?);
        let mut copy = Compiler { file: folder.path().join(compiler.file.file_name()?), ..compiler.clone() };
        copy.flags
            .extend(["-iquote".into(), std::path::absolute(&compiler.file).ok()?.parent()?.to_string_lossy().into()]);
        hints(focus).into_iter().filter(|_| !matches!(compiler.language, Language::Rust | Language::Ir)).find_map(
            |(before, after)| {
                let new = hinted(text.line(line), &before, &after)?;
                let lines: Vec<_> = (1..)
                    .zip(text.text().lines())
                    .map(|(number, old)| if number == line { &new } else { old })
                    .collect();
                std::fs::write(&copy.file, lines.join("\n") + "\n").ok()?;
                let proof = changed(&copy, &[])?;
                Some(format!("Write at line {line}: {}  {proof}", new.trim()))
            },
        )
    };
    let by_flag = || {
        let flip = focus
            .flip
            .as_ref()
            .filter(|flip| flip.knob.is_flag_in(compiler.release))
            .map(|flip| format!("-{}={}", flip.name, flip.value));
        let converter =
            (now.changed_by.as_deref() == Some("x86-cmov-conversion")).then(|| "-x86-cmov-converter=false".to_string());
        let option = converter.or(flip)?;
        Some(format!("Compile with {}  {}", compiler.llvm_flag(&option).join(" "), changed(compiler, &[&option])?))
    };
    let (hint, flag) = rayon::join(by_hint, by_flag);
    let found: Vec<_> = hint.into_iter().chain(flag).collect();
    Ok(match (found.is_empty(), &focus.flip) {
        (false, _) => found,
        (_, None) if decision.verdict == Verdict::Keep => {
            vec!["No hint or flag can help: the cause above is in the way.".into()]
        }
        _ => vec!["No hint or flag that was tried changes the final code.".into()],
    })
}
