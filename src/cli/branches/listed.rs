//! What is kept of a compile once its branches are known. It is small, so a whole project's are held at once.

use std::collections::HashMap;
use std::sync::Arc;

use super::forbid;
use crate::cli::shared::inputs;
use crate::compile::{Branch, Snapshot};
use crate::driver::{Compilation, Errand};
use crate::render::branches::quotation;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

pub struct Listed {
    pub name: String,
    pub target: String,
    /// "clang 22.1.8 -O2"
    pub compiler: String,
    pub is_for_a_gpu: bool,
    pub notes: Vec<String>,
    pub branches: Vec<Entry>,
    /// The jumps that `--forbid` would name.
    pub offences: Vec<String>,
}

pub struct Entry {
    pub branch: Branch,
    /// Its line, by which a later list finds it again.
    pub source: String,
    pub quotation: Vec<String>,
}

impl Listed {
    /// None for one of many files that does not have the function asked for.
    pub fn new(errand: &Errand, forbids: bool, is_one_of_many: bool) -> Result<Option<Self>, Diagnostic> {
        let Errand { path, request } = errand;
        let source = inputs::read(path, request)?;
        let name = source.name();
        let compilation = match is_one_of_many {
            true => Compilation::open(path, &source, request, &Cancel::default())?.map(Arc::new),
            false => inputs::compile(path, &source, request)?,
        };
        let Some(compilation) = compilation else {
            let cause = "branches are followed from a file of source or LLVM IR, which is known by its extension";
            return Err(Diagnostic::new(name, cause).hint("`branchwise report` lists the decisions of any input."));
        };
        let survey = match compilation.survey_within(&request.scope) {
            Err(_) if is_one_of_many => return Ok(None),
            survey => survey?,
        };
        let branches: Vec<_> = survey.listed(name).into_iter().map(|id| survey.branch(id)).collect();
        let entry = |&branch: &&Branch| Entry {
            branch: branch.clone(),
            source: compilation.snapshot(branch).source,
            quotation: compilation.file(&branch.location.path).map(|file| quotation(branch, &file)).unwrap_or_default(),
        };
        Ok(Some(Self {
            name: name.into(),
            target: compilation.target(),
            compiler: compilation.describe(),
            is_for_a_gpu: survey.triple.starts_with("amdg"),
            offences: if forbids { forbid::offences(&compilation, &branches, &request.scope)? } else { Vec::new() },
            branches: branches.iter().map(entry).collect(),
            notes: compilation.take_notes(),
        }))
    }

    pub fn snapshots(&self) -> Vec<Snapshot> {
        self.branches.iter().map(|entry| Snapshot::new(&entry.branch, &entry.source)).collect()
    }
}

/// A header's branch stays only in the first file that has it, with the copies from every file of the same target.
pub fn gather_headers(files: &mut [Listed]) {
    let mut firsts = HashMap::<_, (usize, usize)>::new();
    for at in 0..files.len() {
        for entry in std::mem::take(&mut files[at].branches) {
            let place = (at, files[at].branches.len());
            let &mut (file, position) = firsts.entry((files[at].target.clone(), entry.branch.name())).or_insert(place);
            if (file, position) == place {
                files[at].branches.push(entry);
                continue;
            }
            let first = &mut files[file].branches[position].branch;
            first.copies.extend(entry.branch.copies);
            if let Some([one, other]) = entry.branch.counts {
                let [ours, others] = first.counts.unwrap_or_default();
                first.counts = Some([ours + one, others + other]);
            }
        }
    }
}
