//! `branchwise explain`

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::shared::{Format, Options, Status, inputs, output};
use crate::analysis::Analysis;
use crate::compile::remedy::Advice;
use crate::compile::{LineQuery, Story};
use crate::driver::{CompileDepth, CompileJob, Extent, Input};
use crate::engine::DecisionResult;
use crate::model::{BranchId, Candidate, DecisionId, Form};
use crate::project::name_of;
use crate::render::advice_view::AdviceView;
use crate::render::branches_json::{self, JsonBranch};
use crate::render::json::{self, JsonDecision};
use crate::render::{branches, text};
use crate::text::{Diagnostic, printable};
use crate::toolchain::Cancel;

/// A macro can put hundreds of branches on a line.
const MOST_TOLD_IN_TEXT: usize = 5;

#[derive(Args)]
pub struct Explain {
    /// The input, or the folder of a project; `-` is standard input
    pub file: PathBuf,
    /// The decision, as `report` names it [default: every decision]
    pub id: Option<String>,
    /// Tell the story of the branches at this place in the source
    #[arg(long, value_name = "[PATH:]LINE[:COLUMN]", value_parser = LineQuery::parse, conflicts_with_all = ["id", "line"])]
    pub at: Option<LineQuery>,
    /// As --at, and then walk each decision at this line
    #[arg(long, value_name = "N", conflicts_with = "id")]
    pub line: Option<u32>,
    /// Tell the story of the jump at this address of a program; in a GPU's code object, walk the decisions there
    #[arg(long, value_name = "ADDRESS", value_parser = inputs::parse_address, conflicts_with_all = ["id", "at", "line"])]
    pub pc: Option<u64>,
    /// Do not try hints and flags on the compiler
    #[arg(long)]
    pub no_remedies: bool,
    /// How to print a story
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

pub fn run(explain: &Explain, options: &Options) -> Result<Status, Diagnostic> {
    let address = if inputs::has_programs(&explain.file)? { explain.pc } else { None };
    let wants_story_alone = explain.at.is_some() || explain.format == Format::Json || address.is_some();
    let request = options.request(if wants_story_alone { CompileDepth::FinalCode } else { CompileDepth::Usual });
    let query = explain.at.clone().or(explain.line.map(|line| LineQuery { path: None, line, column: None }));
    let (job, query) = match address {
        Some(address) => {
            let (mut job, query) = inputs::job_at_address(&explain.file, address, &request)?;
            // Only so many of a branch's copies are traced, and this one must be among them.
            job.request.scope.address = Some(address);
            (job, Some(query))
        }
        None => inputs::job_for(&explain.file, query, &request)?,
    };
    if job.path.is_dir() {
        let cause = "this is a folder, so name a place in one of its files with --at FILE:LINE";
        return Err(Diagnostic::new(&job.path.to_string_lossy(), cause));
    }
    let jobs = if wants_story_alone { job.for_each_device(&Cancel::default()) } else { vec![job] };
    let mut entries = Vec::new();
    for job in &jobs {
        if jobs.len() > 1 && explain.format == Format::Text {
            output::emit_lines(job.request.processor.iter().map(|device| format!("For {}:", printable(device))))?;
        }
        one_compile(explain, job, query.clone(), &mut entries)?;
    }
    if !entries.is_empty() {
        output::emit_lines([branches_json::report(&entries)])?;
    }
    Ok(Status::Done)
}

/// Prints the text, or adds the file's JSON to `entries`.
fn one_compile(
    explain: &Explain,
    job: &CompileJob,
    query: Option<LineQuery>,
    entries: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    let CompileJob { path, request } = job;
    let wants_story_alone = request.depth == CompileDepth::FinalCode;
    let source = inputs::read(path, request)?;
    let analysis = inputs::analyse(path, &source, request)?;
    let mut is_told = false;
    if let (Some(analysis), Some(query)) = (&analysis, &query) {
        let found = match explain.pc {
            Some(address) => vec![analysis.compilation.branch_at_address(address)?],
            None => analysis.branches_at(query)?,
        };
        if found.is_empty() && wants_story_alone {
            return Err(analysis.no_branch_at(query));
        }
        is_told = !found.is_empty();
        match explain.format {
            _ if !is_told => {}
            Format::Json => entries.push(stories_in_json(analysis, &found, explain)?),
            Format::Text => print_stories(analysis, &found, explain)?,
        }
        if wants_story_alone {
            return Ok(());
        }
    } else if explain.format == Format::Json && explain.pc.is_none() {
        let cause = "JSON is for the story of a source branch, which --at names";
        return Err(Diagnostic::new(source.name(), cause).hint("`branchwise report --format json` has every walk."));
    }
    let id = explain.id.as_deref().map(DecisionId::from);
    let extent = match (&id, &query) {
        (Some(id), _) => Extent::Decisions(vec![id.clone()]),
        (None, Some(query)) => Extent::At(query.clone()),
        (None, None) => Extent::Whole,
    };
    let address_line = explain.pc.map(|address| inputs::line_at(&source, address)).transpose()?;
    let mut input = inputs::load(source, analysis.as_ref(), request, &[extent])?;
    let results = input.judge(|result, _| result.clone())?;
    let wanted = match (id, query) {
        (Some(id), _) => {
            inputs::require_ids(&input, [&id], &results)?;
            Some(vec![id])
        }
        (None, Some(query)) => Some(at_line(&input, query.line, &results, is_told)?),
        (None, None) => address_line.map(|line| at_address(&input, line)).transpose()?,
    };
    if let (Some(wanted), Format::Json) = (&wanted, explain.format) {
        return print_json(&input, wanted);
    }
    let wants_advice = wanted.is_some() && !is_told && !explain.no_remedies;
    walk(&input, wanted.as_deref(), if wants_advice { analysis.as_ref() } else { None })?;
    output::notes(input.take_notes());
    Ok(())
}

/// The decisions whose branch or whose region has this line of a disassembly.
fn at_address(input: &Input, line: u32) -> Result<Vec<DecisionId>, Diagnostic> {
    let holds_it = |result: &DecisionResult, candidate: &dyn Candidate| {
        let is_here =
            result.decision.line == line || candidate.walk(usize::MAX).steps.iter().any(|step| step.line == line);
        (result.decision.line.abs_diff(line), is_here, input.document.id(result))
    };
    let mut all = input.judge(holds_it)?;
    all.sort_by_key(|(distance, ..)| *distance);
    if all.iter().any(|(_, is_here, _)| *is_here) {
        return Ok(all.into_iter().filter(|(_, is_here, _)| *is_here).map(|(.., id)| id).collect());
    }
    let hint = all.first().map(|(.., id)| format!("The nearest is {id}.")).unwrap_or_default();
    Err(input.document.source().error(line, "this instruction is in no region that a branch may skip").hint(hint))
}

/// As `report` prints them.
fn print_json(input: &Input, wanted: &[DecisionId]) -> Result<(), Diagnostic> {
    let document = &input.document;
    let line = |result: &DecisionResult, found: &dyn Candidate| {
        wanted.contains(&document.id(result)).then(|| json::to_line(&JsonDecision::new(document, result, found)))
    };
    let lines = input.judge(line)?.into_iter().flatten().collect();
    output::emit(|out| json::write_report(out, &[(input.json_file(), lines)]))
}

fn advise(analysis: &Analysis, branch: BranchId, explain: &Explain) -> Result<Option<Advice>, Diagnostic> {
    if explain.no_remedies {
        return Ok(None);
    }
    output::with_progress("trying remedies", || analysis.remedies(branch, &Cancel::default()))
}

/// With `--pc`, a story is of just the copy that is there.
fn at_the_address(mut stories: Vec<Arc<Story>>, explain: &Explain) -> Vec<Arc<Story>> {
    if let Some(address) = explain.pc {
        for story in &mut stories {
            let copies = &mut Arc::make_mut(story).copies;
            copies.retain(|story| story.copy.addresses().any(|other| other == address));
            copies.iter_mut().for_each(|story| story.copy.lead_with(address));
        }
    }
    stories
}

/// The file's entry, with every branch of the place.
fn stories_in_json(analysis: &Analysis, found: &[BranchId], explain: &Explain) -> Result<String, Diagnostic> {
    let compilation = &analysis.compilation;
    output::with_progress("tracing", || analysis.stories(found, &Cancel::default()))?;
    let mut branches = Vec::new();
    for same_condition in compilation.by_condition(found) {
        let stories = at_the_address(analysis.stories(&same_condition, &Cancel::default())?, explain);
        let stories: Vec<_> = stories.iter().map(Arc::as_ref).collect();
        let advice = advise(analysis, same_condition[0], explain)?;
        branches.extend(same_condition.into_iter().zip(JsonBranch::with_stories(
            compilation.survey(),
            &stories,
            advice,
        )));
    }
    branches.sort_by_key(|(id, _)| found.iter().position(|other| other == id));
    let branches: Vec<_> = branches.into_iter().map(|(_, branch)| branch).collect();
    let notes = compilation.take_notes();
    output::notes(notes.clone());
    let program = compilation.invocation().program.as_ref().map(|program| name_of(&program.name));
    Ok(branches_json::file(
        compilation.source.name(),
        &compilation.target(),
        program.as_deref(),
        &notes,
        &[],
        &branches,
    ))
}

/// The branch that matters most with its whole story and its remedies, and the others in short.
fn print_stories(analysis: &Analysis, found: &[BranchId], explain: &Explain) -> Result<(), Diagnostic> {
    let compilation = &analysis.compilation;
    let survey = compilation.survey();
    let mut told = Vec::<BranchId>::new();
    let mut untold = Vec::new();
    for id in compilation.by_weight(found) {
        // A macro's branches share a column, so those with no code would all read the same.
        let reads_the_same = |&other: &BranchId| {
            let [one, other] = [id, other].map(|id| survey.branch(id));
            one.location == other.location && [one.form(), other.form()] == [Form::None; 2]
        };
        if told.len() < MOST_TOLD_IN_TEXT && !told.iter().any(reads_the_same) {
            told.push(id);
        } else {
            untold.push(id);
        }
    }
    let stories = output::with_progress("tracing", || analysis.stories(&told, &Cancel::default()))?;
    let stories = at_the_address(stories, explain);
    let columns = output::columns();
    let mut last_reason = String::new();
    for story in &stories {
        let branch = survey.branch(story.branch);
        let file = compilation.file(&branch.asked_at().path);
        if story.branch == told[0] {
            output::emit_painted(branches::story(branch, story, file.as_deref(), columns))?;
        } else {
            output::emit_painted(branches::in_short(branch, story, file.as_deref(), &mut last_reason, columns))?;
        }
    }
    if !untold.is_empty() {
        let rest = branches::tally(&untold.iter().map(|&id| survey.branch(id)).collect::<Vec<_>>());
        output::emit_lines([format!("  Besides, this place has {rest}. --format json has them all.")])?;
    }
    let advice = advise(analysis, told[0], explain)?;
    output::emit_painted(advice.iter().flat_map(|advice| branches::advice(advice, columns)))?;
    let program =
        compilation.invocation().program.as_ref().map(|it| format!(", for {}", name_of(&it.name))).unwrap_or_default();
    output::emit_lines([
        "".into(),
        printable(&format!("Compiled by {}{program}", compilation.describe())).into_owned(),
    ])?;
    output::notes(compilation.take_notes());
    Ok(())
}

/// Prints the walks of the `wanted` decisions, or else of all. With an `adviser`, each has its remedies.
fn walk(input: &Input, wanted: Option<&[DecisionId]>, adviser: Option<&Analysis>) -> Result<(), Diagnostic> {
    let document = &input.document;
    let walks = input.judge(|result, candidate| {
        if wanted.is_some_and(|wanted| !wanted.contains(&document.id(result))) {
            return None;
        }
        Some((text::explanation(document, result, candidate, &input.settings), result.decision.clone()))
    })?;
    if walks.is_empty() && wanted.is_none() {
        output::note(&format!("{}: no decisions; {}", document.source().name(), input.describe()));
    }
    let mut texts = Vec::new();
    for (mut text, decision) in walks.into_iter().flatten() {
        if let Some(analysis) = adviser
            && let Some(advice) = analysis.remedies_for(&decision, &Cancel::default())?
        {
            let paragraphs = AdviceView::new(&advice).paragraphs();
            text.extend(paragraphs.iter().map(|line| branches::advice_line(line, output::columns()) + "\n"));
        }
        texts.push(text);
    }
    output::emit_painted(texts)
}

/// The decisions on that line; failing that, those from that source line, or whose walk passes it.
fn at_line(
    input: &Input,
    line: u32,
    results: &[DecisionResult],
    may_be_none: bool,
) -> Result<Vec<DecisionId>, Diagnostic> {
    let document = &input.document;
    let name = document.source().name();
    let in_input = || results.iter().filter(|result| document.path_of(&result.decision) == name);
    let mut found: Vec<_> =
        in_input().filter(|result| result.decision.line == line).map(|result| document.id(result)).collect();
    if found.is_empty() {
        let is_from_line =
            |result: &&DecisionResult| document.location(&result.decision).is_some_and(|place| place.line == line);
        found = in_input().filter(is_from_line).map(|result| document.id(result)).collect();
    }
    if !found.is_empty() || may_be_none {
        return Ok(found);
    }
    let passing = input
        .judge(|result, at| at.walk(64).steps.iter().any(|step| step.line == line).then(|| document.id(result)))?;
    found = passing.into_iter().flatten().collect();
    if found.is_empty() {
        let nearest = in_input().map(|result| result.decision.line).min_by_key(|other| other.abs_diff(line));
        let hint = nearest.map(|line| format!("The nearest is on line {line}.")).unwrap_or_default();
        return Err(document.source().error(line, "no decision is taken on this line").hint(hint));
    }
    Ok(found)
}
