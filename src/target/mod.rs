//! What LLVM knows about each target, as data generated from real releases.

mod architecture;
mod control;
mod costs;
mod opcode_flags;
mod registers;
mod roles;
mod sorted;
mod table;

pub use architecture::Architecture;
pub use control::{Control, Transfer, split_mnemonic};
pub use costs::CostColumn;
pub use opcode_flags::Flags;
pub use registers::{AARCH64_REGISTERS, AMDGPU_REGISTERS, RegisterClasses, X86_64_REGISTERS};
pub use roles::{
    Role, ends_lanes_loop, form_of_opcode, is_machine_select, may_be_a_store, restores_exec, saves_exec,
    tests_equality, tests_exec, tests_the_upper_half, turns_to_the_other_lanes,
};
pub use table::{AARCH64, AMDGPU, Facts, Opcode, Processor, Table, X86_64};
