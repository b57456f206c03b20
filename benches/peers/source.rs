//! Questions about source files, as processor time over that of the plain compile.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

use crate::corpus;
use crate::measure::{Goal, Usage, memory_within, missed, print_row, usage};
use crate::support::{BINARY, Sandbox, llvm_folder};

const ROUNDS: usize = 3;

/// A story's cost depends on its function, so each file is asked about in several places.
const PLACES: usize = 3;

const COLUMNS: [(&str, f64); 4] = [("`branches`", 3.0), ("a story", 6.0), ("a second story", 0.5), ("`report`", 20.0)];

const CONTAINERS: &str = "#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>
void rank(std::vector<double>& scores) { std::sort(scores.begin(), scores.end()); }
bool has(const std::vector<long>& sorted, long key) { return std::binary_search(sorted.begin(), sorted.end(), key); }
void tally(std::unordered_map<std::string, long>& counts, const std::string& word) { counts[word] += 1; }
";

struct Bench {
    sandbox: Sandbox,
    tools: String,
    file: String,
}

impl Bench {
    fn ask(&self, question: &[&str]) -> Usage {
        let cache = format!("XDG_CACHE_HOME={}", self.sandbox.path("cache").display());
        usage(&[&["env", &cache, BINARY], question, &[&self.file, "--toolchain", &self.tools, "--", "-O2"]].concat())
    }

    fn ask_cold(&self, question: &[&str]) -> Usage {
        let cache = self.sandbox.path("cache");
        if cache.exists() {
            std::fs::remove_dir_all(cache).unwrap();
        }
        self.ask(question)
    }

    fn compile(&self) -> Usage {
        usage(&[&format!("{}/clang", self.tools), "-O2", "-S", &self.file, "-o", "/dev/null"])
    }

    /// Pairs of places in one function, spread evenly over those that the file has.
    fn places(&self) -> Vec<[String; 2]> {
        let listing = ["branches", &self.file, "--format", "json", "--toolchain", &self.tools, "--", "-O2"];
        let listing: Value = serde_json::from_str(&self.sandbox.run(&listing).ok()).unwrap();
        let mut branches = listing["files"][0]["branches"].as_array().unwrap().clone();
        branches.retain(|branch| branch["added"] == false && branch["copies"][0]["form"] != "none");
        let place = |branch: &Value| format!("{}:{}", branch["path"].as_str().unwrap(), branch["line"]);
        let is_pair =
            |pair: &&[Value]| pair[0]["function"] == pair[1]["function"] && place(&pair[0]) != place(&pair[1]);
        let pairs: Vec<_> = branches.windows(2).filter(is_pair).collect();
        let picked = (0..PLACES).map(|at| pairs[(2 * at + 1) * pairs.len() / (2 * PLACES)]);
        picked.map(|pair| [place(&pair[0]), place(&pair[1])]).collect()
    }

    /// The compile's time, and each column's over that.
    fn ratios(&self) -> (Duration, [f64; 4]) {
        let compile = least(|| self.compile()).processor_time;
        let ratio = |usage: Usage| usage.processor_time.div_duration_f64(compile);
        let mut firsts = Vec::new();
        let mut seconds = Vec::new();
        for [first, second] in self.places() {
            firsts.push(ratio(self.ask_cold(&["explain", "--no-remedies", "--at", &first])));
            seconds.push(ratio(self.ask(&["explain", "--no-remedies", "--at", &second])));
        }
        let [branches, report] = ["branches", "report"].map(|command| ratio(least(|| self.ask_cold(&[command]))));
        (compile, [branches, median(firsts), median(seconds), report])
    }
}

fn least(measure: impl Fn() -> Usage) -> Usage {
    (0..ROUNDS).map(|_| measure()).min_by_key(|usage| usage.processor_time).unwrap()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn bench_of(file: PathBuf) -> Bench {
    Bench { sandbox: Sandbox::new(), tools: llvm_folder(22), file: file.to_str().unwrap().into() }
}

pub fn real_files() {
    let written = Sandbox::with("containers.cpp", CONTAINERS);
    written.write("stb_image.c", "#define STB_IMAGE_IMPLEMENTATION\n#include <stb/stb_image.h>\n");
    let zlib = corpus::bundled_by("libz-sys", "1.1.33").join("src/zlib");
    let lua = corpus::bundled_by("lua-src", "551.1.1").join("lua-5.4.9");
    let mut files = Vec::from(["deflate.c", "inflate.c", "trees.c"].map(|name| zlib.join(name)));
    files.extend(["ltable.c", "lvm.c"].map(|name| lua.join(name)));
    files.extend(["containers.cpp", "stb_image.c"].map(|name| written.path(name)));
    println!("| file | its compile | {} |\n|{}", COLUMNS.map(|(name, _)| name).join(" | "), " --- |".repeat(6));
    let mut rows = Vec::new();
    for file in files {
        let (compile, ratios) = bench_of(file.clone()).ratios();
        let cells = ratios.map(|ratio| format!("{ratio:.2}")).join(" | ");
        println!("| {} | {compile:.1?} | {cells} |", file.file_name().unwrap().display());
        rows.push(ratios);
    }
    print!("| median | |");
    for (column, (_, goal)) in COLUMNS.into_iter().enumerate() {
        let middle = median(rows.iter().map(|row| row[column]).collect());
        print!(" {middle:.2} (goal ≤ {goal}){} |", missed(middle > goal));
    }
    println!("\n");
}

/// Ten times the functions.
pub fn growth() {
    let function = |at: usize| {
        format!("int f{at}(int *p, int x) {{\n  if (x > {at}) x += 3;\n  if (p[x] < 0) p[1] = x;\n  return x;\n}}\n")
    };
    let written = Sandbox::new();
    let [small, large] = [200, 2000].map(|count| {
        let name = format!("{count}.c");
        written.write(&name, (0..count).map(function).collect::<String>());
        bench_of(written.path(&name))
    });
    for question in [&["branches"][..], &["explain", "--no-remedies", "--at", "2"], &["report"]] {
        let [few, many] = [&small, &large].map(|bench| least(|| bench.ask_cold(question)));
        print_row(
            (&format!("`{}`, 200 C functions", question[0]), few.processor_time),
            ("ten times that", many.processor_time),
            Goal::AtMost(12.0),
            Some(memory_within(many.peak_kilobytes, 12.0 * few.peak_kilobytes)),
        );
    }
}
