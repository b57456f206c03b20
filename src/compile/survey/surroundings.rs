//! Where in the optimised IR an instruction of the assembly stands, by its block's name and by the code round it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{FinalFlow, SQUARE_ROOTS};
use super::front::callee_name;
use super::function::OptimisedFunction;
use super::sites::Site;
use crate::model::Form;

/// The code before a jump is followed back through this many instructions.
const LONGEST_SEARCH: usize = 2000;

pub struct Surroundings<'f, 's, 'a> {
    function: &'f OptimisedFunction<'s, 'a>,
    code: &'f FinalFlow<'f, 'a>,
    /// The position in `code.conditionals` of each jump, by its own.
    pub jump_at: FxHashMap<usize, usize>,
    block_named: FxHashMap<&'a str, usize>,
}

impl<'f, 's, 'a> Surroundings<'f, 's, 'a> {
    pub fn new(function: &'f OptimisedFunction<'s, 'a>, code: &'f FinalFlow<'f, 'a>) -> Self {
        let jumps = code.conditionals.iter().enumerate().filter(|(_, (_, it))| it.form == Form::Branch);
        let jump_at = jumps.map(|(at, (position, _))| (*position, at)).collect();
        Self { function, code, jump_at, block_named: function.blocks.labels.iter().copied().zip(0..).collect() }
    }

    /// The block of the IR whose name an instruction stands under.
    pub fn named(&self, position: usize) -> Option<usize> {
        Some(self.named_with_splits(position)?.0)
    }

    /// With how often the back end has split that block before the instruction.
    fn named_with_splits(&self, position: usize) -> Option<(usize, usize)> {
        let before_a_split = |name: &&'a str| name.trim_end_matches(char::is_numeric).strip_suffix(".split");
        let mut names = std::iter::successors(self.code.instructions[position].ir_block, before_a_split).zip(0..);
        names.find_map(|(name, splits)| Some((*self.block_named.get(name)?, splits)))
    }

    /// For a jump that guards the library's square root: the site of that call. Each such call splits its block once.
    pub fn square_root_at(&self, jump: usize) -> Option<Site> {
        let (block, splits) = self.named_with_splits(jump)?;
        let is_a_root = |code: &&str| callee_name(code).is_some_and(|name| SQUARE_ROOTS.contains(&&name[1..]));
        self.function.site_with_line(self.function.blocks.code(block).filter(is_a_root).nth(splits)?)
    }

    /// Whether one way leads to a jump from before its named block, which is then no merged end of several.
    pub fn has_one_way_in(&self, jump: usize) -> bool {
        let name = |at: usize| self.code.instructions[at].ir_block.map(str::as_ptr);
        let mut block = (0..=jump).rev().take_while(|&at| name(at) == name(jump));
        block.all(|at| self.code.predecessors[at].len() == 1 && (at == jump || !self.jump_at.contains_key(&at)))
    }

    pub fn guards_of_its_arm(&self, jump: usize) -> Vec<usize> {
        let arm = match self.code.instructions[jump].mnemonic() {
            "s_cbranch_execz" => Some(jump + 1),
            "s_cbranch_execnz" => self.code.successors[jump].iter().copied().find(|&target| target > jump + 1),
            _ => None,
        };
        arm.map(|arm| self.guards_of(arm)).unwrap_or_default()
    }

    /// A GPU skips each arm with a jump of its own. These are the jumps of the IR that lead to the arm at a position.
    fn guards_of(&self, position: usize) -> Vec<usize> {
        let OptimisedFunction { paths, jump_of, .. } = self.function;
        let code = position..self.code.instructions.len();
        let mut arm = code.take_while(|&at| at == position || !self.jump_at.contains_key(&(at - 1)));
        let mut waiting = Vec::from_iter(arm.find_map(|at| self.named(at).or_else(|| self.only_block_of(at))));
        let mut seen = FxHashSet::default();
        let mut guards = Vec::new();
        while let Some(block) = waiting.pop() {
            for &before in paths.predecessors[block].iter().filter(|&&before| seen.insert(before)) {
                match jump_of[before] {
                    Some(jump) => guards.push(jump),
                    None => waiting.push(before),
                }
            }
        }
        guards
    }

    /// The choices that come next in the IR, after the code that leads to an instruction. `origins` are those known so far.
    pub fn headed_for(&self, position: usize, origins: &[Vec<usize>]) -> Vec<usize> {
        let function = self.function;
        let mut blocks = Vec::new();
        let mut choices = Vec::new();
        let mut seen = FxHashSet::default();
        let mut waiting = vec![position];
        while let Some(here) = waiting.pop()
            && seen.len() < LONGEST_SEARCH
        {
            if here == 0 {
                blocks.push(0);
            } else if self.code.predecessors[here].is_empty() {
                // No jump leads to the code that handles an exception.
                blocks.extend(self.named(here));
            }
            for &before in self.code.predecessors[here].iter().filter(|&&before| seen.insert(before)) {
                let Some(&jump) = self.jump_at.get(&before) else {
                    match self.only_block_of(before) {
                        Some(block) => blocks.push(block),
                        None => waiting.push(before),
                    }
                    continue;
                };
                for &origin in &origins[jump] {
                    let choice = &function.choices[origin];
                    if choice.conditional.form != Form::Branch {
                        blocks.push(choice.block);
                        continue;
                    }
                    blocks.extend(&function.blocks.successors[choice.block]);
                    choices.extend(choice.may_take_several_jumps().then_some(origin));
                }
                if origins[jump].is_empty() {
                    waiting.push(before);
                }
            }
        }
        choices.extend(self.function.next_choices(blocks));
        choices
    }

    /// The block of the IR that an instruction comes from, if its site tells.
    fn only_block_of(&self, position: usize) -> Option<usize> {
        let code = self.function.code_at.get(&self.code.site_at(position)?)?;
        let (block, _) = code[0];
        if code.iter().all(|(other, _)| *other == block) { Some(block) } else { None }
    }
}
