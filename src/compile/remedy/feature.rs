//! What a patch needs of the user's compiler, which need not be the one that branchwise runs.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    Expect,
    ExpectWithProbability,
    Unpredictable,
    /// GNU C's `asm`, as a statement and inside an expression.
    Asm,
    TypeOf,
    /// Its use in a `const fn` came later than the rest.
    BlackBox {
        is_in_const_fn: bool,
    },
    SelectUnpredictable,
    ColdPath,
}

impl Feature {
    /// The first Rust that has it, as 88 for 1.88. None for one of C's.
    pub fn first_rust(self) -> Option<u32> {
        match self {
            Self::BlackBox { is_in_const_fn: false } => Some(66),
            Self::BlackBox { is_in_const_fn: true } => Some(86),
            Self::SelectUnpredictable => Some(88),
            Self::ColdPath => Some(95),
            Self::Expect | Self::ExpectWithProbability | Self::Unpredictable | Self::Asm | Self::TypeOf => None,
        }
    }

    /// An expression of C that uses it on the `int` called `x`. None for one of Rust's.
    pub fn sample(self) -> Option<&'static str> {
        match self {
            Self::Expect => Some("__builtin_expect(x, 1)"),
            Self::ExpectWithProbability => Some("__builtin_expect_with_probability(x, 1, 0.9)"),
            Self::Unpredictable => Some("__builtin_unpredictable(x)"),
            Self::Asm => Some("({ __asm__(\"\" : \"+r\"(x)); x; })"),
            Self::TypeOf => Some("(__typeof__(x))x"),
            Self::BlackBox { .. } | Self::SelectUnpredictable | Self::ColdPath => None,
        }
    }
}
