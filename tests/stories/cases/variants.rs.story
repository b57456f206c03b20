$ branches -- -O --crate-type=lib
variants.rs:9:12: jump    in first
  9 | if let Some(value) = value { note(*value) }
    |        ^^^^
variants.rs:19:15: jump    in drain
  19 | while let Some(letter) = letters.pop_front() {
     |           ^^^^
variants.rs:20:12: jump    in drain
  20 | if letter != 'x' { note(1) }
     |    ^^^^^^^^^^^^^
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/alloc/src/alloc.rs:200:12: none    in alloc::alloc::Global::deallocate
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/alloc/src/collections/vec_deque/mod.rs:2065:12: jump    in collections::vec_deque::VecDeque<…>::pop_front (2 copies: 2 jump)
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/alloc/src/collections/vec_deque/mod.rs:3540:8: select  in collections::vec_deque::VecDeque<…>::pop_front
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/alloc/src/raw_vec/mod.rs:632:12: none    in alloc::raw_vec::RawVecInner<A>::current_memory
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/alloc/src/raw_vec/mod.rs:632:39: jump    in alloc::raw_vec::RawVecInner<A>::current_memory
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/alloc/src/raw_vec/mod.rs:872:16: jump    in alloc::raw_vec::RawVecInner<A>::deallocate

$ explain --at 14 --no-remedies -- -O --crate-type=lib
variants.rs:14:31: a conditional jump (je .LBB2_1) in free
  14 | pub fn free(_bytes: Vec<u8>) {}
     |                               ^
  This line inlines it from `alloc::raw_vec::RawVecInner<A>::deallocate` (mod.rs:872).
  Decided by jump-threading: removed its own jump, and left the choice to another test. Each way that leads to it
  settles the test, and now goes straight on.  [from the code before and after]
  The jump at alloc/src/raw_vec/mod.rs:632:39 settles its test, and goes straight to the right arm.  [from the compiled
  code]
    jump-threading  jump    Removed its own jump, and left the choice to another test.
  At 14:31, `alloc::raw_vec::RawVecInner<A>::current_memory` (mod.rs:632) has a conditional jump (je .LBB2_1) in free
    It decides whether the call of `__rustc::__rust_dealloc` at alloc/src/alloc.rs:115 runs. A select would run it
    always, and LLVM must take it to have effects.  [a blocker in the code]

Compiled by rustc 1.95.0 -O --crate-type=lib --edition=2021

