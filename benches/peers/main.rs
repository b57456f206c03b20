//! branchwise beside the tools that it stands in for, on real libraries: `cargo bench --bench peers [WORD]`.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/corpus.rs"]
mod corpus;
mod growth;
mod keyboard;
mod keys;
mod measure;
mod project;
mod screen;
mod shipped;
mod source;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/support.rs"]
mod support;

use measure::{Goal, HEADING, megabytes, memory, memory_within, peak_kilobytes, print_row, race};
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
        let [llc_time, report_time, sweep_time] = race([&pass, &report, &sweep]);
        let ours = (&*format!("`report`, {library} MIR ({:.1} MB)", megabytes(file)), report_time);
        let llc_peak = peak_kilobytes(&pass);
        let peak = |words: &[&str]| Some(memory_within(peak_kilobytes(words), llc_peak));
        print_row(ours, ("`llc -run-pass`", llc_time), Goal::AtLeast(30.0), peak(&report));
        let ours = (&*format!("`sweep` of 32 values, {library} MIR"), sweep_time);
        print_row(ours, ("32 times that `llc` run", 32 * llc_time), Goal::AtLeast(300.0), peak(&sweep));
    }
}

fn ir() {
    let opt = format!("{}/opt", llvm_folder(22));
    let libraries = LIBRARIES.map(|name| (name, corpus::device_library_ir(name)));
    for (name, path) in
        libraries.into_iter().chain([("stb_image", corpus::stb_image_before_simplifycfg().swap_remove(1))])
    {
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

fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let is_wanted = |name: &str| wanted.as_deref().is_none_or(|wanted| wanted == name);
    if is_wanted("source") {
        source::real_files();
    }
    println!("{HEADING}\n|{}", " --- |".repeat(HEADING.matches('|').count() - 1));
    let benchmarks = [
        ("source", source::growth as fn()),
        ("project", project::run),
        ("shipped", shipped::run),
        ("mir", mir),
        ("ir", ir),
        ("growth", growth::run),
        ("screen", screen::run),
        ("keys", keys::run),
    ];
    for (name, benchmark) in benchmarks {
        if is_wanted(name) {
            benchmark();
        }
    }
}
