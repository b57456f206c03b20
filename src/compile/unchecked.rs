//! What a check could not see.

#[derive(Clone, Debug, PartialEq)]
pub struct Unchecked {
    pub path: String,
    pub line: Option<u32>,
    /// None where it is the whole file.
    pub function: Option<String>,
    pub gap: Gap,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Gap {
    /// Nothing in this compile uses the function, or gives it its types.
    NoCode,
    /// Its code is only in the functions that it was inlined into, and those were not asked about.
    OnlyInlined,
    /// The function is not found in the assembly.
    Unreadable,
    /// Its code has raw bytes, or instructions that LLVM's tables do not explain.
    Undecoded,
    /// So many of the function's jumps belong to no branch.
    UnownedJumps(usize),
    /// A function of a program has so many jumps, and was compiled without line tables.
    NoLines(usize),
    OtherLanguage,
    /// The build uses this compiler, and another has run.
    OtherCompiler(String),
    LinkTimeOptimisation,
    /// The project's build does not compile the file.
    OutsideBuild,
    SecretReaches {
        secret: String,
        unseen: Unseen,
    },
}

/// Code in which a secret cannot be followed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unseen {
    Function(String),
    /// A call that the back end has added, with its target if that is known.
    Runtime(Option<String>),
    /// It decides how much this routine copies, fills or allocates, or where.
    Length(String),
    CallThroughAPointer,
    InlineAssembly,
    UntiedJumps,
    ChangedParameters,
    InlinedCopy,
}

impl Unchecked {
    pub fn file(path: &str, gap: Gap) -> Self {
        Self { path: path.into(), line: None, function: None, gap }
    }
}

impl Gap {
    pub fn jumps(&self) -> Option<usize> {
        if let Self::UnownedJumps(count) | Self::NoLines(count) = self { Some(*count) } else { None }
    }

    pub fn word(&self) -> &'static str {
        match self {
            Self::NoCode => "no-code",
            Self::OnlyInlined => "only-inlined",
            Self::Unreadable => "unreadable",
            Self::Undecoded => "undecoded",
            Self::UnownedJumps(_) => "unowned-jumps",
            Self::NoLines(_) => "no-lines",
            Self::OtherLanguage => "other-language",
            Self::OtherCompiler(_) => "other-compiler",
            Self::LinkTimeOptimisation => "link-time-optimisation",
            Self::OutsideBuild => "outside-build",
            Self::SecretReaches { unseen, .. } => match unseen {
                Unseen::Function(_) | Unseen::CallThroughAPointer => "unseen-call",
                Unseen::Runtime(_) | Unseen::Length(_) => "runtime-call",
                Unseen::InlineAssembly => "inline-assembly",
                Unseen::UntiedJumps => "unowned-jumps",
                Unseen::ChangedParameters | Unseen::InlinedCopy => "lost-secret",
            },
        }
    }
}
