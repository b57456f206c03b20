//! An instruction's row in the opcode table, remembered in four bytes so that a walk loads little.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::target::Opcode;

const NOT_YET: u32 = 0;
const UNKNOWN: u32 = u32::MAX;
const WAIT: u16 = 1 << 15;

#[derive(Clone, Copy)]
pub struct Resolved {
    pub opcode: Opcode,
    pub is_wait: bool,
    pub digest: NameDigest,
}

/// Names that differ in this differ in more than case. Reading a name touches the text, which is slow in a large file.
#[derive(Clone, Copy, PartialEq)]
pub struct NameDigest(u16);

impl NameDigest {
    pub fn of(name: &str) -> Self {
        Self(name.bytes().fold(0, |digest: u16, byte| digest.wrapping_mul(33) ^ u16::from(byte | 0x20)))
    }
}

#[derive(Default)]
pub struct CachedResolution(AtomicU32);

impl CachedResolution {
    #[inline]
    pub fn get_or(&self, resolve: impl FnOnce() -> Option<Resolved>) -> Option<Resolved> {
        match self.0.load(Relaxed) {
            NOT_YET => self.remember(resolve),
            UNKNOWN => None,
            bits => {
                let (row, digest) = (bits as u16, NameDigest((bits >> 16) as u16));
                Some(Resolved { opcode: Opcode((row & !WAIT) - 1), is_wait: row & WAIT != 0, digest })
            }
        }
    }

    #[inline(never)]
    fn remember(&self, resolve: impl FnOnce() -> Option<Resolved>) -> Option<Resolved> {
        let found = resolve();
        debug_assert!(found.is_none_or(|resolved| resolved.opcode.0 < WAIT - 2));
        let bits = |resolved: Resolved| {
            u32::from((resolved.opcode.0 + 1) | if resolved.is_wait { WAIT } else { 0 })
                | u32::from(resolved.digest.0) << 16
        };
        self.0.store(found.map_or(UNKNOWN, bits), Relaxed);
        found
    }
}
