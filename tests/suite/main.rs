//! Tests of the real binary. Those that need LLVM are ignored unless run by `tests/run`.

mod support;
