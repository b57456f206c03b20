//! One branch as a candidate, whatever form its code is in.

use compact_str::format_compact;

use super::PASS;
use super::causes::GONE;
use super::code::Indexed;
use super::fork::Fork;
use super::judge::Branch;
use super::rule::Rule;
use crate::model::{
    AtLine, Candidate, Decision, Flip, Function, Listing, Observer, Purpose, RunOutput, Scene, Settings, StageId,
    Verdict, Walk,
};
use crate::syntax::asm;
use crate::syntax::mir::Body;
use crate::text::{Edit, Source, Span, apply_edits};

/// Judges each branch of the function whose code is `body`.
pub fn run_on(
    source: &Source,
    indexed: &Indexed,
    body: Span,
    processor: Option<&str>,
    settings: &Settings,
    observer: &mut dyn Observer,
) -> RunOutput {
    let purpose = observer.purpose();
    let mut output = RunOutput::default();
    let mut removed = 0;
    if let Some(rule) = Rule::new(settings, processor) {
        observer.expect(indexed.branches.len());
        for fork in indexed.forks(source, purpose != Purpose::LastLook) {
            let site = Site { branch: Branch::judge(indexed.code(source), &rule, &fork), fork: &fork, indexed, body };
            if observer.consider(site.decision(), &site) {
                removed += usize::from(!fork.is_gone);
                if purpose == Purpose::Edits {
                    output.edits.extend(site.edits());
                }
            }
        }
    }
    if purpose == Purpose::Counts {
        output.code_counts = indexed.code_counts(source, removed);
    }
    output
}

struct Site<'a> {
    branch: Branch<'a>,
    fork: &'a Fork,
    indexed: &'a Indexed,
    /// The function's body in the input.
    body: Span,
}

impl Site<'_> {
    /// Assembly has no odds, so the verdict holds only for some.
    fn range(&self) -> Option<String> {
        let branch = &self.branch;
        let assumes = branch.code.is_assembly(branch.at) && !branch.rule.counts() && branch.rule.probability.is_none();
        if !assumes || !branch.is_decided_by_cost() {
            return None;
        }
        let range = branch.turning_probability(false).map_or("at any odds".into(), |least| {
            format!("if the block runs more than {} of the time", least.probability())
        });
        Some(format!(", assuming even odds; the branch goes {range}"))
    }

    fn decision(&self) -> Decision {
        let (Branch { rule, found, .. }, Fork { label, line, .. }) = (self.branch, self.fork);
        let (verdict, cause) = if self.fork.is_gone { (Verdict::Rewrite, &GONE) } else { self.branch.verdict() };
        let budget = rule.measure.budget(self.branch.probability());
        let liftable = verdict == Verdict::Keep && self.branch.is_decided_by_cost();
        Decision {
            pass: &PASS,
            model: rule.model,
            site: if label.is_empty() { format_compact!("line{line}") } else { label.clone() }.into(),
            block: label.clone(),
            line: *line,
            stage: StageId::default(),
            origin: None,
            verdict,
            legal: if self.fork.is_gone { Some(true) } else { self.branch.is_legal() },
            cause,
            excess: if liftable { budget.map(|budget| found.total - budget) } else { None },
        }
    }

    /// The branch's line goes, and so does its edge unless the block falls into the target anyway.
    fn edits(&self) -> Vec<Edit> {
        let Branch { code, block, at, region, .. } = self.branch;
        if self.fork.is_gone {
            return Vec::new();
        }
        let line = code.body.instructions[at].span.whole_lines(code.source.text());
        let edge = region.ok().filter(|region| region.first != region.join);
        let edge = edge.and_then(|region| code.body.remove_successor(&code.body.blocks[block], region.join));
        edge.into_iter().chain([Edit::delete(line)]).collect()
    }
}

impl Candidate for Site<'_> {
    fn reason_with(&self, at_line: AtLine<'_>) -> String {
        let reason = self.branch.reason_text(at_line) + &self.range().unwrap_or_default();
        if self.fork.is_gone { format!("This region's branch is gone already. {reason}") } else { reason }
    }

    fn flip(&self) -> Option<Flip> {
        if self.fork.is_gone { None } else { self.branch.nearest_flip() }
    }

    fn forbidden_by_with(&self, at_line: AtLine<'_>) -> Option<String> {
        let branch = &self.branch;
        match (branch.is_legal(), branch.region, branch.found.hazard, branch.found.unknown) {
            (Some(true), ..) => None,
            (_, Err(refusal), ..) => Some(branch.refusal(refusal, at_line)),
            (_, _, Some(at), _) => Some(format!("{} {}", branch.code.cite(at, at_line), branch.effect(at))),
            (.., Some(at)) => Some(branch.unknown_opcode(at, at_line)),
            _ => Some("The region lies after the branch's target, and does not lead back to it".into()),
        }
    }

    fn walk_with(&self, beyond: usize, at_line: AtLine<'_>) -> Walk {
        self.branch.whole_walk(beyond, at_line)
    }

    fn scene(&self) -> Scene {
        let Branch { code, block, at, region, .. } = self.branch;
        let inside = region.map_or(0..0, |region| region.first..region.join);
        Scene {
            before: self.indexed.shared_listing(code.source, self.branch.rule.processor_name),
            arcs: code.target(at).map(|target| (code.line(at), code.label(target).into())).into_iter().collect(),
            marked: std::iter::once(block).chain(inside).map(|block| code.label(block).into()).collect(),
        }
    }

    fn rewritten(&self) -> Option<Listing> {
        if self.branch.is_legal() != Some(true) {
            return None;
        }
        let code = self.branch.code;
        let source = Source::new("", apply_edits(code.source.text(), self.body, self.edits()));
        let whole = Function { name: "".into(), span: Span::new(0, source.text().len()), line: 1 };
        let body = match code.is_assembly(self.branch.at) {
            true => asm::body(source.text(), &whole),
            false => Body::parse(&source, whole.span, 1).ok()?,
        };
        Some(Indexed::new(&source, body).listing(&source, self.branch.rule.processor_name))
    }
}
