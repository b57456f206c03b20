//! The jumps that LLVM's loop passes make, which are known by the names of their blocks.

use super::choice::Choice;
use super::function::OptimisedFunction;

/// How the names start of the blocks that the vectoriser makes.
const OWN_BLOCKS: [&str; 6] = ["vector.", "vec.epilog.", "middle.", "scalar.ph", "iter.check", "pred."];

/// What the unroller and loop versioning add to the name of a block that they copy.
const OWN_SUFFIXES: [&str; 4] = ["epil", "prol", "new", "lver"];

/// Whether the names round a jump show that a loop pass has made it up. Unswitching only moves a test, which is a written
/// one unless LLVM has made it of a mask.
pub fn is_made_up<'a>(function: &OptimisedFunction<'_, 'a>, jump: &Choice<'a>) -> bool {
    if jump.is_of_a_loop_pass() {
        return true;
    }
    if picks_a_loop(function, jump.block) {
        return jump.conditional.compares.iter().any(|compare| function.tests_a_mask(compare));
    }
    stands_in_added_blocks(jump)
}

/// Whether the vectoriser or the unroller has named a jump's block, or one that it leads to.
pub fn stands_in_added_blocks(jump: &Choice<'_>) -> bool {
    let mut blocks = jump.conditional.targets.iter().chain([&jump.conditional.block]);
    let has_an_own_suffix =
        |name: &str| name.split('.').skip(1).any(|it| OWN_SUFFIXES.contains(&it.trim_end_matches(char::is_numeric)));
    blocks.any(|name| OWN_BLOCKS.iter().any(|start| name.starts_with(start)) || has_an_own_suffix(name))
}

/// Whether the jump that ends a block leads into the copy of a loop that unswitching makes, which it names `.us`.
pub fn picks_a_loop(function: &OptimisedFunction<'_, '_>, block: usize) -> bool {
    let copies = |block: usize| function.blocks.labels[block].matches(".us").count();
    let mut nearby = function.paths.successors[block].clone();
    nearby.extend(function.paths.successors[block].iter().flat_map(|&next| &function.paths.successors[next]));
    nearby.into_iter().any(|next| copies(next) > copies(block))
}
