//! One version of the user's source files. It is known by what it holds, so undoing an edit finds its compile again.

use std::collections::BTreeMap;
use std::sync::Arc;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::syntax::source::SourceFile;
use crate::text::{Diagnostic, Source, plural};

/// Sessions store it, so the way that it is made never changes. It leaves out paths, which a session rewords.
pub type RevisionKey = u64;

#[derive(Clone)]
pub struct Revision {
    pub main: Arc<SourceFile>,
    /// The other files that have been changed, by path.
    pub headers: BTreeMap<String, Arc<SourceFile>>,
    /// These follow the user's own.
    pub flags: Vec<String>,
    pub key: RevisionKey,
}

/// Puts `text` in place of `count` lines.
#[derive(Clone, Debug, PartialEq)]
pub struct LineEdit {
    /// None for the main file.
    pub path: Option<String>,
    /// 0 stands for the whole file, whatever it holds.
    pub line: u32,
    pub count: u32,
    pub text: String,
}

impl Revision {
    pub fn new(main: Arc<Source>) -> Self {
        let main = SourceFile::by_its_name(main).into();
        Self { main, headers: BTreeMap::new(), flags: Vec::new(), key: 0 }.keyed()
    }

    fn keyed(self) -> Self {
        let mut headers: Vec<_> = self.headers.values().map(|file| xxh3_64(file.source.text().as_bytes())).collect();
        headers.sort_unstable();
        let flags = self.flags.iter().map(|flag| xxh3_64(flag.as_bytes()));
        let mut hash = Xxh3::new();
        hash.update(self.main.source.text().as_bytes());
        for part in headers.into_iter().chain(flags) {
            hash.update(&part.to_le_bytes());
        }
        Self { key: hash.digest(), ..self }
    }

    pub fn main_path(&self) -> &str {
        self.main.source.name()
    }

    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        std::iter::once(&self.main).chain(self.headers.values())
    }

    pub fn file(&self, path: &str) -> Option<&Arc<SourceFile>> {
        self.files().find(|file| file.source.name() == path)
    }

    pub fn with_file(&self, source: Source) -> Self {
        let mut revision = self.clone();
        let file = Arc::new(SourceFile::by_its_name(source.into()));
        if file.source.name() == self.main_path() {
            revision.main = file;
        } else {
            revision.headers.insert(file.source.name().into(), file);
        }
        revision.keyed()
    }

    pub fn with_flags(&self, flags: &[String]) -> Self {
        Self { flags: [&self.flags, flags].concat(), ..self.clone() }.keyed()
    }
}

impl LineEdit {
    /// The one edit that turns `old` into `new`. None where they are the same.
    pub fn between(path: Option<String>, old: &str, new: &str) -> Option<Self> {
        let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let is_same = |(one, other): &(&&str, &&str)| one == other;
        let before = old.iter().zip(&new).take_while(is_same).count();
        let after = old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(is_same).count();
        let count = old.len() - before - after;
        let text = new[before..new.len() - after].concat();
        (count > 0 || !text.is_empty()).then_some(Self { path, line: before as u32 + 1, count: count as u32, text })
    }

    pub fn made_on(&self, source: &Source) -> Result<Source, Diagnostic> {
        let Some(start) = (self.line as usize).checked_sub(1) else { return Ok(source.with_text(self.text.clone())) };
        let lines: Vec<_> = source.text().split_inclusive('\n').collect();
        let Some(rest) = lines.get(start + self.count as usize..) else {
            let length = plural(lines.len(), "line");
            return Err(Diagnostic::plain(format!("{} has {length}, so this edit does not fit", source.name())));
        };
        let lacks_line_end = !self.text.is_empty() && !self.text.ends_with('\n') && !rest.is_empty();
        let line_end = if lacks_line_end { source.newline() } else { "" };
        Ok(source.with_text([&lines[..start].concat(), &self.text, line_end, &rest.concat()].concat()))
    }

    /// Where a line of the old text is in the new.
    pub fn moved(&self, line: u32) -> u32 {
        if self.line == 0 || line < self.line.saturating_add(self.count) {
            return line;
        }
        line - self.count + self.text.lines().count() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edit_between_two_texts_turns_one_into_the_other() {
        let mut random = fastrand::Rng::with_seed(5);
        let pieces = ["a", "b", "\n", "\n", "\r\n"];
        for _ in 0..2000 {
            let mut text = || (0..random.usize(..7)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
            let [old, new] = [text(), text()];
            let made = LineEdit::between(None, &old, &new).map(|edit| edit.made_on(&Source::new("", &old)).unwrap());
            assert_eq!(made.as_ref().map_or(old.as_str(), Source::text), new, "{old:?}");
        }
    }
}
