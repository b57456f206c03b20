//! What the compiler said, as the `compiled` text of a session: JSON, compressed by Zstandard, in base 64.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::Privacy;
use super::stored::{self, Stores};
use crate::compile::{Revision, RevisionKey};
use crate::engine::Document;
use crate::session::{CompileResults, Compiled};
use crate::syntax::source::SourceFile;
use crate::text::Source;

/// A few kilobytes can claim to unpack to any size.
const MOST_UNPACKED_BYTES: u64 = 256 << 20;

/// Higher levels take seconds on a large function, and save little more.
const COMPRESSION_LEVEL: i32 = 16;
const LINE_LENGTH: usize = 116;

/// What is known of one revision.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    key: u64,
    atlas: Option<stored::Table>,
    files: BTreeMap<String, String>,
    complaints: Vec<stored::Error>,
    stories: BTreeMap<u32, stored::Story>,
    advice: BTreeMap<u32, stored::Advice>,
    stages: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    timings: BTreeMap<String, stored::Times>,
}

impl Stored {
    fn new(key: RevisionKey, compiled: &Compiled) -> Self {
        Self {
            key,
            atlas: compiled.branch_table.as_deref().map(Stores::store),
            files: compiled.files.iter().map(|(path, file)| (path.clone(), file.source.text().into())).collect(),
            complaints: Stores::store(&compiled.compile_errors),
            stories: Stores::store(&compiled.stories),
            advice: Stores::store(&compiled.advice),
            timings: Stores::store(&compiled.timings),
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
            branch_table: self.atlas.map(|table| Arc::new(table.load())),
            files: self.files.into_iter().map(file).collect(),
            compile_errors: self.complaints.load(),
            stories: self.stories.load(),
            advice: self.advice.load(),
            stages: stages.map_err(|error| damaged(error.message()))?.map(Arc::new),
            timings: self.timings.load(),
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
