//! What the passes that explain themselves say.

use serde::{Deserialize, Serialize};

use super::table::KNOWN_PASSES;
use crate::model::{Form, Location};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub pass: String,
    /// The form that the pass was looking at. None for a whole loop.
    pub subject: Option<Form>,
    pub place: Location,
    /// None where the log's order does not tell.
    pub function: Option<String>,
    /// It says why the pass did nothing.
    pub is_refusal: bool,
    pub text: String,
}

impl Remark {
    /// From a line of clang's, llc's or rustc's.
    pub fn read(line: &str) -> Option<Self> {
        let (place, text) = match line.strip_prefix("remark: ") {
            Some(rest) => rest.split_once(": ")?,
            None => {
                let (head, text) = line.strip_prefix("note: ")?.split_once("): ")?;
                (head.rsplitn(3, ' ').nth(2)?, text)
            }
        };
        let text = text.split(" [-Rpass").next()?.trim().trim_end_matches('.');
        let mut matches = Vec::new();
        for pass in KNOWN_PASSES {
            let Some(remarks) = &pass.remarks else { continue };
            for start in remarks.changes.iter().chain(remarks.refusals).filter(|start| text.starts_with(**start)) {
                matches.push((start, pass.names[0], remarks));
            }
        }
        let (start, pass, remarks) = matches.into_iter().max_by_key(|(start, ..)| start.len())?;
        Some(Self {
            pass: pass.into(),
            subject: remarks.subject,
            place: Location::parse(place)?,
            function: None,
            is_refusal: remarks.refusals.contains(start),
            text: text.into(),
        })
    }

    pub fn is_of_a_loop(&self) -> bool {
        self.subject.is_none()
    }
}
