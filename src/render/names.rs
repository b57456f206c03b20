//! Names of functions and files, short enough for a sentence.

use crate::text::{demangle, shorten};

const NAME_COLUMNS: usize = 48;
const LONGEST_NAME: usize = 160;

/// For text that can go on in another row. A function's own name stays whole.
pub fn short_name(symbol: &str) -> String {
    shorten(&abridged(symbol, NAME_COLUMNS), LONGEST_NAME).into_owned()
}

/// For one row. A name that is still too long loses its middle, since names mostly differ at their ends.
pub fn name_within(symbol: &str, columns: usize) -> String {
    let name: Vec<_> = abridged(symbol, columns).chars().collect();
    if name.len() <= columns {
        return name.into_iter().collect();
    }
    let half = columns.saturating_sub(1) / 2;
    name[..half].iter().chain(&['…']).chain(&name[name.len() - half..]).collect()
}

/// A long name loses its templates' arguments, then its parameters, and then its first modules.
fn abridged(symbol: &str, columns: usize) -> String {
    let mut name = demangle(symbol).into_owned();
    // Rust names a method of a trait `<Type as Trait>::method`.
    if let Some((implementor, rest)) = name.strip_prefix('<').and_then(|name| name.split_once(" as "))
        && let Some((_, method)) = rest.rsplit_once(">::")
        && name.len() > columns
    {
        name = format!("{implementor}::{method}");
    }
    // It names one in another module `module::<impl Trait for Type>::method`.
    if let Some((_, rest)) = name.split_once("::<impl ")
        && let Some((head, method)) = rest.rsplit_once(">::")
        && name.len() > columns
    {
        name = format!("{}::{method}", head.rsplit(" for ").next().unwrap_or(head));
    }
    for brackets in [['<', '>'], ['(', ')']] {
        if name.len() > columns {
            name = emptied(&name, brackets);
        }
    }
    while name.len() > columns
        && let Some((_, rest)) = name.split_once("::")
    {
        name = rest.into();
    }
    name
}

/// With `…` for whatever stands in the brackets.
fn emptied(name: &str, [open, close]: [char; 2]) -> String {
    let mut kept = String::new();
    let mut depth = 0_usize;
    for word in words(name) {
        if word.chars().eq([close]) {
            depth = depth.saturating_sub(1);
        }
        if depth == 0 {
            kept += word;
        } else if kept.ends_with(open) {
            kept.push('…');
        }
        if word.chars().eq([open]) {
            depth += 1;
        }
    }
    kept
}

/// Each letter by itself, but for the signs that only look like brackets.
fn words(mut name: &str) -> impl Iterator<Item = &str> {
    const OPERATORS: [&str; 11] = ["<=>", "<<=", ">>=", "<<", ">>", "<=", ">=", "->", "()", "<", ">"];
    std::iter::from_fn(move || {
        let sign = name.strip_prefix("operator").and_then(|rest| OPERATORS.iter().find(|sign| rest.starts_with(*sign)));
        let length = match sign {
            Some(sign) => "operator".len() + sign.len(),
            None if name.starts_with("->") => "->".len(),
            None => name.chars().next()?.len_utf8(),
        };
        let (word, rest) = name.split_at(length);
        name = rest;
        Some(word)
    })
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_its_last_parts() {
        assert_eq!(short_name("_Z3lowii"), "low(int, int)");
        let sort = "_ZSt16__introsort_loopIN9__gnu_cxx17__normal_iteratorIPiSt6vectorIiSaIiEEEElNS0_5__ops15_Iter_less_iterEEvT_S9_T0_T1_";
        assert_eq!(short_name(sort), "void std::__introsort_loop<…>(…)");
        let less = "bool std::operator< <std::pair<int const, V>, std::allocator<V> >(std::map<int, V> const&)";
        assert_eq!(short_name(less), "bool std::operator< <…>(std::map<…> const&)");
        assert_eq!(name_within("decode_one_row_of_pixels", 11), "decod…ixels");
        let fold = "_ZN91_$LT$core..slice..iter..Iter$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h0123456789abcdefE";
        assert_eq!(short_name(fold), "core::slice::iter::Iter<T>::fold");
        assert_eq!(name_within(fold, 20), "Iter<…>::fold");
        assert_eq!(
            short_name("semver::impls::<impl core::cmp::Ord for semver::Prerelease>::cmp"),
            "semver::Prerelease::cmp"
        );
    }
}
