//! Exact costs for many stages from one run of `opt`, by putting their functions in one module.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Costs, StageText};
use crate::model::{Probe, ProbeOutput, Program, Settings};
use crate::passes;
use crate::syntax::ir::outline::{Item, Kind, Outline, instructions, rename_references};
use crate::syntax::ir::split_metadata;
use crate::text::{Diagnostic, Edit, Source, Span, apply_edits};

pub struct Pricing {
    all_stages: Box<dyn Program>,
    settings: Settings,
}

fn priced_name(stage: usize) -> String {
    format!("branchwise.stage.{stage}")
}

impl Pricing {
    pub fn new(stages: &[&mut StageText], settings: Settings) -> Result<Self, Diagnostic> {
        let mut shared = String::new();
        let mut functions = String::new();
        let mut numbered = BTreeMap::new();
        let mut seen = FxHashSet::default();
        for (at, stage) in stages.iter().enumerate() {
            let module = Outline::new(&stage.text);
            let priced = stage.section.function.as_deref().and_then(|symbol| module.function(symbol));
            for item in &module.items {
                let line = match item.kind {
                    Kind::Attributes | Kind::Metadata | Kind::NamedMetadata => continue,
                    _ if !seen.insert(if item.kind == Kind::Header { item.text } else { item.name }) => continue,
                    Kind::Function => with_attributes(&module, &item.declaration()),
                    // Its function is only declared here, and so has no blocks.
                    Kind::Global if item.text.contains("blockaddress(") => {
                        format!("{} = external global i8", item.name)
                    }
                    _ => with_attributes(&module, split_metadata(item.text.trim_end()).0),
                };
                match item.name.strip_prefix('@').map(str::parse::<u32>) {
                    Some(Ok(number)) => drop(numbered.insert(number, line)),
                    _ => shared.extend([line.trim_end(), "\n"]),
                }
            }
            if let Some(function) = priced {
                functions += &without_metadata(&module, function, &priced_name(at));
            }
        }
        // Globals without a name must come in the order of their numbers, and in older releases without a gap.
        for number in 0..numbered.keys().last().map_or(0, |last| last + 1) {
            shared += &numbered.remove(&number).unwrap_or_else(|| format!("@{number} = external global i8"));
            shared.push('\n');
        }
        let all_stages = passes::open(Source::new("the stages to price", shared + &functions).into(), None)?;
        Ok(Self { all_stages, settings })
    }

    pub fn probes(&self) -> Vec<Probe> {
        let mut probes =
            self.all_stages.real_pass().map_or(Vec::new(), |real_pass| real_pass.cost_probes(&self.settings));
        // A function may be declared here as an earlier stage knew it, which is all the same to a cost.
        for probe in &mut probes {
            probe.arguments.push("-disable-verify".into());
            probe.input = without_numbers(&probe.input);
        }
        probes
    }

    /// `stages` are those that it was made from, and `from` names who answered.
    pub fn store(&self, outputs: &[ProbeOutput], from: &str, stages: &mut [&mut StageText]) {
        let Some(real_pass) = self.all_stages.real_pass() else { return };
        let mut measured = real_pass.read_costs(&self.settings, outputs);
        for (at, stage) in stages.iter_mut().enumerate() {
            let values = measured.values.remove(&priced_name(at));
            stage.section.costs = values.map(|values| Costs { from: from.into(), llvm: self.settings.release, values });
        }
    }
}

/// To print an instruction that has a numbered value or attribute group, LLVM numbers its whole function again.
fn without_numbers(ir: &str) -> String {
    let module = Outline::new(ir);
    let is_a_number = |name: &str| name.starts_with('%') && name[1..].starts_with(|c: char| c.is_ascii_digit());
    // A first block with no label has a number that only its users show.
    let has_a_first_label = |item: &&Item<'_>| item.kind != Kind::Function || !item.body().starts_with(' ');
    // Types and values are spelt alike, so a numbered type is renamed everywhere or nowhere.
    let has_a_numbered_type = module.items.iter().any(|item| is_a_number(item.name));
    if has_a_numbered_type && !module.items.iter().all(|item| has_a_first_label(&item)) {
        return ir.into();
    }
    let named = |name: &str| match name {
        _ if is_a_number(name) => Some(format!("%branchwise.{}", &name[1..])),
        // No group is defined here.
        _ if name.starts_with('#') => Some(String::new()),
        _ => None,
    };
    let rename = |item: &Item<'_>| {
        let mut renamed = String::new();
        for line in rename_references(item.text, named).split_inclusive('\n') {
            if line.starts_with(|c: char| c.is_ascii_digit()) {
                renamed += "branchwise.";
            }
            renamed += line;
        }
        Edit::replace(Span::of(ir, item.text), renamed)
    };
    apply_edits(ir, Span::new(0, ir.len()), module.items.iter().filter(has_a_first_label).map(rename).collect())
}

/// Each stage numbers its attribute groups and metadata in its own way, so `line` gets the one and loses the other.
fn with_attributes(module: &Outline<'_>, line: &str) -> String {
    let line = match line.strip_prefix("declare !").and_then(|rest| rest.splitn(3, ' ').nth(2)) {
        Some(rest) => format!("declare {rest}"),
        None => line.into(),
    };
    let contents = |group: &str| {
        if !group.starts_with('#') {
            return None;
        }
        let (_, contents) = module.get(group)?.text.split_once('{')?;
        Some(contents.trim_end().trim_end_matches('}').into())
    };
    rename_references(&line, contents).into_owned()
}

/// Costs are stored by an instruction's text, so a call keeps its `#N`. LLVM ignores a group that is not defined.
fn without_metadata(module: &Outline<'_>, function: &Item<'_>, name: &str) -> String {
    let [_, parameters, rest] = function.signature();
    let rest = rest.split(" !").next().unwrap_or(rest).trim_end_matches('{');
    // A bare `comdat` takes its name from the function's.
    let rest = rest.split(' ').filter(|&word| word != "comdat").collect::<Vec<_>>().join(" ");
    let mut text = with_attributes(module, &format!("define {}@{name}{parameters}{rest} {{\n", function.result()));
    let body = function.body();
    let mut copied = 0;
    for instruction in instructions(body) {
        let span = Span::of(body, instruction).range();
        let (code, _) = split_metadata(instruction);
        let is_node = |name: &str| name.starts_with('!') && name[1..].starts_with(|c: char| c.is_ascii_digit());
        text.extend(body[copied..span.start].split_inclusive('\n').filter(|line| !line.contains("#dbg_")));
        text += &rename_references(code, |name| if is_node(name) { Some("!{}".into()) } else { None });
        copied = span.end;
    }
    text + "\n}\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_and_blocks_get_names_and_calls_lose_their_groups() {
        let ir = "define i32 @f() {\nentry:\n  %0 = call i32 @g() #3\n  br label %1\n1:\n  ret i32 %0\n}\n";
        let named = "define i32 @f() {\nentry:\n  %branchwise.0 = call i32 @g() \n  br label %branchwise.1\n\
                     branchwise.1:\n  ret i32 %branchwise.0\n}\n";
        assert_eq!(without_numbers(ir), named);
    }

    #[test]
    fn a_numbered_type_gets_a_name_wherever_it_stands() {
        let ir = "%0 = type { i32 }\ndeclare %0 @g()\ndefine void @f() {\nentry:\n  %0 = call %0 @g()\n  ret void\n}\n";
        assert_eq!(without_numbers(ir), ir.replace("%0", "%branchwise.0"));
    }
}
