//! What an instruction does to integers and addresses, in a form that can be run.

use super::lex::{atoms, call_arguments, fields, has_word, inside, split_metadata, split_type};
use super::outline::{Outline, opcode, references, split_result};
use super::{Module, phi_entries};

/// The width that is given to an address, and to any other value that is no integer.
pub const ADDRESS_BITS: u32 = 64;

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// With its `%`.
    Local(&'a str),
    /// With its `@`, and an offset in bytes.
    Global(&'a str, i64),
    /// As it is written, so a negative one has all its upper bits set.
    Number(u128),
    /// A floating-point constant, as it is spelt.
    Float(&'a str),
    Other,
}

#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub source: Source<'a>,
    pub bits: u32,
}

/// The bytes of a member, or of an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bytes {
    pub offset: i64,
    pub size: i64,
}

/// From the first up to the second, which is left out. It may wrap.
pub type Bounds = [u128; 2];

pub enum Operation<'a> {
    Alloca,
    Load {
        address: Typed<'a>,
        size: i64,
    },
    Store {
        value: Typed<'a>,
        address: Typed<'a>,
        size: i64,
    },
    /// None for a distance that is not a constant.
    Offset {
        base: Typed<'a>,
        bytes: Option<i64>,
    },
    /// `memcpy`, or with no `from` a `memset`.
    Copy {
        to: Typed<'a>,
        from: Option<Typed<'a>>,
        size: Typed<'a>,
    },
    Arithmetic {
        opcode: &'a str,
        operands: [Typed<'a>; 2],
    },
    Compare {
        predicate: &'a str,
        operands: [Typed<'a>; 2],
    },
    CompareFloats {
        predicate: &'a str,
        operands: [Typed<'a>; 2],
    },
    /// Its result is the same number as its operand.
    Same(Typed<'a>),
    SignExtend(Typed<'a>),
    Truncate(Typed<'a>),
    Select {
        condition: Typed<'a>,
        values: [Typed<'a>; 2],
    },
    /// Each value with the label that it comes from.
    Phi(Vec<(Typed<'a>, &'a str)>),
    Extract {
        whole: Typed<'a>,
        size: i64,
        member: Bytes,
    },
    Insert {
        whole: Typed<'a>,
        size: i64,
        value: Typed<'a>,
        member: Bytes,
    },
    Assume(Typed<'a>),
    /// Its callee has its `@`.
    Call {
        callee: Option<&'a str>,
        arguments: Vec<Typed<'a>>,
    },
    /// Its first successor is the default, and each case has one of the others. A `br` has the one case 0.
    Switch {
        tested: Typed<'a>,
        cases: Vec<u128>,
    },
    Return(Typed<'a>),
    /// Nothing is known of its result, and it changes no memory that is followed.
    Other,
}

pub struct Step<'a> {
    pub instruction: &'a str,
    pub result: &'a str,
    /// Of its result.
    pub bits: u32,
    /// What its metadata or its attributes say of its result.
    pub bounds: Option<Bounds>,
    pub operation: Operation<'a>,
}

pub struct StepReader<'m, 'a> {
    pub outline: &'m Outline<'a>,
    pub types: &'m Module,
}

/// None for a type that is neither an integer of at most 128 bits nor a pointer.
fn width_of(kind: &str) -> Option<u32> {
    if kind.starts_with("ptr") || kind.ends_with('*') {
        return Some(ADDRESS_BITS);
    }
    kind.strip_prefix('i')?.parse().ok().filter(|bits| (1..=128).contains(bits))
}

/// Of the first type in a text.
pub fn bits_in(text: &str) -> u32 {
    width_of(split_type(text).1).unwrap_or(ADDRESS_BITS)
}

fn number_in(text: &str) -> Option<u128> {
    match atoms(text).last()? {
        "true" => Some(1),
        "false" | "null" => Some(0),
        digits => digits.parse::<i128>().ok().map(i128::cast_unsigned),
    }
}

impl<'a> Source<'a> {
    /// The value that an operand ends in.
    pub fn of(text: &'a str) -> Self {
        let last = atoms(text).last().unwrap_or("");
        if last.starts_with('%') {
            return Self::Local(last);
        }
        if last.starts_with('@') {
            return Self::Global(last, 0);
        }
        if has_word(text, "getelementptr")
            && let ["i8", base, bytes] = fields(inside(last)).collect::<Vec<_>>()[..]
            && let (Self::Global(name, 0), Some(bytes)) = (Self::of(base), number_in(bytes))
        {
            return Self::Global(name, bytes as i64);
        }
        if let Some(digits) =
            text.rsplit(' ').next().filter(|it| it.contains("e+") || it.contains("e-") || it.starts_with("0x"))
        {
            return Self::Float(digits);
        }
        number_in(last).map_or(Self::Other, Self::Number)
    }
}

fn typed(text: &str) -> Typed<'_> {
    let (_, kind, value) = split_type(text);
    match (width_of(kind), Source::of(value)) {
        (None, Source::Number(_)) => Typed { source: Source::Other, bits: ADDRESS_BITS },
        (bits, source) => Typed { source, bits: bits.unwrap_or(ADDRESS_BITS) },
    }
}

/// Of a parameter, or of what a call returns.
pub fn bounds_in(attributes: &str) -> Option<Bounds> {
    let mut atoms = atoms(attributes);
    match atoms.find(|atom| ["nonnull", "dereferenceable", "range"].contains(atom))? {
        "range" => {
            let mut ends = fields(inside(atoms.next()?)).map(number_in);
            Some([ends.next()??, ends.next()??])
        }
        _ => Some([1, 0]),
    }
}

impl<'a> StepReader<'_, 'a> {
    pub fn read(&self, instruction: &'a str) -> Step<'a> {
        let (result, code) = split_result(instruction);
        let (code, metadata) = split_metadata(code);
        let opcode = opcode(code);
        let bits = match opcode {
            "icmp" | "fcmp" => 1,
            "getelementptr" | "alloca" | "extractvalue" => ADDRESS_BITS,
            "select" => bits_in(fields(code).nth(1).unwrap_or("")),
            "call" | "invoke" => bits_in(code),
            _ => bits_in(code.rsplit_once(" to ").map_or(code, |(_, kind)| kind)),
        };
        let bounds = match opcode {
            "load" => self.bounds_of_a_load(metadata),
            "call" | "invoke" => bounds_in(split_type(code).0),
            _ => None,
        };
        let operation = self.operation(opcode, code).unwrap_or(Operation::Other);
        let bits =
            if let Operation::Extract { member, .. } = operation { member.size.clamp(1, 16) as u32 * 8 } else { bits };
        Step { instruction, result, bits, bounds, operation }
    }

    fn bounds_of_a_load(&self, metadata: &str) -> Option<Bounds> {
        if metadata.contains("!nonnull ") {
            return Some([1, 0]);
        }
        let node = self.outline.get(references(metadata.split_once("!range ")?.1).next()?)?;
        let ends: Vec<_> = fields(inside(atoms(node.text).last()?)).map(number_in).collect::<Option<_>>()?;
        ends.try_into().ok()
    }

    fn size_of(&self, text: &str) -> Option<i64> {
        self.types.extent(split_type(text).1)?.bytes.try_into().ok()
    }

    fn operation(&self, opcode: &'a str, code: &'a str) -> Option<Operation<'a>> {
        let text = |at: usize| fields(code).nth(at);
        let operand = |at: usize| text(at).map(typed);
        let scalar = || width_of(split_type(code).1).and(operand(0));
        let pair = || scalar().zip(text(1)).map(|(left, right)| [left, Typed { source: Source::of(right), ..left }]);
        let cast =
            || code.rsplit_once(" to ").filter(|(_, kind)| width_of(kind).is_some()).map(|(from, _)| typed(from));
        let is_ordered = || has_word(code, "volatile") || has_word(code, "atomic");
        Some(match opcode {
            "alloca" => Operation::Alloca,
            "load" if !is_ordered() => Operation::Load { address: operand(1)?, size: self.size_of(code)? },
            "store" if !is_ordered() => {
                Operation::Store { value: operand(0)?, address: operand(1)?, size: self.size_of(code)? }
            }
            "getelementptr" => Operation::Offset { base: operand(1)?, bytes: self.distance(code) },
            "add" | "sub" | "mul" | "and" | "or" | "xor" | "shl" | "lshr" => {
                Operation::Arithmetic { opcode, operands: pair()? }
            }
            "icmp" => Operation::Compare { predicate: atoms(split_type(code).0).last()?, operands: pair()? },
            "fcmp" => {
                let predicate = atoms(split_type(code).0).last()?;
                let (left, right) = (operand(0)?, text(1)?);
                let right = Typed { source: Source::of(right), ..left };
                Operation::CompareFloats { predicate, operands: [left, right] }
            }
            "fpext" => Operation::Same(typed(code.rsplit_once(" to ")?.0)),
            "zext" | "ptrtoint" | "inttoptr" | "addrspacecast" => Operation::Same(cast()?),
            "bitcast" if code.ends_with('*') => Operation::Same(cast()?),
            "trunc" if has_word(code, "nuw") => Operation::Same(cast()?),
            "trunc" => Operation::Truncate(cast()?),
            "sext" => Operation::SignExtend(cast()?),
            "freeze" => Operation::Same(operand(0)?),
            "select" => Operation::Select { condition: scalar()?, values: [operand(1)?, operand(2)?] },
            "phi" => {
                let bits = bits_in(code);
                let entry = |(value, label)| (Typed { source: Source::of(value), bits }, label);
                Operation::Phi(phi_entries(code).map(entry).collect())
            }
            "extractvalue" => {
                Operation::Extract { whole: operand(0)?, size: self.size_of(code)?, member: self.member(code, 1)? }
            }
            "insertvalue" => Operation::Insert {
                whole: operand(0)?,
                size: self.size_of(code)?,
                value: operand(1)?,
                member: self.member(code, 2)?,
            },
            "call" | "invoke" => call(code)?,
            "br" if code.starts_with("br i1 ") => Operation::Switch { tested: operand(0)?, cases: vec![0] },
            "switch" => {
                let cases = code.lines().skip(1).filter_map(|case| number_in(case.split_once(',')?.0));
                Operation::Switch { tested: scalar()?, cases: cases.collect() }
            }
            "ret" => Operation::Return(operand(0)?),
            _ => return None,
        })
    }

    fn distance(&self, address: &str) -> Option<i64> {
        let indices = fields(address).skip(2).map(|index| number_in(index).map(u128::cast_signed));
        let (bytes, strides) = self.types.displacement(split_type(address).1, indices)?;
        if strides.is_empty() { bytes.try_into().ok() } else { None }
    }

    /// The one that an `extractvalue` or an `insertvalue` names in its last field, which is that at `position`.
    fn member(&self, code: &str, position: usize) -> Option<Bytes> {
        let [index] = fields(code).skip(position).collect::<Vec<_>>()[..] else { return None };
        let (offset, kind) = self.types.member(split_type(code).1, index.parse().ok()?)?;
        Some(Bytes { offset: offset.try_into().ok()?, size: self.size_of(kind)? })
    }
}

fn call(code: &str) -> Option<Operation<'_>> {
    let callee = atoms(code).find(|atom| atom.starts_with('@'));
    let arguments: Vec<_> = call_arguments(code).into_iter().flatten().map(typed).collect();
    let Some(intrinsic) = callee.and_then(|name| name.strip_prefix("@llvm.")) else {
        return Some(Operation::Call { callee, arguments });
    };
    Some(match (intrinsic.split('.').next()?, &arguments[..]) {
        ("expect", &[value, ..]) => Operation::Same(value),
        // Both ways of such a test compute the same.
        ("is", _) if intrinsic.starts_with("is.constant.") => {
            Operation::Same(Typed { source: Source::Number(0), bits: 1 })
        }
        ("assume", &[truth]) => Operation::Assume(truth),
        ("memcpy" | "memmove", &[to, from, size, ..]) => Operation::Copy { to, from: Some(from), size },
        ("memset", &[to, _, size, ..]) => Operation::Copy { to, from: None, size },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODULE: &str = "%pair = type { i8, i64 }\n!7 = !{i8 0, i8 3}\n";

    fn read(instruction: &'static str) -> Step<'static> {
        let outline = Outline::new(MODULE);
        StepReader { outline: &outline, types: &Module::of_types(&outline) }.read(instruction)
    }

    #[test]
    fn bounds_come_from_metadata_and_from_attributes() {
        assert_eq!(read("%a = load i8, ptr %p, align 1, !range !7, !noundef !1").bounds, Some([0, 3]));
        assert_eq!(read("%a = call noundef range(i32 1, 9) i32 @f(ptr nonnull %p)").bounds, Some([1, 9]));
        assert_eq!(read("%a = call ptr @f(ptr nonnull %p)").bounds, None);
    }

    #[test]
    fn an_address_has_a_distance_only_if_each_index_is_a_constant() {
        let distance = |code| match read(code).operation {
            Operation::Offset { bytes, .. } => bytes,
            _ => panic!("{code} is no address"),
        };
        assert_eq!(distance("%a = getelementptr inbounds %pair, ptr %p, i64 -1, i32 0"), Some(-12));
        assert_eq!(distance("%a = getelementptr inbounds nuw i8, ptr %p, i64 %n"), None);
    }

    #[test]
    fn what_may_change_or_has_lanes_is_not_followed() {
        let codes = ["%a = load volatile i32, ptr %p", "%a = add <2 x i8> %b, %c", "%a = icmp eq i256 %b, 0"];
        assert!(codes.into_iter().all(|code| matches!(read(code).operation, Operation::Other)));
    }
}
