// branches -- -O2 --target=x86_64-linux-gnu

struct Text {
  Text();
  ~Text();
  bool is_empty() const;
};

// clang tests by a flag of its own whether the temporary was made. Only the test of `wanted` is the source's.
bool both(bool wanted) { return wanted && Text().is_empty(); }
