//! The yes-or-no properties of a machine opcode.

use std::ops::BitOr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(u16);

macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident = $bit:literal, $word:literal;)*) => {
        impl Flags {
            $($(#[$doc])* pub const $name: Self = Self(1 << $bit);)*

            /// The flag that the tables call `word`.
            pub(super) fn named(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

flags! {
    BRANCH = 0, "branch";
    INDIRECT = 1, "indirect";
    /// Control never passes to the next instruction.
    BARRIER = 2, "barrier";
    TERMINATOR = 3, "terminator";
    CALL = 4, "call";
    RETURN = 5, "return";
    LOAD = 6, "load";
    STORE = 7, "store";
    CONVERGENT = 8, "convergent";
    NOT_DUPLICABLE = 9, "not-duplicable";
    /// Emits no code.
    META = 10, "meta";
    DEBUG = 11, "debug";
    /// AMDGPU: has an effect even when no lane is active.
    ACTS_WITHOUT_EXEC = 12, "acts-without-exec";
    /// AMDGPU: the real pass keeps a `s_cbranch_execz` over it whatever the cost.
    KEEPS_EXECZ = 13, "keeps-execz";
}

impl Flags {
    /// Whether any of `wanted` is set.
    pub fn has(self, wanted: Self) -> bool {
        self.0 & wanted.0 != 0
    }

    pub fn is_conditional_branch(self) -> bool {
        self.has(Self::BRANCH) && !self.has(Self::BARRIER | Self::INDIRECT)
    }

    pub fn is_jump(self) -> bool {
        self.has(Self::BRANCH) && self.has(Self::BARRIER) && !self.has(Self::INDIRECT)
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
