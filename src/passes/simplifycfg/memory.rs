//! Proving that a load cannot fault.

use super::Context;
use crate::syntax::ir::{Id, Op, Operand, Val, atoms, fields, has_word, number_after, split_type};

/// LLVM gives up on a longer chain of addresses too.
const DEEPEST: u32 = 16;

const MOST_POINTERS: usize = 64;

/// How many bytes can be read at a pointer, and how it is aligned.
#[derive(Clone, Copy)]
struct Readable {
    bytes: u64,
    alignment: u64,
}

impl<'a> Context<'_, 'a> {
    pub(super) fn load_hazard(self, load: Id) -> Option<&'static str> {
        let (graph, unproven) = (self.graph, "reads memory that is not known to be readable");
        let Some((pointer, extent)) =
            graph.operands(load).first().copied().zip(graph.module.extent(graph.first_type(load)))
        else {
            return Some(unproven);
        };
        match self.readable(pointer.value, 0, &mut Vec::new()).filter(|readable| readable.bytes >= extent.bytes) {
            None => Some(unproven),
            Some(readable)
                if readable.alignment < number_after(graph.text(load), "align").unwrap_or(extent.alignment) =>
            {
                Some("reads memory that is not known to be aligned")
            }
            Some(_) => None,
        }
    }

    fn readable(self, pointer: Val<'a>, depth: u32, seen: &mut Vec<Val<'a>>) -> Option<Readable> {
        // LLVM gives up on a pointer that it meets twice, as in a select between two fields of one object.
        if depth >= DEEPEST || seen.len() >= MOST_POINTERS || seen.contains(&pointer) {
            return None;
        }
        seen.push(pointer);
        let (graph, module) = (self.graph, self.graph.module);
        let id = match pointer {
            Val::Const(text) => return self.readable_at_constant(text, depth, seen),
            Val::Local(id) => id,
        };
        let (node, operands) =
            (&graph[id], if graph[id].op == Op::Parameter { Default::default() } else { graph.operands(id) });
        match (node.op, &operands[..]) {
            (Op::Parameter, _) => self.promised(graph.text(id)),
            (Op::Call, _) => self.promised(graph.call_parts(id)[0]),
            (Op::Load, _) => {
                let number = |kind| {
                    split_type(module.node(graph.attachment(id, kind)?)?.split_once('{')?.1)
                        .2
                        .trim_end_matches([' ', '}'])
                        .parse()
                        .ok()
                };
                Some(Readable { bytes: number("dereferenceable")?, alignment: number("align").unwrap_or(1) })
            }
            (Op::Alloca, count) => {
                let extent = module.extent(graph.first_type(id))?;
                if count.first().is_some_and(|count| count.integer() != Some(1)) {
                    return None;
                }
                let alignment = number_after(graph.text(id), "align").unwrap_or(extent.alignment);
                Some(Readable { bytes: extent.bytes, alignment })
            }
            (Op::Cast, [source]) if matches!(graph.word(id), "bitcast" | "addrspacecast") => {
                self.readable(source.value, depth + 1, seen)
            }
            (Op::Select, [_, one, other]) if self.release >= 13 => {
                let (one, other) =
                    (self.readable(one.value, depth + 1, seen)?, self.readable(other.value, depth + 1, seen)?);
                Some(Readable { bytes: one.bytes.min(other.bytes), alignment: one.alignment.min(other.alignment) })
            }
            (Op::Address, operands) => self.displaced(graph.first_type(id), operands, depth, seen),
            _ => None,
        }
    }

    fn displaced(self, kind: &str, operands: &[Operand<'a>], depth: u32, seen: &mut Vec<Val<'a>>) -> Option<Readable> {
        let (base, indices) = operands.split_first()?;
        let (offset, strides) = self.graph.module.displacement(kind, indices.iter().map(Operand::integer))?;
        if !strides.is_empty() {
            return None;
        }
        let offset = u64::try_from(offset).ok()?;
        let readable = self.readable(base.value, depth + 1, seen)?;
        Some(Readable {
            bytes: readable.bytes.checked_sub(offset)?,
            alignment: readable.alignment.min(1 << offset.trailing_zeros().min(62)),
        })
    }

    fn readable_at_constant(self, text: &'a str, depth: u32, seen: &mut Vec<Val<'a>>) -> Option<Readable> {
        let module = self.graph.module;
        if let Some(definition) = module.global(text) {
            let keyword = atoms(definition).find(|atom| matches!(*atom, "global" | "constant"))?;
            let extent = module.extent(split_type(definition.split_once(keyword)?.1).1)?;
            let alignment = number_after(definition, "align").unwrap_or(extent.alignment);
            let may_be_null = has_word(definition, "extern_weak");
            return if may_be_null { None } else { Some(Readable { bytes: extent.bytes, alignment }) };
        }
        let list = atoms(text).last()?.strip_prefix('(')?.strip_suffix(')')?;
        let operand = |field: &'a str| Operand { kind: split_type(field).1, value: Val::Const(split_type(field).2) };
        match (atoms(text).next()?, fields(list).map(operand).collect::<Vec<_>>().split_first()?) {
            ("getelementptr", (source, operands)) => self.displaced(source.kind, operands, depth, seen),
            ("bitcast" | "addrspacecast", _) => {
                self.readable(Val::Const(split_type(list).2.rsplit_once(" to ")?.0), depth + 1, seen)
            }
            _ => None,
        }
    }

    /// What a parameter's or a result's attributes promise.
    fn promised(self, attributes: &str) -> Option<Readable> {
        let passed = || {
            let kind = atoms(attributes).skip_while(|atom| !matches!(*atom, "byval" | "byref" | "sret")).nth(1)?;
            Some(self.graph.module.extent(kind.strip_prefix('(')?.strip_suffix(')')?)?.bytes)
        };
        let is_nonnull = has_word(attributes, "nonnull");
        let unless_null = || if is_nonnull { number_after(attributes, "dereferenceable_or_null") } else { None };
        let bytes = number_after(attributes, "dereferenceable").or_else(passed).or_else(unless_null)?;
        // Up to 10 a pointer with no stated alignment was taken to have its type's.
        let pointee = if self.release <= 10 { split_type(attributes).1.strip_suffix('*') } else { None };
        let typed = || Some(self.graph.module.extent(pointee?)?.alignment);
        Some(Readable { bytes, alignment: number_after(attributes, "align").or_else(typed).unwrap_or(1) })
    }
}
