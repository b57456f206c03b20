//! Changes that are worth timing, and the programs that the build gives with them.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Compilation;
use super::compiler::{Change, FileOverlay};
use super::rebuild::{Rebuilt, as_built, disassemble, rebuild};
use crate::compile::Story;
use crate::compile::known_passes::{back_end_switches, switches_together};
use crate::compile::remedy::{Aim, BuildTool, Caveat, Experiment, PatchPath, Rewrite, Tweak, edited};
use crate::project::{Program, Recipe};
use crate::syntax::disassembly::{Disassembly, MachineFunction};
use crate::syntax::source::SourceFile;
use crate::target::Architecture;
use crate::text::{Diagnostic, Edit};
use crate::toolchain::{Cancel, Toolchain};

/// Each of its patches is known to keep the meaning.
#[derive(Clone, Default)]
pub struct Candidate {
    pub tweaks: Vec<Tweak>,
    pub caveats: Vec<Caveat>,
    pub build_tool: Option<BuildTool>,
    /// The one file whose compile gets its flags.
    pub only_for: Option<OneFile>,
    /// Each goes together, as `-mllvm` does with its option.
    flag_groups: Vec<Vec<String>>,
    /// By the file that the compiler reads.
    patches: BTreeMap<PathBuf, Patch>,
}

#[derive(Clone, PartialEq)]
pub struct OneFile {
    pub shown: String,
    compiled: PathBuf,
}

#[derive(Clone)]
struct Patch {
    file: Arc<SourceFile>,
    place: PatchPath,
    edits: Vec<Edit>,
}

/// Some programs of a build, made again with a change.
pub struct Version {
    programs: Vec<(Arc<Program>, Rebuilt)>,
}

impl Candidate {
    pub fn flags(&self) -> Vec<String> {
        self.flag_groups.concat()
    }

    pub fn rewrites(&self) -> Vec<Rewrite> {
        let rewrite = |Patch { file, place, edits }: &Patch| {
            Rewrite::new(&file.source, &edited(&file.source, edits), place.clone(), true)
        };
        self.patches.values().map(rewrite).collect()
    }

    pub fn has_a_patch(&self) -> bool {
        !self.patches.is_empty()
    }

    pub fn is_same_change(&self, other: &Self) -> bool {
        let parts = |it: &Self| {
            let mut groups = it.flag_groups.clone();
            groups.sort();
            (groups, it.only_for.clone(), it.rewrites().into_iter().map(|rewrite| rewrite.patch).collect::<Vec<_>>())
        };
        parts(self) == parts(other)
    }

    /// Both at once. None where they edit one line, give one option two values, or have flags for different files.
    pub fn with(&self, other: &Self) -> Option<Self> {
        if self.only_for != other.only_for {
            return None;
        }
        let mut both = self.clone();
        let option = |group: &[String]| {
            group.last()?.rsplit_once('=').map(|(option, _)| option.to_string()).filter(|it| it != "-Cllvm-args")
        };
        for group in other.flag_groups.iter().filter(|group| !self.flag_groups.contains(group)) {
            if option(group).is_some() && self.flag_groups.iter().any(|known| option(known) == option(group)) {
                return None;
            }
            both.flag_groups.push(group.clone());
        }
        for (path, patch) in &other.patches {
            let joint = both.patches.entry(path.clone()).or_insert(Patch { edits: Vec::new(), ..patch.clone() });
            let lines = |edit: &Edit| [edit.span.start, edit.span.end].map(|at| patch.file.source.line_of(at as usize));
            let meet = |one: &Edit, other: &Edit| lines(one)[0] <= lines(other)[1] && lines(other)[0] <= lines(one)[1];
            if joint.edits.iter().any(|one| patch.edits.iter().any(|other| meet(one, other))) {
                return None;
            }
            joint.edits.extend(patch.edits.iter().cloned());
        }
        both.tweaks.extend(other.tweaks.iter().filter(|it| !self.tweaks.contains(it)).cloned());
        both.caveats.extend(other.caveats.iter().filter(|it| !self.caveats.contains(it)).cloned());
        Some(both)
    }

    pub fn build(&self, programs: &[Arc<Program>], cancel: &Cancel) -> Result<Version, Diagnostic> {
        let bytes =
            |(path, patch): (&PathBuf, &Patch)| (path.clone(), edited(&patch.file.source, &patch.edits).bytes());
        let files: Vec<_> = self.patches.iter().map(bytes).collect();
        let file_overlay = if files.is_empty() { None } else { Some(FileOverlay::of_files(&files)?) };
        let only_for = self.only_for.as_ref().map(|file| file.compiled.clone());
        Version::new(programs, &Change { flags: self.flags(), only_for, file_overlay, objects: Vec::new() }, cancel)
    }
}

impl Version {
    pub(super) fn new(programs: &[Arc<Program>], change: &Change, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let built = |program: &Arc<Program>| Ok((program.clone(), rebuild(program, change, cancel)?));
        Ok(Self { programs: programs.iter().map(built).collect::<Result<_, Diagnostic>>()? })
    }

    pub fn files(&self) -> Vec<(&Program, &Path)> {
        self.programs.iter().map(|(program, rebuilt)| (&**program, rebuilt.file.as_path())).collect()
    }

    /// It is the same for versions whose functions have the same instructions.
    pub fn fingerprint(&self, tools: &Toolchain, cancel: &Cancel) -> Result<Vec<u64>, Diagnostic> {
        self.programs.iter().map(|(_, rebuilt)| Ok(fingerprint(&disassemble(&rebuilt.file, tools, cancel)?))).collect()
    }

    pub fn fingerprint_as_built(
        programs: &[Arc<Program>],
        tools: &Toolchain,
        cancel: &Cancel,
    ) -> Result<Vec<u64>, Diagnostic> {
        programs.iter().map(|program| Ok(fingerprint(&*as_built(program, tools, cancel)?))).collect()
    }
}

fn fingerprint(code: &Disassembly) -> u64 {
    let of_a_function = |function: &MachineFunction| {
        let mut hasher = rustc_hash::FxHasher::default();
        function.instructions.iter().for_each(|instruction| instruction.mnemonic().hash(&mut hasher));
        hasher.finish()
    };
    code.functions.iter().map(of_a_function).fold(0, u64::wrapping_add)
}

impl Compilation {
    fn candidate(&self, experiment: &Experiment) -> Candidate {
        let options = experiment.options.iter().map(|option| self.compiler.flags_for(option));
        let driver_flags = Some(experiment.flags.clone()).filter(|flags| !flags.is_empty());
        Candidate {
            tweaks: experiment.tweaks.clone(),
            caveats: experiment.caveats.clone(),
            build_tool: self.build_tool(),
            only_for: None,
            flag_groups: driver_flags.into_iter().chain(options).collect(),
            patches: BTreeMap::new(),
        }
    }

    /// What keeps the back end from making jumps of its own: each option that may undo a select, and then all together.
    pub fn general_candidates(&self) -> Vec<Candidate> {
        let architecture = Architecture::of(&self.survey().triple);
        let alone = back_end_switches(Aim::NoJump, architecture).iter().map(|switch| switch.options).take(1);
        let options = alone.chain(switches_together(architecture));
        options.map(|options| self.candidate(&Experiment::options(Aim::NoJump, options))).collect()
    }

    /// The same flags for this compile alone. None where it is the only one, or where the link makes its code.
    pub fn for_this_file(&self, candidate: &Candidate) -> Option<Candidate> {
        let Recipe::Link(link) = &self.invocation().program.as_ref()?.recipe else { return None };
        if link.objects.len() < 2 || self.compiler.route.has_modules() {
            return None;
        }
        let file = OneFile { shown: self.paths.main.clone(), compiled: self.invocation().file.clone() };
        Some(Candidate { only_for: Some(file), ..candidate.clone() })
    }

    /// For the stories of one condition. None changes what the program computes, or which processors it runs on.
    pub fn candidates(&self, stories: &[&Story], cancel: &Cancel) -> Result<Vec<Candidate>, Diagnostic> {
        let Some((plan, home)) = self.plan_for(stories, cancel)? else { return Ok(Vec::new()) };
        let mut candidates = Vec::new();
        for experiment in plan.sequences.iter().flatten().filter(|it| it.caveats.iter().all(Caveat::keeps_the_program))
        {
            let file = if experiment.edits.is_empty() { None } else { plan.file.clone() };
            let patches_a_header =
                file.as_ref().is_some_and(|file| self.is_a_header(file.source.name(), home.as_ref()));
            if self.objection_of_the_build(experiment, patches_a_header, cancel)?.is_some() {
                continue;
            }
            let mut candidate = self.candidate(experiment);
            if let Some(file) = file {
                let place = self.paths.in_a_patch(file.source.name());
                match self.objection_to_the_patch(experiment, &file.source, home.as_ref(), cancel) {
                    Ok(None) if place.folder.is_none() => {}
                    // A patch may not fit the types.
                    Err(error) if !error.is_of_a_tool() => return Err(error),
                    _ => continue,
                }
                let path = self.paths.compiled(file.source.name());
                candidate.patches.insert(path, Patch { file, place, edits: experiment.edits.clone() });
            }
            candidates.push(candidate);
        }
        Ok(candidates)
    }

    /// The program that the build gives with these flags and this patch.
    pub fn version_with(
        &self,
        flags: &[String],
        rewrite: Option<&Rewrite>,
        cancel: &Cancel,
    ) -> Result<Version, Diagnostic> {
        let mut change = self.compiler.change.clone();
        change.flags.extend_from_slice(flags);
        if let Some((rewrite, file)) = rewrite.and_then(|rewrite| Some((rewrite, self.file(&rewrite.path)?))) {
            let patched = rewrite.made_on(&file.source).bytes();
            change.file_overlay = Some(FileOverlay::new(&self.paths.compiled(&rewrite.path), &patched)?);
        }
        Version::new(self.invocation().program.as_slice(), &change, cancel)
    }

    pub fn llvm_tools(&self) -> Result<Toolchain, Diagnostic> {
        self.compiler.llvm_tools()
    }
}
