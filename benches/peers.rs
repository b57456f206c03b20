//! branchwise beside the tools that it stands in for, on real libraries: `cargo bench [-- WORD]`.
//!
//! Each figure is the best of several runs of a whole process, taken in turn with its peer's.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/corpus.rs"]
mod corpus;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/support.rs"]
mod support;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use support::{BINARY, llvm_folder};

const RUNS: usize = 5;

fn quietly(command: &mut Command) -> &mut Command {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())
}

fn time(words: &[&str]) -> Duration {
    let start = Instant::now();
    assert!(quietly(Command::new(words[0]).args(&words[1..])).status().unwrap().success(), "{words:?}");
    start.elapsed()
}

/// GNU time is the parent, since a child's peak starts at its parent's.
fn peak_megabytes(words: &[&str]) -> f64 {
    let report = tempfile::NamedTempFile::new().unwrap();
    time(&[&["/usr/bin/time", "-f", "%M", "-o", report.path().to_str().unwrap()], words].concat());
    std::fs::read_to_string(report).unwrap().trim().parse::<f64>().unwrap() / 1024.0
}

fn row(what: &str, ours: &[&str], peer_name: &str, peer: &[&str]) -> Duration {
    let (mut our_best, mut peer_best) = (Duration::MAX, Duration::MAX);
    for _ in 0..RUNS {
        (our_best, peer_best) = (our_best.min(time(ours)), peer_best.min(time(peer)));
    }
    println!(
        "| {what} | {our_best:.1?}, {:.0} MB | {peer_name} | {peer_best:.1?}, {:.0} MB | {:.2} |",
        peak_megabytes(ours),
        peak_megabytes(peer),
        peer_best.div_duration_f64(our_best)
    );
    peer_best
}

fn sized(path: &std::path::Path, name: &str) -> String {
    format!("{name} ({:.1} MB)", path.metadata().unwrap().len() as f64 / 1e6)
}

fn mir() {
    let llc = format!("{}/llc", llvm_folder(22));
    for library in ["ocml", "ockl"] {
        let path = corpus::device_library_mir(library, "si-pre-emit-peephole");
        let (what, file) = (format!("`report`, {}", sized(&path, &format!("{library} MIR"))), path.to_str().unwrap());
        let ours = [BINARY, "report", file, "--toolchain", "none"];
        let pass = [&llc, "-mcpu=gfx90a", "-run-pass=si-pre-emit-peephole", file, "-o", "/dev/null"];
        let llc_time = row(&what, &ours, "`llc -run-pass`", &pass);
        row(&what, &ours, "`grep -c`", &["sh", "-c", "grep -c S_CBRANCH_EXECZ \"$0\" | cat", file]);
        let sweep = [BINARY, "sweep", file, "--toolchain", "none", "--set", "branch-cost=1..32"];
        let best = (0..RUNS).map(|_| time(&sweep)).min().unwrap();
        println!(
            "| `sweep` of 32 values, {library} MIR | {best:.1?} | 32 times that `llc` run | {:.1?} | {:.0} |",
            llc_time * 32,
            (llc_time * 32).div_duration_f64(best)
        );
    }
}

fn ir() {
    let opt = format!("{}/opt", llvm_folder(22));
    let modules = [
        ("ocml IR", corpus::device_library_ir("ocml")),
        ("stb_image IR", corpus::c_before_simplifycfg().swap_remove(1)),
    ];
    for (name, path) in modules {
        let (what, file) = (format!("`report`, {}", sized(&path, name)), path.to_str().unwrap());
        let pass = [&opt, "-passes=simplifycfg", "-disable-output", file];
        row(&what, &[BINARY, "report", file, "--toolchain", "none"], "`opt -passes=simplifycfg`", &pass);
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
        row(
            &format!("`explain --line`, {name}"),
            &ours,
            "`clang -S`",
            &[&[&clang, "-S", file, "-o", "/dev/null"], flags].concat(),
        );
    }
}

/// Ten times the input, as more functions and as one long one.
fn growth() {
    let sandbox = support::Sandbox::new();
    let region = |at: usize| {
        format!(
            "  bb.{}:\n    S_CBRANCH_EXECZ %bb.{}, implicit $exec\n  bb.{}:\n    S_NOP 0\n",
            2 * at,
            2 * at + 2,
            2 * at + 1
        )
    };
    let mir = |name: usize, size: usize| {
        format!(
            "---\nname: f{name}\nbody: |\n{}  bb.{}:\n    S_ENDPGM 0\n...\n",
            (0..size).map(region).collect::<String>(),
            2 * size
        )
    };
    let triangle = |at: usize| {
        let next = at + 1;
        format!(
            "  %c{at} = icmp slt i32 %v{at}, %v0\n  br i1 %c{at}, label %t{at}, label %b{next}\nt{at}:\n  %x{at} = add i32 %v{at}, 3\n  %y{at} = xor i32 %x{at}, 5\n  br label %b{next}\nb{next}:\n  %v{next} = phi i32 [ %y{at}, %t{at} ], [ %v{at}, %b{at} ]\n"
        )
    };
    let ir = |name: usize, size: usize| {
        format!(
            "define i32 @f{name}(i32 %v0) {{\nb0:\n{}  ret i32 %v{size}\n}}\n",
            (0..size).map(triangle).collect::<String>()
        )
    };
    for (kind, write) in [("MIR", &mir as &dyn Fn(usize, usize) -> String), ("IR", &ir)] {
        for (shape, sizes) in [("more functions", [(500, 10), (5000, 10)]), ("one function", [(1, 5000), (1, 50_000)])]
        {
            let [small, large] = sizes.map(|(functions, size)| {
                sandbox.write(
                    &format!("{functions}-{size}"),
                    (0..functions).map(|name| write(name, size)).collect::<String>(),
                );
                sandbox.path(&format!("{functions}-{size}")).to_str().unwrap().to_string()
            });
            let report = |file| [BINARY, "report", file, "--toolchain", "none", "--mcpu", "gfx900", "--llvm", "22"];
            row(&format!("`report`, {kind}"), &report(&small), &format!("ten times that, as {shape}"), &report(&large));
        }
    }
}

/// From a key to the first byte of its frame, on the largest library.
fn keys() {
    use std::io::{Read, Write};
    let (path, sandbox) = (corpus::device_library_mir("ocml", "si-pre-emit-peephole"), support::Sandbox::new());
    let pair = portable_pty::native_pty_system()
        .openpty(portable_pty::PtySize { rows: 40, cols: 140, ..Default::default() })
        .unwrap();
    let mut command = portable_pty::CommandBuilder::new(BINARY);
    command.args([path.to_str().unwrap(), "--toolchain", "none"]);
    sandbox.environment().into_iter().for_each(|(name, value)| command.env(name, value));
    let mut child = pair.slave.spawn_command(command).unwrap();
    let (mut keyboard, mut screen, (heard, frames)) =
        (pair.master.take_writer().unwrap(), pair.master.try_clone_reader().unwrap(), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        while screen.read(&mut [0; 1 << 16]).is_ok_and(|count| count > 0) && heard.send(Instant::now()).is_ok() {}
    });
    let settle = |quiet| while frames.recv_timeout(Duration::from_millis(quiet)).is_ok() {};
    settle(1000);
    let mut press = |key: &u8| {
        let start = Instant::now();
        keyboard.write_all(&[*key]).unwrap();
        let taken = frames.recv().unwrap() - start;
        settle(3);
        taken
    };
    let mut times: Vec<_> = b"nlc+-vumu".iter().cycle().take(900).map(&mut press).collect();
    times.sort();
    let (slow, frame) = (times[times.len() * 99 / 100], Duration::from_secs(1) / 60);
    println!(
        "| a key, ocml MIR, 99th percentile of 900 | {slow:.1?} | a 60 Hz frame | {frame:.1?} | {:.2} |",
        frame.div_duration_f64(slow)
    );
    child.kill().unwrap();
}

fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    println!(
        "| branchwise | time, peak memory | peer | time, peak memory | peer's time / ours |\n|{}",
        " --- |".repeat(5)
    );
    for (name, benchmark) in [("mir", mir as fn()), ("ir", ir), ("source", source), ("growth", growth), ("keys", keys)]
    {
        if wanted.as_deref().is_none_or(|wanted| wanted == name) {
            benchmark();
        }
    }
}
