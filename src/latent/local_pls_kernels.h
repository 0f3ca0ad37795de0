// Passes over the rows of a neighborhood. Each row is contiguous, and padded with zeros.

// sum = the rows, each times its factor. Four at a time, so that `sum` is seldom stored.
CUVETTE_KERNEL void combine_rows(const double* const* rows, const double* factors, Index count,
                                 Index size, double* sum) {
  for (Index i = 0; i < count; i += kTogether) {
    for (Index j = 0; j < size; j += kLanes<double>) {
      Vec<double> total = load(sum + j);
      CUVETTE_UNROLL
      for (int r = 0; r < kTogether; ++r) total += factors[i + r] * load(rows[i + r] + j);
      store(sum + j, total);
    }
  }
}

// The scores of the rows along `direction`, less `offset`. Adds the rows to `sum`, each times its
// weight and score, while they are still in the nearest cache.
CUVETTE_KERNEL void score_and_combine(const double* const* rows, const double* weights, Index count,
                                      Index size, const double* direction, double offset,
                                      double* scores, double* sum) {
  for (Index i = 0; i < count; i += kTogether) {
    Vec<double> products[kTogether] = {};
    for (Index j = 0; j < size; j += kLanes<double>) {
      const Vec<double> along = load(direction + j);
      CUVETTE_UNROLL
      for (int r = 0; r < kTogether; ++r) products[r] += along * load(rows[i + r] + j);
    }
    double factors[kTogether];
    CUVETTE_UNROLL
    for (int r = 0; r < kTogether; ++r) {
      scores[i + r] = lane_sum<double>(products[r]) - offset;
      factors[r] = weights[i + r] * scores[i + r];
    }
    combine_rows(rows + i, factors, kTogether, size, sum);
  }
}
