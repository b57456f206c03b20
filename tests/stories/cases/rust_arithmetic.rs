// explain --at 6 --no-remedies -- -O
// explain --at 13 --no-remedies -- -O
// explain --at 21 --no-remedies -- -O
#[no_mangle]
pub fn remainder(total: u64, parts: u64) -> u64 {
    total % parts
}
#[no_mangle]
pub fn length_of_month(year: u16, month: u32, day: u64) -> u64 {
    let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let (before, length) = match month {
        1 => (0, 31),
        2 if leap => (31, 29),
        2 => (31, 28),
        _ => return 0,
    };
    if day > length { 0 } else { before + day + (leap && month > 1) as u64 }
}
#[no_mangle]
pub fn digits(tens: u8, ones: u8) -> Option<u32> {
    let tens = (tens as char).to_digit(10)?;
    Some(tens * 10 + (ones as char).to_digit(10)?)
}
