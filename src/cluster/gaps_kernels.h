// `a` and `b` have `size` values, a whole number of vectors, and NaN where one is missing.

template <bool kSquared>
CUVETTE_KERNEL double mean_difference(const double* a, const double* b, Index size) {
  const Vec<double> zero{};
  Vec<double> sum{};
  Vec<double> count{};
  for (Index j = 0; j < size; j += kLanes<double>) {
    const Vec<double> difference = vabs(load(a + j) - load(b + j));
    const Vec<double> known = difference >= zero ? difference : zero;
    sum += kSquared ? known * known : known;
    count += difference >= zero ? splat(1.0) : zero;
  }
  return lane_sum<double>(sum) / lane_sum<double>(count);
}

// The rows are centered already, so sums about zero lose no digits.
CUVETTE_KERNEL double shared_correlation(const double* a, const double* b, Index size) {
  const Vec<double> zero{};
  Vec<double> sums[6] = {};
  for (Index j = 0; j < size; j += kLanes<double>) {
    const Vec<double> both = vabs(load(a + j) - load(b + j));
    const Vec<double> u = both >= zero ? load(a + j) : zero;
    const Vec<double> v = both >= zero ? load(b + j) : zero;
    sums[0] += both >= zero ? splat(1.0) : zero;
    sums[1] += u;
    sums[2] += v;
    sums[3] += u * u;
    sums[4] += v * v;
    sums[5] += u * v;
  }
  double s[6];
  for (int i = 0; i < 6; ++i) s[i] = lane_sum<double>(sums[i]);
  const double first = s[3] - s[1] * s[1] / s[0];
  const double second = s[4] - s[2] * s[2] / s[0];
  if (!(first > 1e-12 * s[3] && second > 1e-12 * s[4])) return kMissing;
  return (s[5] - s[1] * s[2] / s[0]) / std::sqrt(first * second);
}
