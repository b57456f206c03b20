// explain --at 17 --no-remedies -- -O

// Only the jumps that end the search settle whether it has found anything.
#[inline(always)]
fn find(slots: &[[u32; 2]; 8], key: u32) -> bool {
    let mut at = key as usize;
    loop {
        let [held, is_last] = slots[at % 8];
        if held == key { return true; }
        if is_last != 0 { return false; }
        at += 3;
    }
}

pub fn count(slots: &[[u32; 2]; 8], key: u32) -> u32 {
    let is_there = find(slots, key);
    if is_there { key.rotate_left(7) / slots[0][0].max(1) } else { 0 }
}
