//! The command with which clang's driver starts the compiler proper.
//!
//! Every flag of the user's has its one final spelling there, and the same command takes IR in place of source.

use crate::model::{KnobKind, Release};
use crate::passes::PASSES;

/// These choose what is written, or write something beside it. Each takes a value.
const OUTPUTS_WITH_VALUE: [&str; 10] = [
    "-o",
    "-dependency-file",
    "-MT",
    "-split-dwarf-file",
    "-split-dwarf-output",
    "-opt-record-file",
    "-opt-record-format",
    "-stack-usage-file",
    "-serialize-diagnostic-file",
    "-header-include-file",
];

const OUTPUTS: [&str; 11] = [
    "-ffat-lto-objects",
    "-S",
    "-emit-",
    "-MP",
    "-sys-header-deps",
    "-ftime-trace",
    "-discard-value-names",
    "-fno-verbose-asm",
    "-fcolor-diagnostics",
    "-coverage-notes-file=",
    "-stats-file=",
];

const DEBUG_FLAGS: [&str; 9] = [
    "-debug-info-kind=",
    "-dwarf-version=",
    "-fdebug-prefix-map=",
    "-fdebug-compilation-dir=",
    "-gkey-instructions",
    "-gno-column-info",
    "-gcodeview",
    "-gembed-source",
    "-debug-info-macro",
];

/// The last two would copy the whole command into the IR, which a recording holds.
const DEBUG_FLAGS_WITH_VALUE: [&str; 3] = ["-fdebug-compilation-dir", "-dwarf-debug-flags", "-record-command-line"];

/// Each names a folder of headers that are not the user's own.
const SYSTEM_FOLDER_FLAGS: [&str; 8] = [
    "-isystem",
    "-c-isystem",
    "-cxx-isystem",
    "-internal-isystem",
    "-internal-externc-isystem",
    "-idirafter",
    "-iframework",
    "-isysroot",
];

/// These bring in code that the front end's IR already holds.
const LINKING_WITH_VALUE: [&str; 2] = ["-mlink-builtin-bitcode", "-mlink-bitcode-file"];

/// Whether a compile has the user's own debug info, or just the lines that branches are followed by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineTables {
    AsGiven,
    ForFollowing,
}

#[derive(Clone, Debug)]
pub struct Cc1 {
    pub program: String,
    /// Without the action, the outputs and the input.
    flags: Vec<String>,
    /// As `-x` takes it.
    pub language: String,
    /// The command writes IR for the linker to compile.
    pub stops_at_ir: bool,
    release: Release,
}

fn without(words: &[String], with_value: &[&str], starts: &[&str]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        if with_value.contains(&word.as_str()) {
            words.next();
        } else if word == "-mllvm" {
            kept.extend([word].into_iter().chain(words.next()).cloned());
        } else if !starts.iter().any(|start| word.starts_with(start)) {
            kept.push(word.clone());
        }
    }
    kept
}

impl Cc1 {
    /// From what `clang -###` prints.
    pub fn read(printed: &str, release: Release) -> Option<Self> {
        let line = printed.lines().find(|line| line.contains("\"-cc1\""))?;
        let mut words = shlex::split(line)?;
        // `-x LANGUAGE FILE`
        let input = words.iter().rposition(|word| word == "-x")?;
        let language = words.drain(input..(input + 3).min(words.len())).nth(1)?;
        let (program, flags) = words.split_first()?;
        let stops_at_ir = flags.iter().any(|flag| flag.starts_with("-emit-llvm") || flag.starts_with("-flto="));
        let flags = without(flags, &OUTPUTS_WITH_VALUE, &OUTPUTS);
        Some(Self { program: program.clone(), flags, language, stops_at_ir, release })
    }

    pub fn flags(&self, lines: LineTables) -> Vec<String> {
        if lines == LineTables::AsGiven {
            return self.flags.clone();
        }
        let mut flags = without(&self.flags, &DEBUG_FLAGS_WITH_VALUE, &DEBUG_FLAGS);
        flags.extend(["-debug-info-kind=line-tables-only", "-dwarf-version=4"].map(String::from));
        if self.release <= 10 {
            flags.push("-dwarf-column-info".into());
        }
        flags
    }

    /// For compiling IR from standard input.
    pub fn flags_for_ir(&self, lines: LineTables) -> Vec<String> {
        let mut flags = without(&self.flags(lines), &LINKING_WITH_VALUE, &[]);
        flags.extend(["-w", "-x", "ir", "-"].map(String::from));
        flags
    }

    fn values(&self, flag: &'static str) -> impl Iterator<Item = &str> {
        self.flags.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1].as_str())
    }

    pub fn triple(&self) -> &str {
        self.values("-triple").last().unwrap_or("")
    }

    pub fn processor(&self) -> Option<&str> {
        self.values("-target-cpu").last()
    }

    pub fn system_folders(&self) -> impl Iterator<Item = &str> {
        let joined = self.flags.iter().filter_map(|flag| flag.strip_prefix("-isystem"));
        let apart = SYSTEM_FOLDER_FLAGS.into_iter().flat_map(|flag| self.values(flag));
        apart.chain(joined).filter(|folder| !["", "/"].contains(folder))
    }

    pub fn llvm_options(&self) -> Vec<String> {
        self.values("-mllvm").map(String::from).collect()
    }

    pub fn has_debug_info(&self) -> bool {
        self.flags.iter().any(|flag| flag.starts_with("-debug-info-kind="))
    }

    /// For `clang -cc1as`, to assemble what this command writes.
    pub fn assembler_flags(&self) -> Vec<String> {
        let pairs = ["-triple", "-target-cpu", "-target-feature", "-target-abi", "-mrelocation-model"];
        pairs
            .into_iter()
            .flat_map(|flag| self.values(flag).flat_map(move |value| [flag.into(), value.into()]))
            .collect()
    }

    /// The flags that make `llc` generate code as this command does.
    pub fn llc_flags(&self) -> Vec<String> {
        let mut flags = self.llvm_options();
        let renamed = [
            ("-mrelocation-model", "-relocation-model"),
            ("-target-abi", "-target-abi"),
            ("-mfloat-abi", "-float-abi"),
        ];
        for (flag, llc_flag) in renamed {
            flags.extend(self.values(flag).last().map(|value| format!("{llc_flag}={value}")));
        }
        let features: Vec<_> = self.values("-target-feature").collect();
        if !features.is_empty() {
            flags.push(format!("-mattr={}", features.join(",")));
        }
        let same = [
            ("-ffunction-sections", "-function-sections"),
            ("-fdata-sections", "-data-sections"),
            ("-faddrsig", "-addrsig"),
        ];
        flags.extend(
            same.iter()
                .filter(|(flag, _)| self.flags.iter().any(|given| given == flag))
                .map(|(_, flag)| flag.to_string()),
        );
        flags.extend(
            self.flags.iter().filter_map(|flag| Some(format!("-code-model={}", flag.strip_prefix("-mcmodel=")?))),
        );
        flags.push(match self.flags.iter().rfind(|flag| flag.starts_with("-O")).map(String::as_str) {
            None | Some("-O0") => "-O0".into(),
            Some(level @ ("-O1" | "-O3")) => level.into(),
            Some("-Ofast") => "-O3".into(),
            Some(_) => "-O2".into(),
        });
        flags
    }
}

/// `NAME=VALUE` for each of our knobs that LLVM's `options` set, with one dash or two, and with `=` or without.
pub fn knobs_among(options: &[String]) -> Vec<String> {
    let mut assignments = Vec::new();
    let mut options = options.iter();
    while let Some(option) = options.next() {
        let option = option.trim_start_matches('-');
        let (name, value) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
        let Some(knob) = PASSES.iter().flat_map(|pass| pass.knobs).find(|knob| knob.name == name) else { continue };
        let value = match value {
            Some(value) => value,
            None if knob.kind == KnobKind::Switch => "true",
            None => options.next().map_or("", String::as_str),
        };
        assignments.push(format!("{name}={}", value.to_lowercase()));
    }
    assignments
}
