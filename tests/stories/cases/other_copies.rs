// explain --at 9 --no-remedies -- -Copt-level=3
// explain --at 20 --no-remedies -- -Copt-level=3
// explain --at 41 --no-remedies -- -Copt-level=3
// explain --at 47 --no-remedies -- -Copt-level=3

// The first test is hoisted, and the jump that stays in the loop has its location.
pub fn hoisted(text: &[u8], at_end: bool, one: fn(), other: fn()) {
    for &byte in text {
        if at_end && byte == 13 { one() } else { other(); other() }
    }
}

pub struct Stream<'a> {
    text: &'a [u8],
    at: usize,
    end: usize,
}

impl Stream<'_> {
    #[inline] fn byte(&self) -> u8 { self.text[self.at] }

    #[inline]
    fn skip_blanks(&mut self) {
        while self.at < self.end && matches!(self.byte(), b' ' | b'\t' | b'\n' | b'\r') {
            self.at += 1;
        }
    }
}

// The jumps of the `matches!` are not the bounds check's.
pub fn twice(stream: &mut Stream, then: fn(&mut Stream)) {
    stream.skip_blanks();
    then(stream);
    stream.skip_blanks();
    then(stream);
}

// A copy of a fixed length is no call.
pub fn copy(is_wanted: bool, to: &mut [u64; 8], from: &[u64; 8], then: fn()) {
    then();
    if is_wanted { *to = *from }
    then()
}

// This check is about where a character starts, too.
pub fn rest(text: &str, at: usize) -> &str {
    &text[at..]
}
