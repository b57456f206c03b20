// explain --at 9 --no-remedies -- -O --crate-type=lib

extern "C" { fn note(distance: i32); }

// The outer loop's `abs` is worked out before the inner loop, with no line.
#[no_mangle]
pub unsafe fn rings(row: i32, width: i32) {
    for column in 0..width {
        note(row.abs() ^ column);
    }
}
