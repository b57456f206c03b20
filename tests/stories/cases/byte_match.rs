// explain --at 5 --no-remedies --format json -- -O

// Each byte of each pattern has a jump or a case, and they all have one location.
pub fn month(name: &[u8; 4], unknown: fn()) -> u8 {
    match name {
        b"Jan " => 1,
        b"Mar " => 3,
        b"Apr " => 4,
        b"May " => 5,
        b"Jun " => 6,
        b"Aug " => 8,
        _ => {
            unknown();
            0
        }
    }
}
