//! What one instruction does on a path.

use rustc_hash::FxHashSet;

use super::memory::{members_of, read, write};
use super::numbers::{Numbers, mask};
use super::path::{Call, Fork, Path, Way};
use super::values::{Member, Object, Term, Terms, Value};
use crate::compile::survey::frames::{FrameId, Frames, FrontSite, Instance};
use crate::compile::survey::front::FrontFunction;
use crate::compile::survey::variables::Held;
use crate::syntax::ir::outline::references;
use crate::syntax::ir::steps::{ADDRESS_BITS, Bounds, Bytes, Operation, Source, Step, Typed, bits_in, bounds_in};
use crate::syntax::ir::{constant_bytes, fields, inside};

const DEEPEST_VALUE: usize = 24;

/// A copy or a constant of more bytes than this is not followed.
const LARGEST_VALUE: i64 = 256;

/// What all the paths of one optimised function share.
pub struct Shared<'r, 's, 'a> {
    pub frames: &'r mut Frames<'s, 'a>,
    /// The names of the functions that it still calls.
    pub callees: &'r FxHashSet<&'a str>,
    pub terms: Terms<'a>,
}

/// Reads and writes for one of a path's calls.
pub struct Evaluator<'p, 'r, 's, 'a> {
    shared: &'p mut Shared<'r, 's, 'a>,
    path: &'p mut Path<'s, 'a>,
    /// The position of that call.
    depth: usize,
    /// Through how many more values one from before the path's start may be followed back.
    patience: usize,
}

impl<'p, 'r, 's, 'a> Evaluator<'p, 'r, 's, 'a> {
    /// For the innermost call.
    pub fn new(shared: &'p mut Shared<'r, 's, 'a>, path: &'p mut Path<'s, 'a>) -> Self {
        Self { shared, depth: path.calls.len() - 1, path, patience: DEEPEST_VALUE }
    }

    pub fn carry_out(&mut self, step: &'s Step<'a>) -> Option<Fork<'a>> {
        let result = match &step.operation {
            Operation::Switch { tested, cases } => return Some(self.fork(step, *tested, cases)),
            Operation::Call { callee, arguments } => self.call(step, *callee, arguments)?,
            Operation::Return(value) => {
                self.give_back(*value);
                return None;
            }
            Operation::Load { address, size } => self.load(*address, *size, step.bits),
            Operation::Store { value, address, size } => {
                let value = self.value(*value);
                self.store(*address, *size, Some(value));
                return None;
            }
            Operation::Copy { to, from, size } => {
                self.copy(*to, *from, *size);
                return None;
            }
            Operation::Assume(truth) => {
                let truth = self.value(*truth);
                self.assume(&truth, &Numbers::only(1));
                return None;
            }
            _ if step.result.is_empty() => return None,
            _ => self.computed(step).unwrap_or_else(|| self.shared.terms.input(step.bits)),
        };
        self.define(step.result, result, step.bounds, step.bits);
        match step.operation {
            Operation::Select { condition, .. } => Some(self.fork(step, condition, &[0])),
            _ => None,
        }
    }

    fn call_here(&self) -> Call<'s, 'a> {
        self.path.calls[self.depth]
    }

    fn numbers(&self, value: &Value<'a>) -> Numbers {
        self.path.facts.numbers(&self.shared.terms, value)
    }

    fn assume(&mut self, value: &Value<'a>, numbers: &Numbers) {
        self.path.facts.assume(&self.shared.terms, value, numbers);
    }

    fn define(&mut self, name: &'a str, value: Value<'a>, bounds: Option<Bounds>, bits: u32) {
        if let Some([first, end]) = bounds {
            self.assume(&value, &Numbers::between(first, end.wrapping_sub(1), bits));
        }
        self.path.values.insert((self.call_here().frame, name), value);
    }

    fn value(&mut self, Typed { source, bits }: Typed<'a>) -> Value<'a> {
        let known = match source {
            Source::Number(number) => Some(Value::Number(number & mask(bits))),
            Source::Global(name, offset) => Some(Value::Address(Object::Global(name), offset)),
            Source::Float(digits) => Some(self.shared.terms.add(Term::Float(digits), bits)),
            Source::Local(name) => self.named(name),
            Source::Other => None,
        };
        known.unwrap_or_else(|| self.shared.terms.input(bits))
    }

    fn named(&mut self, name: &'a str) -> Option<Value<'a>> {
        let key = (self.call_here().frame, name);
        if let Some(value) = self.path.values.get(&key) {
            return Some(value.clone());
        }
        if self.patience > 0 {
            self.patience -= 1;
            self.define_earlier(name);
            self.patience += 1;
        }
        self.path.values.get(&key).cloned()
    }

    /// For a value that was computed before the path started.
    fn define_earlier(&mut self, name: &'a str) {
        let function = self.call_here().function;
        let Some(step) = function.step_named(name, self.shared.frames.front) else {
            return self.define_parameter(name);
        };
        let value = match step.operation {
            Operation::Load { address: Typed { source: Source::Local(variable), .. }, .. } => {
                self.held_by(variable, step.instruction, step.bits)
            }
            Operation::Phi(_) => None,
            _ => self.computed(step),
        };
        let value = value.unwrap_or_else(|| self.earlier(name, step.bits));
        self.define(name, value, step.bounds, step.bits);
    }

    fn define_parameter(&mut self, name: &'a str) {
        let mut parameters = fields(inside(self.call_here().function.parameters)).enumerate();
        let Some((position, parameter)) = parameters.find(|(_, it)| references(it).last() == Some(name)) else {
            return;
        };
        let given = self.depth.checked_sub(1).and_then(|caller| {
            let Operation::Call { arguments, .. } = &self.last_step_of(caller).operation else { return None };
            let argument = *arguments.get(position)?;
            Some(
                Evaluator { shared: self.shared, path: self.path, depth: caller, patience: self.patience }
                    .value(argument),
            )
        });
        let value = given.unwrap_or_else(|| self.earlier(name, bits_in(parameter)));
        self.define(name, value, bounds_in(parameter), bits_in(parameter));
    }

    fn earlier(&mut self, name: &'a str, bits: u32) -> Value<'a> {
        let frame = self.call_here().frame;
        self.shared.terms.add(Term::Earlier(frame, name), bits)
    }

    /// That of a caller is its call.
    fn last_step_of(&self, depth: usize) -> &'s Step<'a> {
        let call = self.path.calls[depth];
        &call.function.steps(call.block, self.shared.frames.front)[call.next - 1]
    }

    /// What a variable holds before an instruction that the path has not run up to. None if its address is taken.
    fn held_by(&mut self, variable: &'a str, instruction: &'a str, bits: u32) -> Option<Value<'a>> {
        let Call { frame, function, .. } = self.call_here();
        Some(match function.variables().held_by(variable, function.blocks.holding(instruction), instruction)? {
            Held::Stored(value) => self.value(Typed { source: Source::of(value), bits }),
            Held::AsAt(block) => self.shared.terms.add(Term::Variable(Object::Local(frame, variable), block), bits),
        })
    }

    /// None for an instruction whose result does not follow from its operands.
    fn computed(&mut self, step: &'s Step<'a>) -> Option<Value<'a>> {
        let (call, bits) = (self.call_here(), step.bits);
        match step.operation {
            Operation::Alloca => Some(Value::Address(Object::Local(call.frame, step.result), 0)),
            Operation::Offset { base, bytes } => Some(self.offset(base, bytes)),
            Operation::Arithmetic { opcode, operands } => {
                let operands = operands.map(|operand| self.value(operand));
                Some(self.shared.terms.arithmetic(opcode, operands, bits))
            }
            Operation::Compare { predicate, operands } => {
                let values = operands.map(|operand| self.value(operand));
                Some(self.shared.terms.compare(predicate, values, operands[0].bits))
            }
            Operation::CompareFloats { predicate, operands } => {
                let operands = operands.map(|operand| self.value(operand));
                Some(self.shared.terms.add(Term::Arithmetic(predicate, operands), bits))
            }
            Operation::Same(operand) => Some(self.value(operand)),
            Operation::SignExtend(operand) => {
                let value = self.value(operand);
                Some(self.shared.terms.add(Term::SignExtend(value, operand.bits), bits))
            }
            Operation::Truncate(operand) => {
                let value = self.value(operand);
                let fits = self.numbers(&value).ends().is_some_and(|(_, greatest)| greatest <= mask(bits));
                Some(if fits {
                    value
                } else {
                    self.shared.terms.arithmetic("and", [value, Value::Number(mask(bits))], bits)
                })
            }
            Operation::Select { condition, values } => {
                let (condition, values) = (self.value(condition), values.map(|value| self.value(value)));
                Some(match self.numbers(&condition).only_number() {
                    Some(truth) => values[usize::from(truth == 0)].clone(),
                    None => self.shared.terms.add(Term::Select(condition, values), bits),
                })
            }
            Operation::Phi(ref entries) => {
                let label = call.came_from.map(|block| call.function.blocks.labels[block]);
                let (value, _) = *entries.iter().find(|(_, from)| Some(*from) == label)?;
                self.path.has_short_circuited |= matches!(value.source, Source::Number(_));
                Some(self.value(value))
            }
            Operation::Extract { whole, size, member } => {
                let members = members_of(self.value(whole), size);
                read(&members, member, self.shared.frames.front.is_little_endian())
            }
            Operation::Insert { whole, size, value, member } => {
                let mut members = members_of(self.value(whole), size);
                write(&mut members, member, Some(self.value(value)));
                Some(Value::Members(members.into()))
            }
            _ => None,
        }
    }

    fn address(&mut self, pointer: Typed<'a>) -> Option<(Object<'a>, i64)> {
        match self.value(pointer) {
            Value::Address(object, offset) => Some((object, offset)),
            Value::Term(id) => Some((Object::Behind(id), 0)),
            Value::Number(_) | Value::Members(_) => None,
        }
    }

    fn offset(&mut self, base: Typed<'a>, bytes: Option<i64>) -> Value<'a> {
        match (self.address(base), bytes) {
            (Some((Object::Behind(id), offset)), Some(bytes)) if offset.wrapping_add(bytes) == 0 => Value::Term(id),
            (Some((object, offset)), Some(bytes)) => Value::Address(object, offset.wrapping_add(bytes)),
            (address, _) => {
                let (base, element) = (self.value(base), self.shared.terms.input(ADDRESS_BITS));
                if !self.numbers(&base).has(0) {
                    self.assume(&element, &Numbers::only(0).not(ADDRESS_BITS));
                }
                // A store to the element would not be seen to change the whole.
                if let Some((object, _)) = address {
                    self.path.memory.forget(object);
                }
                element
            }
        }
    }

    fn members(&mut self, object: Object<'a>) -> &mut Vec<Member<'a>> {
        let outline = &self.shared.frames.front.module.outline;
        let initial = || {
            let Object::Global(name) = object else { return Vec::new() };
            let bytes = outline.get(name).map(|global| constant_bytes(global.text, LARGEST_VALUE as usize));
            let member =
                |(byte, offset): (Option<u8>, i64)| Some((Bytes { offset, size: 1 }, Value::Number(byte?.into())));
            bytes.into_iter().flatten().zip(0..).filter_map(member).collect()
        };
        self.path.memory.members(object, initial)
    }

    fn stored(&mut self, object: Object<'a>, bytes: Bytes) -> Option<Value<'a>> {
        let is_little_endian = self.shared.frames.front.is_little_endian();
        read(self.members(object), bytes, is_little_endian)
    }

    fn load(&mut self, address: Typed<'a>, size: i64, bits: u32) -> Value<'a> {
        let Some((object, offset)) = self.address(address) else { return self.shared.terms.input(bits) };
        let bytes = Bytes { offset, size };
        if let Some(value) = self.stored(object, bytes) {
            return value;
        }
        let earlier = match (address.source, self.call_here().joined_at) {
            (Source::Local(variable), Some(start)) => self.held_by(variable, start, bits),
            _ => None,
        };
        let value = earlier.unwrap_or_else(|| self.shared.terms.input(bits));
        write(self.members(object), bytes, Some(value.clone()));
        value
    }

    fn store(&mut self, address: Typed<'a>, size: i64, value: Option<Value<'a>>) {
        if let Some((object, offset)) = self.address(address) {
            write(self.members(object), Bytes { offset, size }, value);
        }
    }

    fn copy(&mut self, to: Typed<'a>, from: Option<Typed<'a>>, size: Typed<'a>) {
        let size = match self.value(size) {
            Value::Number(size) if size <= LARGEST_VALUE as u128 => size as i64,
            _ => return self.store(to, i64::MAX, None),
        };
        let source = from.and_then(|from| self.address(from));
        let value = source.and_then(|(object, offset)| self.stored(object, Bytes { offset, size }));
        self.store(to, size, value);
    }

    /// None for a call that the path goes into.
    fn call(&mut self, step: &Step<'a>, callee: Option<&'a str>, arguments: &[Typed<'a>]) -> Option<Value<'a>> {
        let Some((frame, function)) = callee.and_then(|callee| self.inlined(step, callee)) else {
            for &argument in arguments {
                if let Value::Address(object, _) = self.value(argument) {
                    self.path.memory.forget(object);
                }
            }
            self.path.memory.forget_all_but_locals();
            return Some(self.shared.terms.input(step.bits));
        };
        self.path.calls.push(Call { frame, function, block: 0, next: 0, came_from: None, joined_at: None });
        None
    }

    fn inlined(&mut self, step: &Step<'a>, callee: &'a str) -> Option<(FrameId, &'s FrontFunction<'a>)> {
        let frames = &*self.shared.frames;
        let function = frames.front.named(callee)?;
        let call = FrontSite { frame: self.call_here().frame, site: frames.front.module.site_of(step.instruction)? };
        let has_code = frames.known_for(call, function).is_some_and(|frame| frames.frame(frame).has_code);
        if !has_code && self.shared.callees.contains(callee) {
            return None;
        }
        Some((self.shared.frames.of_call(call, function), function))
    }

    fn give_back(&mut self, value: Typed<'a>) {
        let (value, frame) = (self.value(value), self.call_here().frame);
        self.path.calls.pop();
        // The call may be made again.
        self.path.values.retain(|(other, _), _| *other != frame);
        if let Some(caller) = self.depth.checked_sub(1) {
            self.depth = caller;
            let call = self.last_step_of(caller);
            self.define(call.result, value, call.bounds, call.bits);
        }
    }

    fn fork(&mut self, step: &Step<'a>, tested: Typed<'a>, cases: &[u128]) -> Fork<'a> {
        let Call { frame, function, block, .. } = self.call_here();
        let is_a_select = matches!(step.operation, Operation::Select { .. });
        let (value, bits) = (self.value(tested), tested.bits);
        let possible = self.numbers(&value);
        let cases = cases.iter().map(|case| (case & mask(bits), case & mask(bits)));
        let default = Numbers::of(cases.clone()).not(bits);
        let mut ways = Vec::<Way>::new();
        for (position, numbers) in std::iter::once(default).chain(cases.map(|case| Numbers::of([case]))).enumerate() {
            let successors = &function.blocks.successors[block];
            let block = if is_a_select { None } else { successors.get(position).copied() };
            let numbers = numbers.and(&possible);
            // The default of an exhaustive `match` is never taken.
            if numbers.is_empty()
                || block.is_some_and(|it| {
                    function.blocks.code(it).next().is_some_and(|first| first.starts_with("unreachable"))
                })
            {
                continue;
            }
            match ways.iter_mut().find(|way| block.is_some() && way.block == block) {
                Some(way) => way.numbers = way.numbers.or(&numbers),
                None => ways.push(Way {
                    position: successors.iter().position(|&it| Some(it) == block).unwrap_or(position),
                    fails: block.is_some_and(|it| function.paths().is_dead_end[it]),
                    block,
                    numbers,
                }),
            }
        }
        let site = self.shared.frames.front.module.site_of(step.instruction);
        let branch = site.and_then(|site| function.branch_at.get(&site).copied());
        let has_short_circuited = std::mem::take(&mut self.path.has_short_circuited);
        let is_its = |&branch: &usize| {
            let written = &function.branches[branch].written;
            let is_another_select = is_a_select && written.instruction.as_ptr() != step.instruction.as_ptr();
            // The branch on a condition's value stands for the last test of that.
            let is_passed_over = has_short_circuited && written.acts_on_a_value();
            !is_another_select && !is_passed_over
        };
        Fork { test: branch.filter(is_its).map(|branch| Instance { frame, branch }), is_a_select, ways, tested: value }
    }
}
