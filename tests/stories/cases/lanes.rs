// branches -- -O

// The vectoriser tests these ranges at once, so one jump stands for them all.
#[no_mangle]
pub fn name_start(c: u32, other: fn()) {
    match c {
        0xC0..=0xD6
        | 0xD8..=0xF6
        | 0xF8..=0x2FF
        | 0x370..=0x37D
        | 0x37F..=0x1FFF
        | 0x200C..=0x200D
        | 0x2070..=0x218F
        | 0x2C00..=0x2FEF
        | 0x3001..=0xD7FF
        | 0xF900..=0xFDCF => {}
        _ => other(),
    }
}
