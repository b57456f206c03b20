// explain --at 4 -- -O
#[no_mangle]
pub fn pick(a: u32, b: u32, c: u32, d: u32) -> u32 {
    if a < b { c } else { d }
}
