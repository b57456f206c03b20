// explain --at 7 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
pub fn before(text: &str, at: usize, put: fn(&str)) {
    put(&text[..at]);
}
pub fn head(bytes: &[u8], count: usize) -> Option<u32> {
    let sum = |it: &[u8]| it.len() as u32 / u32::from(it[0]);
    bytes.get(..count).map(sum)
}
