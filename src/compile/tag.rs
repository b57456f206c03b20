//! Naming each branch at birth.
//!
//! In the front end's IR, each branch and the compare that feeds it get a debug location with a
//! column that nothing else has. Passes carry locations along, so the column shows where it went.

use rustc_hash::FxHashMap;

use super::ShowPath;
use super::annotations::with_annotations;
use super::branch::{Branch, Kind, Survey, SurveyedFunction};
use super::modules::joined;
use super::written::{Written, exits_of_diamond, written_branches};
use crate::model::{BranchId, FIRST_TAG, Location, Symbol, base_name};
use crate::syntax::debug_info::{Nodes, attached_location, escape, field, number, string};
use crate::syntax::ir::outline::{self, Item, Outline, instructions, references, split_result};
use crate::syntax::ir::{Blocks, Uses};
use crate::text::{Edit, Span, apply_edits};

/// How the names start of the blocks in which clang tests the right operand of `&&` or `||`.
const OPERAND_BLOCKS: [&str; 4] = ["land.lhs", "land.rhs", "lor.lhs", "lor.rhs"];

#[derive(Clone)]
pub struct Tagged {
    /// None for a compiler that cannot take its own IR back. Its branches go by the locations that they have.
    pub ir: Option<String>,
    pub triple: String,
    pub branches: Vec<Branch>,
    pub functions: Vec<SurveyedFunction>,
}

impl Tagged {
    fn new(ir: Option<String>, known: Known, outline: &Outline<'_>, show_path: ShowPath<'_>) -> Self {
        let functions = functions_of(outline, show_path);
        Self { ir, triple: outline.triple().unwrap_or("").into(), branches: known.branches, functions }
    }

    /// A link numbers the further copies of a local function. Each stands for a caller of the one that was written.
    pub fn add_numbered(&mut self, symbols: impl IntoIterator<Item = String>) {
        let known: FxHashMap<_, _> = self.functions.iter().map(|it| it.symbol.clone()).zip(0..).collect();
        for symbol in symbols.into_iter().filter(|symbol| !known.contains_key(symbol.as_str())) {
            let Some(&written) = known.get(base_name(&symbol)) else { continue };
            let function =
                SurveyedFunction { symbol: symbol.into(), callees: vec![written], ..self.functions[written].clone() };
            self.functions.push(function);
        }
    }

    /// What `survey` was made from, less the IR.
    pub fn of(survey: &Survey) -> Self {
        let written = survey.branches.iter().filter(|branch| !branch.is_added());
        let branches = written.map(|branch| Branch { copies: Vec::new(), ..branch.clone() }).collect();
        Self { ir: None, triple: survey.triple.clone(), branches, functions: survey.functions.clone() }
    }
}

/// The branches of the modules that have been tagged.
#[derive(Default)]
struct Known {
    branches: Vec<Branch>,
    by_identity: FxHashMap<(Location, u32), BranchId>,
    tags_on_line: FxHashMap<u32, u32>,
}

struct Tagger<'a> {
    outline: &'a Outline<'a>,
    /// The path to show for each `DIFile`, by the node's text.
    paths: FxHashMap<&'a str, String>,
    writes_tags: bool,
    known: &'a mut Known,
    edits: Vec<Edit>,
    new_nodes: String,
    next_node: u32,
}

pub fn tag(front_ir: &str, writes_tags: bool, show_path: ShowPath<'_>) -> Tagged {
    let outline = Outline::new(front_ir);
    let mut known = Known::default();
    let ir = tag_module(&outline, writes_tags, &mut known, show_path);
    Tagged::new(ir, known, &outline, show_path)
}

/// For the modules of one link, in which no two branches have one tag. The result's IR is all of them, joined.
pub fn tag_all(modules: &mut [String], writes_tags: bool, show_path: ShowPath<'_>) -> Tagged {
    let mut known = Known::default();
    for module in modules.iter_mut() {
        if let Some(tagged) = tag_module(&Outline::new(module), writes_tags, &mut known, show_path) {
            *module = tagged;
        }
    }
    let whole = joined(modules.iter().map(String::as_str));
    let tagged = Tagged::new(None, known, &Outline::new(&whole), show_path);
    Tagged { ir: Some(whole), ..tagged }
}

fn tag_module(outline: &Outline<'_>, writes_tags: bool, known: &mut Known, show_path: ShowPath<'_>) -> Option<String> {
    let mut tagger = Tagger {
        outline,
        paths: shown_paths(outline, show_path),
        writes_tags,
        known,
        edits: Vec::new(),
        new_nodes: String::new(),
        next_node: outline.next_node_number(),
    };
    for function in outline.functions() {
        tagger.tag_function(function);
    }
    if writes_tags { Some(with_annotations(&tagger.tagged_ir())) } else { None }
}

fn functions_of(outline: &Outline<'_>, show_path: ShowPath<'_>) -> Vec<SurveyedFunction> {
    let paths = shown_paths(outline, show_path);
    let uses = Uses::new(outline);
    let items: Vec<_> =
        (0..outline.items.len()).filter(|&at| outline.items[at].kind == outline::Kind::Function).collect();
    let start =
        |at: usize| shown_location(outline, &paths, outline.node(attached_location(outline.items[at].head())?)?);
    let surveyed = |&at: &usize| SurveyedFunction {
        symbol: outline.items[at].symbol().into(),
        location: start(at),
        callees: uses.used_by(at).iter().filter_map(|used| items.binary_search(used).ok()).collect(),
        is_final: false,
    };
    items.iter().map(surveyed).collect()
}

pub(super) fn shown_paths<'a>(outline: &Outline<'a>, show_path: ShowPath<'_>) -> FxHashMap<&'a str, String> {
    let files =
        outline.items.iter().filter(|item| item.kind == outline::Kind::Metadata && item.text.contains("= !DIFile("));
    let shown = |node: &str| {
        let folder = string(node, "directory").unwrap_or_default();
        let path = std::path::Path::new(&folder).join(string(node, "filename").unwrap_or_default());
        show_path(&path.to_string_lossy())
    };
    files.map(|file| (file.text, shown(file.text))).collect()
}

/// The location of a node, with the path to show.
pub(super) fn shown_location<'a>(
    outline: &Outline<'a>,
    paths: &FxHashMap<&str, String>,
    node: &'a str,
) -> Option<Location> {
    let line = number(node, "line").filter(|&line| line > 0)?;
    let path = paths.get(outline.file_of(node)?)?.clone();
    Some(Location { path, line, column: number(node, "column").unwrap_or(0) })
}

pub(super) fn subprogram_of<'a>(outline: &Outline<'a>, node: &'a str) -> Option<&'a str> {
    outline.scopes(node).find(|scope| scope.contains("!DISubprogram("))
}

impl<'a> Tagger<'a> {
    fn node_of(&self, instruction: &str) -> Option<&'a str> {
        self.outline.node(attached_location(instruction)?)
    }

    fn location(&self, node: &'a str) -> Option<Location> {
        shown_location(self.outline, &self.paths, node)
    }

    fn location_of(&self, instruction: &str) -> Option<Location> {
        self.location(self.node_of(instruction)?)
    }

    fn tag_function(&mut self, function: &Item<'a>) {
        let symbol = function.symbol();
        let mut met_at = FxHashMap::<Location, u32>::default();
        let mut first_goto = None;
        let blocks = Blocks::new(function.body());
        for written in written_branches(function.body()) {
            let Some(statement) = self.location_of(written.instruction) else { continue };
            let location = self.test_location(&written, &statement, &blocks).unwrap_or(statement.clone());
            let met = met_at.entry(location.clone()).or_default();
            let id = self.branch_at(location, *met, &written);
            // Without tags, nothing tells two at one location apart.
            *met += u32::from(self.writes_tags);
            let branch = &mut self.known.branches[id.index()];
            branch.statement_line = statement.line;
            if branch.defined_in.last().map(Symbol::as_str) != Some(&symbol) {
                branch.defined_in.push(symbol.as_str().into());
            }
            if written.kind == Kind::ComputedGoto {
                branch.shares = first_goto.map(|(first, _)| first);
                first_goto.get_or_insert((id, written.instruction));
            }
            for instruction in std::iter::once(written.instruction).chain(written.feeders).chain(written.parts) {
                self.add_tag(id, written.instruction, instruction);
            }
            if let Some(exits) = exits_of_diamond(written.instruction, &blocks) {
                self.tag_exits(id, written.instruction, exits);
            }
        }
        if let Some((id, goto)) = first_goto {
            for jump in instructions(function.body()).filter(|instruction| instruction.starts_with("indirectbr ")) {
                self.mark_jump(id, goto, jump);
            }
        }
    }

    /// A branch is shown at its compare, since a statement's jumps all have the statement's location.
    fn test_location(&self, written: &Written<'a>, statement: &Location, blocks: &Blocks<'a>) -> Option<Location> {
        let mut phis = written.feeders.iter().map(|feeder| split_result(feeder).1).filter(|it| it.starts_with("phi "));
        if !phis.all(ends_a_condition) {
            return None;
        }
        // A call that is one operand of `&&` or `||` has no compare, and its jump has the location of another operand.
        let block = blocks.holding(written.instruction);
        let mut neighbours = blocks.successors[block].iter().chain([&block]).map(|&it| blocks.labels[it]);
        let is_an_operand = neighbours.any(|label| OPERAND_BLOCKS.iter().any(|start| label.starts_with(start)));
        let call = if is_an_operand { written.tested_call } else { None };
        let test = self.location_of(written.feeders.last().copied().or(call)?)?;
        if test.path == statement.path && self.writes_tags { Some(test) } else { None }
    }

    fn branch_at(&mut self, location: Location, ordinal: u32, written: &Written<'a>) -> BranchId {
        let new_id = BranchId(self.known.branches.len() as u32);
        let id = *self.known.by_identity.entry((location.clone(), ordinal)).or_insert(new_id);
        if id != new_id {
            return id;
        }
        let mut branch = Branch::new(location, written.kind);
        branch.ordinal = ordinal;
        branch.is_an_assertion = written.instruction.contains("label %panic");
        if let Some(node) = self.node_of(written.instruction).filter(|node| field(node, "inlinedAt").is_some()) {
            let name = |subprogram| string(subprogram, "linkageName").or_else(|| string(subprogram, "name"));
            branch.inlined_from = subprogram_of(self.outline, node).and_then(name).map(Symbol::from);
        }
        if self.writes_tags {
            let used = self.known.tags_on_line.entry(branch.location.line).or_default();
            // Past the last tag a branch has no place, and its form is unknown.
            if *used < FIRST_TAG {
                branch.places.push(Location { column: FIRST_TAG + *used, ..branch.location.clone() });
                *used += 1;
            }
        }
        self.known.branches.push(branch);
        id
    }

    /// `instruction` is a part of `branch`, or that itself.
    fn add_tag(&mut self, id: BranchId, branch: &'a str, instruction: &'a str) {
        if !self.writes_tags {
            // The code of a function that rustc has inlined has one place for all its callers.
            let call_of = |instruction| references(field(self.node_of(instruction)?, "inlinedAt")?).next();
            if call_of(instruction) != call_of(branch) {
                return;
            }
            let place = self.location_of(instruction);
            let places = &mut self.known.branches[id.index()].places;
            places.extend(place.filter(|place| !places.contains(place)));
        } else if let Some(reference) = attached_location(instruction)
            && let Some(tag) = self.new_tag(id, instruction)
        {
            self.edits.push(Edit::replace(Span::of(self.outline.text, reference), tag));
        }
    }

    /// Once both arms are empty, LLVM makes a select with the location that their jumps share. If that goes on to
    /// be a minimum or a maximum, it has no compare left to be known by.
    fn tag_exits(&mut self, id: BranchId, branch: &'a str, exits: [&'a str; 2]) {
        if self.writes_tags || self.location_of(exits[0]) == self.location_of(exits[1]) {
            for exit in exits {
                self.mark_jump(id, branch, exit);
            }
        }
    }

    /// The front end gives no location to some jumps, such as the one `indirectbr` of a function. They get the scope
    /// of `branch`.
    fn mark_jump(&mut self, id: BranchId, branch: &'a str, jump: &'a str) {
        if attached_location(jump).is_some() {
            self.add_tag(id, branch, jump);
        } else if let Some(tag) = self.new_tag(id, branch) {
            let end = Span::of(self.outline.text, jump).end;
            self.edits.push(Edit::replace(Span { start: end, end }, format!(", !dbg {tag}")));
        }
    }

    /// A reference to a new node: the branch's tag, in the scope of `instruction`.
    fn new_tag(&mut self, id: BranchId, instruction: &str) -> Option<String> {
        let node = self.node_of(instruction)?;
        let place = self.known.branches[id.index()].places.first()?;
        let link = |name: &str| Some(format!(", {name}: {}", references(field(node, name)?).next()?));
        let links = link("scope")? + &link("inlinedAt").unwrap_or_default();
        let reference = format!("!{}", self.next_node);
        self.new_nodes +=
            &format!("{reference} = !DILocation(line: {}, column: {}{links})\n", place.line, place.column);
        self.next_node += 1;
        Some(reference)
    }

    fn tagged_ir(&mut self) -> String {
        let text = self.outline.text;
        let mut edits = std::mem::take(&mut self.edits);
        // One compare may feed two branches.
        edits.sort_by_key(|edit| edit.span);
        edits.dedup_by_key(|edit| edit.span);
        for (node, path) in &self.paths {
            let reference = node.split(' ').next().unwrap_or(node);
            let file = format!("{reference} = !DIFile(filename: \"{}\", directory: \"\")\n", escape(path));
            edits.push(Edit::replace(Span::of(text, node), file));
        }
        apply_edits(text, Span::new(0, text.len()), edits) + "\n" + &self.new_nodes
    }
}

/// Whether a PHI gives the value of `a && b` or `a || b`. Once `a` has jumped past it, all that is left to test is `b`.
fn ends_a_condition(phi: &str) -> bool {
    phi.starts_with("phi i1 ") && phi.matches("[ %").count() == 1
}
