//! How often a verdict on real code is the real pass's outcome: `cargo bench --bench accuracy`.
//!
//! The rules were not developed on this code. Keep it so: mend a miss on other code, or change the libraries here.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/corpus.rs"]
mod corpus;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/support.rs"]
mod support;

use std::collections::BTreeMap;
use std::path::PathBuf;

use corpus::{bundled_by, clang_before_simplifycfg, rust_before_simplifycfg};
use serde_json::Value;
use support::{Sandbox, llvm_folder};

#[derive(Default)]
struct Tally {
    said: usize,
    wrong: usize,
}

#[derive(Default)]
struct Score {
    rewrite: Tally,
    keep: Tally,
    unknown: usize,
    really_kept: usize,
    unchecked: usize,
}

impl Score {
    /// `tried` is what `verify` says of the same decision.
    fn add(&mut self, decision: &Value, tried: Option<&Value>) {
        let Some(tried) = tried.filter(|tried| !tried["compiler"].is_null()) else {
            self.unchecked += 1;
            return;
        };
        self.really_kept += usize::from(tried["compiler"] == "keep");
        let tally = match decision["verdict"].as_str().unwrap() {
            "rewrite" => &mut self.rewrite,
            "keep" => &mut self.keep,
            _ => return self.unknown += 1,
        };
        let is_replaced_otherwise = tried["verdict"] == "rewrite" && tried["agrees"] == false;
        tally.said += 1;
        tally.wrong += usize::from(
            decision["verdict"] != tried["compiler"] || decision["verdict"] == "rewrite" && is_replaced_otherwise,
        );
    }

    fn print(&self, name: &str) {
        let Self { rewrite, keep, unknown, really_kept, unchecked } = self;
        let all = rewrite.said + keep.said + unknown;
        let per = |part: usize, whole: f64| whole * part as f64 / all as f64;
        let [rewrites, keeps] = [rewrite, keep].map(|tally| format!("{} of {}", tally.wrong, tally.said));
        let wrong = per(rewrite.wrong + keep.wrong, 1000.0);
        let (unknown, baseline) = (per(*unknown, 100.0), per(all - really_kept, 1000.0));
        println!(
            "| {name} | {all} | {rewrites} | {keeps} | {wrong:.2} | {baseline:.0} | {unknown:.1}% | {unchecked} |"
        );
    }
}

fn rows(language: &str, modules: &[PathBuf]) {
    let sandbox = Sandbox::new();
    let tools = llvm_folder(22);
    let mut scores =
        [(", no LLVM", "none"), (", with `opt`", &tools)].map(|(words, tools)| (words, tools, Score::default()));
    for module in modules {
        let file = module.to_str().unwrap();
        let tried = sandbox.run(&["verify", file, "--format", "json", "--llvm", "22", "--toolchain", &tools]);
        let tried: Value = serde_json::from_str(&tried.stdout).expect(&tried.stderr);
        let tried = tried["files"][0]["decisions"].as_array().unwrap();
        let by_id: BTreeMap<_, _> = tried.iter().map(|decision| (decision["id"].as_str(), decision)).collect();
        for (_, tools, score) in &mut scores {
            for decision in sandbox.decisions(file, &["--llvm", "22", "--toolchain", tools]) {
                score.add(&decision, by_id.get(&decision["id"].as_str()).copied());
            }
        }
    }
    for (words, _, score) in scores {
        score.print(&format!("{language}{words}"));
    }
}

fn compiled(name: &str, version: &str, files: &[&str]) -> Vec<PathBuf> {
    let folder = bundled_by(name, version);
    files.iter().flat_map(|file| clang_before_simplifycfg(&folder.join(file))).collect()
}

fn main() {
    let heading = "| code | decisions | wrong `rewrite` | wrong `keep` | wrong in 1,000 | always `keep` | `unknown` | not checked |";
    println!("{heading}\n|{}", " --- |".repeat(8));
    let lz4 = compiled("lz4-sys", "1.11.1", &["liblz4/lib/lz4frame.c", "liblz4/lib/lz4hc.c"]);
    let bzip2 = compiled(
        "bzip2-sys",
        "0.1.13",
        &["bzip2-1.0.8/bzlib.c", "bzip2-1.0.8/decompress.c", "bzip2-1.0.8/blocksort.c"],
    );
    let zstd =
        compiled("zstd-sys", "2.0.15", &["zstd/lib/compress/zstd_compress.c", "zstd/lib/decompress/zstd_decompress.c"]);
    rows("C", &[lz4, bzip2, zstd].concat());
    let meshes = ["simplifier", "clusterizer", "indexcodec", "indexgenerator", "vertexcodec", "stripifier"];
    let meshes = meshes.map(|name| format!("vendor/src/{name}.cpp"));
    let meshes = compiled("meshopt", "0.4.1", &meshes.each_ref().map(String::as_str));
    rows("C++", &[meshes, compiled("ada-url", "3.2.1", &["deps/ada.cpp"])].concat());
    let crates = [
        rust_before_simplifycfg("regex-syntax", "0.8.5", "2021", &["std"]),
        rust_before_simplifycfg("httparse", "1.10.1", "2018", &["std"]),
        rust_before_simplifycfg("semver", "1.0.26", "2018", &["std"]),
    ];
    rows("Rust", &crates.concat());
}
