// branches -- -O --crate-type=lib

// The check of `out[0]` in the second arm is gone. It is not the same test as that of the first arm.
#[no_mangle]
pub fn write(out: &mut [u8], is_short: bool) {
    if is_short {
        out[0] = 1;
    } else {
        out[1] = 2;
        out[0] = 3;
    }
}

// The loop's test settles the first check. It is no part of the later tests of the counter.
#[no_mangle]
pub fn pairs(data: &[u8]) -> usize {
    let (mut at, mut sum) = (0, 0);
    while at < data.len() {
        let first = data[at];
        at += 1;
        if first > 9 {
            sum += usize::from(data[at]);
        }
    }
    sum
}
