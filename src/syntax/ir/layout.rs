//! The sizes and alignments of types.

use super::Module;
use super::lex::{fields, inside, number_after, split_atom, split_type};

/// Deeper types, and types that hold themselves, are given no size.
const DEEPEST_TYPE: u32 = 16;

/// The most types that are looked at for one answer.
const MOST_TYPES: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    /// What a load reads.
    pub bytes: u64,
    pub alignment: u64,
}

impl Extent {
    /// The distance between two in an array.
    pub fn stride(self) -> u64 {
        self.bytes.checked_next_multiple_of(self.alignment).unwrap_or(self.bytes)
    }
}

/// The count and the element of `[N x T]` or `<N x T>`.
fn repeated(kind: &str) -> Option<(u64, &str)> {
    let (count, rest) = split_atom(inside(kind));
    Some((count.parse().ok()?, rest.trim_ascii_start().strip_prefix('x')?.trim_ascii()))
}

impl Module {
    pub fn extent(&self, kind: &str) -> Option<Extent> {
        self.measure(kind, 0, &mut { MOST_TYPES })
    }

    fn resolved<'t>(&'t self, kind: &'t str) -> &'t str {
        kind.strip_prefix('%').and_then(|name| self.named_type(name)).map_or(kind, |body| split_type(body).1)
    }

    fn measure(&self, kind: &str, depth: u32, budget: &mut u32) -> Option<Extent> {
        if depth >= DEEPEST_TYPE {
            return None;
        }
        *budget = budget.checked_sub(1)?;
        let kind = self.resolved(kind);
        let scalar = |letter: u8, bits: u64, natural: u64| {
            let stated = self.sizes.of(letter, bits)[0].map(|bits| bits / 8);
            Some(Extent { bytes: bits.div_ceil(8), alignment: stated.unwrap_or(natural).max(1) })
        };
        match kind {
            _ if kind.starts_with("ptr") || kind.ends_with('*') => {
                let [size, alignment] = self.sizes.of(b'p', number_after(kind, "addrspace").unwrap_or(0));
                Some(Extent { bytes: size.unwrap_or(64) / 8, alignment: (alignment.unwrap_or(64) / 8).max(1) })
            }
            "half" | "bfloat" => scalar(b'f', 16, 2),
            "float" => scalar(b'f', 32, 4),
            "double" => scalar(b'f', 64, 8),
            "x86_fp80" => scalar(b'f', 80, 16),
            "fp128" => scalar(b'f', 128, 16),
            _ if kind.starts_with('i') => {
                let bits: u32 = kind[1..].parse().ok()?;
                let widest = self.sizes.of(b'i', 64)[0].map_or(4, |bits| bits / 8);
                scalar(b'i', bits.into(), u64::from(bits).div_ceil(8).next_power_of_two().min(widest))
            }
            _ if kind.starts_with('{') || kind.starts_with("<{") => {
                self.lay_out(kind, usize::MAX, depth, budget).map(|(whole, _)| whole)
            }
            _ => {
                let (count, element) = repeated(kind)?;
                let (is_vector, one) = (kind.starts_with('<'), self.measure(element, depth + 1, budget)?);
                let bytes =
                    if is_vector && element == "i1" { count.div_ceil(8) } else { count.checked_mul(one.stride())? };
                if is_vector {
                    scalar(b'v', bytes.checked_mul(8)?, bytes.checked_next_power_of_two()?)
                } else {
                    Some(Extent { bytes, ..one })
                }
            }
        }
    }

    /// A structure's extent; or with a `wanted` member, its offset as the size, and its type.
    fn lay_out<'t>(&self, kind: &'t str, wanted: usize, depth: u32, budget: &mut u32) -> Option<(Extent, &'t str)> {
        let (is_packed, mut whole) = (kind.starts_with('<'), Extent { bytes: 0, alignment: 1 });
        for (at, member) in fields(inside(if is_packed { inside(kind) } else { kind })).enumerate() {
            let extent = self.measure(member, depth + 1, budget)?;
            let alignment = if is_packed { 1 } else { extent.alignment };
            whole = Extent {
                bytes: whole.bytes.checked_next_multiple_of(alignment)?,
                alignment: whole.alignment.max(alignment),
            };
            if at == wanted {
                return Some((whole, member));
            }
            whole.bytes = whole.bytes.checked_add(extent.stride())?;
        }
        if wanted == usize::MAX { Some((Extent { bytes: whole.stride(), ..whole }, "")) } else { None }
    }

    /// The offset and the type of a structure's member.
    pub fn member<'t>(&'t self, kind: &'t str, index: usize) -> Option<(u64, &'t str)> {
        let kind = Some(self.resolved(kind)).filter(|kind| kind.starts_with('{') || kind.starts_with("<{"))?;
        self.lay_out(kind, index, 0, &mut { MOST_TYPES }).map(|(before, member)| (before.bytes, member))
    }

    /// What a `getelementptr` over `kind` adds: a constant, and the stride of each index that is not one.
    pub fn displacement<'t>(
        &'t self,
        mut kind: &'t str,
        indices: impl Iterator<Item = Option<i128>>,
    ) -> Option<(i128, Vec<u64>)> {
        let (mut constant, mut strides) = (0i128, Vec::new());
        for (at, index) in indices.enumerate() {
            let outer = self.resolved(kind);
            if at > 0 && (outer.starts_with('{') || outer.starts_with("<{")) {
                let (before, member) = self.lay_out(outer, index?.try_into().ok()?, 0, &mut { MOST_TYPES })?;
                (constant, kind) = (constant.checked_add(before.bytes.into())?, member);
                continue;
            }
            kind = if at == 0 { kind } else { repeated(outer)?.1 };
            match index {
                Some(0) => {}
                Some(index) => {
                    constant = constant.checked_add(index.checked_mul(self.extent(kind)?.stride().into())?)?
                }
                None => strides.push(self.extent(kind)?.stride()),
            }
        }
        Some((constant, strides))
    }
}
