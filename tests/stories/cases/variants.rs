// branches -- -O --crate-type=lib
// explain --at 14 --no-remedies -- -O --crate-type=lib

// An `Option` of a reference has no tag. Reading its variant is a part of the test, and no branch of its own.
extern "C" { fn note(value: u8); }

#[no_mangle]
pub unsafe fn first(value: Option<&u8>) {
    if let Some(value) = value { note(*value) }
}

// Whether there is memory to free comes back in a variable of the caller's.
#[no_mangle]
pub fn free(_bytes: Vec<u8>) {}

// The test for `None` and the next one become a switch, of which one compare is left.
#[no_mangle]
pub unsafe fn drain(letters: &mut std::collections::VecDeque<char>) {
    while let Some(letter) = letters.pop_front() {
        if letter != 'x' { note(1) }
    }
}
