//! Turning the names that a user types into settings.

use crate::model::{Knob, NEWEST_RELEASE, OLDEST_RELEASE, Pass, Release, Settings};
use crate::passes::PASSES;
use crate::text::{Diagnostic, choose_word};

pub fn find_pass(name: &str) -> Result<&'static Pass, String> {
    choose_word("pass", name, PASSES.iter().copied(), |pass| pass.name)
}

/// Takes `19` or `19.1.7`.
pub fn parse_release(text: &str) -> Result<Release, String> {
    let major = text.trim().split('.').next().and_then(|major| major.parse().ok());
    major.filter(|release| (OLDEST_RELEASE..=NEWEST_RELEASE).contains(release)).ok_or_else(|| {
        format!("`{text}` is not an LLVM release that branchwise knows ({OLDEST_RELEASE} to {NEWEST_RELEASE})")
    })
}

pub fn choose_model(settings: &mut Settings, name: &str) -> Result<(), String> {
    let all = PASSES.iter().flat_map(|pass| pass.models.iter().map(move |model| (pass, model)));
    let (pass, model) = choose_word("model", name, all, |(_, model)| model.name)?;
    if pass.shipped_in(settings.release) == Some(model) {
        settings.models.remove(pass.name);
    } else {
        settings.models.insert(pass.name, model);
    }
    Ok(())
}

pub fn find_knob(name: &str) -> Result<&'static Knob, String> {
    let (family, member) = name.split_once('.').map_or((name, None), |(family, member)| (family, Some(member)));
    let knob =
        choose_word("knob", family, PASSES.iter().flat_map(|pass| pass.knobs.iter().copied()), |knob| knob.name)?;
    match (knob.members, member) {
        (None, None) => Ok(knob),
        (Some(exists), Some(member)) if exists(member) => Ok(knob),
        (Some(_), Some(member)) => Err(format!("there is no knob `{name}`: the tables have no opcode `{member}`")),
        (Some(_), None) => Err(format!("`{name}` needs an opcode: write `{name}.OPCODE`")),
        (None, Some(_)) => Err(format!("there is no knob `{name}`; the nearest is `{family}`")),
    }
}

/// The value `default` takes the setting back.
pub fn set_knob(settings: &mut Settings, name: &str, value: &str) -> Result<(), String> {
    let knob = find_knob(name)?;
    if value.trim() == "default" {
        settings.knobs.remove(name);
    } else {
        settings.knobs.insert(name.into(), knob.parse(value)?);
    }
    Ok(())
}

/// Each of `assignments` is `KNOB=VALUE`.
pub fn set_knobs(settings: &mut Settings, assignments: &[String]) -> Result<(), Diagnostic> {
    for assignment in assignments {
        let (name, value) = split_assignment(assignment).map_err(Diagnostic::plain)?;
        set_knob(settings, name, value).map_err(Diagnostic::plain)?;
    }
    Ok(())
}

/// Splits `KNOB=VALUE`. The dashes of a flag pasted from LLVM's command line are allowed.
pub fn split_assignment(text: &str) -> Result<(&str, &str), String> {
    let (name, value) = text.split_once('=').ok_or_else(|| format!("`{text}` is not of the form KNOB=VALUE"))?;
    Ok((name.trim().trim_start_matches('-'), value.trim()))
}
