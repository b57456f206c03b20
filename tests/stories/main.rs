//! Each source file in `cases/` is a test. Its first lines are questions, and the answers stand beside it:
//!
//! - `NAME.c` starts with lines such as `// explain --at 4 -- -O2`. It includes no header.
//! - `NAME.c.story` is what branchwise must print.
//! - `NAME.c.zst` is all that the compiler said, so that the test runs where there is none.
//!
//! Each has an ignored twin that asks the real compiler. With RECORD=1, that one writes both files.

mod recording;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};
use recording::{Mode, Tools};

fn main() -> ExitCode {
    if let Some(status) = recording::act_as_a_tool() {
        return status;
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stories/cases");
    let mut cases: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    cases.retain(|path| path.extension().is_some_and(|extension| extension != "story" && extension != "zst"));
    cases.sort();
    let mut trials = Vec::new();
    for case in cases {
        let name = case.file_name().unwrap().to_string_lossy().into_owned();
        let same = case.clone();
        trials.push(Trial::test(format!("recorded::{name}"), move || check(&case, Mode::Replay)));
        trials.push(Trial::test(format!("live::{name}"), move || check(&same, Mode::Live)).with_ignored_flag(true));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn beside(case: &Path, extension: &str) -> PathBuf {
    format!("{}.{extension}", case.display()).into()
}

fn check(case: &Path, mode: Mode) -> Result<(), Failed> {
    let tools = Tools::new(mode, &beside(case, "zst"));
    let answers = answers(case, &tools)?;
    if mode == Mode::Live && std::env::var_os("RECORD").is_some() {
        std::fs::write(beside(case, "story"), &answers)?;
        tools.save(&beside(case, "zst"));
    }
    let expected = std::fs::read_to_string(beside(case, "story"))?;
    if answers == expected {
        return Ok(());
    }
    Err(diffy::create_patch(&expected, &answers).to_string().into())
}

fn answers(case: &Path, tools: &Tools) -> Result<String, Failed> {
    let name = case.file_name().unwrap();
    let source = std::fs::read_to_string(case)?;
    std::fs::write(tools.working_folder().join(name), &source)?;
    let is_a_question = |line: &&str| ["explain ", "branches ", "glance "].iter().any(|start| line.starts_with(start));
    let comments = source.lines().map_while(|line| line.strip_prefix("// ").or(line.strip_prefix("; ")));
    let mut answers = String::new();
    for question in comments.filter(is_a_question) {
        let (subcommand, rest) = question.split_once(' ').unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_branchwise"));
        command.arg(subcommand).arg(name);
        tools.put_in_place(&mut command);
        let output = command.args(rest.split_whitespace()).env("COLUMNS", "120").output()?;
        if !output.status.success() || tools.has_missed() {
            let hint = "If the compiler's commands have changed, record again: RECORD=1 cargo test --test stories -- --ignored";
            return Err(format!("{question}\n{}\n{hint}", String::from_utf8_lossy(&output.stderr)).into());
        }
        answers += &format!("$ {question}\n{}\n", String::from_utf8_lossy(&output.stdout));
    }
    if answers.is_empty() { Err("the file starts with no question".into()) } else { Ok(answers) }
}
