//! The compares that LLVM's loop passes make, which are known by their names.

use crate::compile::conditionals::Conditional;
use crate::syntax::ir::outline::split_result;

/// What the vectoriser and the unroller call their tests of a loop's count and of its pointers.
const OWN_TESTS: [&str; 12] = [
    "%min.iters.check",
    "%min.epilog.iters.check",
    "%cmp.n",
    "%diff.check",
    "%bound0",
    "%bound1",
    "%stride.check",
    "%ident.check",
    "%lcmp.mod",
    "%niter.ncmp",
    "%epil.iter.cmp",
    "%prol.iter.cmp",
];

/// Whether the vectoriser or the unroller has made a compare. No written test is a part of it.
pub fn is_a_loop_pass_test(compare: &str) -> bool {
    let name = split_result(compare).0;
    let is_named = |own: &&str| name.strip_prefix(own).is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
    OWN_TESTS.iter().any(is_named)
}

pub fn has_only_loop_pass_tests(conditional: &Conditional<&str>) -> bool {
    let counts_vectors = |compare: &str| compare.contains("icmp eq ") && compare.contains(" %index.next");
    !conditional.compares.is_empty()
        && conditional.compares.iter().all(|compare| is_a_loop_pass_test(compare) || counts_vectors(compare))
}
