//! What kind of thing a node is.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Parameter,
    Block,
    Phi,
    Jump,
    /// A conditional `br`.
    Branch,
    Switch,
    Return,
    Unreachable,
    /// Any other terminator.
    Leave,
    /// A binary operator that cannot trap.
    Binary,
    Divide,
    Compare,
    Select,
    Cast,
    /// `getelementptr`
    Address,
    /// Another instruction that only computes: `fneg`, `freeze`, and those on vectors and aggregates.
    Pure,
    Load,
    Store,
    Alloca,
    Call,
    /// A debug record or intrinsic. Its operands do not count as uses.
    Debug,
    /// Anything else, known or not. It is never moved.
    Other,
}

impl Op {
    pub fn of(word: &str, text: &str) -> Self {
        match word {
            "phi" => Self::Phi,
            "br" if text[2..].trim_ascii_start().starts_with("label") => Self::Jump,
            "br" => Self::Branch,
            "switch" => Self::Switch,
            "ret" => Self::Return,
            "unreachable" => Self::Unreachable,
            "invoke" | "resume" | "indirectbr" | "callbr" | "catchswitch" | "catchret" | "cleanupret" => Self::Leave,
            "add" | "sub" | "mul" | "shl" | "lshr" | "ashr" | "and" | "or" | "xor" => Self::Binary,
            "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => Self::Binary,
            "udiv" | "sdiv" | "urem" | "srem" => Self::Divide,
            "icmp" | "fcmp" => Self::Compare,
            "select" => Self::Select,
            "trunc" | "zext" | "sext" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp" => Self::Cast,
            "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast" | "addrspacecast" => Self::Cast,
            "getelementptr" => Self::Address,
            "fneg" | "freeze" | "extractvalue" | "insertvalue" => Self::Pure,
            "extractelement" | "insertelement" | "shufflevector" => Self::Pure,
            "load" => Self::Load,
            "store" => Self::Store,
            "alloca" => Self::Alloca,
            "call" | "tail" | "musttail" | "notail" if text.contains(" void @llvm.dbg.") => Self::Debug,
            "call" | "tail" | "musttail" | "notail" => Self::Call,
            "" if text.starts_with("#dbg_") => Self::Debug,
            _ => Self::Other,
        }
    }

    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Jump | Self::Branch | Self::Switch | Self::Return | Self::Unreachable | Self::Leave)
    }

    /// Whether it has no effect but its result.
    pub fn only_computes(self) -> bool {
        use Op::*;
        matches!(self, Phi | Binary | Divide | Compare | Select | Cast | Address | Pure)
    }
}
