// explain --at 14 --no-remedies -- -O --target=x86_64-unknown-linux-gnu
// explain --at 22 --no-remedies -- -O --target=x86_64-unknown-linux-gnu
// explain --at 27 --no-remedies -- -O --target=x86_64-unknown-linux-gnu
#[no_mangle]
pub fn least(a: u32, b: u32) -> u32 {
    a.min(b)
}

#[no_mangle]
pub fn running(costs: &[u32], picks: &[usize]) -> u32 {
    let mut best = 900;
    for &pick in picks {
        // Two branches of the library's.
        best = costs[pick].min(best + 2);
    }
    best
}

#[no_mangle]
pub fn second(digits: &[u8], report: fn(u8)) -> Option<()> {
    // The test of `?` is threaded into that of `get`.
    report(*digits.get(1)?);
    Some(())
}

#[no_mangle]
pub fn total(rows: &[&[u32]], weigh: fn(u32) -> u32) -> u32 { rows.iter().flat_map(|row| row.iter().map(|&x| weigh(x))).sum() }
