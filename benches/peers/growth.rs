//! Ten times the input, as more functions and as one long one.

use std::fmt::Write;

use crate::corpus;
use crate::measure::{Goal, megabytes, memory, peak_kilobytes, print_row, race_in_sets};
use crate::support::{BINARY, Sandbox, llvm};

/// Makes an input, so many times its least size.
type Maker<'a> = &'a dyn Fn(usize) -> String;

/// Each function of the library so many times, under new names.
fn copies<'a>(functions: impl Iterator<Item = &'a str>, count: usize) -> String {
    let once: String = functions.collect();
    once.clone() + &(1..count).map(|copy| once.replace("__ocml", &format!("_{copy}ocml"))).collect::<String>()
}

/// What comes before the functions, each function, and what comes after.
fn split_ir(module: &str) -> (&str, Vec<&str>, String) {
    let mut parts = module.split_inclusive("\n}\n");
    let (mut functions, mut rest) = (Vec::new(), String::new());
    let head = &module[..module.find("\ndefine ").unwrap() + 1];
    for part in std::iter::once(&parts.next().unwrap()[head.len() - 1..]).chain(parts) {
        let (before, function) = part.split_at(part.find("\ndefine ").unwrap_or(part.len()));
        rest += before;
        functions.extend((!function.is_empty()).then_some(function));
    }
    (head, functions, rest)
}

fn more_ir(module: &str, count: usize) -> String {
    let (head, functions, rest) = split_ir(module);
    [head, &copies(functions.into_iter(), count), &rest].concat()
}

/// Each function's `ret` jumps to the next one's code. `module` has a name for every value.
fn long_ir(module: &str, count: usize) -> String {
    let ((head, functions, rest), mut parameters, mut body) = (split_ir(module), Vec::new(), String::new());
    for (at, function) in functions.iter().cycle().take(count * functions.len()).enumerate() {
        let own = ["%i", "%bb", "%arg", "\nbb"]
            .iter()
            .fold(function.to_string(), |text, start| text.replace(start, &format!("{start}{at}.")));
        let (signature, code) = own[1..].split_once('\n').unwrap();
        let list = signature.split_once('@').unwrap().1.split_once('(').unwrap().1;
        let end = list.rfind("%arg").map_or(0, |last| last + list[last..].find(')').unwrap());
        parameters.extend((end > 0).then(|| list[..end].replace(" returned", "")));
        for line in code.lines().filter(|line| *line != "}") {
            let jump = format!("  br label %bb{}.", at + 1);
            writeln!(body, "{}", if line.starts_with("  ret ") { &jump } else { line }).unwrap();
        }
    }
    // The functions that others call must still be known.
    let declare = |function: &&str| {
        let signature = function[1..].lines().next().unwrap().trim_end_matches('{');
        signature.replace("define ", "declare ").replace("internal ", "").replace("linkonce_odr ", "") + "\n"
    };
    let (declarations, last) = (functions.iter().map(declare).collect::<String>(), count * functions.len());
    format!(
        "{head}define void @all({}) {{\n{body}bb{last}.:\n  ret void\n}}\n{declarations}{rest}",
        parameters.join(", ")
    )
}

fn more_mir(file: &str, count: usize) -> String {
    let (ir, documents) = file.split_at(file.find("\n---\n").unwrap() + 1);
    let (ir, functions) =
        (ir.trim_end_matches("...\n"), ir.find("  define ").unwrap()..ir.rfind("\n  }\n").unwrap() + 5);
    let definitions = copies(std::iter::once(&ir[functions.clone()]), count);
    [&ir[..functions.start], &definitions, &ir[functions.end..], "...\n", &copies(std::iter::once(documents), count)]
        .concat()
}

/// The blocks of every function, numbered on.
fn long_mir(file: &str, count: usize) -> String {
    let bodies: Vec<_> = file
        .split("\nbody:")
        .skip(1)
        .map(|rest| &rest[rest.find('\n').unwrap()..rest.find("\n...").unwrap()])
        .collect();
    let (mut text, mut first) = (String::from("---\nname: all\nbody: |"), 0);
    for body in bodies.iter().cycle().take(count * bodies.len()) {
        let (mut parts, base) = (body.split("bb."), first);
        text += parts.next().unwrap();
        for part in parts {
            let (number, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
            let number = base + number.parse::<usize>().unwrap();
            write!(text, "bb.{number}{rest}").unwrap();
            first = first.max(number + 1);
        }
    }
    text + "\n...\n"
}

/// Functions of nothing but the smallest regions: a decision for every four lines.
fn dense_mir(functions: usize, regions: usize) -> String {
    let region = |at: usize| {
        let (head, arm, join) = (2 * at, 2 * at + 1, 2 * at + 2);
        format!("  bb.{head}:\n    S_CBRANCH_EXECZ %bb.{join}, implicit $exec\n  bb.{arm}:\n    S_NOP 0\n")
    };
    let (body, last) = ((0..regions).map(region).collect::<String>(), 2 * regions);
    (0..functions)
        .map(|name| format!("---\nname: f{name}\nbody: |\n{body}  bb.{last}:\n    S_ENDPGM 0\n...\n"))
        .collect()
}

/// Functions of nothing but triangles that fold: a rewrite for every eight lines.
fn dense_ir(functions: usize, triangles: usize) -> String {
    let triangle = |at: usize| {
        let next = at + 1;
        format!(
            "  %c{at} = icmp slt i32 %v{at}, %v0\n  br i1 %c{at}, label %t{at}, label %b{next}\nt{at}:\n  %x{at} = add i32 %v{at}, 3\n  %y{at} = xor i32 %x{at}, 5\n  br label %b{next}\nb{next}:\n  %v{next} = phi i32 [ %y{at}, %t{at} ], [ %v{at}, %b{at} ]\n"
        )
    };
    let body: String = (0..triangles).map(triangle).collect();
    (0..functions)
        .map(|name| format!("define i32 @f{name}(i32 %v0) {{\nb0:\n{body}  ret i32 %v{triangles}\n}}\n"))
        .collect()
}

/// One function in which every block may leave for the same PHI.
fn exits(count: usize) -> String {
    let block = |at: usize| {
        format!("b{at}:\n  %c{at} = load volatile i1, ptr %p\n  br i1 %c{at}, label %out, label %b{}\n", at + 1)
    };
    let entries: Vec<_> = (0..=count).map(|at| format!("[ {at}, %b{at} ]")).collect();
    format!(
        "define i32 @f(ptr %p) {{\n{}b{count}:\n  br label %out\nout:\n  %r = phi i32 {}\n  ret i32 %r\n}}\n",
        (0..count).map(block).collect::<String>(),
        entries.join(", ")
    )
}

pub fn run() {
    let read = |path| std::fs::read_to_string(path).unwrap();
    let (mir, ir) =
        (read(corpus::device_library_mir("ocml", "si-pre-emit-peephole")), read(corpus::device_library_ir("ocml")));
    let named = llvm("opt", 22, &["-passes=strip-nondebug,instnamer", "-S"], &ir).ok();
    for made in [more_ir(&ir, 1), long_ir(&named, 2)] {
        llvm("opt", 22, &["-passes=verify", "-disable-output"], &made).ok();
    }
    let cases: [(&str, &str, Maker<'_>); 9] = [
        ("ocml MIR", "more functions", &|count| more_mir(&mir, count)),
        ("ocml MIR", "one function", &|count| long_mir(&mir, count)),
        ("ocml IR", "more functions", &|count| more_ir(&ir, count)),
        ("ocml IR", "one function", &|count| long_ir(&named, count)),
        ("dense MIR", "more functions", &|count| dense_mir(500 * count, 10)),
        ("dense MIR", "one function", &|count| dense_mir(1, 5000 * count)),
        ("dense IR", "more functions", &|count| dense_ir(500 * count, 10)),
        ("dense IR", "one function", &|count| dense_ir(1, 5000 * count)),
        ("dense IR", "exits to one block", &|count| exits(5000 * count)),
    ];
    for (name, shape, make) in cases {
        let sandbox = Sandbox::new();
        let [small, large] = [1, 10].map(|count| {
            sandbox.write(&count.to_string(), make(count));
            sandbox.path(&count.to_string()).to_str().unwrap().to_string()
        });
        let report = |file| [BINARY, "report", file, "--toolchain", "none", "--mcpu", "gfx90a", "--llvm", "22"];
        let [once, tenfold] = race_in_sets([(&report(&small), 10), (&report(&large), 1)]);
        print_row(
            (&format!("`report`, {name} as {shape} ({:.1} MB)", megabytes(&small)), once),
            (&format!("ten times that ({:.0} MB)", megabytes(&large)), tenfold),
            Goal::AtMost(12.0),
            Some(memory(peak_kilobytes(&report(&large)), &large)),
        );
    }
}
