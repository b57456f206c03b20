//! Stands between branchwise and its compilers: it writes down what they answer, or answers in their place.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

const RELEASE: &str = "22";
const TOOLS: [&str; 4] = ["clang", "opt", "llc", "rustc"];

/// How the name of a temporary folder of branchwise's starts. Six random letters follow.
const SCRATCH: &str = "/tmp/branchwise-";

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Live,
    Replay,
}

/// What one run of a tool gave.
#[derive(Serialize, Deserialize)]
struct Answer {
    status: u8,
    stdout: String,
    stderr: String,
    /// Those that it wrote, by path.
    files: BTreeMap<String, String>,
}

/// A temporary folder with a script for each tool, which runs this program.
pub struct Tools {
    root: PathBuf,
    _folder: TempDir,
}

impl Tools {
    pub fn new(mode: Mode, recording: &Path) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for inner in ["bin", "tmp", "work", "answers"] {
            fs::create_dir(root.join(inner)).unwrap();
        }
        for tool in TOOLS {
            let real = if mode == Mode::Live { real_program(tool) } else { String::new() };
            let this = env::current_exe().unwrap();
            let words = [this.to_str().unwrap(), "--as-tool", root.to_str().unwrap(), tool, &real];
            let script = root.join("bin").join(tool);
            fs::write(&script, format!("#!/bin/sh\nexec {} \"$@\"\n", shlex::try_join(words).unwrap())).unwrap();
            fs::set_permissions(script, fs::Permissions::from_mode(0o755)).unwrap();
        }
        if mode == Mode::Replay {
            let json = zstd::decode_all(fs::File::open(recording).unwrap()).unwrap();
            for (key, answer) in serde_json::from_slice::<BTreeMap<String, String>>(&json).unwrap() {
                fs::write(root.join("answers").join(key), answer).unwrap();
            }
        }
        Self { root, _folder: folder }
    }

    pub fn working_folder(&self) -> PathBuf {
        self.root.join("work")
    }

    pub fn put_in_place(&self, branchwise: &mut Command) {
        branchwise.current_dir(self.working_folder()).arg("--toolchain").arg(self.root.join("bin"));
        branchwise.env("PATH", self.root.join("bin")).env("TMPDIR", self.root.join("tmp"));
        branchwise.env("XDG_CACHE_HOME", self.root.join("cache")).env("XDG_CONFIG_HOME", self.root.join("config"));
    }

    /// Whether a tool was asked something that the recording does not hold.
    pub fn has_missed(&self) -> bool {
        self.root.join("missed").exists()
    }

    pub fn save(&self, recording: &Path) {
        let by_name = |(path, text): (PathBuf, String)| (path.file_name().unwrap().to_str().unwrap().to_string(), text);
        let answers: BTreeMap<_, _> = files_in(&self.root.join("answers")).map(by_name).collect();
        fs::write(recording, zstd::encode_all(serde_json::to_vec(&answers).unwrap().as_slice(), 19).unwrap()).unwrap();
    }
}

fn real_program(tool: &str) -> String {
    let first_line =
        |command: &mut Command| String::from_utf8(command.output().unwrap().stdout).unwrap().trim().to_string();
    if tool == "rustc" {
        return first_line(Command::new("rustc").arg("--print=sysroot")) + "/bin/rustc";
    }
    let installer = Path::new(env!("CARGO_MANIFEST_DIR")).join(".ci/install-llvm");
    format!("{}/{tool}", first_line(Command::new(installer).args(["--where", RELEASE])))
}

fn files_in(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> + use<> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.path().into(), String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned()))
}

/// The folders that differ from run to run, each with what stands for it in a recording.
struct Placeholders(Vec<(String, String)>);

impl Placeholders {
    fn new(root: &str, arguments: &[String]) -> Self {
        let start = format!("{root}{SCRATCH}");
        let mut folders = Vec::<(String, String)>::new();
        for argument in arguments {
            for (at, _) in argument.match_indices(&start) {
                let folder = &argument[at..at + start.len() + 6];
                if folders.iter().all(|(known, _)| known != folder) {
                    folders.push((folder.into(), format!("<scratch {}>", folders.len())));
                }
            }
        }
        folders.push((root.into(), "<root>".into()));
        Self(folders)
    }

    fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, (folder, placeholder)| text.replace(folder, placeholder))
    }

    fn reveal(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, (folder, placeholder)| text.replace(placeholder, folder))
    }

    /// What the temporary folders hold.
    fn files(&self) -> BTreeMap<String, String> {
        let scratch = self.0[..self.0.len() - 1].iter().flat_map(|(folder, _)| files_in(Path::new(folder)));
        scratch.map(|(path, text)| (self.hide(path.to_str().unwrap()), self.hide(&text))).collect()
    }
}

/// None unless this program was started by one of the scripts.
pub fn act_as_a_tool() -> Option<ExitCode> {
    let words: Vec<_> = env::args().skip(1).collect();
    let [mark, root, tool, real, arguments @ ..] = &words[..] else { return None };
    if mark != "--as-tool" {
        return None;
    }
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let placeholders = Placeholders::new(root, arguments);
    let question = placeholders.hide(&format!("{tool} {arguments:?} {input} {:?}", placeholders.files()));
    let kept = Path::new(root).join(format!("answers/{:016x}", xxh3_64(question.as_bytes())));
    let answer = if !real.is_empty() {
        let answer = ask(real, arguments, &input, &placeholders);
        fs::write(kept, serde_json::to_string(&answer).unwrap()).unwrap();
        answer
    } else if let Ok(json) = fs::read(kept) {
        serde_json::from_slice(&json).unwrap()
    } else {
        fs::write(Path::new(root).join("missed"), "").unwrap();
        eprintln!("error: this is not in the recording: {tool} {}", arguments.join(" "));
        return Some(ExitCode::FAILURE);
    };
    for (path, text) in &answer.files {
        fs::write(placeholders.reveal(path), placeholders.reveal(text)).unwrap();
    }
    print!("{}", placeholders.reveal(&answer.stdout));
    eprint!("{}", placeholders.reveal(&answer.stderr));
    Some(answer.status.into())
}

fn ask(real: &str, arguments: &[String], input: &str, placeholders: &Placeholders) -> Answer {
    let before = placeholders.files();
    let mut command = Command::new(real);
    let mut child =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    // The driver names the compiler proper, which must be asked through the script too.
    let text = |bytes: &[u8]| {
        placeholders.hide(&String::from_utf8_lossy(bytes)).replace(&format!("\"{real}\""), "\"<root>/bin/clang\"")
    };
    let mut files = placeholders.files();
    files.retain(|path, _| !before.contains_key(path));
    let status = output.status.code().map_or(1, |code| code as u8);
    Answer { status, stdout: text(&output.stdout), stderr: text(&output.stderr), files }
}
