// A strip is kStrip spectra with the values of each point side by side, so that every lane of a
// vector follows one spectrum. The recurrences along a spectrum are serial; several vectors at a
// time hide their latency.

constexpr int kVectors = kStrip / kLanes<double>;

// `basis` is terms x points, with orthonormal rows. `clipped` starts as the spectra.
CUVETTE_KERNEL void polynomial_strip(double* clipped, const double* basis, Index terms,
                                     Index points, double* baseline) {
  for (int lane = 0; lane < kStrip; lane += 2 * kLanes<double>) {
    Vec<double> coefficients[kMaxTerms][2];
    for (Index k = 0; k < terms; ++k) {
      Vec<double> left{};
      Vec<double> right{};
      for (Index j = 0; j < points; ++j) {
        const double* at = clipped + j * kStrip + lane;
        left += load(at) * basis[j * terms + k];
        right += load(at + kLanes<double>) * basis[j * terms + k];
      }
      coefficients[k][0] = left;
      coefficients[k][1] = right;
    }
    for (Index j = 0; j < points; ++j) {
      CUVETTE_UNROLL
      for (int side = 0; side < 2; ++side) {
        const Index at = j * kStrip + lane + side * kLanes<double>;
        Vec<double> fit{};
        for (Index k = 0; k < terms; ++k) fit += coefficients[k][side] * basis[j * terms + k];
        store(baseline + at, fit);
        store(clipped + at, vmin(load(clipped + at), fit));
      }
    }
  }
}

// Solves (W + P) z = W y by L D L', then sets the weights from z and returns whether any changed.
// `penalty` is 3 x points: the diagonal of P and the two bands below it. `near` and `far` receive
// the bands of L.
CUVETTE_KERNEL bool als_strip(const double* y, const double* penalty, double asymmetry,
                              Index points, double* weights, double* near, double* far, double* z) {
  // What the two points before contribute to this one and to the next.
  Vec<double> diagonal[kVectors][2] = {};
  Vec<double> right[kVectors][2] = {};
  Vec<double> band[kVectors] = {};
  for (Index j = 0; j < points; ++j) {
    CUVETTE_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      const Index at = j * kStrip + v * kLanes<double>;
      const Vec<double> weight = load(weights + at);
      const Vec<double> inverse = 1.0 / (weight + penalty[3 * j] - diagonal[v][0]);
      const Vec<double> value = weight * load(y + at) - right[v][0];
      const Vec<double> below = penalty[3 * j + 1] - band[v];
      const Vec<double> first = below * inverse;
      const Vec<double> second = penalty[3 * j + 2] * inverse;
      diagonal[v][0] = diagonal[v][1] + first * below;
      diagonal[v][1] = second * penalty[3 * j + 2];
      right[v][0] = right[v][1] + first * value;
      right[v][1] = second * value;
      band[v] = second * below;
      store(near + at, first);
      store(far + at, second);
      store(z + at, value * inverse);
    }
  }
  Vec<double> later[kVectors][2] = {};
  Vec<double> change{};
  for (Index j = points - 1; j >= 0; --j) {
    CUVETTE_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      const Index at = j * kStrip + v * kLanes<double>;
      const Vec<double> value =
          load(z + at) - load(far + at) * later[v][1] - load(near + at) * later[v][0];
      const Vec<double> weight = load(y + at) > value ? splat(asymmetry) : splat(1 - asymmetry);
      change += vabs(weight - load(weights + at));
      later[v][1] = later[v][0];
      later[v][0] = value;
      store(z + at, value);
      store(weights + at, weight);
    }
  }
  return lane_sum<double>(change) > 0;
}
