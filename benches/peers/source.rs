//! Questions about source files, as processor time over that of the plain compile.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use crate::corpus;
use crate::measure::{Goal, Usage, memory_within, missed, print_row, usage};
use crate::support::{BINARY, Sandbox, llvm_folder};

const ROUNDS: usize = 2;

/// A story's cost depends on its function, so each file is asked about in several places.
const PLACES: usize = 3;

const COLUMNS: [(&str, f64); 6] = [
    ("`branches`", 3.5),
    ("a story", 6.0),
    ("the costliest story", 15.0),
    ("a second story", 0.5),
    ("with remedies", 15.0),
    ("`report`", 20.0),
];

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
    flags: Vec<&'static str>,
}

impl Bench {
    fn new(file: &Path, flags: &'static str) -> Self {
        let mut flags: Vec<_> = flags.split_whitespace().collect();
        // Nothing is linked, so another target can do with this machine's headers.
        if flags.iter().any(|flag| flag.starts_with("--target")) {
            flags.extend(["-isystem", "/usr/include/x86_64-linux-gnu", "-isystem", "/usr/include", "-D__x86_64__"]);
        }
        flags.push("-O2");
        Self { sandbox: Sandbox::new(), tools: llvm_folder(22), file: file.to_str().unwrap().into(), flags }
    }

    fn subject(&self) -> Vec<&str> {
        [&[&self.file, "--toolchain", &self.tools, "--"], &self.flags[..]].concat()
    }

    fn ask(&self, question: &[&str]) -> Usage {
        let cache = format!("XDG_CACHE_HOME={}", self.sandbox.path("cache").display());
        usage(&[&["env", &cache, BINARY], question, &self.subject()].concat())
    }

    fn ask_cold(&self, question: &[&str]) -> Usage {
        let cache = self.sandbox.path("cache");
        if cache.exists() {
            std::fs::remove_dir_all(cache).unwrap();
        }
        self.ask(question)
    }

    fn compile(&self) -> Usage {
        usage(&[&[&format!("{}/clang", self.tools), "-S", &self.file, "-o", "/dev/null"], &self.flags[..]].concat())
    }

    /// Pairs of places in one function, spread evenly over those that the file has.
    fn places(&self) -> Vec<[String; 2]> {
        let listing = [&["branches", "--format", "json"], &self.subject()[..]].concat();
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

    /// The machine's speed drifts, so each round times the compile and the question one after the other.
    fn ratio(&self, question: impl Fn() -> Usage) -> f64 {
        let rounds: Vec<_> = (0..ROUNDS).map(|_| [self.compile(), question()].map(|it| it.processor_time)).collect();
        let [compile, question] = [0, 1].map(|side| rounds.iter().map(|round| round[side]).min().unwrap());
        question.div_duration_f64(compile)
    }

    /// The compile's time, and each column's over that.
    fn ratios(&self) -> (Duration, [f64; 6]) {
        let compile = least(|| self.compile()).processor_time;
        let once = |usage: Usage| usage.processor_time.div_duration_f64(compile);
        let mut firsts = Vec::new();
        let mut seconds = Vec::new();
        let mut advised = Vec::new();
        for [first, second] in self.places() {
            firsts.push(self.ratio(|| self.ask_cold(&["explain", "--no-remedies", "--at", &first])));
            seconds.push(once(self.ask(&["explain", "--no-remedies", "--at", &second])));
            advised.push(once(self.ask_cold(&["explain", "--at", &first])));
        }
        let [branches, report] = ["branches", "report"].map(|command| self.ratio(|| self.ask_cold(&[command])));
        let costliest = firsts.iter().copied().fold(0.0, f64::max);
        (compile, [branches, median(firsts), costliest, median(seconds), median(advised), report])
    }
}

fn least(measure: impl Fn() -> Usage) -> Usage {
    (0..ROUNDS).map(|_| measure()).min_by_key(|usage| usage.processor_time).unwrap()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

pub fn real_files() {
    let written = Sandbox::with("containers.cpp", CONTAINERS);
    written.write("stb_image.c", "#define STB_IMAGE_IMPLEMENTATION\n#include <stb/stb_image.h>\n");
    let zlib = corpus::zlib();
    let lua = corpus::lua();
    let files = [
        (zlib.join("deflate.c"), ""),
        (zlib.join("deflate.c"), "--target=aarch64-linux-gnu"),
        (zlib.join("inflate.c"), "-fPIC -g"),
        (zlib.join("trees.c"), "--target=riscv64-linux-gnu -march=rv64gc_zicond"),
        (lua.join("ltable.c"), ""),
        (lua.join("lvm.c"), ""),
        (written.path("containers.cpp"), ""),
        (written.path("stb_image.c"), ""),
    ];
    println!(
        "| file | its compile | {} |\n|{}",
        COLUMNS.map(|(name, _)| name).join(" | "),
        " --- |".repeat(COLUMNS.len() + 2)
    );
    let mut rows = Vec::new();
    for (file, flags) in files {
        let (compile, ratios) = Bench::new(&file, flags).ratios();
        let cells = ratios.map(|ratio| format!("{ratio:.2}")).join(" | ");
        let name = format!("{} {flags}", file.file_name().unwrap().display());
        println!("| `{}` | {compile:.1?} | {cells} |", name.trim_end());
        rows.push(ratios);
    }
    print!("| median | |");
    for (column, (_, goal)) in COLUMNS.into_iter().enumerate() {
        let middle = median(rows.iter().map(|row| row[column]).collect());
        print!(" {middle:.2} (goal ≤ {goal}){} |", missed(middle > goal));
    }
    println!("\n");
}

/// Ten times the code, as more functions and as one longer one, beside what that costs the compiler.
pub fn growth() {
    let tests = |at: usize| format!("  if (x > {at}) x += p[{at}];\n  if (p[x] < 0) p[1] = x;\n");
    let function = |at: usize, body: String| format!("int f{at}(int *p, int x) {{\n{body}  return x;\n}}\n");
    let more = |count: usize| (0..count).map(|at| function(at, tests(at))).collect::<String>();
    let longer = |count: usize| function(0, (0..count / 2).map(tests).collect());
    let written = Sandbox::new();
    for (shape, code) in [("more functions", &more as &dyn Fn(usize) -> String), ("one function", &longer)] {
        let [small, large] = [200, 2000].map(|count| {
            let name = format!("{count}.c");
            written.write(&name, code(count));
            Bench::new(&written.path(&name), "")
        });
        let [short, long] = [&small, &large].map(|bench| least(|| bench.compile()).processor_time);
        for question in [&["branches"][..], &["explain", "--no-remedies", "--at", "2"]] {
            let [few, many] = [&small, &large].map(|bench| least(|| bench.ask_cold(question)));
            let subject = format!("`{}` on C, grown as the compile does with {shape}", question[0]);
            print_row(
                (&subject, few.processor_time.mul_f64(long.div_duration_f64(short))),
                ("on ten times the code", many.processor_time),
                Goal::AtMost(1.5),
                Some(memory_within(many.peak_kilobytes, 12.0 * few.peak_kilobytes)),
            );
        }
    }
}
