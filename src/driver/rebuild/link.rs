//! Running a build's link again, on other objects.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use crate::compile::remedy::is_for_the_link;
use crate::driver::compiler::{Change, Compiler};
use crate::project::{Argument, Link, Object, failure, is_same, linker_words, members_of};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, execute};

/// With these, the linker would leave out the symbols, or write beside the program, or take the code from a cache.
const LEFT_OUT: [&str; 5] = ["--strip-all", "-Map", "--dependency-file", "--thinlto-cache", "-plugin-opt=cache-"];

/// Whether the change has a file that the object's compile reads.
fn is_patched(compiler: &Compiler, change: &Change, cancel: &Cancel) -> Result<bool, Diagnostic> {
    let Some(overlay) = &change.file_overlay else { return Ok(false) };
    let sources = compiler.adapter.compile_inputs(cancel)?.sources;
    Ok(overlay.originals.iter().any(|patched| sources.iter().any(|source| is_same(source, patched))))
}

/// The object's compiler with the change. None where the change does not bear on it.
pub fn compiler_with(object: &Object, change: &Change, cancel: &Cancel) -> Result<Option<Compiler>, Diagnostic> {
    let gets_flags = change.only_for.as_ref().is_none_or(|file| is_same(file, &object.entry.file));
    let flags: Vec<_> = change.flags.iter().filter(|flag| gets_flags && !is_for_the_link(flag)).cloned().collect();
    if flags.is_empty() && change.file_overlay.is_none() {
        return Ok(None);
    }
    let Some(compiler) = Compiler::of_object(object, cancel)? else { return Ok(None) };
    if flags.is_empty() && !is_patched(&compiler, change, cancel)? {
        return Ok(None);
    }
    compiler.varied(&flags, change.file_overlay.clone(), cancel).map(Some)
}

/// None where the build's own will do.
fn changed_object(object: &Object, change: &Change, cancel: &Cancel) -> Result<Option<Vec<u8>>, Diagnostic> {
    if let Some((_, bytes)) = change.objects.iter().find(|(source, _)| is_same(source, &object.entry.file)) {
        return Ok(Some(bytes.to_vec()));
    }
    let compiler = match compiler_with(object, change, cancel)? {
        None if !object.file.exists() => Compiler::of_object(object, cancel)?,
        compiler => compiler,
    };
    compiler.map(|compiler| compiler.whole_object(&[], cancel)).transpose()
}

pub(super) fn rebuild(
    link: &Link,
    change: &Change,
    as_built: &Path,
    scratch: &Path,
    cancel: &Cancel,
) -> Result<PathBuf, Diagnostic> {
    let objects = link.objects.par_iter().map(|object| changed_object(object, change, cancel));
    let output = scratch.join(as_built.file_name().unwrap_or("program".as_ref()));
    let mut linker = Command::new(&link.linker);
    linker.arg("-o").arg(&output);
    relink(link, linker, &objects.collect::<Result<Vec<_>, _>>()?, &change.flags, scratch, cancel)?;
    Ok(output)
}

/// Each of `objects` stands for the link's own at its position. They are written to `scratch`.
pub fn relink(
    link: &Link,
    mut linker: Command,
    objects: &[Option<Vec<u8>>],
    flags: &[String],
    scratch: &Path,
    cancel: &Cancel,
) -> Result<(), Diagnostic> {
    let write = |name: String, bytes: &[u8]| {
        let path = scratch.join(name);
        fs::write(&path, bytes).map(|()| path.clone()).map_err(|error| failure(&path, "write it", &error))
    };
    let mut arguments = link.arguments.iter().enumerate();
    while let Some((at, argument)) = arguments.next() {
        match argument {
            Argument::Word(word) if word == "-Map" || word == "--dependency-file" => drop(arguments.next()),
            Argument::Word(word) if word == "-s" || LEFT_OUT.iter().any(|start| word.starts_with(start)) => {}
            Argument::Word(word) => drop(linker.arg(word)),
            Argument::Object(object) => {
                let changed =
                    objects[*object].as_ref().map(|bytes| write(format!("input{at}.o"), bytes)).transpose()?;
                linker.arg(changed.unwrap_or(link.objects[*object].file.clone()));
            }
            Argument::Archive(path, members) => {
                let changed = |member: &Option<usize>| objects[(*member)?].as_deref();
                let Some(first_changed) = members.iter().find(|member| changed(member).is_some()).copied().flatten()
                else {
                    linker.arg(path);
                    continue;
                };
                let mut files = Vec::new();
                for (number, (member, (_, bytes))) in members.iter().zip(members_of(path)?).enumerate() {
                    files.push(write(format!("input{at}-{number}.o"), changed(member).unwrap_or(&bytes))?);
                }
                linker.arg(archive(
                    &link.objects[first_changed],
                    &files,
                    scratch.join(format!("input{at}.a")),
                    cancel,
                )?);
            }
        }
    }
    linker.args(linker_words(flags)).current_dir(&link.folder);
    execute(&mut linker, &[], cancel)?.succeeded().map(drop)
}

/// Only the archiver that comes with the object's compiler can read its bitcode.
fn archive(object: &Object, members: &[PathBuf], path: PathBuf, cancel: &Cancel) -> Result<PathBuf, Diagnostic> {
    let compiler = Compiler::of_object(object, cancel)?.expect("only an object with a compiler is changed");
    let mut archiver = compiler.command("llvm-ar")?;
    execute(archiver.arg("qcs").arg(&path).args(members), &[], cancel)?.succeeded()?;
    Ok(path)
}
