//! How the optimised IR writes the numbers that the source compares with.

/// A number is printed as a signed one, in a type that may be narrower than the test's.
fn as_signed(constant: i64, bits: u32) -> i64 {
    if constant >> (bits - 1) == 1 { constant - (1 << bits) } else { constant }
}

const NARROWER_TYPES: [u32; 3] = [8, 16, 32];

/// Whether the optimised IR may write a test's constant as that number.
pub fn is_written_as(constant: i64, number: i64) -> bool {
    constant == number || NARROWER_TYPES.iter().any(|&bits| as_signed(constant, bits) == number)
}

pub fn has_case(switch: &str, constant: i64) -> bool {
    let is_a_case = |case: String| switch.contains(&format!(" {case}, label "));
    is_a_case(constant.to_string())
        || NARROWER_TYPES.iter().any(|&bits| is_a_case(format!("i{bits} {}", as_signed(constant, bits))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_is_a_narrower_case_only_if_it_fits() {
        let switch = "switch i8 %c, label %other [\n    i8 0, label %zero\n    i8 -56, label %high\n  ]";
        assert!([0, -56, 200].iter().all(|&constant| has_case(switch, constant)));
        assert!([i64::MIN, 256, 456, 65480].iter().all(|&constant| !has_case(switch, constant)));
    }
}
