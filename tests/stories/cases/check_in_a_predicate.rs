// explain --at iterator.rs:2945:20 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
fn is_kept(class: &u8) -> bool {
    !matches!(class, 3 | 9 | 12 | 16 | 18 | 20)
}
pub fn first_kept(classes: &[u8], runs: &[std::ops::Range<usize>]) -> usize {
    runs.iter().flat_map(Clone::clone).find(|at| is_kept(&classes[*at])).unwrap_or(7)
}
