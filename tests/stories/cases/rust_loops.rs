// explain --at 8 --no-remedies -- -O
// explain --at 16 -- -Copt-level=2
// explain --at 24 -- -O
// explain --at 28 -- -O
#[no_mangle]
pub fn fill(out: &mut [u32], items: &[u32], count: usize) {
    for at in 0..count {
        let item = items[at];
        out[at] = item + 1;
    }
}
#[no_mangle]
pub fn noisy(count: u32, is_loud: bool, say: fn(u32)) {
    for at in 0..count {
        say(0);
        if is_loud { say(at) }
    }
}
extern "C" {
    fn memcmp(one: *const u8, other: *const u8, size: usize) -> i32;
}
#[no_mangle]
pub unsafe fn order(one: *const u8, other: *const u8) -> i32 {
    memcmp(one, other, 16)
}
#[no_mangle]
pub fn sure(given: Option<u32>) -> u32 {
    given.unwrap()
}
