$ branches -- -O2 --target=thumbv6m-none-eabi
thumb_selects.c:4:12: jump    in clamped_after_a_return (2 copies: 2 jump)
  4 | if (stop > 167) return total;
    |     ^^^^^^^^^^
thumb_selects.c:5:12: jump    in clamped_after_a_return
  5 | if (step > 37) step = 37;
    |     ^^^^^^^^^
thumb_selects.c:9:12: jump    in picked_after_a_return (2 copies: 2 jump)
  9 | if (stop > 96) return total;
    |     ^^^^^^^^^
thumb_selects.c:10:15: jump    in picked_after_a_return
  10 | return pick > 28 ? total + step : total - 5;
     |        ^^^^^^^^^
thumb_selects.c:13:25: jump    in picked_before_a_switch
  13 | unsigned total = pick > 179 ? step + step : step - 5;
     |                  ^^^^^^^^^^
thumb_selects.c:14:12: jump    in picked_before_a_switch
  14 | if (kind == 3) act(total);
     |     ^^^^^^^^^
thumb_selects.c:15:17: jump    in picked_before_a_switch
  15 | else if (kind == 4) act(step);
     |          ^^^^^^^^^
thumb_selects.c:16:17: jump    in picked_before_a_switch
  16 | else if (kind == 9) act(total + 1);
     |          ^^^^^^^^^
thumb_selects.c:20:13: jump    in masked_after_a_test_of_31
  20 | if (level > 31) total += 7;
     |     ^^^^^^^^^^
thumb_selects.c:22:22: jump    in masked_after_a_test_of_31, added by the compiler (2 copies: 2 jump)
  22 | act((total & mask) | (step & ~mask));
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
thumb_selects.c:25:25: jump    in added_to_a_minimum (2 copies: 2 jump)
  25 | unsigned total = pick > 187 ? step * 3 + 1 : 0;
     |                  ^^^^^^^^^^
thumb_selects.c:26:12: jump    in added_to_a_minimum (2 copies: 2 jump)
  26 | if (most > 134) most = 134;
     |     ^^^^^^^^^^
thumb_selects.c:28:12: jump    in added_to_a_minimum (2 copies: 2 jump)
  28 | if (more > 64) total += 7;
     |     ^^^^^^^^^
thumb_selects.c:29:13: jump    in added_to_a_minimum
  29 | if (wakes > 48) act(step);
     |     ^^^^^^^^^^

