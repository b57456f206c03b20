// explain --at 7 --no-remedies -- --crate-type=lib -Copt-level=3 --edition=2021

const WEIGHTS: [u32; 3] = [0x3b6a, 0x2650, 0x1ea1];

// The loop is unrolled. Its test compares with a number that the test of the bit has too, and is no part of that.
pub fn checksum(bits: u8, mut sum: u32) -> u32 {
    for (at, weight) in WEIGHTS.iter().enumerate() {
        if (bits >> at) & 1 == 1 {
            sum ^= weight;
        }
    }
    sum
}
