//! From the names that the user wrote to the functions and parameters of the IR.

use super::code::{has_pointer_type, name_in, parameters_of, split_call};
use crate::model::base_name;
use crate::syntax::debug_info::{Nodes, number, string};
use crate::syntax::ir::outline::{Item, Outline, instructions, references, split_result};
use crate::syntax::ir::{fields, has_word, inside};
use crate::text::demangle;

/// A function of the source, as debug info knows it wherever it is inlined: by its file, line and name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Written(String, u32, String);

impl Written {
    pub fn of<'a>(subprogram: &'a str, outline: &Outline<'a>) -> Option<Self> {
        let file = string(outline.file_of(subprogram)?, "filename")?;
        Some(Self(file, number(subprogram, "line").unwrap_or(0), string(subprogram, "name")?))
    }
}

/// The spellings by which the user may name a function.
pub struct Spellings([String; 3]);

impl Spellings {
    pub fn of(symbol: &str) -> Self {
        let symbol = base_name(symbol);
        let symbol = symbol.strip_suffix(".specialized").unwrap_or(symbol);
        let demangled = demangle(symbol);
        Self([symbol.into(), plain_path(&demangled), demangled.into()])
    }

    /// The end of its path is enough.
    pub fn has(&self, name: &str) -> bool {
        let [_, path, _] = &self.0;
        self.0.iter().any(|it| it == name) || path.strip_suffix(name).is_some_and(|start| start.ends_with("::"))
    }

    pub fn path(&self) -> &str {
        &self.0[1]
    }
}

/// Without its result, its parameters and its generic arguments. `<T as Trait>::f` is `T::f`.
fn plain_path(name: &str) -> String {
    let name = name.replace("(anonymous namespace)::", "");
    let name = match name.strip_prefix('<').and_then(|rest| rest.rsplit_once(">::")) {
        Some((owner, function)) => format!("{}::{function}", owner.split(" as ").next().unwrap_or(owner)),
        None => name,
    };
    let (mut path, mut depth) = (String::new(), 0usize);
    for c in name.chars() {
        match c {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            '(' => break,
            ' ' => path.clear(),
            _ => path.push(c),
        }
    }
    path.trim_end_matches(':').replace("::::", "::")
}

/// A parameter of the front end's IR.
#[derive(Clone)]
pub struct Parameter {
    pub position: usize,
    /// With its `%`.
    pub name: String,
    /// That of the source's parameter, of which it may be a part.
    pub written_name: String,
    pub is_a_pointer: bool,
    /// It is a reference, or the address of a structure that is passed by value, so its name stands for the memory.
    pub is_a_copy: bool,
}

/// From `%key.coerce0`, `%slice.1` or `%key.addr`. None for a number.
fn written_name(name: &str) -> Option<&str> {
    let name = name.get(1..)?.trim_matches('"').split('.').next()?;
    if name.starts_with(|c: char| c.is_ascii_digit()) { None } else { Some(name) }
}

/// A parameter that is changed or taken apart has only a number, and is copied at once to a variable with its name.
fn name_of_its_copy<'a>(function: &Item<'a>, mut value: &'a str) -> Option<&'a str> {
    for instruction in instructions(function.body()).take_while(|instruction| !instruction.starts_with("br ")) {
        let (result, code) = split_result(instruction);
        let call = split_call(code).filter(|(callee, _)| callee.starts_with("@llvm.memcpy"));
        let operands: Vec<_> = fields(call.map_or(code, |(_, arguments)| inside(arguments))).map(name_in).collect();
        value = match operands[..] {
            [from, to, ..] if code.starts_with("store ") && from == value => to,
            [to, from, ..] if call.is_some() && from == value => to,
            _ if code.starts_with("trunc ") && references(code).any(|name| name == value) => result,
            _ => continue,
        };
        if let Some(name) = written_name(value) {
            return Some(name);
        }
    }
    None
}

/// Those that the source has a name for.
pub fn named_parameters<'a>(function: &Item<'a>, is_of_clang: bool) -> Vec<Parameter> {
    let named = |(position, text): (usize, &'a str)| {
        let name = name_in(text);
        let written_name = written_name(name).or_else(|| name_of_its_copy(function, name))?;
        let is_the_result = has_word(text, "sret") || !name.starts_with('%');
        let is_a_pointer = has_pointer_type(text);
        // clang gives every parameter a variable, unless its caller has made one.
        let has_no_variable = !function.body().contains(&format!("store ptr {name}, ")) && !name.contains('.');
        let is_a_copy = has_word(text, "byval") || has_word(text, "dereferenceable") || is_of_clang && has_no_variable;
        let parameter =
            Parameter { position, name: name.into(), written_name: written_name.into(), is_a_pointer, is_a_copy };
        if is_the_result { None } else { Some(parameter) }
    };
    parameters_of(function).into_iter().enumerate().filter_map(named).collect()
}

impl Parameter {
    /// Where it is once the optimiser is done, which drops and splits those of a local function. None if that is not known.
    pub fn positions_in(&self, optimised: &Item<'_>, count_before: usize) -> Option<Vec<usize>> {
        let parameters = parameters_of(optimised);
        if !optimised.is_local() || written_name(&self.name).is_none() {
            return if parameters.len() == count_before { Some(vec![self.position]) } else { None };
        }
        let is_it = |name: &str| {
            name.strip_prefix(&self.name)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with(".val") && rest.starts_with('.'))
        };
        let found: Vec<_> = (0..parameters.len()).filter(|&at| is_it(name_in(parameters[at]))).collect();
        let all_have_names = parameters.iter().all(|parameter| written_name(name_in(parameter)).is_some());
        if found.is_empty() && !all_have_names { None } else { Some(found) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_goes_by_its_path_without_types() {
        assert_eq!(plain_path("unsigned int ct::pick<unsigned int>(unsigned int, bool)"), "ct::pick");
        assert_eq!(plain_path("<ct::Word<u32> as ct::Select>::pick"), "ct::Word::pick");
        assert_eq!(plain_path("ct::pick::<u8>"), "ct::pick");
        assert!(Spellings::of("_ZN2ct4pickEj").has("pick"));
        assert!(!Spellings::of("_ZN2ct6unpickEj").has("pick"));
    }
}
