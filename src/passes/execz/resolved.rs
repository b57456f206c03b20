//! An instruction's row in the opcode table, remembered in two bytes so that a walk loads little.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use crate::target::Opcode;

const NOT_YET: u16 = 0;
const UNKNOWN: u16 = u16::MAX;
const WAIT: u16 = 1 << 15;

#[derive(Clone, Copy)]
pub struct Resolved {
    pub opcode: Opcode,
    pub is_wait: bool,
}

#[derive(Default)]
pub struct Remembered(AtomicU16);

impl Clone for Remembered {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

impl Remembered {
    #[inline]
    pub fn get_or(&self, resolve: impl FnOnce() -> Option<Resolved>) -> Option<Resolved> {
        match self.0.load(Relaxed) {
            NOT_YET => self.remember(resolve),
            UNKNOWN => None,
            bits => Some(Resolved { opcode: Opcode((bits & !WAIT) - 1), is_wait: bits & WAIT != 0 }),
        }
    }

    #[inline(never)]
    fn remember(&self, resolve: impl FnOnce() -> Option<Resolved>) -> Option<Resolved> {
        let found = resolve();
        debug_assert!(found.is_none_or(|own| own.opcode.0 < WAIT - 2));
        self.0.store(found.map_or(UNKNOWN, |own| (own.opcode.0 + 1) | if own.is_wait { WAIT } else { 0 }), Relaxed);
        found
    }
}
