//! Cutting a smaller module out of a larger one.

use rustc_hash::FxHashSet;

use super::outline::{Kind, Outline, references};

/// Which of a module's functions and variables refer to which. Indices are those of `Outline::items`.
pub struct Uses {
    used: Vec<Vec<usize>>,
    users: Vec<Vec<usize>>,
}

impl Uses {
    pub fn new(outline: &Outline<'_>) -> Self {
        let count = outline.items.iter().rposition(|item| item.name.starts_with('@')).map_or(0, |last| last + 1);
        let mut uses = Self { used: vec![Vec::new(); count], users: vec![Vec::new(); count] };
        for (user, item) in outline.items.iter().enumerate() {
            if !matches!(item.kind, Kind::Function | Kind::Global) {
                continue;
            }
            let symbols = references(item.text).filter(|reference| reference.starts_with('@'));
            let mut used: Vec<_> = symbols.filter_map(|symbol| outline.position(symbol)).collect();
            used.sort_unstable();
            used.dedup();
            used.retain(|&other| other != user && outline.items[other].kind != Kind::Declaration);
            for &other in &used {
                uses.users[other].push(user);
            }
            uses.used[user] = used;
        }
        uses
    }

    pub fn used_by(&self, item: usize) -> &[usize] {
        &self.used[item]
    }

    pub fn users_of(&self, item: usize) -> &[usize] {
        &self.users[item]
    }

    /// All that can sway how `function` is optimised: what it uses, and whatever else uses a local one of those.
    pub fn bearing_on(&self, outline: &Outline<'_>, function: usize) -> FxHashSet<usize> {
        let mut found = FxHashSet::default();
        // With each, whether it must outlive the optimiser's deletion of what is unused.
        let mut waiting = vec![(function, true)];
        let mut kept_alive = FxHashSet::default();
        while let Some((at, must_live)) = waiting.pop() {
            let item = &outline.items[at];
            if found.insert(at) {
                waiting.extend(self.used[at].iter().map(|&used| (used, false)));
            }
            let needs_users = if must_live { item.is_discardable() } else { item.is_local() && !item.is_a_constant() };
            if needs_users && kept_alive.insert(at) {
                waiting.extend(self.users[at].iter().map(|&user| (user, true)));
            }
        }
        found
    }
}

impl Outline<'_> {
    /// A module with the items at `kept` and all that they or `other_text` refer to. Other functions are only declared.
    pub fn slice(&self, kept: &FxHashSet<usize>, other_text: &str) -> String {
        let mut defined = kept.clone();
        let mut needed = FxHashSet::default();
        let is_root = |at: &usize| matches!(self.items[*at].kind, Kind::Header | Kind::NamedMetadata);
        let mut waiting: Vec<_> = (0..self.items.len()).filter(is_root).chain(kept.iter().copied()).collect();
        waiting.extend(references(other_text).filter_map(|reference| self.position(reference)));
        while let Some(at) = waiting.pop() {
            if !needed.insert(at) {
                continue;
            }
            let item = &self.items[at];
            if item.kind == Kind::Function && !defined.contains(&at) {
                waiting.extend(references(&item.declaration()).filter_map(|reference| self.position(reference)));
                continue;
            }
            // An alias, or the address of a block, cannot refer to a mere declaration.
            let needs_bodies = item.kind == Kind::Global
                && [" alias ", " ifunc ", "blockaddress("].iter().any(|word| item.text.contains(word));
            waiting.extend(item.implied_comdat().and_then(|comdat| self.position(&comdat)));
            for used in references(item.text).filter_map(|reference| self.position(reference)) {
                if needs_bodies && self.items[used].kind == Kind::Function && defined.insert(used) {
                    needed.remove(&used);
                }
                waiting.push(used);
            }
        }
        let mut order: Vec<_> = needed.into_iter().collect();
        order.sort_unstable();
        let mut text = String::new();
        for at in order {
            let item = &self.items[at];
            if item.kind == Kind::Function && !defined.contains(&at) {
                text += &item.declaration();
            } else {
                text += item.text;
            }
        }
        text
    }

    /// A module that defines just those of these functions that this one does.
    pub fn with_only<'s>(&self, symbols: impl Iterator<Item = &'s str>) -> String {
        self.slice(&self.positions_of(symbols).collect(), "")
    }

    pub fn positions_of<'s>(&self, symbols: impl Iterator<Item = &'s str>) -> impl Iterator<Item = usize> {
        symbols.filter_map(|symbol| self.position(self.function(symbol)?.name))
    }

    /// A module that defines just this function.
    pub fn slice_of(&self, symbol: &str, other_text: &str) -> Option<String> {
        let function = self.position(self.function(symbol)?.name)?;
        Some(self.slice(&FxHashSet::from_iter([function]), other_text))
    }
}
