//! A function's instructions, each matched with its row in the opcode table.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use super::brief::brief_for;
use super::fork::Fork;
use super::resolved::{CachedResolution, NameDigest, Resolved};
use crate::model::{AtLine, CodeCounts, Form, Listing, NEWEST_RELEASE};
use crate::syntax::asm;
use crate::syntax::mir::{self, Body, Edges, Instruction};
use crate::target::{AMDGPU, Flags, Opcode, form_of_opcode};
use crate::text::Source;

/// Copies into more vector registers than this cost as a 64-bit operation.
const NARROW_COPY_REGISTERS: usize = 8;

/// What is worth keeping between runs.
pub struct Indexed {
    pub body: Body,
    /// Most instructions lie in no region, and are never looked up.
    opcodes: Vec<CachedResolution>,
    /// Each block that holds a `s_cbranch_execz`, with the first of them.
    pub branches: Vec<(usize, usize)>,
    forks: OnceLock<Vec<Fork>>,
    code_counts: OnceLock<CodeCounts>,
    /// With the processor that it is for. It lasts as long as somebody looks at it.
    listing: Mutex<(Option<String>, Weak<Listing>)>,
}

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub source: &'a Source,
    pub body: &'a Body,
    opcodes: &'a [CachedResolution],
}

impl Indexed {
    pub fn new(source: &Source, body: Body) -> Self {
        let opcodes = body.instructions.iter().map(|_| CachedResolution::default()).collect();
        let is_execz = |at: &usize| {
            let instruction = &body.instructions[*at];
            instruction.target.is_some() && stands_for_branch(source, instruction)
                || source.text().as_bytes()[instruction.opcode.range()].eq_ignore_ascii_case(b"S_CBRANCH_EXECZ")
        };
        let first = |(position, block)| Some((position, body.top_level(block).find(is_execz)?));
        let branches = body.blocks.iter().enumerate().filter_map(first).collect();
        Self {
            body,
            opcodes,
            branches,
            forks: OnceLock::new(),
            code_counts: OnceLock::new(),
            listing: Mutex::default(),
        }
    }

    pub fn listing(&self, source: &Source, processor: Option<&str>) -> Listing {
        mir::listing(source, &self.body, brief_for(processor), |block| self.code(source).edges(block))
    }

    pub fn shared_listing(&self, source: &Source, processor: Option<&str>) -> Arc<Listing> {
        let mut last = self.listing.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = if last.0.as_deref() == processor { last.1.upgrade() } else { None };
        let listing = kept.unwrap_or_else(|| self.listing(source, processor).into());
        *last = (processor.map(Into::into), Arc::downgrade(&listing));
        listing
    }

    /// One for each of `branches`.
    pub fn forks<'a>(&'a self, source: &'a Source, keeps: bool) -> impl Iterator<Item = Cow<'a, Fork>> {
        let read = |&(block, at): &(usize, usize)| Fork::read(self.code(source), block, at);
        let kept = match keeps {
            true => self.forks.get_or_init(|| self.branches.iter().map(read).collect()),
            false => self.forks.get().map_or(&[][..], Vec::as_slice),
        };
        kept.iter().map(Cow::Borrowed).chain(self.branches[kept.len()..].iter().map(read).map(Cow::Owned))
    }

    /// Once this many branches are removed.
    pub fn code_counts(&self, source: &Source, removed: usize) -> CodeCounts {
        let mut code_counts = *self.code_counts.get_or_init(|| {
            let mut code_counts = CodeCounts::of_function(self.body.blocks.len());
            let names = self.body.instructions.iter().map(|instruction| source.slice(instruction.opcode));
            for name in names.filter(|name| !name.starts_with("DBG_")) {
                let is_telling = ["S_C", "V_CN", "s_c", "v_cn"].iter().any(|start| name.starts_with(start));
                let form = if is_telling { form_of_opcode(name) } else { Form::None };
                code_counts.count(form, name.eq_ignore_ascii_case("S_BRANCH"));
            }
            code_counts
        });
        code_counts.0[CodeCounts::INSTRUCTIONS] -= removed as i64;
        code_counts.0[CodeCounts::CONDITIONAL] -= removed as i64;
        code_counts
    }

    pub fn code<'a>(&'a self, source: &'a Source) -> Code<'a> {
        Code { source, body: &self.body, opcodes: &self.opcodes }
    }
}

fn stands_for_branch(source: &Source, instruction: &Instruction) -> bool {
    let name = source.slice(instruction.opcode);
    name.starts_with(['s', 'v']) && !name.contains("branch")
}

/// The table row, which for a few opcodes depends on the operands.
fn resolve(source: &Source, instruction: &Instruction) -> Option<Opcode> {
    let name = source.slice(instruction.opcode);
    if name == asm::INLINE_ASSEMBLY {
        return AMDGPU.opcode("INLINEASM");
    } else if name.starts_with(|c: char| c.is_ascii_lowercase()) {
        let plain = ["_dpp", "_sdwa", "_e32", "_e64"]
            .iter()
            .fold(name, |name, suffix| name.strip_suffix(suffix).unwrap_or(name));
        return AMDGPU.opcode(if instruction.target.is_some() && stands_for_branch(source, instruction) {
            "S_CBRANCH_EXECZ"
        } else {
            plain
        });
    }
    let results = &source.text()[instruction.span.start as usize..instruction.opcode.start as usize];
    let operands = &source.text()[instruction.opcode.end as usize..instruction.span.end as usize];
    if name == "COPY" {
        return AMDGPU.opcode(match results.matches("vgpr").chain(results.matches("agpr")).count() {
            0 => "COPY",
            1..=NARROW_COPY_REGISTERS => "COPY/vector",
            _ => "COPY/wide",
        });
    }
    let narrow = || {
        let variant = AMDGPU.opcode(&format!("{name}/narrow"))?;
        let (mut positions, least) = AMDGPU.facts(variant, NEWEST_RELEASE)?.condition()?;
        let value =
            |at: usize| operands.split(',').nth(at.checked_sub(results.matches('$').count())?)?.trim().parse().ok();
        if positions.all(|at| value(at).is_some_and(|value: u32| value >= least)) { Some(variant) } else { None }
    };
    if name.starts_with("V_MFMA") { narrow().or_else(|| AMDGPU.opcode(name)) } else { AMDGPU.opcode(name) }
}

impl<'a> Code<'a> {
    #[inline]
    pub fn resolved(self, at: usize) -> Option<Resolved> {
        self.opcodes[at].get_or(|| {
            let opcode = resolve(self.source, &self.body.instructions[at])?;
            let (name, digest) = (self.name(at), NameDigest::of(self.name(at)));
            Some(Resolved { opcode, is_wait: matches!(name.get(..6), Some("S_WAIT" | "s_wait")), digest })
        })
    }

    #[inline]
    pub fn opcode(self, at: usize) -> Option<Opcode> {
        self.resolved(at).map(|resolved| resolved.opcode)
    }

    pub fn is_wait(self, at: usize) -> bool {
        self.resolved(at).is_some_and(|resolved| resolved.is_wait)
    }

    /// Whether the jump at `at` leads to the block after its own.
    pub fn jumps_to_next(self, at: usize) -> bool {
        let before = self.target(at).and_then(|target| target.checked_sub(1));
        before.is_some_and(|before| self.body.blocks[before].instructions.contains(&(at as u32)))
    }

    pub fn name(self, at: usize) -> &'a str {
        self.source.slice(self.body.instructions[at].opcode)
    }

    pub fn is_assembly(self, at: usize) -> bool {
        self.name(at).starts_with(|c: char| c.is_ascii_lowercase())
    }

    pub fn text(self, at: usize) -> &'a str {
        self.source.slice(self.body.instructions[at].span)
    }

    /// What follows the opcode.
    pub fn operands(self, at: usize) -> &'a str {
        let Instruction { opcode, span, .. } = self.body.instructions[at];
        self.source.text().get(opcode.end as usize..span.end as usize).unwrap_or("")
    }

    pub fn line(self, at: usize) -> u32 {
        self.body.instructions[at].line
    }

    pub fn target(self, at: usize) -> Option<usize> {
        self.body.instructions[at].target.map(|block| block as usize)
    }

    pub fn label(self, block: usize) -> &'a str {
        self.source.slice(self.body.blocks[block].label)
    }

    /// "S_WAITCNT at line 12"
    pub fn cite(self, at: usize, at_line: AtLine<'_>) -> String {
        format!("{}{}", self.name(at), at_line(self.line(at)))
    }

    /// The flags in the newest release that has the opcode, for what no release changes.
    pub fn latest_flags(self, at: usize) -> Flags {
        let facts = self.opcode(at).and_then(|opcode| (0..=NEWEST_RELEASE).rev().find_map(|r| AMDGPU.facts(opcode, r)));
        facts.map(|facts| facts.flags).unwrap_or_default()
    }

    pub fn edges(self, block: usize) -> Edges {
        self.body.edges(block, |last| self.latest_flags(last).has(Flags::BARRIER))
    }
}
