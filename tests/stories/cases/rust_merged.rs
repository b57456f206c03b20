// explain --at 7 --no-remedies -- -O
extern "C" {
    fn note(value: u32);
}
#[no_mangle]
pub fn both(one: u32, other: u32) { if one > 113
    && other > 169 { unsafe { note(one) } } }
