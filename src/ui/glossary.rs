//! The words on the screen, explained. The manual's page is the one source.

const PAGE: &str = include_str!("../../docs/glossary.md");

pub struct Term {
    /// Its spellings, with commas between them.
    pub heading: &'static str,
    pub meaning: String,
}

pub fn terms() -> Vec<Term> {
    let term = |section: &'static str| {
        let (heading, meaning) = section.split_once('\n')?;
        Some(Term { heading: heading.trim(), meaning: meaning.split_whitespace().collect::<Vec<_>>().join(" ") })
    };
    PAGE.split("\n## ").skip(1).filter_map(term).collect()
}

impl Term {
    /// Whether a word in `text`, which is in lower case, starts with one of its spellings.
    pub fn is_in(&self, text: &str) -> bool {
        let starts_a_word = |(at, _): (usize, &str)| !text[..at].ends_with(|c: char| c.is_ascii_alphabetic());
        self.heading.split(", ").any(|spelling| text.match_indices(&spelling.to_lowercase()).any(starts_a_word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::passes::PASSES;

    #[test]
    fn every_pass_is_explained_by_both_its_names() {
        for name in PASSES.iter().flat_map(|pass| [pass.name, pass.runs_in]) {
            assert!(terms().iter().any(|term| term.heading.to_lowercase().split(", ").any(|it| it == name)), "{name}");
        }
    }
}
