// Passes over one column of a triangle, whose length is any number.

CUVETTE_KERNEL void add_multiple(const double* from, double factor, Index size, double* to) {
  Index i = 0;
  for (; i + kLanes<double> <= size; i += kLanes<double>) {
    store(to + i, load(to + i) + factor * load(from + i));
  }
  for (; i < size; ++i) to[i] += factor * from[i];
}

CUVETTE_KERNEL void multiply_cells(const double* a, const double* b, Index size, double* to) {
  Index i = 0;
  for (; i + kLanes<double> <= size; i += kLanes<double>) store(to + i, load(a + i) * load(b + i));
  for (; i < size; ++i) to[i] = a[i] * b[i];
}

CUVETTE_KERNEL double inner_product(const double* a, const double* b, Index size) {
  constexpr Index kStep = kLanes<double>;
  Vec<double> sums[2] = {};
  Index i = 0;
  for (; i + 2 * kStep <= size; i += 2 * kStep) {
    sums[0] += load(a + i) * load(b + i);
    sums[1] += load(a + i + kStep) * load(b + i + kStep);
  }
  for (; i < size; i += kStep) {
    const Index count = std::min(kStep, size - i);
    sums[0] += load_first(a + i, count) * load_first(b + i, count);
  }
  return lane_sum<double>(sums[0] + sums[1]);
}
