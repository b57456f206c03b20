//! The user's own assembly, function by function, with the source lines that the followed compile gives it.

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp};

use super::{ShowPath, Survey};
use crate::model::{BranchId, Symbol, is_kernel_body};
use crate::syntax::final_code::{FinalCode, FinalFunction, Instruction};
use crate::syntax::loops::Flow;

#[derive(Clone, Default)]
pub struct FinalListing {
    pub symbol: Symbol,
    pub rows: Vec<FinalRow>,
    /// What the back end says of the function, such as its registers.
    pub figures: Vec<(String, usize)>,
    /// The row of each instruction of the followed compile that the user's own has too.
    rows_of_followed: FxHashMap<usize, usize>,
}

#[derive(Clone, Default)]
pub struct FinalRow {
    /// An instruction, or a label with its colon.
    pub text: String,
    /// The position of a file among the branch table's paths, and a line in it.
    pub place: Option<(usize, u32)>,
    /// The branch of which this is the jump or the select.
    pub branch: Option<BranchId>,
}

/// Whether the lanes of a GPU's wave may go different ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Divergence {
    Divergent,
    Uniform,
}

impl Divergence {
    pub fn word(self) -> &'static str {
        match self {
            Self::Divergent => "divergent",
            Self::Uniform => "uniform",
        }
    }
}

impl FinalRow {
    pub fn is_label(&self) -> bool {
        self.text.ends_with(':')
    }

    pub fn is_a_gpus_jump(&self) -> bool {
        self.text.starts_with("s_cbranch")
    }

    fn writes_exec(&self) -> bool {
        let (mnemonic, operands) = self.text.split_once(' ').unwrap_or((&self.text, ""));
        mnemonic.contains("saveexec") || mnemonic.starts_with("v_cmpx") || operands.starts_with("exec")
    }
}

impl FinalListing {
    /// With the paths that the rows refer to. Each module has its followed assembly, and then the user's own.
    pub fn all(survey: &Survey, modules: &[[&str; 2]], show_path: ShowPath<'_>) -> (Vec<Self>, Vec<String>) {
        let mut listings = Vec::new();
        let mut paths = Vec::new();
        for module in modules {
            let [followed, plain] =
                module.map(|assembly| FinalCode::read_for(assembly, &survey.triple, survey.symbols()));
            let mut numbers: Vec<_> = followed.files.keys().copied().collect();
            numbers.sort_unstable();
            let mut files = FxHashMap::default();
            for number in numbers {
                let path = show_path(&followed.files[&number]);
                let known = paths.iter().position(|known| *known == path);
                files.insert(number, known.unwrap_or(paths.len()));
                if known.is_none() {
                    paths.push(path);
                }
            }
            let counterparts = followed.by_symbol();
            for function in plain.functions.iter().filter(|function| !is_kernel_body(function.symbol)) {
                listings.push(Self::new(function, counterparts.get(function.symbol).copied(), &files));
            }
        }
        mark_branches(&mut listings, survey);
        (listings, paths)
    }

    /// `files` has the position among the paths for each number of the followed assembly's.
    fn new(plain: &FinalFunction<'_>, followed: Option<&FinalFunction<'_>>, files: &FxHashMap<u32, usize>) -> Self {
        let followed = followed.map_or(&[][..], |function| &function.instructions);
        let counterparts = counterparts(&plain.instructions, followed);
        let figures = plain.figures.iter().map(|&(name, value)| (name.into(), value)).collect();
        let mut listing = Self { symbol: plain.symbol.into(), figures, ..Self::default() };
        for (at, instruction) in plain.instructions.iter().enumerate() {
            listing.rows.extend(instruction.label.map(|label| FinalRow { text: label.into(), ..FinalRow::default() }));
            let mut row = FinalRow { text: instruction.spelt(), ..FinalRow::default() };
            if let Some(&counterpart) = counterparts.get(&at) {
                listing.rows_of_followed.insert(counterpart, listing.rows.len());
                let position = followed[counterpart].position;
                if position.line > 0 {
                    row.place = files.get(&position.file).map(|&file| (file, position.line));
                }
            }
            listing.rows.push(row);
        }
        listing
    }

    /// Of a row's instruction, among those of the function.
    pub fn position_of(&self, row: usize) -> usize {
        self.rows[..row].iter().filter(|row| !row.is_label()).count()
    }

    /// For the jump at this position of the followed compile. None for another target's, or where the code does not say.
    pub(super) fn divergence(&self, position: usize) -> Option<Divergence> {
        self.divergence_at(*self.rows_of_followed.get(&position)?)
    }

    /// For each row of a GPU's function, how many loops it is in. Such code has no indirect jump.
    pub fn loop_depths(&self) -> Vec<usize> {
        let is_label = |(at, row): (usize, &'_ FinalRow)| Some((row.text.strip_suffix(':')?.to_string(), at));
        let labels: FxHashMap<_, _> = self.rows.iter().enumerate().filter_map(is_label).collect();
        let successors = |(at, row): (usize, &FinalRow)| {
            let (mnemonic, operand) = row.text.split_once(' ').unwrap_or((&row.text, ""));
            let ends = ["s_branch", "s_endpgm", "s_setpc_b64"].contains(&mnemonic) || at + 1 == self.rows.len();
            let next = if ends { None } else { Some(at + 1) };
            labels.get(operand).copied().into_iter().chain(next).collect()
        };
        let successors: Vec<Vec<usize>> = self.rows.iter().enumerate().map(successors).collect();
        if successors.is_empty() { Vec::new() } else { Flow::new(&successors).depths() }
    }

    pub fn divergence_at(&self, row: usize) -> Option<Divergence> {
        let test = self.rows[row].text.strip_prefix("s_cbranch_")?;
        if !test.starts_with("exec") {
            return Some(Divergence::Uniform);
        }
        // A uniform jump whose test is known to be true is also written as one on EXEC, which is then left alone.
        let before = self.rows[..row].iter().rev();
        let mut block = before.take_while(|row| !row.is_label() && !row.text.starts_with("s_cbranch"));
        if block.any(FinalRow::writes_exec) { Some(Divergence::Divergent) } else { None }
    }
}

/// For each instruction of `plain` that `followed` has too, its position there. Line numbers can swap neighbours.
fn counterparts(plain: &[Instruction<'_>], followed: &[Instruction<'_>]) -> FxHashMap<usize, usize> {
    let plain: Vec<_> = plain.iter().map(Instruction::mnemonic).collect();
    let followed: Vec<_> = followed.iter().map(Instruction::mnemonic).collect();
    let steps = similar::capture_diff_slices(Algorithm::Myers, &plain, &followed).into_iter();
    let same = steps.filter(|step| matches!(step, DiffOp::Equal { .. }));
    same.flat_map(|step| step.old_range().zip(step.new_range())).collect()
}

fn mark_branches<'l>(listings: &'l mut [FinalListing], survey: &Survey) {
    let with_rows = |listing: &'l mut FinalListing| {
        let rows: Vec<_> = (0..listing.rows.len()).filter(|&row| !listing.rows[row].is_label()).collect();
        (listing.symbol.clone(), (listing, rows))
    };
    let mut by_symbol: FxHashMap<_, _> = listings.iter_mut().map(with_rows).collect();
    let mut copies: Vec<_> =
        survey.ids().flat_map(|id| survey.branch(id).copies.iter().map(move |copy| (id, copy))).collect();
    copies.sort_by_key(|(_, copy)| copy.sharing.is_some());
    for (id, copy) in copies {
        let Some((listing, rows)) = by_symbol.get_mut(&copy.symbol) else { continue };
        let jumps = copy.jumps.iter().filter_map(|jump| rows.get(jump.at).copied());
        let first = copy.position.and_then(|position| listing.rows_of_followed.get(&position).copied());
        for row in jumps.chain(if copy.jumps.is_empty() { first } else { None }) {
            listing.rows[row].branch.get_or_insert(id);
        }
    }
}
