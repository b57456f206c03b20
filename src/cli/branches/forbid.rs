//! `branches --forbid`: the jumps that some code must not have.

use crate::compile::Branch;
use crate::driver::Compilation;
use crate::engine::Scope;
use crate::model::Form;
use crate::render::branches::list_line;
use crate::text::{Diagnostic, demangle, plural, printable};

/// A line for each jump in `scope`, and for each place where one cannot be ruled out.
pub fn offences(compilation: &Compilation, branches: &[&Branch], scope: &Scope) -> Result<Vec<String>, Diagnostic> {
    let is_offence = |form: Form| form == Form::Branch || form == Form::Unknown;
    let offenders = branches.iter().filter(|branch| is_offence(branch.form()));
    let mut lines: Vec<_> =
        offenders.map(|branch| list_line(branch, compilation.file(&branch.location.path).as_deref())).collect();
    let copies = || branches.iter().flat_map(|branch| &branch.copies);
    // The user's own assembly has the last word, whatever has been followed.
    for (function, jumps) in compilation.jumps_by_function(scope)? {
        let cause = match jumps {
            _ if copies().any(|copy| copy.symbol == function.symbol && is_offence(copy.form)) => continue,
            Some(0) => continue,
            Some(jumps) => {
                format!("has {}, such as in inline assembly, that no branch accounts for", plural(jumps, "jump"))
            }
            None if scope.function.is_none() && !function.is_final => continue,
            None if function.is_final => "has no code to read in this compile".into(),
            None => "has no code of its own, so name a function that it is inlined into".into(),
        };
        let place = function.location.as_ref().map_or(compilation.source.name().into(), ToString::to_string);
        lines.push(printable(&format!("{place}: unknown: {} {cause}", demangle(&function.symbol))).into_owned());
    }
    Ok(lines)
}
