//! The compares that the vectoriser and the unroller make, which are known by their names. No written test is a part of one.

use super::Motive;
use crate::compile::conditionals::Conditional;
use crate::syntax::ir::outline::split_result;

/// Without the numbers that LLVM adds to a name which is taken.
const NAMES: [(&str, Motive); 11] = [
    ("%min.iters.check", Motive::PicksVectorLoop),
    ("%min.epilog.iters.check", Motive::PicksVectorLoop),
    ("%cmp.n", Motive::PicksVectorLoop),
    ("%diff.check", Motive::PicksVectorLoop),
    ("%bound", Motive::PicksVectorLoop),
    ("%stride.check", Motive::PicksVectorLoop),
    ("%ident.check", Motive::PicksVectorLoop),
    ("%lcmp.mod", Motive::PicksUnrolledLoop),
    ("%niter.ncmp", Motive::EndsUnrolledLoop),
    ("%epil.iter.cmp", Motive::EndsRemainderLoop),
    ("%prol.iter.cmp", Motive::EndsRemainderLoop),
];

/// What a loop pass has made a compare for. None for any other.
pub fn motive_of_compare(compare: &str) -> Option<Motive> {
    let (name, code) = split_result(compare);
    if code.starts_with("icmp eq ") && code.contains(" %index.next") {
        return Some(Motive::EndsVectorLoop);
    }
    // A variable of rustc's may be called `bound` too.
    if name.starts_with("%bound") && !(code.starts_with("icmp ult ptr ") && name[6..].starts_with(['0', '1'])) {
        return None;
    }
    let name = name.replace(char::is_numeric, "");
    let is_named = |own: &str| name.strip_prefix(own).is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
    NAMES.iter().find(|(own, _)| is_named(own)).map(|(_, motive)| *motive)
}

/// For a jump whose condition has only such compares.
pub fn motive_of_condition(jump: &Conditional<&str>) -> Option<Motive> {
    if tests_the_count_of_turns(jump) {
        return Some(Motive::PicksUnrolledLoop);
    }
    let motives: Option<Vec<_>> = jump.compares.iter().map(|compare| motive_of_compare(compare)).collect();
    motives?.first().copied()
}

/// The unroller gives no name to its test of whether the unrolled loop runs at all, but it names the blocks round that.
fn tests_the_count_of_turns(jump: &Conditional<&str>) -> bool {
    let [compare] = jump.compares[..] else { return false };
    let (name, code) = split_result(compare);
    let ends_in = |block: &str, suffix: &str| block.trim_end_matches(char::is_numeric).ends_with(suffix);
    let is_in_its_blocks = ends_in(&jump.block, ".prol.loopexit") || jump.targets.iter().any(|it| ends_in(it, ".new"));
    is_in_its_blocks && name.trim_end_matches(char::is_numeric) == "%" && code.starts_with("icmp ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_known_through_its_numbers_and_not_by_its_start_alone() {
        let motive = |name: &str| motive_of_compare(&format!("{name} = icmp eq i32 %a, %b"));
        assert_eq!(motive("%niter409.ncmp.7"), Some(Motive::EndsUnrolledLoop));
        assert_eq!(motive("%cmp.n888"), Some(Motive::PicksVectorLoop));
        assert_eq!([motive("%cmp.not"), motive("%cmp12.not"), motive("%bound1")], [None; 3]);
    }
}
