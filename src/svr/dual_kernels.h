// The scans of sequential minimal optimization. A value carries its index in its lowest bits, so
// that one running maximum finds both.

using Bits = Vec<std::int64_t>;
constexpr Index kWidth = kLanes<double>;

CUVETTE_INLINE Bits first_indices() {
  Bits index{};
  for (Index lane = 0; lane < kWidth; ++lane) index[lane] = lane;
  return index;
}

CUVETTE_INLINE Vec<double> tagged(Vec<double> value, Bits index) {
  return (Vec<double>)(((Bits)value & ~kIndexMask) | index);
}

CUVETTE_INLINE double lane_max(Vec<double> value) {
  double best = value[0];
  CUVETTE_UNROLL
  for (Index lane = 1; lane < kWidth; ++lane) best = vmax(best, value[lane]);
  return best;
}

CUVETTE_INLINE Index tag_of(double value) {
  std::int64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits & kIndexMask;
}

CUVETTE_KERNEL svr::Gap find_gap(const svr::Dual& dual) {
  Vec<double> rise = splat(-svr::kBarred);
  Vec<double> fall = splat(svr::kBarred);
  for (Index k = 0; k < dual.size; k += kWidth) {
    const Vec<double> residual = load(&dual.residual[k]);
    rise = vmax(rise, residual + load(&dual.rise_offset[k]));
    fall = vmin(fall, residual + load(&dual.fall_offset[k]));
  }
  return {lane_max(rise), -lane_max(-fall)};
}

// Updates the residuals for `amount` moved from sample j to i, and finds the best sample to raise.
CUVETTE_KERNEL Index shift_and_choose(svr::Dual& dual, Index i, Index j, double amount) {
  const double* const raised = dual.column(i);
  const double* const lowered = dual.column(j);
  const double* const offset = dual.rise_offset.data();
  double* const residual = dual.residual.data();
  Vec<double> best = splat(-2 * svr::kBarred);
  Bits index = first_indices();
  for (Index k = 0, size = dual.size; k < size; k += kWidth, index += kWidth) {
    const Vec<double> value = load(residual + k) - amount * (load(raised + k) - load(lowered + k));
    store(residual + k, value);
    best = vmax(best, tagged(value + load(offset + k), index));
  }
  return tag_of(lane_max(best));
}

// The sample to lower that gains most beside sample i, or -1 if the gap is within the tolerance.
CUVETTE_KERNEL Index choose_partner(const svr::Dual& dual, Index i, double tolerance) {
  const double* const kernel = dual.column(i);
  const double* const offset = dual.fall_offset.data();
  const double* const residual = dual.residual.data();
  const double* const half = dual.half_diagonal.data();
  const double own = half[i];
  const double rise = residual[i] + dual.rise_offset[i];
  Vec<double> best = splat(-1.0);
  Vec<double> widest{};
  Bits index = first_indices();
  for (Index k = 0, size = dual.size; k < size; k += kWidth, index += kWidth) {
    const Vec<double> slope = rise - (load(residual + k) + load(offset + k));
    widest = vmax(widest, slope);
    const Vec<double> gain = slope * vabs(slope) / (own + load(half + k) - load(kernel + k));
    best = vmax(best, tagged(gain, index));
  }
  return lane_max(widest) > tolerance ? tag_of(lane_max(best)) : -1;
}
