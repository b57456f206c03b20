// explain --at 8 --no-remedies -- -O
// explain --at 9 --no-remedies -- -O
#[no_mangle]
pub fn last_link(links: &[u16; 256], mut at: usize, start: usize, reach: usize) -> usize {
    loop {
        let next = links[at & 255] as usize;
        let gap = start.wrapping_sub(next) & 0xFFFF;
        if next == 0
            || gap > reach
        {
            return at;
        }
        at = next;
    }
}
