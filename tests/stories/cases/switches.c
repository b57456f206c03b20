// explain --at 9 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 18 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 27 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 36 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 43 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 44 --no-remedies -- -O2 --target=x86_64-linux-gnu
void north(void), east(void), south(void), west(void), stay(void);
int days(int month) {
  switch (month) {
  case 0: return 31;
  case 1: return 28;
  case 2: return 33;
  case 3: return 30;
  default: return 0;
  }
}
void walk(int way) {
  switch (way) {
  case 0: north(); break;
  case 1: east(); break;
  case 2: south(); break;
  case 3: west(); break;
  case 4: stay(); break;
  }
}
int price(int code) {
  switch (code) {
  case 1: return 17;
  case 200: return 5;
  case 3000: return 61;
  case 40000: return 8;
  default: return 0;
  }
}
int turn(int key) {
  switch (key) {
  case 4:
  case 6: east();
  }
  return key;
}
void steer(int key) {
  if (key == 10) north();
  else if (key == 200) east();
  else if (key == 3000) south();
}
