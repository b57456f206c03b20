// explain --at 14 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 15 --no-remedies -- -O2 --target=x86_64-linux-gnu

struct node { float cost, size; int left, right; };

// The select gets the location of the condition before it, and then both become jumps.
int descend(const struct node *nodes, int at, float scale) {
  while (nodes[at].left != -1) {
    int left = nodes[at].left, right = nodes[at].right;
    float here = nodes[at].cost * scale;
    float to_left = nodes[left].cost * scale + nodes[left].size / scale;
    float to_right = nodes[right].cost * scale + nodes[right].size / scale;

    if (here < to_left && here < to_right) break;
    if (to_left < to_right) at = left; else at = right;
  }
  return at;
}
