// branches -- -O
// explain --at 17 --no-remedies -- -O

// The flags are set in the loop, and tested once after it.
// The tail calls are no jumps, though the function has a jump table.
fn is_plain(text: &[u8]) -> u8 {
    let (mut is_odd, mut has_break, mut has_quote) = (false, false, false);
    for byte in text {
        match byte {
            b'\n' => (has_break, is_odd) = (true, true),
            b'\'' => (has_quote, is_odd) = (true, true),
            b'$' | b'*' | b' ' => is_odd = true,
            _ => {}
        }
    }
    if !is_odd { return 0; }
    if has_break && !has_quote { 1 } else { 2 }
}

pub fn quote(text: &[u8], ways: [fn(); 2], last: fn(&[u8])) {
    match is_plain(text) {
        0 => ways[0](),
        1 => last(text),
        _ => { ways[1](); ways[0]() }
    }
}
