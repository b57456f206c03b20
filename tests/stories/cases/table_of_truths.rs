// branches -- -O
// explain --at 43 --no-remedies -- -O

static IS_TOKEN: [bool; 256] = {
    let mut table = [true; 256];
    (table[0], table[10], table[13], table[127]) = (false, false, false, false);
    table
};

// The index is a byte, so the bounds check goes. The element that is read has its place.
fn is_token(byte: u8) -> bool {
    IS_TOKEN[byte as usize]
}

#[no_mangle]
pub fn token_length(text: &[u8]) -> usize {
    let mut length = 0;
    while let Some(&byte) = text.get(length) {
        if !is_token(byte) {
            break;
        }
        length += 1;
    }
    length
}

static WIDTHS: [u8; 256] = {
    let mut table = [1; 256];
    (table[240], table[241], table[242], table[243], table[244]) = (4, 4, 4, 4, 4);
    table
};

// The table's test becomes one of the byte, which shows neither its value nor its number.
#[no_mangle]
pub fn has_no_wide(text: &[u8]) -> bool {
    for &byte in text {
        if byte & 0xC0 == 0x80 {
            continue;
        }
        // Its bounds check goes.
        let width =
            WIDTHS[byte as usize];
        if width > 3 {
            return false;
        }
    }
    true
}
