//! The names that LLVM's command line gives its passes. Its logs name the optimiser's by their classes.

/// Those that do not follow from the class's name.
const IRREGULAR: [(&str, &str); 20] = [
    ("SimplifyCFGPass", "simplifycfg"),
    ("InstCombinePass", "instcombine"),
    ("InstSimplifyPass", "instsimplify"),
    ("AggressiveInstCombinePass", "aggressive-instcombine"),
    ("CorrelatedValuePropagationPass", "correlated-propagation"),
    ("InlinerPass", "inline"),
    ("AlwaysInlinerPass", "always-inline"),
    ("IndVarSimplifyPass", "indvars"),
    ("LoopFullUnrollPass", "loop-unroll-full"),
    ("LoopIdiomRecognizePass", "loop-idiom"),
    ("LoopInstSimplifyPass", "loop-instsimplify"),
    ("LoopSimplifyCFGPass", "loop-simplifycfg"),
    ("TailCallElimPass", "tailcallelim"),
    ("CallSiteSplittingPass", "callsite-splitting"),
    ("LowerExpectIntrinsicPass", "lower-expect"),
    ("GlobalOptPass", "globalopt"),
    ("MemCpyOptPass", "memcpyopt"),
    ("MergedLoadStoreMotionPass", "mldst-motion"),
    ("ReversePostOrderFunctionAttrsPass", "rpo-function-attrs"),
    ("ControlHeightReductionPass", "chr"),
];

pub fn command_line_name(logged: &str) -> String {
    if let Some((_, name)) = IRREGULAR.iter().find(|(class, _)| *class == logged) {
        return name.to_string();
    }
    let letters: Vec<_> = logged.trim_end_matches("Pass").chars().collect();
    let mut name = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let follows_word = at > 0 && letters[at - 1].is_lowercase();
        let ends_acronym =
            at > 0 && letters[at - 1].is_uppercase() && letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (follows_word || ends_acronym) {
            name.push('-');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_class_is_spelt_as_opt_takes_it() {
        let classes = ["SROAPass", "EarlyCSEPass", "SLPVectorizerPass", "SimpleLoopUnswitchPass", "x86-isel"];
        let names = ["sroa", "early-cse", "slp-vectorizer", "simple-loop-unswitch", "x86-isel"];
        assert_eq!(classes.map(super::command_line_name), names);
    }
}
