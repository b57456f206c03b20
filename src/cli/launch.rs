//! `branchwise launch`

use std::path::{Path, PathBuf};

use clap::Args;

use super::shared::choices::{after_session, check_choices};
use super::shared::{Options, files, output, sessions};
use crate::driver::{CompileDepth, Finish, Product, Request};
use crate::engine::Scenario;
use crate::project::{CompilerCall, Unit, failure, is_same, name_of};
use crate::session::Script;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Scratch, run_in_sight};

#[derive(Args)]
pub struct Launch {
    /// Carry out this session's choices where its file is compiled; it may be repeated for other files
    #[arg(long, value_name = "SESSION", required = true)]
    pub session: Vec<PathBuf>,
}

/// Gives the compiler's own exit status.
pub fn run(launch: &Launch, options: &Options) -> Result<u8, Diagnostic> {
    if options.rest.is_empty() {
        return Err(Diagnostic::plain("launch needs the compiler and its arguments after --"));
    }
    let mut call = CompilerCall::new(&options.rest)?;
    let mut outputs = Vec::new();
    let scratch = Scratch::new()?;
    let mut done = Vec::new();
    for session in &launch.session {
        let script = sessions::read_script(session)?;
        let Some(source) = call.sources().into_iter().find(|source| is_its_file(source, &script, session)) else {
            continue;
        };
        if done.contains(&source) {
            return Err(Diagnostic::new(&name_of(&source), "two of the sessions are about this file"));
        }
        let product = if call.writes_assembly() { Product::Assembly } else { Product::Object };
        let bytes = compile(&source, script, product, options)
            .map_err(|error| error.inside(&name_of(session), "in carrying it out"))?;
        match call.output_of(&source) {
            Some(output) => outputs.push((output, bytes)),
            None => {
                let object = scratch.path().join(format!("{}.o", done.len()));
                std::fs::write(&object, bytes).map_err(|error| failure(&object, "write it", &error))?;
                call.replace(&source, &object);
            }
        }
        done.push(source);
    }
    // The user's own command also writes what the build needs beside the object, such as its list of headers.
    let status = run_in_sight(&call.words)?;
    if status == 0 {
        for (output, bytes) in outputs {
            files::write(&output, &bytes)?;
        }
    }
    Ok(status)
}

/// A session names its file from the folder where it was recorded, which is mostly the one that it lies in.
fn is_its_file(source: &Path, script: &Script, session: &Path) -> bool {
    let beside = session.with_file_name("").join(script.input.name());
    if beside.is_file() {
        return is_same(&beside, source);
    }
    let named: PathBuf =
        Path::new(script.input.name()).iter().filter(|part| ![".", "..", "~"].iter().any(|it| it == part)).collect();
    source.canonicalize().is_ok_and(|source| source.ends_with(named))
}

fn compile(source: &Path, script: Script, product: Product, options: &Options) -> Result<Vec<u8>, Diagnostic> {
    let here = std::env::current_dir().map_err(|error| failure(Path::new("."), "find it", &error))?;
    let unit = Some(Unit::of_command(source, &here, options.rest.clone()));
    let request = Request { flags: Vec::new(), unit, ..options.request(CompileDepth::FinalCode) };
    let is_left_to_the_link = options.rest.iter().rfind(|word| word.starts_with("-flto") || *word == "-fno-lto");
    if is_left_to_the_link.is_some_and(|word| word != "-fno-lto") {
        let cause =
            "with link-time optimisation the link makes the code, and the launcher cannot carry a session out there";
        let hint = "Compile this file with -fno-lto, or give the build the patch or the flags of a remedy.";
        return Err(Diagnostic::new(&name_of(source), cause).hint(hint));
    }
    let (mut input, choices) = after_session(source, script, &request)?;
    if let Some(other) = input.compilation.as_ref().and_then(|it| it.invocation().substitution.as_ref()) {
        return Err(Diagnostic::new(
            &name_of(source),
            format!("choices need clang, and the command runs {}", other.name()),
        ));
    }
    check_choices(&input, &choices)?;
    let (scenario, cancel) = (Scenario { choices, ..input.scenario() }, Cancel::default());
    let finish = Finish::new(&input, &scenario, &cancel)?;
    if let Some(lost) = finish.lost_choices().first() {
        return Err(Diagnostic::new(&name_of(source), format!("the choice for {lost} no longer applies")));
    }
    let bytes = finish.product(product)?;
    output::notes(input.take_notes());
    output::note(&format!("branchwise: {} is compiled with {}", name_of(source), scenario.choices.in_words()));
    Ok(bytes)
}
