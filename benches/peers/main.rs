//! branchwise beside the tools that it stands in for, on real libraries: `cargo bench --bench peers [WORD]`.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/corpus.rs"]
mod corpus;
mod growth;
mod keys;
mod measure;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/support.rs"]
mod support;

use measure::{Goal, HEADING, megabytes, memory, peak_kilobytes, print_row, race};
use support::{BINARY, llvm_folder};

const LIBRARIES: [&str; 3] = ["libclc", "ocml", "ockl"];

fn mir() {
    let llc = format!("{}/llc", llvm_folder(22));
    for library in LIBRARIES {
        let path = corpus::device_library_mir(library, "si-pre-emit-peephole");
        let file = path.to_str().unwrap();
        let report = [BINARY, "report", file, "--toolchain", "none"];
        let sweep = [BINARY, "sweep", file, "--toolchain", "none", "--set", "branch-cost=1..32"];
        let pass = [&llc, "-mcpu=gfx90a", "-run-pass=si-pre-emit-peephole", file, "-o", "/dev/null"];
        // Into /dev/null, grep would stop at its first match.
        let grep = ["sh", "-c", "grep -c S_CBRANCH_EXECZ \"$0\" | cat", file];
        let [llc_time, grep_time, report_time, sweep_time] = race([&pass, &grep, &report, &sweep]);
        let ours = (&*format!("`report`, {library} MIR ({:.1} MB)", megabytes(file)), report_time);
        let peak = |words: &[&str]| Some(memory(peak_kilobytes(words), file));
        print_row(ours, ("`llc -run-pass`", llc_time), Goal::AtLeast(100.0), peak(&report));
        print_row(ours, ("`grep -c`", grep_time), Goal::AtLeast(0.1), None);
        let json = peak(&[&report[..], &["--format", "json"]].concat()).unwrap();
        println!("| `report --format json`, {library} MIR | | | | | | {json} |");
        let ours = (&*format!("`sweep` of 32 values, {library} MIR"), sweep_time);
        print_row(ours, ("32 times that `llc` run", 32 * llc_time), Goal::AtLeast(1000.0), peak(&sweep));
    }
}

fn ir() {
    let opt = format!("{}/opt", llvm_folder(22));
    let libraries = LIBRARIES.map(|name| (name, corpus::device_library_ir(name)));
    for (name, path) in libraries.into_iter().chain([("stb_image", corpus::c_before_simplifycfg().swap_remove(1))]) {
        let file = path.to_str().unwrap();
        let report = [BINARY, "report", file, "--toolchain", "none"];
        let [ours, theirs] = race([&report, &[&opt, "-passes=simplifycfg", "-disable-output", file]]);
        print_row(
            (&format!("`report`, {name} IR ({:.1} MB)", megabytes(file)), ours),
            ("`opt -passes=simplifycfg`", theirs),
            Goal::AtLeast(10.0),
            Some(memory(peak_kilobytes(&report), file)),
        );
    }
}

fn source() {
    let (folder, sandbox) = (llvm_folder(22), support::Sandbox::new());
    let (clang, kernel) = (format!("{folder}/clang"), support::project("sessions/code/example-gpu.cl"));
    let gpu = ["-O2", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib"];
    sandbox.write("a.c", "unsigned f(unsigned a, unsigned b, unsigned c) {\n  if (a < c) b = ((b + a) * c ^ a) >> 2 | c;\n  return b;\n}\n");
    for (name, path, line, flags) in
        [("an OpenCL file", kernel, "5", &gpu[..]), ("a C file", sandbox.path("a.c"), "2", &gpu[..1])]
    {
        let file = path.to_str().unwrap();
        let ours = [&[BINARY, "explain", file, "--line", line, "--toolchain", &folder, "--"], flags].concat();
        let [ours, theirs] = race([&ours, &[&[&clang, "-S", file, "-o", "/dev/null"], flags].concat()]);
        print_row((&format!("`explain --line`, {name}"), ours), ("`clang -S`", theirs), Goal::None, None);
    }
}

fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    println!("{HEADING}\n|{}", " --- |".repeat(HEADING.matches('|').count() - 1));
    for (name, benchmark) in
        [("mir", mir as fn()), ("ir", ir), ("source", source), ("growth", growth::run), ("keys", keys::run)]
    {
        if wanted.as_deref().is_none_or(|wanted| wanted == name) {
            benchmark();
        }
    }
}
