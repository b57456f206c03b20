//! One link of a build, with the compile behind each of its objects.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;

use super::database::Entry;
use super::failure;
use super::jobs::{LoggedCompile, LoggedLink, tidy};
use crate::text::Diagnostic;

pub struct Link {
    pub folder: PathBuf,
    pub linker: PathBuf,
    /// Without the output.
    pub arguments: Vec<Argument>,
    pub objects: Vec<Object>,
}

pub struct Object {
    pub entry: Entry,
    /// It may be gone.
    pub file: PathBuf,
    /// Its code is left to the link.
    pub is_bitcode: bool,
}

pub enum Argument {
    Word(String),
    /// By its position among the link's objects.
    Object(usize),
    /// For each member, the object that it is, if the build compiled it.
    Archive(PathBuf, Vec<Option<usize>>),
}

/// The name and the bytes of each member. Empty for a file that is no archive.
pub fn members_of(archive: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic> {
    let unreadable = |error| failure(archive, "read it", &error);
    let bytes = fs::read(archive).map_err(unreadable)?;
    let Ok(parsed) = ArchiveFile::parse(&*bytes) else { return Ok(Vec::new()) };
    let mut members = Vec::new();
    for member in parsed.members() {
        let member = member.map_err(|error| unreadable(std::io::Error::other(error)))?;
        let name = PathBuf::from(std::ffi::OsStr::from_bytes(member.name()));
        let data = if member.is_thin() {
            fs::read(archive.with_file_name("").join(&name))
        } else {
            member.data(&*bytes).map(Vec::from).map_err(std::io::Error::other)
        };
        members.push((name, data.map_err(unreadable)?));
    }
    Ok(members)
}

/// What clang would give the linker for these flags.
pub fn linker_words(flags: &[String]) -> Vec<String> {
    flags
        .iter()
        .filter_map(|flag| flag.strip_prefix("-Wl,"))
        .flat_map(|list| list.split(','))
        .map(String::from)
        .collect()
}

impl Link {
    /// `root` is the folder that was built. `entries` go with `compiles`.
    pub(super) fn new(
        logged: &LoggedLink,
        root: &Path,
        compiles: &[LoggedCompile],
        entries: &[Entry],
    ) -> Result<Self, Diagnostic> {
        let LoggedLink { folder, words, .. } = logged;
        let mut link = Self {
            folder: folder.clone(),
            linker: words[0].clone().into(),
            arguments: Vec::new(),
            objects: Vec::new(),
        };
        let mut add_object = |at: usize| {
            let LoggedCompile { object, is_bitcode, .. } = &compiles[at];
            link.objects.iter().position(|known| known.file == *object).unwrap_or_else(|| {
                link.objects.push(Object { entry: entries[at].clone(), file: object.clone(), is_bitcode: *is_bitcode });
                link.objects.len() - 1
            })
        };
        for word in &words[1..] {
            let path = tidy(&library_of(word, logged).unwrap_or(folder.join(word)));
            let argument = if let Some(at) = compiles.iter().position(|compile| compile.object == path) {
                Argument::Object(add_object(at))
            } else if path.starts_with(root) && path.extension().is_some_and(|it| it == "a") && path.is_file() {
                let members = members_of(&path)?;
                let objects =
                    members.iter().map(|(name, bytes)| compile_of(name, bytes, compiles).map(&mut add_object));
                Argument::Archive(path, objects.collect())
            } else {
                Argument::Word(word.clone())
            };
            link.arguments.push(argument);
        }
        Ok(link)
    }

    pub fn optimises(&self) -> bool {
        self.objects.iter().any(|object| object.is_bitcode)
    }

    /// The options that it gives LLVM, with these flags of clang's after its own.
    pub fn llvm_options(&self, flags: &[String]) -> Vec<String> {
        let more = linker_words(flags);
        let words: Vec<_> = self.words().chain(more.iter().map(String::as_str)).collect();
        let mut options = Vec::new();
        for (at, word) in words.iter().enumerate() {
            let plugins = word.trim_start_matches('-').strip_prefix("plugin-opt=").filter(|it| it.starts_with('-'));
            let follows_mllvm = at > 0 && words[at - 1].trim_start_matches('-') == "mllvm";
            let option = if follows_mllvm {
                Some(*word)
            } else {
                plugins.or(word.trim_start_matches('-').strip_prefix("mllvm="))
            };
            options.extend(option.map(String::from));
        }
        options
    }

    /// Its arguments, less the objects and archives of the build.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter_map(|it| if let Argument::Word(word) = it { Some(word.as_str()) } else { None })
    }

    pub fn uses_lld(&self) -> bool {
        self.linker.file_name().is_some_and(|name| name.to_string_lossy().contains("lld"))
    }
}

/// The file that a word such as `-lz` stands for, if one of the link's `-L` folders has it.
fn library_of(word: &str, link: &LoggedLink) -> Option<PathBuf> {
    let library = word.strip_prefix("-l")?;
    let mut names = vec![format!("lib{library}.so"), format!("lib{library}.a")];
    if let Some(name) = library.strip_prefix(':') {
        names = vec![name.into()];
    } else if link.words.iter().any(|word| word == "-static") {
        names.remove(0);
    }
    let folders = link.words.iter().filter_map(|word| word.strip_prefix("-L")).map(|folder| link.folder.join(folder));
    folders.flat_map(|folder| names.clone().into_iter().map(move |name| folder.join(name))).find(|path| path.is_file())
}

/// A member has only its object's name, so those of one name are told apart by their bytes.
fn compile_of(name: &Path, bytes: &[u8], compiles: &[LoggedCompile]) -> Option<usize> {
    let named: Vec<_> = (0..compiles.len()).filter(|&at| compiles[at].object.file_name() == name.file_name()).collect();
    if let [only] = named[..] {
        return Some(only);
    }
    named.into_iter().find(|&at| fs::read(&compiles[at].object).is_ok_and(|object| object == bytes))
}
