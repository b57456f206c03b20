//! A function's attributes, in IR and in the IR at the top of a MIR file.

use memchr::{memchr_iter, memmem};
use rustc_hash::FxHashMap;

use super::debug_info::leading_number;
use crate::text::Span;

/// `attributes` themselves, and each attribute group that they name. The groups lie in `module`.
pub fn with_groups<'a>(
    attributes: &'a str,
    groups: &'a FxHashMap<u32, Span>,
    module: &'a str,
) -> impl Iterator<Item = &'a str> {
    let named = memchr_iter(b'#', attributes.as_bytes())
        .filter_map(move |at| groups.get(&leading_number(&attributes[at + 1..])?));
    std::iter::once(attributes).chain(named.map(|span| &module[span.range()]))
}

/// The value of a `"key"="value"` attribute in any of `texts`.
pub fn value_of<'a>(mut texts: impl Iterator<Item = &'a str>, key: &str) -> Option<&'a str> {
    let key = memmem::Finder::new(key);
    texts.find_map(|text| {
        let mut keys = key.find_iter(text.as_bytes()).filter(|&at| text[..at].ends_with('"'));
        let rest = keys.find_map(|at| text[at + key.needle().len()..].strip_prefix("\"=\""))?;
        rest.split('"').next()
    })
}
