$ branches -- -O
lanes.rs:7:9: jump    in name_start
  7 | 0xC0..=0xD6
    | ^
lanes.rs:8:11: jump    in name_start
  8 | | 0xD8..=0xF6
    |   ^
lanes.rs:9:11: jump    in name_start
  9 | | 0xF8..=0x2FF
    |   ^
lanes.rs:10:11: jump    in name_start
  10 | | 0x370..=0x37D
     |   ^
lanes.rs:11:11: jump    in name_start
  11 | | 0x37F..=0x1FFF
     |   ^
lanes.rs:12:11: jump    in name_start
  12 | | 0x200C..=0x200D
     |   ^
lanes.rs:13:11: jump    in name_start
  13 | | 0x2070..=0x218F
     |   ^
lanes.rs:14:11: jump    in name_start
  14 | | 0x2C00..=0x2FEF
     |   ^
lanes.rs:15:11: jump    in name_start
  15 | | 0x3001..=0xD7FF
     |   ^
lanes.rs:16:11: jump    in name_start
  16 | | 0xF900..=0xFDCF => {}
     |   ^

