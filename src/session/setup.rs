//! Settings by name: knobs, and the three words that are not knobs.

use crate::engine::{choose_model, parse_release, set_knob};
use crate::model::Settings;

pub fn assign(settings: &mut Settings, name: &str, value: &str) -> Result<(), String> {
    match (name, value) {
        ("llvm", _) => {
            settings.release = parse_release(value)?;
            settings.models.clear();
        }
        ("model", "default") => settings.models.clear(),
        ("model", _) => choose_model(settings, value)?,
        ("mcpu", _) => settings.mcpu = (value != "default").then(|| value.into()),
        _ => set_knob(settings, name, value)?,
    }
    Ok(())
}
