//! The manual's examples, run as a reader would run them.
//!
//! A fenced block with a `title` is a file to save. In a `console` block, each command is followed by what it prints
//! on a terminal 100 columns wide, where a line `...` stands for any lines.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::corpus;
use crate::support::{BINARY, Sandbox, llvm, llvm_folder, project, run};

/// The releases that the manual was written with. Another patch release may be installed.
const VERSIONS: [(u8, &str); 2] = [(19, "19.1.7"), (22, "22.1.8")];

const OTHER_PROGRAMS: [&str; 3] = ["grep", "head", "sed"];

/// Each fenced block's first line, and its text.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(project(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    fenced.map(|(head, body)| (head.into(), body.into())).collect()
}

fn save_files(sandbox: &Sandbox, page: &str) {
    for (head, body) in blocks(page) {
        if let Some(name) = head.split('"').nth(1) {
            sandbox.write(name, body);
        }
    }
}

/// A reader's folder, whose `bin` is to be the whole PATH.
fn reader() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("bin")).unwrap();
    symlink(BINARY, sandbox.path("bin/branchwise")).unwrap();
    for name in OTHER_PROGRAMS {
        symlink(Path::new("/usr/bin").join(name), sandbox.path("bin").join(name)).unwrap();
    }
    sandbox
}

/// It is a copy, since the folder that a link leads to has the rest of LLVM.
fn with_only_clang() -> Sandbox {
    let sandbox = reader();
    let tools = Path::new(&llvm_folder(22)).canonicalize().unwrap();
    fs::copy(tools.join("clang"), sandbox.path("bin/clang")).unwrap();
    symlink(tools.with_file_name("lib"), sandbox.path("lib")).unwrap();
    sandbox
}

fn with_llvm() -> Sandbox {
    let sandbox = reader();
    for (release, _) in VERSIONS {
        for tool in ["clang", "llc", "opt"] {
            symlink(Path::new(&llvm_folder(release)).join(tool), sandbox.path(&format!("bin/{tool}-{release}")))
                .unwrap();
        }
    }
    sandbox
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        [first, rest @ ..] => printed.first() == Some(first) && fits(rest, &printed[1..]),
    }
}

fn follow(sandbox: &Sandbox, page: &str) {
    save_files(sandbox, page);
    let installed = VERSIONS.map(|(release, _)| llvm("clang", release, &["-dumpversion"], "").ok());
    let mut commands = 0;
    let mut wrong = Vec::new();
    for (_, body) in blocks(page).into_iter().filter(|(head, _)| head == "console") {
        for example in format!("\n{body}").split("\n$ ").skip(1) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(sandbox.path(""));
            shell.envs(sandbox.environment()).env("PATH", sandbox.path("bin")).env("COLUMNS", "100");
            let mut printed = run(shell.env("ROCM_PATH", sandbox.path("")), "").stdout;
            for ((_, written), installed) in VERSIONS.iter().zip(&installed) {
                printed = printed.replace(installed.trim(), written);
            }
            let [shown, lines] =
                [shown, &printed].map(|text| Vec::from_iter(text.trim_end().lines().map(str::trim_end)));
            if !fits(&shown, &lines) {
                wrong.push(format!("{page}: `{command}` prints:\n{printed}"));
            }
            commands += 1;
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(commands > 0, "{page} has no example");
}

#[test]
#[ignore = "needs LLVM"]
fn the_tutorials_work_as_written_with_only_clang() {
    for page in ["docs/tutorial.md", "docs/tutorial-gpu.md"] {
        follow(&with_only_clang(), page);
    }
}

#[test]
#[ignore = "needs LLVM"]
fn the_readmes_answer_is_what_lua_gets() {
    let sandbox = with_only_clang();
    sandbox.copy_files(&corpus::lua(), ".");
    follow(&sandbox, "README.md");
}

#[test]
#[ignore = "needs LLVM"]
fn each_example_of_the_reference_prints_what_is_shown() {
    for page in ["docs/constant-time.md", "docs/command-line.md", "docs/branches.md", "docs/sessions.md"] {
        let sandbox = with_llvm();
        sandbox.copy_files(&corpus::zlib(), ".");
        save_files(&sandbox, "docs/tutorial.md");
        save_files(&sandbox, "docs/tutorial-gpu.md");
        follow(&sandbox, page);
    }
}

#[test]
fn with_no_clang_a_lesson_plays_and_source_names_the_package() {
    let sandbox = reader();
    save_files(&sandbox, "docs/tutorial.md");
    let alone = |arguments: &[&str]| {
        run(sandbox.command(arguments).env("PATH", sandbox.path("bin")).env("ROCM_PATH", sandbox.path("")), "")
    };
    alone(&["replay", "0-start-here", "--check"]).ok();
    assert!(alone(&["branches", "search.c"]).refused().contains("package clang"));
}
