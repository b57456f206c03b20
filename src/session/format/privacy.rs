//! Keeping the names of the author's folders out of a session.

use std::path::{Path, PathBuf};

use crate::syntax::debug_info::{escape, unescape};

#[derive(Default)]
pub struct Privacy {
    /// Each folder with what stands for it, the longest first.
    folders: Vec<(String, String)>,
}

impl Privacy {
    /// All are absolute. Paths in or near one of `places` become relative to it, and those in `homes` start with `~`.
    pub fn new(places: &[PathBuf], homes: &[PathBuf]) -> Self {
        let mut folders = Vec::<(String, String)>::new();
        let mut add = |folder: &Path, replacement: String| {
            let folder = folder.to_string_lossy().into_owned();
            if folder != "/" && folders.iter().all(|(known, _)| *known != folder) {
                // IR spells some characters as escapes.
                folders.extend([(escape(&folder), replacement.clone()), (folder, replacement)]);
            }
        };
        for place in places {
            add(place, ".".into());
            // A folder at the top, such as /usr, is nobody's own.
            let above = place.ancestors().skip(1).filter(|folder| folder.components().count() > 2);
            for (folder, steps) in above.zip(1..) {
                add(folder, vec![".."; steps].join("/"));
            }
        }
        for home in homes {
            add(home, "~".into());
        }
        folders.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
        Self { folders }
    }

    pub fn scrub(&self, text: &str) -> String {
        self.folders.iter().fold(text.into(), |text, (folder, replacement)| without(&text, folder, replacement))
    }

    /// For IR, MIR or assembly. A string in IR has its length in its type, so there a folder's name is written over.
    pub(super) fn scrub_code(&self, code: &str) -> String {
        let overwrite = |line: String, (folder, _): &(String, String)| {
            line.replace(folder, &format!("~{}", "/".repeat(unescape(folder).len() - 1)))
        };
        let scrub_line = |line: &str| {
            if line.contains("i8] c\"") { self.folders.iter().fold(line.into(), overwrite) } else { self.scrub(line) }
        };
        code.split_inclusive('\n').map(scrub_line).collect()
    }

    pub(super) fn scrub_json(&self, json: &mut serde_json::Value) {
        match json {
            serde_json::Value::String(text) => *text = self.scrub(text),
            serde_json::Value::Array(items) => items.iter_mut().for_each(|item| self.scrub_json(item)),
            serde_json::Value::Object(fields) => fields.values_mut().for_each(|field| self.scrub_json(field)),
            _ => {}
        }
    }
}

fn without(text: &str, folder: &str, replacement: &str) -> String {
    let mut parts = text.split(folder);
    let mut scrubbed = parts.next().unwrap_or("").to_string();
    for rest in parts {
        let is_another_name = rest.starts_with(|c: char| c.is_alphanumeric() || "-_.".contains(c));
        let becomes_relative = replacement == "." && !scrubbed.ends_with("-I");
        let inside = if becomes_relative { rest.strip_prefix('/') } else { None };
        match inside {
            Some(inside) => scrubbed += inside,
            None => scrubbed.extend([if is_another_name { folder } else { replacement }, rest]),
        }
    }
    scrubbed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_near_the_project_become_relative_and_the_systems_stay() {
        let privacy = Privacy::new(&["/home/user/zlib/src".into()], &["/home/user".into()]);
        let text = "/home/user/zlib/src/a.c -I/home/user/zlib/src/x \"/home/user/zlib/build\" /usr/include/b.h";
        assert_eq!(privacy.scrub(text), "a.c -I./x \"../build\" /usr/include/b.h");
        assert_eq!(privacy.scrub("directory: \"/home/user/zlib/src\""), "directory: \".\"");
        assert_eq!(privacy.scrub("/home/user/zlib/src2/c.h"), "../src2/c.h");
        assert_eq!(privacy.scrub_code("[13 x i8] c\"/home/user/a\\00\""), "[13 x i8] c\"~//////////a\\00\"");
    }
}
