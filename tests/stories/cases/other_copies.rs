// explain --at 10 --no-remedies -- -Copt-level=3
// explain --at 21 --no-remedies -- -Copt-level=3
// explain --at 42 --no-remedies -- -Copt-level=3
// explain --at 48 --no-remedies -- -Copt-level=3
// explain --at 53:9 --no-remedies -- -Copt-level=3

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

// The call of this function has the place of the `?` that follows it, which rustc inlines by itself.
fn number(text: &[u8], read: fn() -> Result<u8, u64>) -> Result<u8, u64> {
    if !text.starts_with(b"encoding") {
        return Ok(0);
    }
    read()?;
    Ok(read()? + read()?)
}

pub fn declaration(text: &[u8], read: fn() -> Result<u8, u64>) -> Result<u8, u64> {
    let first = number(text, read)?;
    Ok(read()? + first)
}
