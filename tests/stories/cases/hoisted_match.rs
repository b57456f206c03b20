// explain --at 11 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
#[derive(Clone, Copy)]
pub enum Margin {
    Flush,
    Wide(u8),
    Tab,
}
fn pad(depth: usize, margin: Margin, put: fn(u8)) {
    if let Margin::Flush = margin { return; }
    for _ in 0..depth {
        match margin {
            Margin::Flush => {}
            Margin::Wide(width) => (0..width).for_each(|_| put(b' ')),
            Margin::Tab => put(b'\t'),
        }
    }
}
pub fn start(depth: usize, margin: &Margin, put: fn(u8)) {
    put(b'\n');
    pad(depth, *margin, put);
}
