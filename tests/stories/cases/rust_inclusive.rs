// explain --at 6 --no-remedies --format json -- -O

// The range's two tests are merged, and the back end makes two jumps of them again.
pub fn scramble(last: u32) -> u32 {
    let mut state = last;
    for turn in 1..=last {
        state = state.rotate_right(3) ^ turn;
    }
    state
}
