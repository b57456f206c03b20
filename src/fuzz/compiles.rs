//! What reads a compiler's output, and what changes code for it.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;

use super::fuzz;
use super::mutate::{mutated, mutated_within, pick};
use super::recordings::{RECORDINGS, Recording, file_name, symbols_in};
use crate::compile::remedy::{AssemblyStats, PatchPath, PlanInputs, Rewrite, edited, first_difference};
use crate::compile::{
    Compiled, FinalListing, Optimised, StableNodeIds, Story, StoryInputs, Survey, TableInputs, Trace, exported, fits,
    graft, splice, tag, with_block_comments_of, without_tags,
};
use crate::model::{Form, Symbol};
use crate::render::story_view::StoryView;
use crate::syntax::Language;
use crate::syntax::source::{Macros, SourceFile};
use crate::text::{Edit, Source};

/// Changes one of the texts, and leaves the others to agree with what it was.
fn with_one_mutated<const N: usize>(texts: [&str; N], random: &mut Rng) -> [String; N] {
    let at = random.usize(..N);
    let mut texts = texts.map(String::from);
    texts[at] = mutated(&texts[at], random);
    texts
}

/// The counts are over all seeds, so one that had gone dead would hardly show in them.
#[test]
fn each_recording_has_branches_in_its_final_code_and_events_in_its_logs() {
    for recording in &*RECORDINGS {
        let Recording { source, survey, logs, .. } = recording;
        let mut written = survey.branches.iter().filter(|branch| !branch.is_added());
        assert!(written.any(|branch| matches!(branch.form(), Form::Branch | Form::Select)), "{}", source.name());
        let has_events = logs.iter().any(|log| !log.trace(&log.text, survey).events.is_empty());
        // No pass changes that one's jump.
        assert_eq!(has_events, source.name() != "gpu_skip_kept.c", "{}", source.name());
    }
}

/// Opens when a branch gets a place to be followed by.
#[test]
fn tags() {
    fuzz("tags", 100, 45, |random| {
        let front_ir = mutated(&pick(&*RECORDINGS, random).front_ir, random);
        let tagged = tag(&front_ir, random.usize(..4) > 0, &file_name);
        let has_places = tagged.branches.iter().any(|branch| !branch.places.is_empty());
        if let Some(ir) = tagged.ir.clone() {
            let survey = Survey::new(
                tagged,
                &Compiled { path: "", front_ir: &ir, optimised_ir: &ir, structured_ir: "", assemblies: &[] },
                &file_name,
            );
            StableNodeIds::new(&ir, &survey.places(), &survey.symbols().map(Symbol::from).collect(), true);
        }
        has_places
    });
}

/// Opens when a written branch is found at an instruction of the final code.
#[test]
fn surveys() {
    fuzz("surveys", 80, 45, |random| {
        let recording = pick(&*RECORDINGS, random);
        let build = pick(&recording.builds, random);
        let [optimised_ir, structured_ir, followed, plain] = with_one_mutated(
            [&build.optimised_ir, &build.structured_ir, &build.assembly, &build.assembly].map(String::as_str),
            random,
        );
        let assembly = [followed.as_str(), &plain];
        let compiled = Compiled {
            path: "",
            front_ir: recording.followed_ir(),
            optimised_ir: &optimised_ir,
            structured_ir: &structured_ir,
            assemblies: &[assembly],
        };
        let survey = Survey::new(recording.tagged.clone(), &compiled, &file_name);
        AssemblyStats::new(&plain, &survey);
        let (code, _) = FinalListing::all(&survey, &[assembly], &file_name);
        for listing in &code {
            listing.loop_depths();
        }
        let optimised = &Optimised::new(&optimised_ir, &survey, &file_name);
        let table = TableInputs {
            survey: &survey,
            optimised,
            code: &code,
            open: &|_| None,
            is_system: &|_| false,
            heats: &Default::default(),
        };
        table.summaries(recording.source.name());
        let mut found = code.iter().flat_map(|listing| &listing.rows).filter_map(|row| row.branch);
        found.any(|id| !survey.branch(id).is_added())
    });
}

/// Of the branches that the trace has events for.
fn stories(recording: &Recording, trace: &Trace) -> Vec<Story> {
    let survey = &recording.survey;
    let optimised = &Optimised::new(&recording.builds[0].optimised_ir, survey, &file_name);
    let inputs = StoryInputs {
        has_a_link: false,
        optimisers_passes: "",
        llvm_options: &[],
        survey,
        trace: Some(trace),
        model_verdicts: &[],
        optimised,
        open: &|_| None,
    };
    let branches: BTreeSet<_> = trace.events.iter().map(|event| event.branch).collect();
    branches.into_iter().map(|id| Story::new(&inputs, id)).collect()
}

/// Opens when the log gives an event.
#[test]
fn traces() {
    fuzz("traces", 60, 40, |random| {
        let recording = pick(&*RECORDINGS, random);
        let log = pick(&recording.logs, random);
        let trace = log.trace(&mutated(&log.text, random), &recording.survey);
        for story in stories(recording, &trace) {
            StoryView::new(&story);
        }
        !trace.events.is_empty()
    });
}

/// Opens when the plan for a branch has a patch, though the source round it has changed.
#[test]
fn patches() {
    let mut seeds = Vec::new();
    for recording in &*RECORDINGS {
        for log in &recording.logs {
            let told = stories(recording, &log.trace(&log.text, &recording.survey));
            seeds.extend(told.into_iter().map(|story| (recording, story)));
        }
    }
    seeds.retain(|(recording, story)| {
        let branch = recording.survey.branch(story.branch);
        !branch.is_added() && branch.form() != Form::Unknown && branch.location.path == recording.source.name()
    });
    fuzz("patches", 200, 20, |random| {
        let (recording, story) = pick(&seeds, random);
        let line = recording.survey.branch(story.branch).location.line as usize;
        let text = mutated_within(recording.source.text(), line.saturating_sub(3)..line + 2, random);
        let source = Arc::new(recording.source.with_text(text));
        let inputs = PlanInputs {
            survey: &recording.survey,
            front_ir: recording.followed_ir(),
            stories: &[story],
            file: Some(SourceFile::by_its_name(source.clone()).into()),
            is_header: random.bool(),
            macros: &Macros::default(),
            language: if recording.is_rust() { Language::Rust } else { Language::C },
            release: 22,
        };
        let mut experiments = inputs.plan().map(|plan| plan.sequences.concat()).unwrap_or_default();
        experiments.retain(|experiment| !experiment.edits.is_empty());
        for experiment in &experiments {
            check_patch(&source, &experiment.edits);
        }
        !experiments.is_empty()
    });
}

/// A session keeps only a patch's lines, and must make the same file of them.
fn check_patch(source: &Source, edits: &[Edit]) {
    let patched = edited(source, edits);
    assert_eq!(patched.text().lines().count(), source.text().lines().count(), "{}", patched.text());
    let rewrite = Rewrite::new(source, &patched, PatchPath { folder: None, name: source.name().into() }, false);
    assert_eq!(rewrite.made_on(source).text(), patched.text());
}

/// The lines of the function with the first hint or barrier.
fn patched_function(module: &str) -> Option<std::ops::Range<usize>> {
    let lines: Vec<_> = module.lines().collect();
    let is_a_patch =
        |line: &&str| ["@llvm.expect", "asm sideeffect", "!unpredictable"].iter().any(|it| line.contains(it));
    let patch = lines.iter().position(is_a_patch)?;
    let head = lines[..patch].iter().rposition(|line| line.starts_with("define "))?;
    let length = lines[head..].iter().position(|line| *line == "}")?;
    Some(head + 1..head + length)
}

/// Only a body is changed, so that the two sides have to be walked. Both answers must turn up.
#[test]
fn meanings() {
    let mut seeds = Vec::new();
    // Patches of Rust are proved in another way.
    for recording in RECORDINGS.iter().filter(|recording| !recording.is_rust()) {
        for patched in &recording.other_front_irs {
            if let Some(body) = patched_function(patched) {
                assert_eq!(first_difference(&recording.front_ir, patched), None, "{}", recording.source.name());
                seeds.push((&recording.front_ir, patched, body));
            }
        }
    }
    let difference = |random: &mut Rng| {
        let (before, after, body) = pick(&seeds, random);
        first_difference(before, &mutated_within(after, body.clone(), random))
    };
    fuzz("meanings that differ", 50, 35, |random| difference(random).is_some());
    fuzz("meanings that stay", 100, 10, |random| difference(random).is_none());
}

/// Opens when the module has the function afterwards.
#[test]
fn grafts() {
    let seeds: Vec<_> = RECORDINGS.iter().filter(|recording| !recording.stages.is_empty()).collect();
    fuzz("grafts", 150, 40, |random| {
        let recording = pick(&seeds, random);
        let stage = pick(&recording.stages, random);
        let symbol = pick(&symbols_in(stage), random).clone();
        let [module, donor] = with_one_mutated([recording.followed_ir(), stage], random);
        fits(&module, &donor);
        graft(&module, &exported(&donor), &symbol).is_some_and(|grafted| symbols_in(&grafted).contains(&symbol))
    });
}

/// Opens when both sides have the function.
#[test]
fn splices() {
    fuzz("splices", 150, 40, |random| {
        let builds = &pick(&*RECORDINGS, random).builds;
        let build = pick(builds, random);
        let symbol = pick(&symbols_in(&build.optimised_ir), random).clone();
        let [assembly, donor] =
            with_one_mutated([&build.assembly, &pick(builds, random).assembly].map(String::as_str), random);
        let Some(spliced) = splice(&assembly, &donor, &symbol) else { return false };
        // Beside code that names no block, the comments are taken out.
        with_block_comments_of("", &without_tags(&spliced));
        true
    });
}
