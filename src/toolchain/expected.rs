//! Not believing a program just because it exits with 0.

use memchr::memmem;

use crate::text::Diagnostic;

#[derive(Clone, Copy, PartialEq)]
pub enum Expected {
    Ir,
    MachineCode,
    Assembly,
    Object,
}

/// Even an empty file's assembly has one of these.
const DIRECTIVES: [&str; 8] =
    [".text", ".file", ".section", ".ident", ".amdgcn_target", ".build_version", ".target sm_", "OpCapability"];

/// ELF, Mach-O, COFF for three machines, WebAssembly, bitcode, and a bundle of GPU objects.
const MAGIC: [&[u8]; 10] = [
    b"\x7fELF",
    b"\xcf\xfa\xed\xfe",
    b"\xce\xfa\xed\xfe",
    b"\x64\x86",
    b"\x4c\x01",
    b"\x64\xaa",
    b"\0asm",
    b"BC\xc0\xde",
    b"\xde\xc0\x17\x0b",
    b"__CLANG_OFFLOAD_BUNDLE__",
];

impl Expected {
    /// What a tool writes when it runs only a part of the pipeline.
    pub fn of_step(tool: &str) -> Self {
        if tool == "llc" { Self::MachineCode } else { Self::Ir }
    }

    pub fn require(self, program: &str, output: &[u8]) -> Result<(), Diagnostic> {
        let has_any = |signs: &[&str]| signs.iter().any(|sign| memmem::find(output, sign.as_bytes()).is_some());
        let (is_there, what) = match self {
            Self::Ir => (has_any(&["source_filename", "target triple", "define "]), "LLVM IR"),
            Self::MachineCode => (output.starts_with(b"---") || has_any(&["\n---"]), "machine IR"),
            Self::Assembly => (has_any(&DIRECTIVES), "assembly"),
            Self::Object => (MAGIC.iter().any(|magic| output.starts_with(magic)), "an object file"),
        };
        if is_there {
            return Ok(());
        }
        let wrote = if output.trim_ascii().is_empty() { "nothing" } else { "something else" };
        let cause = format!("{program} was to write {what}, and it reported success but wrote {wrote}");
        Err(Diagnostic::plain(cause).hint("--verbose shows its command. A flag may be stopping it early."))
    }
}
