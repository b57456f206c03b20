// explain --at 4 -- -O2 --target=x86_64-linux-gnu
// explain --at 4 --format json -- -O2 --target=x86_64-linux-gnu
int bonus(int score, int level) {
  if (level > 3) score += level;
  return score;
}
