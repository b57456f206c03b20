// explain --at 8 --no-remedies -- -O
// explain --at 11 --no-remedies -- -O
extern "C" {
    fn note(value: u32);
}
#[no_mangle]
pub fn both(one: u32, other: u32) { if one > 113
    && other > 169 { unsafe { note(one) } } }
#[no_mangle]
pub fn always(one: u32, other: u32, key: u32) { if (one > 3) & (other > 9) {
    if (key | 8) > 2 { unsafe { note(one) } } } }
