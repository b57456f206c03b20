//! Reading assembly, one statement at a time, into functions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{FinalCode, FinalFunction, Instruction, Position};
use super::flow::{self, Labels, Table};
use super::spelling::{self, ObjectFormat, Section, split_outside_strings};
use crate::syntax::debug_info::leading_number;
use crate::target::{Architecture, Control, Role, Transfer, split_mnemonic};
use crate::text::{Line, Lines};

/// Each of these opens a block of text that is no assembly, up to the same name after `.end_`.
const FOREIGN_BLOCKS: [&str; 4] =
    [".amdgpu_metadata", ".amdgpu_pal_metadata", ".amd_amdgpu_hsa_metadata", ".amd_kernel_code_t"];

/// A function as it is being read.
#[derive(Default)]
struct Draft<'a> {
    function: FinalFunction<'a>,
    labels: Labels<'a>,
    /// `.type` has said that it is a function, and `.size` has not ended it. Till then, any label is its own.
    is_open: bool,
    /// It has shown that LLVM compiled it. The data in such a function is never run.
    is_compiled: bool,
    /// The first bytes in it, outside inline assembly, and how many instructions stand before them.
    first_data: Option<(usize, Instruction<'a>)>,
}

struct Reader<'a> {
    architecture: Architecture,
    format: ObjectFormat,
    files: FxHashMap<u32, String>,
    /// One for each label that may be a function's. Those that get no instruction are dropped.
    drafts: Vec<Draft<'a>>,
    tables: Vec<Table<'a>>,
    /// Each alias, with what it stands for.
    aliases: Vec<(&'a str, &'a str)>,
    typed_functions: FxHashSet<&'a str>,
    typed_objects: FxHashSet<&'a str>,
    section: Section,
    last_label: &'a str,
    /// Nothing but directives has followed the label of the last draft.
    is_at_symbol: bool,
    is_inline: bool,
    is_in_foreign_block: bool,
    /// In PTX, the lines that follow `.branchtargets` are a table's.
    is_in_target_list: bool,
    /// On Hexagon, how many instructions the open packet has.
    packet: Option<usize>,
    position: Position,
    block: u32,
    block_label: Option<&'a str>,
    ir_block: Option<&'a str>,
}

/// Each function's symbol is still its label.
pub fn read(assembly: &str, architecture: Architecture, format: ObjectFormat) -> FinalCode<'_> {
    let mut reader = Reader {
        architecture,
        format,
        files: FxHashMap::default(),
        drafts: Vec::new(),
        tables: Vec::new(),
        aliases: Vec::new(),
        typed_functions: FxHashSet::default(),
        typed_objects: FxHashSet::default(),
        section: Section::Code,
        last_label: "",
        is_at_symbol: false,
        is_inline: false,
        is_in_foreign_block: false,
        is_in_target_list: false,
        packet: None,
        position: Position::default(),
        block: 0,
        block_label: None,
        ir_block: None,
    };
    for line in Lines::new(assembly) {
        reader.read_line(line);
    }
    reader.finish()
}

impl<'a> Reader<'a> {
    fn read_line(&mut self, line: Line<'a>) {
        if self.is_in_foreign_block {
            self.is_in_foreign_block = !line.text.starts_with(".end_");
            return;
        }
        let comment_sign = self.architecture.comment_sign(self.format.is_mach_o);
        let (mut code, comment) = match line.text.starts_with('#') {
            true => ("", line.text),
            false => split_outside_strings(line.text, [comment_sign, "//"]),
        };
        if code.is_empty() {
            self.read_comment(comment);
        }
        let separator = self.architecture.separator(self.format.is_mach_o);
        while !code.is_empty() {
            let (statement, rest) = split_outside_strings(code, [separator; 2]);
            self.read_statement(statement.trim_ascii(), line.indent > 0, comment);
            self.is_in_target_list &= rest.is_empty();
            code = rest.strip_prefix(separator).unwrap_or(rest);
        }
        if line.indent == 0 && spelling::starts_block(line.text) {
            self.ir_block = spelling::block_name(line.text);
            if let Some(draft) = self.drafts.last_mut() {
                draft.is_compiled = true;
            }
        }
    }

    fn read_comment(&mut self, comment: &str) {
        if let Some(is_inline) = spelling::inline_assembly_state(comment) {
            self.is_inline = is_inline;
            self.section = Section::Code;
        } else if let Some(figure) = spelling::figure(comment)
            && let Some(draft) = self.drafts.iter_mut().rfind(|draft| !draft.function.instructions.is_empty())
        {
            draft.function.figures.push(figure);
        }
    }

    fn read_statement(&mut self, mut statement: &'a str, is_indented: bool, comment: &str) {
        if matches!(self.architecture, Architecture::Hexagon | Architecture::Nvptx) {
            statement = self.read_braces(statement);
        }
        while let Some((label, rest)) = spelling::split_label(statement) {
            self.read_label(label);
            statement = rest;
        }
        if statement.is_empty() || statement.starts_with(['(', ')']) {
            return;
        }
        let (first, operands) = split_mnemonic(statement);
        if self.is_in_target_list {
            self.add_to_table(statement);
        } else if let Some(target) = operands.strip_prefix("= ")
            && !is_indented
            && !self.is_inline
        {
            self.aliases.push((first.trim_matches('"'), target.trim_matches('"')));
        } else if first.starts_with('.') {
            self.read_directive(statement);
        } else {
            self.read_instruction(statement, comment);
        }
    }

    /// Takes off the braces of a packet, or of a scope in PTX.
    fn read_braces(&mut self, statement: &'a str) -> &'a str {
        if let Some(rest) = statement.strip_prefix('{') {
            if self.architecture == Architecture::Hexagon {
                self.packet = Some(0);
            }
            return rest.trim_ascii_start();
        }
        if let Some(rest) = statement.strip_prefix('}') {
            self.packet = None;
            return rest.trim_start_matches([' ', '\t', ':']);
        }
        statement
    }

    fn read_label(&mut self, with_colon: &'a str) {
        let label = with_colon.trim_end_matches(':').trim_matches('"');
        self.last_label = label;
        if self.starts_function(label) {
            self.start_function(label);
        }
        let Some(draft) = self.drafts.last_mut() else { return };
        draft.is_compiled |= spelling::marks_compiled_code(label);
        if self.section == Section::Code {
            draft.labels.named.push((label, draft.function.instructions.len()));
        }
        if spelling::is_block_label(label) || spelling::is_part_of(draft.function.symbol, label) {
            self.block += 1;
            self.block_label = Some(with_colon);
        }
    }

    fn starts_function(&self, label: &str) -> bool {
        let current = self.drafts.last();
        if self.is_inline || current.is_some_and(|draft| spelling::is_part_of(draft.function.symbol, label)) {
            return false;
        }
        if self.typed_functions.contains(label) {
            return !label.ends_with("$local");
        }
        let is_inside_another = current.is_some_and(|draft| draft.is_open);
        self.section != Section::Metadata
            && self.architecture != Architecture::Nvptx
            && !self.format.is_private(label)
            && !is_inside_another
    }

    fn start_function(&mut self, symbol: &'a str) {
        if self.is_at_symbol
            && let Some(draft) = self.drafts.last_mut()
        {
            self.aliases.push((draft.function.symbol, symbol));
        }
        let function = FinalFunction { symbol, ..FinalFunction::default() };
        self.drafts.push(Draft { function, is_open: self.typed_functions.contains(symbol), ..Draft::default() });
        self.is_at_symbol = self.section == Section::Code;
        self.position = Position::default();
    }

    fn read_directive(&mut self, statement: &'a str) {
        let (directive, operands) = split_mnemonic(statement);
        match directive {
            ".loc" | ".cv_loc" => {
                let words = operands.split_ascii_whitespace().skip(usize::from(directive == ".cv_loc"));
                let mut numbers = words.map_while(leading_number);
                let mut next = || numbers.next().unwrap_or(0);
                self.position = Position { file: next(), line: next(), column: next() };
            }
            ".file" => self.files.extend(spelling::read_file(statement)),
            ".cv_file" => {
                let number = leading_number(operands);
                self.files.extend(number.map(|number| (number, spelling::first_string(operands))));
            }
            ".text" | ".previous" | ".popsection" => self.enter(Section::Code),
            ".data" | ".bss" | ".toc" => self.enter(Section::Data),
            ".dwsect" => self.enter(Section::Metadata),
            ".section" | ".pushsection" | ".csect" => self.enter(Section::named(operands)),
            ".type" => {
                let Some((symbol, kind)) = operands.rsplit_once(',') else { return };
                let typed =
                    if kind.ends_with("function") { &mut self.typed_functions } else { &mut self.typed_objects };
                typed.insert(symbol.trim_matches('"'));
            }
            ".size" if !self.is_inline => {
                if let Some(draft) = self.drafts.last_mut() {
                    draft.is_open = false;
                }
                self.is_at_symbol = false;
            }
            ".set" | ".equ" | ".thumb_set" => {
                let Some((alias, target)) = operands.split_once(',') else { return };
                self.aliases.push((alias.trim_matches('"'), target.trim_matches([' ', '"'])));
            }
            ".branchtargets" => {
                self.is_in_target_list = true;
                self.add_to_table(operands);
            }
            _ if self.section == Section::Metadata => {}
            _ if spelling::is_data(directive) => self.read_data(statement),
            _ if FOREIGN_BLOCKS.contains(&directive) => self.is_in_foreign_block = true,
            _ if self.architecture == Architecture::Nvptx => {
                if let Some(symbol) = spelling::ptx_function(statement) {
                    self.is_at_symbol = false;
                    self.start_function(symbol);
                }
            }
            _ => {}
        }
    }

    fn enter(&mut self, section: Section) {
        self.section = section;
        self.is_at_symbol = false;
    }

    fn read_data(&mut self, statement: &'a str) {
        self.is_at_symbol = false;
        self.add_to_table(split_mnemonic(statement).1);
        if self.section != Section::Code || self.typed_objects.contains(self.last_label) {
            return;
        }
        let bytes = self.instruction(statement, Role::Unreadable, Control::default());
        let Some(draft) = self.drafts.last_mut() else { return };
        if self.is_inline {
            draft.function.instructions.push(Instruction { label: self.block_label.take(), ..bytes });
        } else {
            draft.first_data.get_or_insert((draft.function.instructions.len(), bytes));
        }
    }

    fn add_to_table(&mut self, values: &'a str) {
        if values.starts_with('"') {
            return;
        }
        // In a difference, the first label is the target and the second is the base.
        let is_number = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && !word.ends_with(['f', 'b']);
        for value in values.split(',') {
            let Some(entry) = spelling::symbols_in(value).find(|word| !is_number(word)) else { continue };
            match self.tables.last_mut() {
                Some(table) if table.label == self.last_label => table.entries.push(entry),
                _ => self.tables.push(Table { label: self.last_label, entries: vec![entry] }),
            }
        }
    }

    fn instruction(&self, text: &'a str, role: Role, control: Control) -> Instruction<'a> {
        let Self { position, block, ir_block, is_inline, .. } = *self;
        Instruction { text, position, block, label: None, ir_block, is_inline, role, control, is_bundled: false }
    }

    fn read_instruction(&mut self, text: &'a str, comment: &str) {
        self.enter(Section::Code);
        let (mnemonic, operands) = split_mnemonic(text);
        let mut instruction = match self.architecture.control(text) {
            None => self.instruction(text, Role::Unreadable, Control::default()),
            Some(control) if control.transfer == Transfer::None => {
                self.instruction(text, self.architecture.data_role(mnemonic, operands, control.is_conditional), control)
            }
            Some(control) if control.is_conditional => self.instruction(text, Role::Jump, control),
            Some(control) => self.instruction(text, Role::Other, control),
        };
        if comment.ends_with("TAILCALL") {
            instruction.control.transfer = Transfer::Leave;
        }
        if self.drafts.is_empty() {
            // Module-level assembly need not have a label.
            self.start_function(".text");
        }
        let Some(Draft { function, .. }) = self.drafts.last_mut() else { return };
        let is_in_delay_slot = function.instructions.last().is_some_and(|last| last.control.has_delay_slot);
        instruction.is_bundled = is_in_delay_slot || self.packet.is_some_and(|count| count > 0);
        instruction.label = self.block_label.take();
        function.instructions.push(instruction);
        if let Some(count) = &mut self.packet {
            *count += 1;
        }
    }

    fn finish(mut self) -> FinalCode<'a> {
        for draft in &mut self.drafts {
            draft.settle_unreadable(self.architecture);
        }
        self.drafts.retain(|draft| !draft.function.instructions.is_empty());
        let (mut functions, labels): (Vec<_>, Vec<_>) =
            self.drafts.into_iter().map(|draft| (draft.function, draft.labels)).unzip();
        // On Mach-O, a table holds names that are set to its entries.
        let values: FxHashMap<_, _> = self.aliases.iter().copied().collect();
        for entry in self.tables.iter_mut().flat_map(|table| &mut table.entries) {
            *entry = values.get(entry).and_then(|value| spelling::symbols_in(value).next()).unwrap_or(entry);
        }
        flow::find_targets(&mut functions, &labels, &self.tables, self.architecture);
        let mut positions: FxHashMap<_, _> = functions.iter().map(|function| function.symbol).zip(0..).collect();
        // An alias may stand for one that comes before it, or after it.
        for &(alias, target) in self.aliases.iter().rev().chain(&self.aliases) {
            if let Some(&at) = positions.get(target)
                && !positions.contains_key(alias)
                && !alias.ends_with("$local")
            {
                positions.insert(alias, at);
                functions[at].aliases.push(alias);
            }
        }
        FinalCode { functions, files: self.files }
    }
}

impl Draft<'_> {
    /// Whether its odd statements matter is known only at its end, since that may be what shows who wrote it.
    fn settle_unreadable(&mut self, architecture: Architecture) {
        let instructions = &mut self.function.instructions;
        self.labels.is_handwritten = !self.is_compiled;
        if !self.is_compiled {
            if let Some((at, bytes)) = self.first_data {
                instructions.insert(at, bytes);
                for (_, place) in self.labels.named.iter_mut().filter(|(_, place)| *place > at) {
                    *place += 1;
                }
            }
            return;
        }
        if architecture == Architecture::Unknown {
            return;
        }
        // Another release of LLVM has mnemonics that the table lacks. One that names no block is taken for no jump.
        for instruction in instructions.iter_mut().filter(|it| it.role == Role::Unreadable && !it.is_inline) {
            if !spelling::symbols_in(instruction.operands()).any(spelling::is_block_label) {
                instruction.role = architecture.data_role(instruction.mnemonic(), instruction.operands(), false);
            }
        }
    }
}
