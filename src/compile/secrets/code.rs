//! A function of the optimised IR, as the operations that move values and addresses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds::Bounds;
use super::interval::Interval;
use crate::syntax::ir::outline::{Item, Outline, instructions, references, split_result, symbol_of};
use crate::syntax::ir::{Blocks, Module, atoms, fields, has_word, inside, split_metadata, split_type};
use crate::text::Span;

/// The parameters come first, then the instructions, and then the constants.
pub type Value = usize;

/// Their result is their argument, or tells nothing of the memory behind it.
const INTRINSICS_WITHOUT_ACCESS: [&str; 14] = [
    "lifetime.",
    "dbg.",
    "assume",
    "experimental.noalias.",
    "invariant.",
    "objectsize.",
    "prefetch",
    "ptrmask.",
    "threadlocal.address",
    "launder.",
    "strip.",
    "stacksave",
    "stackrestore",
    "is.constant.",
];

/// C's types that no other of them may alias.
const DISTINCT_TYPES: [&str; 6] = ["short", "int", "long", "long long", "float", "double"];

#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub address: Value,
    /// The most bytes that it touches.
    pub size: i64,
    /// Its type in the source, where the compiler relies on that.
    pub kind: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub enum Callee<'a> {
    /// With its `@`.
    Named(&'a str),
    Pointer(Value),
    /// An intrinsic, an atomic operation or inline assembly, which may read and write through its arguments.
    InPlace,
}

pub enum Operation<'a> {
    Parameter,
    Global(&'a str, Interval),
    Alloca,
    Allocate,
    Offset(Value, Interval),
    /// Its result is one of its operands, or holds them.
    Pick,
    /// Its result may be an address near one of its operands.
    Arithmetic,
    /// Its result is no address.
    Number,
    Load(Access<'a>),
    Store(Access<'a>, Value),
    Copy {
        to: Access<'a>,
        from: Access<'a>,
        is_exact: bool,
    },
    Compare([Access<'a>; 2]),
    Call(Callee<'a>, Vec<Argument>),
    Return,
}

#[derive(Clone, Copy)]
pub struct Argument {
    pub value: Value,
    pub is_an_address: bool,
    pub is_read_only: bool,
}

pub struct Code<'a> {
    pub parameter_count: usize,
    pub instruction_count: usize,
    /// Of each parameter and instruction.
    pub texts: Vec<&'a str>,
    pub operations: Vec<Operation<'a>>,
    pub operands: Vec<Vec<Value>>,
    pub blocks: Blocks<'a>,
    values: FxHashMap<&'a str, Value>,
    /// The numbers from which an address is made.
    address_parts: FxHashSet<Value>,
}

pub fn parameters_of<'a>(function: &Item<'a>) -> Vec<&'a str> {
    fields(inside(function.signature()[1])).collect()
}

/// The name that ends a parameter or an operand, with its sigil.
pub fn name_in(field: &str) -> &str {
    atoms(field).last().unwrap_or("")
}

fn is_a_pointer(kind: &str) -> bool {
    kind.starts_with("ptr") || kind.ends_with('*') || has_word(inside(kind), "ptr")
}

pub fn has_pointer_type(field: &str) -> bool {
    is_a_pointer(split_type(field).1)
}

impl<'a> Code<'a> {
    pub fn new(function: &Item<'a>, outline: &Outline<'a>, types: &Module) -> Self {
        let mut texts = parameters_of(function);
        let mut values: FxHashMap<_, _> = texts.iter().map(|parameter| name_in(parameter)).zip(0..).collect();
        let parameter_count = texts.len();
        let mut definitions = FxHashMap::default();
        for instruction in instructions(function.body()) {
            let (result, code) = split_result(instruction);
            values.insert(result, texts.len());
            definitions.insert(result, code);
            texts.push(instruction);
        }
        let blocks = Blocks::new(function.body());
        let bounds = Bounds { definitions: &definitions, blocks: &blocks };
        let constants = vec![Operation::Number];
        let mut reader = Reader { outline, types, bounds, values, first_constant: texts.len(), constants };
        let mut operations: Vec<_> = (0..parameter_count).map(|_| Operation::Parameter).collect();
        let mut operands = vec![Vec::new(); parameter_count];
        for instruction in &texts[parameter_count..] {
            let (code, metadata) = split_metadata(split_result(instruction).1);
            operands.push(reader.all_in(code));
            operations.push(reader.operation(code, metadata));
        }
        let Reader { values, mut constants, .. } = reader;
        operations.append(&mut constants);
        operands.resize(operations.len(), Vec::new());
        let instruction_count = texts.len() - parameter_count;
        let mut address_parts = FxHashSet::default();
        let makes_an_address =
            |value: &Value| texts[*value].contains("= inttoptr ") || texts[*value].contains("i8, ptr null, ");
        let mut waiting: Vec<_> = (0..texts.len()).filter(makes_an_address).collect();
        while let Some(value) = waiting.pop() {
            if address_parts.insert(value) && !matches!(operations[value], Operation::Load(_) | Operation::Call(..)) {
                waiting.extend(&operands[value]);
            }
        }
        Self { parameter_count, instruction_count, texts, operations, operands, blocks, values, address_parts }
    }

    pub fn may_become_an_address(&self, value: Value) -> bool {
        self.address_parts.contains(&value) || has_pointer_type(split_result(self.texts[value]).1)
    }

    pub fn instructions(&self) -> std::ops::Range<Value> {
        self.parameter_count..self.parameter_count + self.instruction_count
    }

    pub fn opcode(&self, instruction: Value) -> &'a str {
        split_result(self.texts[instruction]).1.split(' ').next().unwrap_or("")
    }

    /// The operand that an instruction's first field names, such as a select's condition.
    pub fn first_operand(&self, instruction: Value) -> Option<Value> {
        self.values.get(name_in(fields(split_result(self.texts[instruction]).1).next()?)).copied()
    }

    /// The symbol that an instruction calls by its name.
    pub fn callee(&self, instruction: Value) -> Option<String> {
        let (callee, _) = split_call(split_result(self.texts[instruction]).1)?;
        if callee.starts_with('@') { Some(symbol_of(callee)) } else { None }
    }

    /// Whether a value is an address by its type.
    pub fn is_an_address(&self, value: Value) -> bool {
        match self.operations[value] {
            Operation::Global(..) | Operation::Alloca | Operation::Allocate | Operation::Offset(..) => true,
            Operation::Parameter | Operation::Load(_) | Operation::Pick | Operation::Call(..) => {
                has_pointer_type(split_result(self.texts[value]).1)
            }
            _ => false,
        }
    }

    /// Whether it combines tests, or jumps on such a value. Those may be of several lines, and it has the location of one.
    pub fn joins_tests(&self, instruction: Value) -> bool {
        let (result, code) = split_result(self.texts[instruction]);
        match self.opcode(instruction) {
            "br" | "freeze" => {
                self.operands[instruction].iter().any(|it| self.instructions().contains(it) && self.joins_tests(*it))
            }
            "and" | "or" | "xor" | "select" | "phi" => split_type(code).1 == "i1",
            _ => result.starts_with("%or.cond"),
        }
    }

    pub fn block_of(&self, instruction: Value) -> usize {
        self.blocks.holding(self.texts[instruction])
    }
}

struct Reader<'r, 'a> {
    outline: &'r Outline<'a>,
    types: &'r Module,
    bounds: Bounds<'r, 'a>,
    values: FxHashMap<&'a str, Value>,
    first_constant: Value,
    /// The first stands for every constant that is no address.
    constants: Vec<Operation<'a>>,
}

impl<'a> Reader<'_, 'a> {
    fn global(&mut self, mut name: &'a str, mut offsets: Interval) -> Value {
        if let Some(alias) =
            self.outline.get(name).filter(|item| item.text.starts_with('@') && has_word(item.text, "alias"))
        {
            name = references(alias.text).filter(|it| it.starts_with('@')).nth(1).unwrap_or(name);
            offsets = if alias.text.contains("getelementptr") { Interval::ANY } else { offsets };
        }
        self.constants.push(Operation::Global(name, offsets));
        self.first_constant + self.constants.len() - 1
    }

    fn all_in(&mut self, code: &'a str) -> Vec<Value> {
        let has_offsets = code.contains("getelementptr") || code.contains("ptrtoint (");
        let offsets = if has_offsets { Interval::ANY } else { Interval::point(0) };
        let callee = split_call(code).map(|(callee, _)| callee.as_ptr());
        let mut operands = Vec::new();
        for name in references(code) {
            if !name.starts_with('@') {
                operands.extend(self.values.get(name));
            } else if Some(name.as_ptr()) != callee {
                operands.push(self.global(name, offsets));
            }
        }
        operands
    }

    /// The one that a field ends in.
    fn operand(&mut self, field: &'a str) -> Value {
        let last = name_in(field);
        if !last.is_empty()
            && let Some(&value) = self.values.get(last)
        {
            return value;
        }
        let Some(name) = references(last).find(|name| name.starts_with('@')) else { return self.first_constant };
        let offsets = match fields(inside(last)).collect::<Vec<_>>()[..] {
            _ if last == name => Interval::point(0),
            ["i8", base, bytes] if name_in(base) == name => self.bounds.of(bytes),
            _ => Interval::ANY,
        };
        self.global(name, offsets)
    }

    fn operation(&mut self, code: &'a str, metadata: &'a str) -> Operation<'a> {
        let field = |at: usize| fields(code).nth(at).unwrap_or("");
        let is_atomic = code.contains(" atomic ");
        match code.split(' ').next().unwrap_or("") {
            "alloca" => Operation::Alloca,
            "getelementptr" => Operation::Offset(self.operand(field(1)), self.offsets(code).unwrap_or(Interval::ANY)),
            "load" => Operation::Load(self.access(field(0), field(1), is_atomic, metadata)),
            "store" => Operation::Store(self.access(field(0), field(1), is_atomic, metadata), self.operand(field(0))),
            "ret" => Operation::Return,
            "call" | "tail" | "musttail" | "notail" | "invoke" | "callbr" => self.call(code),
            "atomicrmw" | "cmpxchg" | "va_arg" => {
                let argument = |value| Argument { value, is_an_address: true, is_read_only: false };
                Operation::Call(Callee::InPlace, self.all_in(code).into_iter().map(argument).collect())
            }
            "phi" | "select" | "freeze" | "bitcast" | "addrspacecast" | "ptrtoint" | "inttoptr" | "insertvalue"
            | "extractvalue" | "insertelement" | "extractelement" | "shufflevector" => Operation::Pick,
            "add" | "sub" | "and" | "or" | "xor" => Operation::Arithmetic,
            _ => Operation::Number,
        }
    }

    fn access(&mut self, typed: &'a str, address: &'a str, is_atomic: bool, metadata: &'a str) -> Access<'a> {
        // The ordering follows an atomic's address.
        let address = if is_atomic { address.rsplit_once(' ').map_or(address, |(start, _)| start) } else { address };
        let address = address.split(" syncscope(").next().unwrap_or(address);
        let size = self.types.extent(split_type(typed).1).map_or(i64::MAX, |extent| extent.bytes as i64);
        Access { address: self.operand(address), size, kind: self.source_type(metadata) }
    }

    fn source_type(&self, metadata: &'a str) -> Option<&'a str> {
        let tag = self.outline.get(references(metadata.split_once("!tbaa ")?.1).next()?)?;
        let accessed = self.outline.get(references(tag.text).nth(2)?)?;
        accessed.text.split('"').nth(1).filter(|name| DISTINCT_TYPES.contains(name))
    }

    fn offsets(&self, code: &'a str) -> Option<Interval> {
        let indices: Vec<_> = fields(code).skip(2).map(|index| self.bounds.of(index)).collect();
        let known = indices.iter().map(|index| index.only_value().map(i128::from));
        let (constant, strides) = self.types.displacement(split_type(fields(code).next()?).1, known)?;
        let mut offsets = Interval::point(constant.try_into().ok()?);
        for (index, stride) in indices.iter().filter(|index| index.only_value().is_none()).zip(strides) {
            let low = if has_word(code, "nuw") { index.low.max(0) } else { index.low };
            offsets = offsets.plus(Interval { low, ..*index }.times(stride.try_into().ok()?));
        }
        Some(offsets)
    }

    fn call(&mut self, code: &'a str) -> Operation<'a> {
        let (callee, given) = split_call(code).unwrap_or_default();
        let given: Vec<_> = fields(inside(given)).collect();
        if let Some(known) = self.known_call(callee, &given) {
            return known;
        }
        let declared = self.outline.get(callee).filter(|item| item.text.starts_with("declare "));
        let declared = declared.map(parameters_of).unwrap_or_default();
        let mut arguments = Vec::new();
        for (at, &field) in given.iter().enumerate() {
            let is_cast = self.bounds.definitions.get(name_in(field)).is_some_and(|it| it.starts_with("ptrtoint "));
            let attributes = [field, declared.get(at).copied().unwrap_or("")];
            arguments.push(Argument {
                value: self.operand(field),
                is_an_address: is_cast || has_pointer_type(field),
                is_read_only: attributes.iter().any(|it| has_word(it, "readonly") || has_word(it, "byval")),
            });
        }
        let is_assembly = callee.starts_with('"');
        let callee = match callee.as_bytes() {
            _ if is_assembly && is_empty_assembly(code) => return Operation::Pick,
            _ if is_assembly || callee.starts_with("@llvm.") => Callee::InPlace,
            [b'@', ..] => Callee::Named(callee),
            _ => Callee::Pointer(self.operand(callee)),
        };
        Operation::Call(callee, arguments)
    }

    /// These functions are known to treat all data alike, whoever provides them.
    fn known_call(&mut self, callee: &'a str, given: &[&'a str]) -> Option<Operation<'a>> {
        let intrinsic = callee.strip_prefix("@llvm.");
        if intrinsic.is_some_and(|name| INTRINSICS_WITHOUT_ACCESS.iter().any(|start| name.starts_with(start))) {
            return Some(Operation::Arithmetic);
        }
        if intrinsic.is_none() && self.outline.get(callee).is_some_and(|item| item.text.starts_with("define ")) {
            return None;
        }
        let name = intrinsic.map_or(callee.get(1..)?, |name| name.split('.').next().unwrap_or(name));
        let name = name.strip_suffix("_chk").map_or(name, |name| name.trim_start_matches('_'));
        let mut access = |address: usize, length: usize| {
            let length = self.bounds.of(given.get(length)?);
            let size = if length.low < 0 { i64::MAX } else { length.high };
            Some((
                Access { address: self.operand(given.get(address)?), size, kind: None },
                length.only_value().is_some(),
            ))
        };
        Some(match name {
            "memcpy" | "memmove" => {
                let ((to, is_exact), (from, _)) = (access(0, 2)?, access(1, 2)?);
                Operation::Copy { to, from, is_exact }
            }
            "memset" => Operation::Store(access(0, 2)?.0, self.operand(given.get(1)?)),
            "bzero" | "explicit_bzero" | "sodium_memzero" | "OPENSSL_cleanse" | "mbedtls_platform_zeroize" => {
                Operation::Store(access(0, 1)?.0, self.first_constant)
            }
            "memcmp" | "bcmp" => Operation::Compare([access(0, 2)?.0, access(1, 2)?.0]),
            "malloc" | "calloc" | "aligned_alloc" | "free" | "_Znwm" | "_Znam" | "_ZdlPv" | "_ZdaPv" | "_ZdlPvm" => {
                Operation::Allocate
            }
            _ if ["__rust_alloc", "__rust_alloc_zeroed", "__rust_dealloc"].iter().any(|end| name.ends_with(end)) => {
                Operation::Allocate
            }
            _ => return None,
        })
    }
}

/// The callee, and the arguments in their brackets. Inline assembly gives its constraints as the callee.
pub fn split_call(code: &str) -> Option<(&str, &str)> {
    if !["call ", "tail ", "musttail ", "notail ", "invoke ", "callbr "].iter().any(|start| code.starts_with(start)) {
        return None;
    }
    let touches = |one: &str, next: &str| Span::of(code, one).end == Span::of(code, next).start;
    let is_a_call = |&(callee, arguments): &(&str, &str)| {
        callee.starts_with(['@', '%', '"', '(']) && arguments.starts_with('(') && touches(callee, arguments)
    };
    atoms(code).zip(atoms(code).skip(1)).find(is_a_call)
}

/// It has no instruction, so it hands its operands on as they are.
fn is_empty_assembly(code: &str) -> bool {
    let text = code.split_once(" asm ").and_then(|(_, rest)| rest.split('"').nth(1)).unwrap_or("?").trim();
    text.is_empty() || text.starts_with("/*") && text.find("*/") == Some(text.len() - 2)
}
