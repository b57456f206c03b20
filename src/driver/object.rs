//! Telling what kind of object a file is, and reading an AMD GPU's as its disassembly.

use std::io::Read;
use std::path::Path;

use object::elf::{ELFMAG, EM_AMDGPU, FileHeader64};
use object::read::elf::FileHeader;
use object::{FileKind, LittleEndian, Object, ObjectSection, ReadCache};

use crate::project::{self, failure};
use crate::text::{Diagnostic, Source};
use crate::toolchain::{Cancel, Scratch, ToolchainChoice, execute};

/// clang packs a HIP file's device code so, also where there is one device.
const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

/// A pipe is never taken for one, since looking would use up its first bytes.
pub fn is_object(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: std::fs::File| file.take(BUNDLE.len() as u64).read_to_end(&mut start);
    let is_read = path.is_file() && std::fs::File::open(path).and_then(read).is_ok();
    is_read && (start == BUNDLE || FileKind::parse(&*start).is_ok())
}

fn is_for_a_gpu(elf: &[u8]) -> bool {
    FileHeader64::<LittleEndian>::parse(elf).is_ok_and(|header| header.e_machine(LittleEndian) == EM_AMDGPU)
}

/// For a processor's program, library or object: the compilers that have left their names in it. None for any other file.
pub fn compilers_of_a_program(path: &Path) -> Result<Option<String>, Diagnostic> {
    if !is_object(path) {
        return Ok(None);
    }
    let refusal = |cause: String, hint: &str| Err(Diagnostic::new(&project::name_of(path), cause).hint(hint));
    let file = ReadCache::new(std::fs::File::open(path).map_err(|error| failure(path, "read it", &error))?);
    match FileKind::parse(&file) {
        Err(_) => return Ok(None),
        Ok(FileKind::Elf32 | FileKind::Elf64) => {}
        Ok(FileKind::Archive) => {
            return refusal(
                "this is an archive".into(),
                "Open one of its objects, or the program that it is linked into.",
            );
        }
        Ok(_) => return refusal("this object is not ELF".into(), "Open its source: branchwise FILE -- FLAGS"),
    }
    let elf = match object::File::parse(&file) {
        Ok(elf) if elf.architecture() == object::Architecture::Unknown => return Ok(None),
        Ok(elf) => elf,
        Err(error) => return refusal(format!("this file is damaged: {error}"), "Build it or copy it again."),
    };
    let comments = elf.section_by_name(".comment").and_then(|section| section.data().ok()).unwrap_or_default();
    let mut names: Vec<_> = comments.split(|&byte| byte == 0).map(String::from_utf8_lossy).collect();
    names.retain(|name| !name.is_empty() && !name.starts_with("Linker:"));
    names.sort();
    names.dedup();
    Ok(Some(if names.is_empty() { "a compiler that it does not name".into() } else { names.join(" and ") }))
}

/// From the metadata, which names the target as `amdgcn-amd-amdhsa--gfx90a`.
fn processor_of(elf: &[u8]) -> Option<String> {
    let name =
        |at: usize| elf[at + 1..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).map(|&it| char::from(it));
    let after_the_triple = memchr::memmem::find(elf, b"-amd-amd")?;
    Some(name(after_the_triple + memchr::memmem::find(&elf[after_the_triple..], b"-gfx")?).collect())
}

/// Of a bundle, the code for `processor` is taken, or else the first.
pub fn disassemble(path: &Path, processor: Option<&str>, choice: &ToolchainChoice) -> Result<Source, Diagnostic> {
    let name = project::name_of(path);
    let bytes = project::read_bytes(path)?;
    let starts = memchr::memmem::find_iter(&bytes, &ELFMAG).filter(|&at| at == 0 || bytes.starts_with(BUNDLE));
    let mut objects: Vec<_> = starts.map(|at| &bytes[at..]).filter(|elf| is_for_a_gpu(elf)).collect();
    objects.sort_by_key(|elf| processor.is_some() && processor_of(elf).as_deref() != processor);
    let Some(elf) = objects.first() else {
        return Err(Diagnostic::new(&name, "this is an object for a target that branchwise does not read")
            .hint("Open its source, with the flags that it was compiled with: branchwise FILE -- FLAGS"));
    };
    let scratch = Scratch::new()?;
    let copy = scratch.path().join("object");
    std::fs::write(&copy, elf).map_err(|error| failure(&copy, "write it", &error))?;
    let mut command = choice.require("llvm-objdump", None)?.command("llvm-objdump")?;
    command.args(["--disassemble", "--line-numbers", "object"]).current_dir(scratch.path());
    let finished = execute(&mut command, &[], &Cancel::default())?.succeeded();
    let code = finished.map_err(|error| error.inside(&name, "as a code object"))?.text();
    let target = processor_of(elf).map(|processor| format!("\t.amdgcn_target \"amdgcn-amd-amdhsa--{processor}\"\n"));
    Ok(Source::new(name, target.unwrap_or_default() + &code))
}
