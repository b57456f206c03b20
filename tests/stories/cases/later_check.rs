// explain --at 4:12 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
pub fn first_match(row: &[u8], pair: &[u8; 2], count: usize, at: usize) -> bool {
    for step in 0..3 {
        if at + step < count && row[at] == pair[step] {
            return true;
        }
    }
    false
}
