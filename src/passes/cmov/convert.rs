//! Replacing a group by a jump, and the edits that do so in the input.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Block, BlockId, Code, FLAGS, Instruction, InstructionId};
use super::groups::Group;
use crate::model::Probability;
use crate::syntax::mir::operands::{respell, retarget};
use crate::text::{Edit, Lines, Source, Span};

impl<'a> Code<'a> {
    pub fn block_of(&self, id: InstructionId) -> BlockId {
        self.blocks.iter().position(|block| block.code.contains(&id)).expect("a group is judged while it is in a block")
    }

    /// Splits the group's block in three: it jumps over a new one to the join, where PHIs pick the values.
    pub fn convert(&mut self, group: &Group) {
        let head = self.block_of(group.first());
        let first = self.instructions[group.first()].clone();
        // The loads go in the block that is jumped over.
        let taken = match group.members.iter().find(|member| member.loads) {
            Some(loading) => loading.condition ^ 1,
            None => group.members[0].condition,
        };
        let start = self.blocks[head].code.iter().position(|&id| id == group.first()).unwrap_or(0);
        let mut rest = self.blocks[head].code.split_off(start);
        rest.retain(|&id| group.members.iter().all(|member| member.id != id));
        let takes_flags = self.reads_flags_on(&rest, head);
        let [skipped, join] = [(); 2].map(|()| self.new_block(head, first.line, takes_flags));
        let position = self.layout.iter().position(|&block| block == head).unwrap_or(0);
        self.layout.splice(position + 1..position + 1, [skipped, join]);
        self.hand_over_edges(head, join);
        self.blocks[head].edges = [skipped, join].into_iter().map(|to| (to, Probability::EVEN)).collect();
        self.blocks[skipped].edges.push((join, Probability::CERTAIN));
        let jump = format!("JCC_1 %{}, {taken}, implicit {FLAGS}{}", self.blocks[join].label, first.location());
        self.push(head, "JCC_1", jump, first.line);
        self.make_phis(group, taken, [head, skipped, join]);
        self.blocks[join].code.extend(rest);
    }

    fn make_phis(&mut self, group: &Group, taken: u8, [head, skipped, join]: [BlockId; 3]) {
        // A PHI cannot read an earlier one of its block, so it takes what that takes on each way.
        let mut ways = FxHashMap::<String, [String; 2]>::default();
        for member in &group.members {
            let cmov = self.instructions[member.id].clone();
            let operands = cmov.operands();
            let on_way = |value: &str, way: usize| ways.get(value).map_or(value.into(), |ways| ways[way].clone());
            let (when_skipped, when_taken) = if member.loads {
                let address: Vec<_> = operands[1..6].iter().map(|part| on_way(part, 0)).collect();
                (self.load(&cmov, &address, skipped), on_way(operands[0], 1))
            } else if member.condition == taken {
                (on_way(operands[0], 0), on_way(operands[1], 1))
            } else {
                (on_way(operands[1], 0), on_way(operands[0], 1))
            };
            let [skipped, head] = [skipped, head].map(|block| &self.blocks[block].label);
            let inputs = format!("{when_skipped}, %{skipped}, {when_taken}, %{head}");
            let number = cmov.text.split(", ").find(|part| part.starts_with("debug-instr-number"));
            let number = number.map(|number| format!(", {}", number.split(" :: ").next().unwrap_or(number)));
            let phi = format!("{} = PHI {inputs}{}{}", cmov.definition(), number.unwrap_or_default(), cmov.location());
            self.push(join, "PHI", phi, cmov.line);
            ways.insert(cmov.result().into(), [when_skipped, when_taken]);
        }
    }

    /// Gives the register that it loads.
    fn load(&mut self, cmov: &Instruction<'a>, address: &[String], block: BlockId) -> String {
        let (opcode, class) = match cmov.opcode.get(4..6) {
            Some("16") => ("MOV16rm", "gr16"),
            Some("32") => ("MOV32rm", "gr32"),
            _ => ("MOV64rm", "gr64"),
        };
        self.last_register += 1;
        let register = format!("%{}", self.last_register);
        let memory = cmov.text.find(" :: ").map_or("", |at| &cmov.text[at..]);
        let load = format!("{register}:{class} = {opcode} {}{}{memory}", address.join(", "), cmov.location());
        self.push(block, opcode, load, cmov.line);
        register
    }

    fn reads_flags_on(&self, rest: &[InstructionId], block: BlockId) -> bool {
        let mut code = rest.iter().map(|&id| &self.instructions[id]);
        match code.find(|instruction| instruction.reads(FLAGS) || instruction.writes(FLAGS)) {
            Some(instruction) => instruction.reads(FLAGS),
            None => self.blocks[block].edges.iter().any(|(to, _)| self.blocks[*to].takes_flags),
        }
    }

    fn new_block(&mut self, beside: BlockId, line: u32, takes_flags: bool) -> BlockId {
        self.last_block += 1;
        let label = format!("bb.{}", self.last_block);
        let block = Block {
            header: format!("{label}:").into(),
            label: label.into(),
            line,
            code: Vec::new(),
            edges: Default::default(),
            takes_flags,
            ..self.blocks[beside]
        };
        if let Some(innermost) = block.innermost_loop {
            self.loops[innermost].push(self.blocks.len());
        }
        self.blocks.push(block);
        self.blocks.len() - 1
    }

    fn hand_over_edges(&mut self, from: BlockId, to: BlockId) {
        self.blocks[to].edges = std::mem::take(&mut self.blocks[from].edges);
        for &(successor, _) in &self.blocks[to].edges {
            for &id in &self.blocks[successor].code {
                let phi = &mut self.instructions[id];
                if phi.opcode == "PHI" {
                    phi.text = retarget(&phi.text, &self.blocks[from].label, &self.blocks[to].label).into();
                }
            }
        }
    }

    fn push(&mut self, block: BlockId, opcode: &'static str, text: String, line: u32) {
        self.blocks[block].code.push(self.instructions.len());
        // A value that was read last here may now be read on both ways.
        let text =
            respell(&text, |mention| if mention.is_definition { None } else { Some(mention.value().to_string()) });
        self.instructions.push(Instruction { text: text.into(), opcode, line, span: None });
    }

    /// `before` is this function as it was read from `source`.
    pub fn edits(&self, before: &Self, source: &Source) -> Vec<Edit> {
        let text = source.text();
        let whole_line = |span: Span| span.whole_lines(text);
        let kept: FxHashSet<_> = self.blocks.iter().flat_map(|block| &block.code).collect();
        let mut edits = Vec::new();
        for (id, instruction) in self.instructions.iter().enumerate() {
            match instruction.span {
                Some(span) if !kept.contains(&id) => edits.push(Edit::delete(whole_line(span))),
                Some(span) if instruction.text != source.slice(span) => {
                    edits.push(Edit::replace(span, &*instruction.text));
                }
                _ => {}
            }
        }
        for parts in self.layout.chunk_by(|&one, &other| self.blocks[one].whole == self.blocks[other].whole) {
            if parts.len() == 1 {
                continue;
            }
            let read = &before.blocks[parts[0]];
            let Some(first_span) = read.code.first().and_then(|&id| before.instructions[id].span) else { continue };
            let header = Span::of(text, &read.header);
            let margin = &text[whole_line(header).start as usize..header.start as usize];
            let insert = |at: u32, line: &str| Edit::insert(at, format!("{margin}{line}{}", source.newline()));
            let preamble = Span { start: whole_line(header).end, end: whole_line(first_span).start };
            let lists = Lines::within(text, preamble, 1).filter(|line| line.text.starts_with("successors:"));
            edits.push(insert(preamble.start, &format!("  {}", self.successor_list(parts[0]))));
            edits.extend(lists.map(|line| Edit::delete(line.whole)));
            let mut place = preamble.end;
            for &part in parts {
                if part != parts[0] {
                    edits.extend(self.opening(part).iter().map(|line| insert(place, line)));
                }
                for instruction in self.blocks[part].code.iter().map(|&id| &self.instructions[id]) {
                    match instruction.span {
                        Some(span) => place = whole_line(span).end,
                        None => edits.push(insert(place, &format!("  {}", instruction.text))),
                    }
                }
            }
        }
        edits
    }

    /// The lines of a new block that come before its code.
    fn opening(&self, block: BlockId) -> Vec<String> {
        let mut lines = vec![self.blocks[block].header.to_string(), format!("  {}", self.successor_list(block))];
        if self.blocks[block].takes_flags {
            lines.push(format!("  liveins: {FLAGS}"));
        }
        lines
    }
}
