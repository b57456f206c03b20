// explain --at 6:23 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
// explain --at 4 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
pub fn close_gaps(row: &mut [u8], end: usize, mut from: usize, mut to: usize) -> usize {
    while from < end {
        for _ in 0..row[from] {
            row[to] = row[from];
            (from, to) = (from + 1, to + 1);
        }
        if to % 7 != 0 && from < end {
            row[to] = 0;
            to += 1;
        }
    }
    to
}
