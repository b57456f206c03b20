void keep_score(int points, int *total, int *best) {
  if (points < 0) points = 0;
  *total += points;
  if (points > *best) *best = points;
}
