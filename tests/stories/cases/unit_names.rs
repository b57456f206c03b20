// explain --at ascii.rs:72 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
pub fn seconds(unit: &str) -> u32 {
    if unit.eq_ignore_ascii_case("s") {
        1
    } else if unit.eq_ignore_ascii_case("mn") | unit.eq_ignore_ascii_case("min") {
        60
    } else if unit.eq_ignore_ascii_case("hr") | unit.eq_ignore_ascii_case("hrs") {
        3600
    } else {
        0
    }
}
