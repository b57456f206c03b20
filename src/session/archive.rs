//! What the compiler said, as the `compiled` text of a session: JSON, compressed by Zstandard, in base 64.
//!
//! These types are the format: a field here is never renamed.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::{CompileError, CompileResults, Compiled, Privacy, Revision, RevisionKey};
use crate::compile::BranchTable;
use crate::engine::Document;
use crate::model::BranchId;
use crate::render::advice_view::AdviceView;
use crate::render::story_view::StoryView;
use crate::syntax::source::SourceFile;
use crate::text::Source;

/// A few kilobytes can claim to unpack to any size.
const MOST_UNPACKED_BYTES: u64 = 256 << 20;

/// Higher levels take seconds on a large function, and save little more.
const COMPRESSION_LEVEL: i32 = 16;
const LINE_LENGTH: usize = 116;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    key: RevisionKey,
    #[serde(rename = "atlas")]
    branch_table: Option<BranchTable>,
    files: BTreeMap<String, String>,
    #[serde(rename = "complaints")]
    compile_errors: Vec<CompileError>,
    stories: BTreeMap<BranchId, StoryView>,
    advice: BTreeMap<BranchId, AdviceView>,
    stages: Option<String>,
}

fn owned<T: Clone>(shared: &BTreeMap<BranchId, Arc<T>>) -> BTreeMap<BranchId, T> {
    shared.iter().map(|(&branch, value)| (branch, T::clone(value))).collect()
}

fn shared<T>(owned: BTreeMap<BranchId, T>) -> BTreeMap<BranchId, Arc<T>> {
    owned.into_iter().map(|(branch, value)| (branch, Arc::new(value))).collect()
}

impl Stored {
    fn new(key: RevisionKey, compiled: &Compiled) -> Self {
        Self {
            key,
            branch_table: compiled.branch_table.as_deref().cloned(),
            files: compiled.files.iter().map(|(path, file)| (path.clone(), file.source.text().into())).collect(),
            compile_errors: compiled.compile_errors.clone(),
            stories: owned(&compiled.stories),
            advice: owned(&compiled.advice),
            stages: compiled.stages.as_ref().map(|document| document.source().text().into()),
        }
    }

    fn open(self, main: &str) -> Result<(RevisionKey, Compiled), String> {
        let file = |(path, text): (String, String)| {
            let file = SourceFile::by_its_name(Source::new(&path, text).into());
            (path, Arc::new(file))
        };
        let stages = self.stages.map(|text| Document::open(Source::new(main, text).into(), None)).transpose();
        let compiled = Compiled {
            branch_table: self.branch_table.map(Arc::new),
            files: self.files.into_iter().map(file).collect(),
            compile_errors: self.compile_errors,
            stories: shared(self.stories),
            advice: shared(self.advice),
            stages: stages.map_err(|error| damaged(error.message()))?.map(Arc::new),
            coverage: Default::default(),
        };
        Ok((self.key, compiled))
    }
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("what the compiler said is damaged here: {cause}")
}

/// In lines, each with its line end.
pub fn pack(known: &CompileResults, privacy: &Privacy) -> String {
    let stored = |(&key, compiled): (&RevisionKey, &Compiled)| {
        let mut stored = Stored::new(key, compiled);
        // A header's text is the user's own, and edits are made on it, so only its path may change.
        let files = std::mem::take(&mut stored.files);
        let mut json = serde_json::to_value(stored).expect("these types have only keys that JSON allows");
        privacy.scrub_json(&mut json);
        json["files"] = files.into_iter().map(|(path, text)| (privacy.scrub(&path), text)).collect();
        json
    };
    let json = serde_json::Value::from_iter(known.iter().map(stored)).to_string();
    let bytes = zstd::bulk::compress(json.as_bytes(), COMPRESSION_LEVEL).expect("compressing in memory cannot fail");
    bytes.chunks(LINE_LENGTH / 4 * 3).map(|line| BASE64_STANDARD.encode(line) + "\n").collect()
}

pub fn unpack(packed: &str, input: &Arc<Source>) -> Result<CompileResults, String> {
    let bytes = BASE64_STANDARD.decode(packed.split_whitespace().collect::<String>()).map_err(damaged)?;
    let mut json = Vec::new();
    let reader = zstd::Decoder::new(bytes.as_slice()).map_err(damaged)?;
    reader.take(MOST_UNPACKED_BYTES).read_to_end(&mut json).map_err(damaged)?;
    let stored: Vec<Stored> = serde_json::from_slice(&json).map_err(damaged)?;
    let known: CompileResults = stored.into_iter().map(|stored| stored.open(input.name())).collect::<Result<_, _>>()?;
    if !known.contains_key(&Revision::new(input.clone()).key) {
        return Err("this was compiled from another text than the input's; record or pack the session again".into());
    }
    Ok(known)
}
