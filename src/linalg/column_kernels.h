// Passes over one contiguous column.

// sum(x - shift), sum((x - shift)^2), and the extremes. A missing value makes the sums NaN.
CUVETTE_KERNEL Sums shifted_sums(const double* x, Index size, double shift) {
  constexpr Index kStep = kLanes<double>;
  Vec<double> sum[2] = {};
  Vec<double> squares[2] = {};
  Vec<double> low = splat(x[0]);
  Vec<double> high = low;
  Index i = 0;
  for (; i + 2 * kStep <= size; i += 2 * kStep) {
    const Vec<double> a = load(x + i);
    const Vec<double> b = load(x + i + kStep);
    sum[0] += a - shift;
    sum[1] += b - shift;
    squares[0] += (a - shift) * (a - shift);
    squares[1] += (b - shift) * (b - shift);
    low = vmin(low, vmin(a, b));
    high = vmax(high, vmax(a, b));
  }
  Sums total{lane_sum<double>(sum[0] + sum[1]), lane_sum<double>(squares[0] + squares[1]), x[0],
             x[0]};
  for (int lane = 0; lane < kStep; ++lane) total.cover(low[lane], high[lane]);
  for (; i < size; ++i) {
    total.sum += x[i] - shift;
    total.squares += (x[i] - shift) * (x[i] - shift);
    total.cover(x[i], x[i]);
  }
  return total;
}

CUVETTE_KERNEL void shift_and_scale(const double* x, Index size, double shift, double factor,
                                    double* to) {
  Index i = 0;
  for (; i + kLanes<double> <= size; i += kLanes<double>) {
    store(to + i, (load(x + i) - shift) * factor);
  }
  for (; i < size; ++i) to[i] = (x[i] - shift) * factor;
}

CUVETTE_KERNEL bool finite_values(const double* x, Index size) {
  Vec<std::int64_t> bad{};
  Index i = 0;
  for (; i + kLanes<double> <= size; i += kLanes<double>) {
    // x * 0 is a zero of either sign if x is finite, and NaN if not.
    bad |= (Vec<std::int64_t>)vabs(load(x + i) * 0.0);
  }
  bool finite = true;
  for (int lane = 0; lane < kLanes<double>; ++lane) finite = finite && bad[lane] == 0;
  for (; i < size; ++i) finite = finite && std::isfinite(x[i]);
  return finite;
}

CUVETTE_KERNEL bool none_outside(const double* values, Index count, double low, double high) {
  Vec<double> outside{};
  Index i = 0;
  for (; i + kLanes<double> <= count; i += kLanes<double>) {
    const Vec<double> value = load(values + i);
    outside += vmin(vmax(value, splat(low)), splat(high)) == value ? Vec<double>{} : splat(1.0);
  }
  for (; i < count; ++i) {
    if (!(values[i] >= low && values[i] <= high)) return false;
  }
  return lane_sum<double>(outside) == 0;
}
