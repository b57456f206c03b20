//! What the passes that explain themselves say.

use serde::{Deserialize, Serialize};

use crate::model::Location;

const IF_CONVERSION: &str = "early-ifcvt";
const SELECT_OPTIMIZE: &str = "select-optimize";
const VECTORISER: &str = "loop-vectorize";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub pass: String,
    pub place: Location,
    /// None where the log's order does not tell.
    pub function: Option<String>,
    /// It says why the pass did nothing.
    pub is_refusal: bool,
    pub text: String,
}

pub fn remark_options() -> [String; 2] {
    [
        format!("-pass-remarks={IF_CONVERSION}|{SELECT_OPTIMIZE}|{VECTORISER}"),
        format!("-pass-remarks-missed={IF_CONVERSION}|{SELECT_OPTIMIZE}"),
    ]
}

impl Remark {
    /// From a line of clang's, llc's or rustc's. llc does not name the pass, so the words must.
    pub fn read(line: &str) -> Option<Self> {
        let (place, text) = match line.strip_prefix("remark: ") {
            Some(rest) => rest.split_once(": ")?,
            None => {
                let (head, text) = line.strip_prefix("note: ")?.split_once("): ")?;
                (head.rsplitn(3, ' ').nth(2)?, text)
            }
        };
        let text = text.split(" [-Rpass").next()?.trim().trim_end_matches('.');
        let (pass, is_refusal) = if text.contains("if-conver") {
            (IF_CONVERSION, text.starts_with("did not"))
        } else if text.starts_with("vectorized") || text.starts_with("interleaved") {
            (VECTORISER, false)
        } else {
            (SELECT_OPTIMIZE, !text.starts_with("Profitable") && !text.starts_with("Converted"))
        };
        Some(Self { pass: pass.into(), place: Location::parse(place)?, function: None, is_refusal, text: text.into() })
    }

    pub fn is_of_a_loop(&self) -> bool {
        self.pass == VECTORISER
    }

    /// Whether the pass was looking at a jump, and not at a select.
    pub fn is_of_a_jump(&self) -> bool {
        self.pass == IF_CONVERSION
    }

    pub fn quoted(&self) -> String {
        format!("LLVM says: \"{}\"", self.text)
    }
}
