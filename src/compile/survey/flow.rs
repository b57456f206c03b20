//! One function of the assembly, with its jumps and selects and the ways between its instructions.

use super::sites::{Site, SitedAssembly};
use crate::compile::conditionals::{self, Conditional, LIBRARY_ROOT};
use crate::model::Form;
use crate::syntax::final_code::{FinalFunction, Instruction};
use crate::syntax::ir::last_number;
use crate::syntax::loops::reverse_post_order;
use crate::target::Architecture;

/// The two ways of a jump that stands for a select meet within this many instructions.
const LONGEST_SELECT: usize = 8;

/// The call that ends a failed check of the stack comes within this many instructions of its jump.
const LONGEST_WAY_TO_A_FAILURE: usize = 3;

pub const SQUARE_ROOTS: [&str; 3] = ["sqrt", "sqrtf", "sqrtl"];

pub struct FinalFlow<'s, 'a> {
    pub instructions: &'s [Instruction<'a>],
    pub sited: &'s SitedAssembly<'s>,
    /// Each with its position.
    pub conditionals: Vec<(usize, Conditional<Instruction<'a>>)>,
    /// Of each instruction.
    pub successors: Vec<Vec<usize>>,
    pub predecessors: Vec<Vec<usize>>,
    /// Of each instruction, in an order in which it comes after all that lead to it.
    pub ranks: Vec<usize>,
}

impl<'s, 'a> FinalFlow<'s, 'a> {
    pub fn new(function: &'s FinalFunction<'a>, sited: &'s SitedAssembly<'s>, architecture: Architecture) -> Self {
        let mut successors = function.successors();
        for next in &mut successors {
            next.retain(|&next| next < function.instructions.len());
        }
        let mut predecessors = vec![Vec::new(); successors.len()];
        for (from, next) in successors.iter().enumerate() {
            next.iter().for_each(|&to| predecessors[to].push(from));
        }
        let mut ranks = vec![usize::MAX; successors.len()];
        for (rank, position) in reverse_post_order(&successors).into_iter().enumerate() {
            ranks[position] = rank;
        }
        let conditionals = conditionals_of(function, architecture);
        Self { instructions: &function.instructions, sited, conditionals, successors, predecessors, ranks }
    }

    pub fn site_at(&self, position: usize) -> Option<Site> {
        self.sited.site_of(&self.instructions[position])
    }

    /// The instructions that run straight before one, the last first.
    pub fn straight_before(&self, position: usize) -> impl Iterator<Item = usize> {
        let is_straight = move |&at: &usize| {
            self.instructions[at].block == self.instructions[position].block && self.successors[at] == [at + 1]
        };
        (0..position).rev().take_while(is_straight)
    }

    /// Whether a site is that of the function as a whole, which has no column.
    pub fn is_the_start(&self, site: Site) -> bool {
        self.site_at(0) == Some(site) && self.sited.sites.location(site).is_some_and(|place| place.column == 0)
    }

    /// Whether one of the conditionals is of a kind that the back end adds, and may give no line.
    pub fn is_the_back_ends_own(&self, at: usize) -> bool {
        self.checks_the_stack(at) || self.saves_vector_arguments(at) || self.converts_an_unsigned(at)
    }

    /// x86-64 converts only signed numbers to floating point, so it first halves one that is too large.
    fn converts_an_unsigned(&self, at: usize) -> bool {
        let (position, jump) = &self.conditionals[at];
        let converts = |&way: &usize| {
            self.straight_on(way).take(LONGEST_SELECT).any(|at| self.instructions[at].mnemonic().contains("cvtsi2s"))
        };
        ["js", "jns"].contains(&jump.instruction.mnemonic()) && self.successors[*position].iter().all(converts)
    }

    /// A variadic function of x86-64 is told in `%al` whether it was given any.
    fn saves_vector_arguments(&self, at: usize) -> bool {
        let (position, jump) = &self.conditionals[at];
        let saves_one = |&way: &usize| self.instructions[way].spelt().starts_with("movaps %xmm");
        jump.compares.first().is_some_and(|it| it.spelt() == "testb %al, %al")
            && self.instructions[..*position].iter().all(|it| it.call().is_none() && it.form() != Form::Branch)
            && self.successors[*position].iter().any(saves_one)
    }

    /// Whether one of the conditionals tests the stack's canary, or ends the loop that probes a large frame.
    pub fn checks_the_stack(&self, at: usize) -> bool {
        let (position, jump) = &self.conditionals[at];
        let fails_soon = |&way: &usize| {
            let mut straight = self.straight_on(way).take(LONGEST_WAY_TO_A_FAILURE);
            let call = straight.find_map(|at| self.instructions[at].call());
            call.and_then(|call| call.symbol).is_some_and(|symbol| symbol.contains("stack_chk_fail"))
        };
        let is_of_the_stack_pointer =
            |it: &Instruction<'_>| it.operands().split(", ").any(|it| ["%rsp", "sp"].contains(&it));
        self.successors[*position].iter().any(fails_soon)
            || jump.compares.first().is_some_and(|it| it.mnemonic().starts_with("cmp") && is_of_the_stack_pointer(it))
    }

    /// Whether one of the conditionals acts on a single compare of x86's, with nothing before it that joins another to that.
    pub fn has_one_compare(&self, at: usize) -> bool {
        let (position, jump) = &self.conditionals[at];
        let joins = |at: usize| ["set", "cmov"].iter().any(|it| self.instructions[at].mnemonic().starts_with(it));
        jump.compares.first().is_some_and(|it| it.mnemonic().starts_with("cmp") && it.operands().contains('%'))
            && !self.straight_before(*position).any(joins)
    }

    pub fn guards_a_square_root(&self, jump: usize) -> bool {
        let is_the_call = |at: usize| self.instructions[at].ir_block.is_some_and(|it| it.starts_with(LIBRARY_ROOT));
        let callee = self.instructions[jump].operands().split('@').next().unwrap_or("");
        let is_a_tail_call = SQUARE_ROOTS.contains(&callee);
        let ways = &self.successors[jump];
        is_a_tail_call && ways.iter().any(|&way| self.instructions[way].mnemonic().contains("sqrt"))
            || !is_the_call(jump) && ways.len() > 1 && ways.iter().copied().any(is_the_call)
    }

    /// What one of the conditionals compares with. None for the small numbers, which are everywhere.
    pub fn compared_number(&self, at: usize) -> Option<i64> {
        let (position, jump) = &self.conditionals[at];
        let number = match jump.compares.first() {
            // A shift tests a bit, so its number is nothing that a value is compared with.
            Some(compare) if compare.mnemonic().starts_with("lsl") => None,
            Some(compare) if compare.mnemonic().starts_with("cmp") => {
                let immediate = || compare.operands().strip_prefix('$')?.split(',').next()?.parse().ok();
                immediate().or_else(|| last_number(compare.text))
            }
            Some(compare) => last_number(compare.text),
            None => self.number_in_a_register(*position),
        };
        number.filter(|number| number.unsigned_abs() > 1)
    }

    /// RISC-V's jumps compare two registers, so a number is first put in one.
    fn number_in_a_register(&self, jump: usize) -> Option<i64> {
        let registers: Vec<_> = self.instructions[jump].operands().split(", ").collect();
        let mut before = self.straight_before(jump).map(|at| &self.instructions[at]);
        let setter = before.find(|it| it.operands().split(", ").next().is_some_and(|it| registers.contains(&it)))?;
        if setter.mnemonic() == "li" { last_number(setter.text) } else { None }
    }

    /// Whether a jump skips just a few instructions, as one does that stands for a select.
    pub fn is_short(&self, jump: usize) -> bool {
        self.near_join(jump).is_some()
    }

    /// Whether a jump's ways meet again within its block of the IR, which the jump that ends that block cannot do.
    pub fn stays_in_its_block(&self, jump: usize) -> bool {
        let name = self.instructions[jump].ir_block;
        let is_later = |join: usize| self.ranks[join] > self.ranks[jump];
        name.is_some() && self.near_join(jump).is_some_and(|it| self.instructions[it].ir_block == name && is_later(it))
    }

    fn near_join(&self, jump: usize) -> Option<usize> {
        let [one, other] = self.successors[jump][..] else { return None };
        let other: Vec<_> = self.straight_on(other).take(LONGEST_SELECT).collect();
        self.straight_on(one).take(LONGEST_SELECT).find(|at| other.contains(at))
    }

    /// The instructions that run from `start` up to the next that has a choice of ways.
    pub fn straight_on(&self, start: usize) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| if let [next] = self.successors[at][..] { Some(next) } else { None };
        // An endless loop has no such instruction.
        std::iter::successors(Some(start), next).take(self.instructions.len())
    }
}

pub fn conditionals_of<'a>(
    function: &FinalFunction<'a>,
    architecture: Architecture,
) -> Vec<(usize, Conditional<Instruction<'a>>)> {
    let found = conditionals::in_assembly(&function.instructions, architecture);
    found.into_iter().map(|it| (function.position_of(&it.instruction), it)).collect()
}
