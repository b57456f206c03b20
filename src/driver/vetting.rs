//! What an experiment must pass, beside changing the branch, to be offered as a remedy.

use std::process::Command;

use super::Compilation;
use super::compiler::{Compiler, FileOverlay};
use crate::compile::LineTables;
use crate::compile::remedy::{Experiment, Failure, edited, first_difference};
use crate::project::Substitution;
use crate::syntax::Language;
use crate::text::{Diagnostic, Edit, Source};
use crate::toolchain::{Cancel, execute};

impl Compilation {
    /// Whether some compiler of the user's own build could not take it.
    pub(super) fn objection_of_the_build(
        &self,
        experiment: &Experiment,
        patches_a_header: bool,
        cancel: &Cancel,
    ) -> Result<Option<Failure>, Diagnostic> {
        let invocation = self.invocation();
        let first_rust = experiment.feature.and_then(|feature| feature.first_rust());
        if let (Some(oldest_rust), Some(first_rust)) = (invocation.oldest_rust, first_rust)
            && oldest_rust < first_rust
        {
            return Ok(Some(Failure::TooNew { oldest_rust }));
        }
        let others = invocation.other_compilers.iter().filter(|other| other.compiles_the_file || patches_a_header);
        for substitution in invocation.substitution.iter().chain(others.map(|other| &other.substitution)) {
            let (name, is_accepted) = match substitution {
                Substitution::Wrapped { name } => (name, true),
                // LLVM's options come and go between releases, and the hints do not.
                Substitution::NotInstalled { name } => (name, experiment.options.is_empty()),
                Substitution::OtherCompiler { name, program: None } => (name, false),
                Substitution::OtherCompiler { name, program: Some(program) } => {
                    (name, experiment.options.is_empty() && self.accepts(Command::new(program), experiment, cancel)?)
                }
            };
            if !is_accepted {
                return Ok(Some(Failure::NotAccepted { compiler: name.clone() }));
            }
        }
        Ok(None)
    }

    /// Puts a sample of the experiment to a compiler that takes GCC's options, with the build's own strictness.
    fn accepts(&self, mut compiler: Command, experiment: &Experiment, cancel: &Cancel) -> Result<bool, Diagnostic> {
        let expression = experiment.feature.and_then(|feature| feature.sample()).unwrap_or("x");
        let sample = format!("long sample(int x) {{ return {expression}; }}\n");
        let strictness = ["-pedantic", "-pedantic-errors", "-Wpedantic", "-Werror", "-Werror=pedantic"];
        compiler.args(self.invocation().flags.iter().filter(|flag| strictness.contains(&flag.as_str())));
        compiler.args(&experiment.flags).args(["-Werror=implicit-function-declaration", "-fsyntax-only", "-xc", "-"]);
        Ok(execute(&mut compiler, sample.as_bytes(), cancel)?.status.success())
    }

    pub(super) fn overlay_of(&self, source: &Source, edits: &[Edit]) -> Result<FileOverlay, Diagnostic> {
        FileOverlay::new(&self.paths.compiled(source.name()), &edited(source, edits).bytes())
    }

    /// Whether its edits of `source` change what the program computes. In a link, `home` compiles that file.
    pub(super) fn objection_to_the_patch(
        &self,
        experiment: &Experiment,
        source: &Source,
        home: Option<&Compiler>,
        cancel: &Cancel,
    ) -> Result<Option<Failure>, Diagnostic> {
        let compiler = home.unwrap_or(&self.compiler);
        if self.invocation().language == Language::Rust {
            return self.objection_in_rust(experiment, source, compiler, cancel);
        }
        let front_ir = |file_overlay| {
            compiler.varied(&experiment.flags, file_overlay, cancel)?.adapter.front_ir(LineTables::ForFollowing, cancel)
        };
        let after = front_ir(Some(self.overlay_of(source, &experiment.edits)?))?;
        let difference = if experiment.flags.is_empty() && home.is_none() {
            first_difference(&self.followed.front_ir, &after)
        } else {
            first_difference(&front_ir(None)?, &after)
        };
        Ok(difference.map(|symbol| Failure::ChangesMeaning { symbol }))
    }

    /// rustc optimises before it writes IR, so the two cannot be compared. Its type checker gives the proof instead.
    fn objection_in_rust(
        &self,
        experiment: &Experiment,
        source: &Source,
        compiler: &Compiler,
        cancel: &Cancel,
    ) -> Result<Option<Failure>, Diagnostic> {
        if experiment.proof.is_empty() {
            return Ok(None);
        }
        let file_overlay = self.overlay_of(source, &experiment.proof)?;
        let lenient = ["--cap-lints=allow".to_string()];
        let has_cap = compiler.invocation.flags.iter().any(|flag| flag.starts_with("--cap-lints"));
        let compiler = compiler.varied(if has_cap { &[] } else { &lenient }, Some(file_overlay), cancel)?;
        match compiler.adapter.rust_mir(cancel) {
            Ok(_) => Ok(None),
            Err(error) if error.is_of_a_tool() && error.message().contains("E0277") => Ok(Some(Failure::MovesAValue)),
            Err(error) => Err(error),
        }
    }
}
