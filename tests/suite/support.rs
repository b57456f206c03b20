//! Running branchwise and real LLVM.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_branchwise");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The input of a built-in session.
pub fn session_input(name: &str) -> String {
    let session = std::fs::read_to_string(project(&format!("sessions/{name}.yaml"))).unwrap();
    serde_yaml::from_str::<Value>(&session).unwrap()["input"]["text"].as_str().unwrap().into()
}

pub fn example_mir() -> String {
    session_input("example-gpu")
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Its standard output, once it is known to have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
    }

    /// Its message, once it is known to have refused its input.
    #[track_caller]
    pub fn refused(self) -> String {
        assert_eq!(self.code, Some(2), "{}{}", self.stdout, self.stderr);
        self.stderr
    }
}

pub fn run(command: &mut Command, input: &str) -> Ran {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// The folder with one release's tools.
pub fn llvm_folder(release: u8) -> String {
    run(Command::new(project(".ci/install-llvm")).args(["--where", &release.to_string()]), "").ok().trim().into()
}

/// Runs a real LLVM tool on `input`.
pub fn llvm(tool: &str, release: u8, arguments: &[&str], input: &str) -> Ran {
    let program = Path::new(&llvm_folder(release)).join(tool);
    assert!(program.exists(), "{tool} {release} is missing: run the tests with tests/run");
    run(Command::new(program).args(arguments), input)
}

/// A temporary folder that is branchwise's working folder and its home.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.write(name, contents);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// The files that stand in `folder` itself.
    pub fn copy_files(&self, folder: &Path, into: &str) {
        let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.is_file()) {
            self.write(&format!("{into}/{}", path.file_name().unwrap().display()), std::fs::read(&path).unwrap());
        }
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The variables that keep branchwise from the user's own configuration and state.
    pub fn environment(&self) -> [(&'static str, PathBuf); 4] {
        [
            ("HOME", self.path("")),
            ("XDG_CONFIG_HOME", self.path("config")),
            ("XDG_STATE_HOME", self.path("state")),
            ("XDG_CACHE_HOME", self.path("cache")),
        ]
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments).current_dir(self.path("")).envs(self.environment()).env_remove("COLUMNS");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        run(&mut self.command(arguments), "")
    }

    /// The decisions of `report FILE --format json OPTIONS`.
    #[track_caller]
    pub fn decisions(&self, file: &str, options: &[&str]) -> Vec<Value> {
        let report = self.run(&[&["report", file, "--format", "json"], options].concat()).ok();
        serde_json::from_str::<Value>(&report).unwrap()["files"][0]["decisions"].as_array().unwrap().clone()
    }

    /// Sets each decision's knob to its flip value, and sees its verdict change. Returns the knobs.
    #[track_caller]
    pub fn assert_flips(&self, file: &str, options: &[&str]) -> Vec<String> {
        let mut knobs = Vec::new();
        for decision in self.decisions(file, options).iter().filter(|decision| !decision["flip"].is_null()) {
            let (knob, function) = (decision["flip"]["knob"].as_str().unwrap(), decision["function"].as_str().unwrap());
            let setting = format!("{knob}={}", decision["flip"]["value"].to_string().trim_matches('"'));
            let turned = self.decisions(file, &[options, &["--set", &setting, "--function", function]].concat());
            let same = turned.iter().find(|other| other["id"] == decision["id"]);
            assert!(same.is_some_and(|same| same["verdict"] != decision["verdict"]), "{decision}");
            knobs.push(knob.into());
        }
        knobs
    }
}

/// Holds what the real compiler just said against the copy in `tests/recorded`, which the tests that
/// need no LLVM read. With RECORD=1 in the environment, writes that copy.
pub fn check_recording(name: &str, answer: &str) {
    if std::env::var_os("RECORD").is_some() {
        std::fs::create_dir_all(project("tests/recorded")).unwrap();
        std::fs::write(project("tests/recorded").join(name), answer).unwrap();
    }
    assert!(recorded(name) == answer, "tests/recorded/{name} is not what the compiler says; RECORD=1 rewrites it");
}

pub fn recorded(name: &str) -> String {
    std::fs::read_to_string(project("tests/recorded").join(name)).unwrap()
}

/// C with the same jump in functions of these names, and in a third that `asm` calls `fixed`: at lines 3, 7 and 11.
pub fn one_jump_under_three_names([first, second]: [&str; 2]) -> String {
    let function = |name: &str| {
        format!("int {name}(int a, int b, int c) {{\n  if (a > 3) b = b * c + (a ^ c) + c * c * a;\n  return b;\n}}\n")
    };
    format!("int renamed(int, int, int) __asm__(\"fixed\");\n{}", [first, second, "renamed"].map(function).concat())
}

/// The one file of a question's JSON answer.
pub fn ask(sandbox: &Sandbox, question: &[&str], release: u8, flags: &str) -> Value {
    let release = release.to_string();
    let mut arguments = [question, &["--format", "json", "--llvm", &release, "--"]].concat();
    arguments.extend(flags.split_whitespace());
    serde_json::from_str::<Value>(&sandbox.run(&arguments).ok()).unwrap()["files"][0].clone()
}

/// The mnemonics that clang itself writes for a file.
pub fn mnemonics(sandbox: &Sandbox, file: &str, release: u8, flags: &str) -> Vec<String> {
    let path = sandbox.path(file);
    let arguments: Vec<_> = flags.split_whitespace().chain(["-S", path.to_str().unwrap(), "-o", "-"]).collect();
    let assembly = llvm("clang", release, &arguments, "").ok();
    let instructions = assembly.lines().filter(|line| line.starts_with('\t'));
    instructions.filter_map(|line| line.split_whitespace().next()).map(String::from).collect()
}

pub fn count(mnemonics: &[String], starts: &str) -> usize {
    mnemonics.iter().filter(|name| starts.split_whitespace().any(|start| name.starts_with(start))).count()
}

/// Opens a page in Chromium, in a window so many pixels wide, and gives what the function body `viewer` returns there.
/// It may call `shown(selector)` for the texts of the matching elements that can be seen.
pub fn in_browser(sandbox: &Sandbox, page: &str, width: u32, viewer: &str) -> String {
    let script = format!(
        "<script>{{ const shown = selector => [...document.querySelectorAll(selector)]\
         .filter(element => element.offsetHeight).map(element => element.textContent);\
         document.body.textContent = (() => {{ {viewer} }})(); }}</script>"
    );
    sandbox.write("viewed.html", sandbox.read(page) + &script);
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    browser.args(["--disable-component-update", "--disable-sync", "--disable-quic", "--dump-dom"]);
    browser.arg(format!("--window-size={width},900"));
    browser.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let dom = run(browser.arg(sandbox.path("viewed.html")).envs(sandbox.environment()), "").ok();
    dom.split_once("<body>").unwrap().1.into()
}

/// Sets up a release build of the folder `project`.
pub fn cmake(sandbox: &Sandbox, definitions: &[&str]) {
    let mut cmake = Command::new("cmake");
    cmake
        .args(["-S.", "-Bbuild", "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"])
        .args(definitions);
    run(cmake.current_dir(sandbox.path("project")).envs(sandbox.environment()), "").ok();
}
