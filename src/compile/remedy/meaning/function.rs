//! A function of the front end's, with each instruction sorted into what it means for a comparison.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::ir::outline::{Item, Outline, references, rename_references, split_result};
use crate::syntax::ir::{Blocks, atoms, fields, has_word, inside, split_metadata};

/// These only compute a value.
const PURE: &str = "alloca icmp fcmp and or xor add sub mul udiv sdiv urem srem shl lshr ashr fadd fsub fmul fdiv frem \
    fneg zext sext trunc fpext fptrunc sitofp uitofp fptosi fptoui ptrtoint inttoptr bitcast addrspacecast select phi \
    getelementptr extractvalue insertvalue extractelement insertelement shufflevector";

const PURE_CALLS: [&str; 2] = [" @llvm.fmuladd.", " @llvm.fabs."];

/// The front end's own name, and those that a patch gives to the two values that it picks from.
const TEMPORARIES: [&str; 3] = ["%tmp", "%if_true", "%if_false"];

pub struct Instruction<'a> {
    /// From the opcode on, without its metadata.
    pub text: &'a str,
    /// The label of its block.
    pub block: &'a str,
    pub ends_block: bool,
}

pub struct Function<'a> {
    pub module: &'a Outline<'a>,
    pub code: Vec<Instruction<'a>>,
    pub block_starts: FxHashMap<&'a str, usize>,
    /// By the name of the result.
    pub definitions: FxHashMap<&'a str, usize>,
    /// The value of a statement expression goes through memory. For each such variable, the value that is stored.
    temporaries: FxHashMap<&'a str, &'a str>,
    /// Each other variable is known by its place among them, since a patch renumbers names.
    pub variables: FxHashMap<usize, usize>,
    phis_as_effects: FxHashSet<usize>,
}

/// Attributes are spelt out, and metadata is left out: a patch renumbers both.
pub fn without_numbers(module: &Outline<'_>, text: &str) -> String {
    let spelt = |reference: &str| match reference.as_bytes()[0] {
        b'!' => Some(String::new()),
        b'#' => Some(module.get(reference)?.text.split_once('=')?.1.into()),
        _ => None,
    };
    rename_references(text, spelt).into()
}

impl<'a> Instruction<'a> {
    pub fn opcode(&self) -> &'a str {
        self.text.split(' ').next().unwrap_or("")
    }

    /// The last word of the operand at this position. For a name or a number, that is the operand itself.
    pub fn operand(&self, position: usize) -> &'a str {
        fields(self.text).nth(position).and_then(|field| atoms(field).last()).unwrap_or("")
    }

    pub fn is_plain(&self, opcode: &str) -> bool {
        self.opcode() == opcode && !has_word(self.text, "volatile") && !has_word(self.text, "atomic")
    }

    pub fn is_empty_assembly(&self) -> bool {
        let after_keyword = atoms(self.text).skip_while(|atom| *atom != "asm");
        self.opcode() == "call" && after_keyword.take(3).any(|atom| atom == "\"\"")
    }

    /// For a hint or a barrier on a value: that value, which it gives back.
    pub fn passed_value(&self) -> Option<&'a str> {
        let is_hint = self.opcode() == "call" && self.text.contains(" @llvm.expect.");
        if !is_hint && (!self.is_empty_assembly() || self.text.starts_with("call void")) {
            return None;
        }
        let arguments = atoms(self.text).filter(|atom| atom.starts_with('(')).last()?;
        atoms(fields(inside(arguments)).next()?).last()
    }
}

impl<'a> Function<'a> {
    pub fn new(module: &'a Outline<'a>, body: &'a str) -> Self {
        let blocks = Blocks::new(body);
        let mut code = Vec::<Instruction<'a>>::new();
        let mut block_starts = FxHashMap::default();
        let mut definitions = FxHashMap::default();
        for (number, &block) in blocks.labels.iter().enumerate() {
            block_starts.insert(block, code.len());
            for instruction in blocks.code(number) {
                let (result, text) = split_result(split_metadata(instruction).0);
                definitions.insert(result, code.len());
                code.push(Instruction { text, block, ends_block: false });
            }
            if let Some(last) = code.last_mut() {
                last.ends_block = true;
            }
        }
        definitions.remove("");
        let temporaries = temporaries_in(&code);
        let stored_in: FxHashSet<_> = temporaries.keys().filter_map(|name| definitions.get(name)).collect();
        let variables = (0..code.len()).filter(|at| code[*at].opcode() == "alloca" && !stored_in.contains(at));
        let variables = variables.zip(0..).collect();
        Self { module, code, block_starts, definitions, temporaries, variables, phis_as_effects: FxHashSet::default() }
    }

    pub fn spelt(&self) -> impl Iterator<Item = (&str, String)> {
        self.code.iter().map(|instruction| (instruction.block, without_numbers(self.module, instruction.text)))
    }

    pub fn make_an_effect(&mut self, phi: usize) {
        self.phis_as_effects.insert(phi);
    }

    /// For a load from a statement expression's variable: the value that it reads.
    pub fn stored_value(&self, load: &Instruction<'a>) -> Option<&'a str> {
        self.temporaries.get(load.operand(1)).copied()
    }

    fn definition(&self, name: &str) -> Option<&Instruction<'a>> {
        Some(&self.code[*self.definitions.get(name)?])
    }

    /// For the address of a member, at any depth: that of its whole object, the object's type, and the way to the member.
    pub fn object_of(&self, mut address: &'a str) -> (&'a str, Option<&'a str>, Vec<u32>) {
        let mut structure = None;
        let mut members = Vec::new();
        while let Some(step) = self.definition(address).filter(|it| it.opcode() == "getelementptr") {
            let is_a_number = |position| step.operand(position).parse::<u32>().is_ok();
            let is_a_member = fields(step.text).count() == 4 && step.operand(2) == "0" && is_a_number(3);
            if !is_a_member
                || !["%struct.", "%class.", "%\"struct.", "%\"class."].iter().any(|it| step.operand(0).starts_with(it))
            {
                break;
            }
            (address, structure) = (step.operand(1), Some(step.operand(0)));
            members.splice(0..0, step.operand(3).parse());
        }
        (address, structure, members)
    }

    /// A local one, or a global one of this module that is no constant.
    pub fn is_a_variable(&self, address: &str) -> bool {
        let is_global = |item: &Item<'_>| {
            has_word(item.head(), "global")
                && !has_word(item.head(), "external")
                && !has_word(item.head(), "extern_weak")
                && !has_word(item.head(), "section")
        };
        self.definition(address).is_some_and(|it| it.opcode() == "alloca")
            || address.starts_with('@') && self.module.get(address).is_some_and(is_global)
    }

    /// Whether a pointer is loaded from a local variable, with no effect between that and the instruction at `user`.
    pub fn is_fresh_from_a_variable(&self, pointer: &str, user: usize) -> bool {
        let is_local = |address| self.definition(address).is_some_and(|it| it.opcode() == "alloca");
        self.definition(pointer).is_some_and(|load| load.is_plain("load") && is_local(load.operand(1)))
            && (self.definitions[pointer]..user).all(|at| !self.is_an_effect(at))
    }

    pub fn is_an_effect(&self, at: usize) -> bool {
        let instruction = &self.code[at];
        let is_on_a_temporary = || references(instruction.text).any(|name| self.temporaries.contains_key(name));
        let is_pure = PURE.split_whitespace().any(|pure| pure == instruction.opcode())
            || PURE_CALLS.iter().any(|call| instruction.text.contains(call))
            || instruction.is_plain("load")
            || instruction.is_empty_assembly()
            || instruction.passed_value().is_some();
        self.phis_as_effects.contains(&at) || !(is_pure || is_on_a_temporary() || self.ends_a_barrier(at))
    }

    /// A barrier on a variable loads it, hands it to an empty `asm`, and stores it back.
    fn ends_a_barrier(&self, at: usize) -> bool {
        let [load, barrier, store] = &self.code[at.saturating_sub(2)..=at] else { return false };
        let is_result_of = |name: &str, at: usize| self.definitions.get(name) == Some(&at);
        load.is_plain("load")
            && store.is_plain("store")
            && load.operand(1) == store.operand(1)
            && barrier.passed_value().is_some_and(|value| is_result_of(value, at - 2))
            && is_result_of(store.operand(0), at - 1)
    }
}

/// The front end's own variables that are stored to once, and otherwise only loaded.
fn temporaries_in<'a>(code: &[Instruction<'a>]) -> FxHashMap<&'a str, &'a str> {
    let mut stored = FxHashMap::default();
    let mut otherwise_used = FxHashSet::default();
    for instruction in code.iter().filter(|it| !it.text.contains(" @llvm.lifetime.")) {
        let is_a_temporary = |name: &&str| TEMPORARIES.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit()));
        for name in references(instruction.text).filter(is_a_temporary) {
            let is_the_address = instruction.operand(1) == name;
            let is_first_store = instruction.is_plain("store") && is_the_address && !stored.contains_key(name);
            if is_first_store {
                stored.insert(name, instruction.operand(0));
            } else if !instruction.is_plain("load") {
                otherwise_used.insert(name);
            }
        }
    }
    stored.retain(|name, _| !otherwise_used.contains(name));
    stored
}
