$ branches -- -O --crate-type=lib
gone_checks.rs:6:8: jump    in write
  6 | if is_short {
    |    ^^^^^^^^
gone_checks.rs:7:9: jump    in write
  7 | out[0] = 1;
    | ^^^^^^
gone_checks.rs:9:9: jump    in write
  9 | out[1] = 2;
    | ^^^^^^
gone_checks.rs:10:9: none    in write
  10 | out[0] = 3;
     | ^^^^^^
gone_checks.rs:18:11: jump    in pairs (2 copies: 2 jump)
  18 | while at < data.len() {
     |       ^^^^^^^^^^^^^^^
gone_checks.rs:19:21: none    in pairs
  19 | let first = data[at];
     |             ^^^^^^^^
gone_checks.rs:21:12: jump    in pairs
  21 | if first > 9 {
     |    ^^^^^^^^^
gone_checks.rs:22:32: jump    in pairs
  22 | sum += usize::from(data[at]);
     |                    ^^^^^^^^

