// branches -- -O --crate-type=lib

// An `Option` of a reference has no tag. Reading its variant is a part of the test, and no branch of its own.
extern "C" { fn note(value: u8); }

#[no_mangle]
pub unsafe fn first(value: Option<&u8>) {
    if let Some(value) = value { note(*value) }
}
