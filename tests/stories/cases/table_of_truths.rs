// branches -- -O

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
