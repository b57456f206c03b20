$ branches -- -O --crate-type=lib
variants.rs:8:12: jump    in first
  8 | if let Some(value) = value { note(*value) }
    |        ^^^^
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/slice/iter/macros.rs:180:28: jump    in each (2 copies: 2 jump)

