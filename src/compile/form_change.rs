//! Which branches have another form in another compile, of a source that may have been edited since.

use std::collections::{BTreeMap, BTreeSet};

use super::Branch;
use crate::model::{Form, Location};
use crate::text::bytes::to_bytes;
use crate::text::demangle;

/// A branch, as much as a saved report says of it.
pub struct Snapshot {
    pub location: Location,
    pub function: String,
    pub is_added: bool,
    /// Its line of source, with single spaces. Empty where that is not known.
    pub source: String,
    /// The symbol and the form of each copy.
    pub copies: Vec<(String, Form)>,
}

/// A change of form. A jump may be on one side only.
pub struct FormChange {
    /// Positions in the two lists.
    pub sides: [Option<usize>; 2],
    pub forms: [Form; 2],
    /// Where only the copy in this function has changed.
    pub symbol: Option<String>,
}

impl Snapshot {
    pub fn new(branch: &Branch, line: &str) -> Self {
        Self {
            location: branch.location.clone(),
            function: demangle(branch.function()).into(),
            is_added: branch.is_added(),
            source: String::from_utf8_lossy(&to_bytes(line)).split_whitespace().collect::<Vec<_>>().join(" "),
            copies: branch.copies.iter().map(|copy| (copy.symbol.linker_name().into(), copy.form)).collect(),
        }
    }

    /// In one function, or else in all.
    fn form(&self, symbol: Option<&String>) -> Option<Form> {
        let copies = self.copies.iter().filter(|(host, _)| symbol.is_none_or(|symbol| symbol == host));
        copies.map(|(_, form)| *form).min()
    }
}

/// In the order of the new list. A branch that was written since counts if it may be a jump, and one that was deleted
/// does not.
pub fn form_changes(old: &[Snapshot], new: &[Snapshot]) -> Vec<FormChange> {
    let mut form_changes = Vec::new();
    for sides in pairs(old, new) {
        let [one, other] = [sides[0].map(|at| &old[at]), sides[1].map(|at| &new[at])];
        let forms = |symbol: Option<&String>| [one, other].map(|side| side.and_then(|side| side.form(symbol)));
        let symbols = other.into_iter().flat_map(|other| &other.copies).map(|(symbol, _)| Some(symbol));
        let form_change = |symbol: Option<&String>| {
            let forms = match forms(symbol) {
                [Some(was), Some(is)] => [was, is],
                // The selects that the compiler adds come and go with every change of its arithmetic.
                [was, is] if symbol.is_none() && one.or(other)?.is_added && was.or(is) == Some(Form::Branch) => {
                    [was, is].map(|form| form.unwrap_or(Form::None))
                }
                [None, Some(is @ (Form::Branch | Form::Unknown))] if one.is_none() => [Form::None, is],
                _ => return None,
            };
            (forms[0] != forms[1]).then(|| FormChange { sides, forms, symbol: symbol.cloned() })
        };
        form_changes.extend([None].into_iter().chain(symbols).find_map(form_change));
    }
    form_changes
        .sort_by_key(|form_change| (form_change.sides[1].is_none(), form_change.sides[1], form_change.sides[0]));
    form_changes
}

/// The branches that were a jump already and now have more copies that are: each by its position in the new list, with
/// the old count and the new.
pub fn with_more_jumps(old: &[Snapshot], new: &[Snapshot]) -> Vec<(usize, [usize; 2])> {
    let jumps = |snapshot: &Snapshot| {
        snapshot.copies.iter().filter(|(_, form)| [Form::Branch, Form::Unknown].contains(form)).count()
    };
    let mut found = Vec::new();
    for sides in pairs(old, new) {
        let [Some(one), Some(other)] = sides else { continue };
        let [before, after] = [jumps(&old[one]), jumps(&new[other])];
        if 0 < before && before < after {
            found.push((other, [before, after]));
        }
    }
    found.sort_unstable();
    found
}

/// A function that is gone has been renamed if a new one has a branch on a line that reads like one of its own.
fn renamed_functions<'s>(old: &'s [Snapshot], new: &'s [Snapshot]) -> BTreeMap<&'s str, &'s str> {
    let functions = |side: &'s [Snapshot]| side.iter().map(|it| it.function.as_str()).collect::<BTreeSet<_>>();
    let (mut gone, before) = (&functions(old) - &functions(new), functions(old));
    let mut earlier_names = BTreeMap::new();
    for other in new.iter().filter(|it| !before.contains(it.function.as_str()) && !it.source.is_empty()) {
        // A short function has its name on the line of its branch.
        let reads_alike = |one: &&Snapshot| {
            gone.contains(one.function.as_str()) && one.source.replace(&one.function, &other.function) == other.source
        };
        if !earlier_names.contains_key(other.function.as_str())
            && let Some(one) = old.iter().find(reads_alike)
        {
            gone.remove(one.function.as_str());
            earlier_names.insert(other.function.as_str(), one.function.as_str());
        }
    }
    earlier_names
}

/// Within a function, those on lines that read alike go together. The rest do if there are as many on each side.
fn pairs(old: &[Snapshot], new: &[Snapshot]) -> Vec<[Option<usize>; 2]> {
    let mut groups = BTreeMap::<_, [Vec<usize>; 2]>::new();
    let earlier_names = renamed_functions(old, new);
    for (side, snapshots) in [old, new].into_iter().enumerate() {
        for (at, snapshot) in snapshots.iter().enumerate() {
            let path = snapshot.location.path.trim_start_matches("./");
            let function = earlier_names.get(snapshot.function.as_str()).copied().unwrap_or(&snapshot.function);
            groups.entry((path, function, snapshot.is_added)).or_default()[side].push(at);
        }
    }
    let mut pairs = Vec::new();
    for ((.., is_added), [mut olds, mut news]) in groups {
        let mut pair_off = |is_alike: &dyn Fn(&Snapshot, &Snapshot) -> bool| {
            news.retain(|&other| {
                let Some(at) = olds.iter().position(|&one| is_alike(&old[one], &new[other])) else { return true };
                pairs.push([Some(olds.remove(at)), Some(other)]);
                false
            });
        };
        if is_added {
            // These move from line to line, and one jump is as good as another.
            pair_off(&|one, other| one.source == other.source && one.form(None) == other.form(None));
            pair_off(&|one, other| one.form(None) == other.form(None));
        }
        pair_off(&|one, other| !one.source.is_empty() && one.source == other.source);
        if olds.len() == news.len() && !is_added {
            pairs.extend(olds.into_iter().zip(news).map(|(one, other)| [Some(one), Some(other)]));
        } else {
            pairs.extend(olds.into_iter().map(|one| [Some(one), None]));
            pairs.extend(news.into_iter().map(|other| [None, Some(other)]));
        }
    }
    pairs
}
