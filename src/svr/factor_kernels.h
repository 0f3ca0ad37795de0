// Loops over a unit lower triangular L, stored by columns `step` apart, with zeros on and above
// the diagonal of each kLine x kLine diagonal block. Sizes are multiples of kLine.

constexpr Index kWidth = kLanes<double>;
constexpr int kTileVectors = CUVETTE_BYTES == 64 ? 3 : 1;

// Finishes kVectors vectors of rows, from `row`, in the block of columns from `first`. `scaled`
// holds the block's own rows of L D, kLine values a column. Without `inverse`, the reciprocal
// pivots of the block, only the earlier columns are eliminated.
template <int kVectors>
CUVETTE_INLINE void eliminate(double* l, Index step, Index row, Index first, const double* scaled,
                              const double* inverse) {
  double* const block = l + first * step + row;
  Vec<double> sum[kLine][kVectors];
  CUVETTE_UNROLL
  for (Index j = 0; j < kLine; ++j) {
    CUVETTE_UNROLL
    for (Index v = 0; v < kVectors; ++v) sum[j][v] = load(block + j * step + v * kWidth);
  }
  const double* earlier = l + row;
  for (Index k = 0; k < first; ++k, earlier += step, scaled += kLine) {
    Vec<double> left[kVectors];
    CUVETTE_UNROLL
    for (Index v = 0; v < kVectors; ++v) left[v] = load(earlier + v * kWidth);
    CUVETTE_UNROLL
    for (Index j = 0; j < kLine; ++j) {
      CUVETTE_UNROLL
      for (Index v = 0; v < kVectors; ++v) sum[j][v] -= left[v] * scaled[j];
    }
  }
  CUVETTE_UNROLL
  for (Index j = 0; j < kLine; ++j) {
    CUVETTE_UNROLL
    for (Index v = 0; v < kVectors; ++v) store(block + j * step + v * kWidth, sum[j][v]);
  }
  if (inverse == nullptr) return;
  for (Index v = 0; v < kVectors; ++v) {
    Vec<double> done[kLine];
    CUVETTE_UNROLL
    for (Index j = 0; j < kLine; ++j) {
      Vec<double> value = load(block + j * step + v * kWidth);
      CUVETTE_UNROLL
      for (Index k = 0; k < j; ++k) value -= done[k] * scaled[k * kLine + j];
      done[j] = value * inverse[j];
      store(block + j * step + v * kWidth, done[j]);
    }
  }
}

// Turns the kLine columns from `first` of a symmetric matrix into those of L and D, given the
// earlier ones. Rounding cannot take a pivot below `floor`.
CUVETTE_KERNEL void factor_block(double* l, Index step, Index size, Index first, double floor,
                                 double* pivot, double* scaled) {
  for (Index k = 0; k < first; ++k) {
    for (Index j = 0; j < kLine; j += kWidth) {
      store(scaled + k * kLine + j, pivot[k] * load(l + k * step + first + j));
    }
  }
  Index row = first;
  for (; row < first + kLine; row += kWidth) eliminate<1>(l, step, row, first, scaled, nullptr);
  double* const corner = l + first * step + first;
  double* const own = scaled + first * kLine;
  double inverse[kLine];
  for (Index j = 0; j < kLine; ++j) {
    for (Index i = 0; i < kLine; i += kWidth) {
      Vec<double> value = load(corner + j * step + i);
      for (Index k = 0; k < j; ++k) value -= load(corner + k * step + i) * own[k * kLine + j];
      store(own + j * kLine + i, value);
    }
    pivot[first + j] = vmax(own[j * kLine + j], floor);
    inverse[j] = 1 / pivot[first + j];
    for (Index i = 0; i < kLine; ++i) {
      corner[j * step + i] = i > j ? own[j * kLine + i] * inverse[j] : 0;
    }
  }
  for (; row + kTileVectors * kWidth <= size; row += kTileVectors * kWidth) {
    eliminate<kTileVectors>(l, step, row, first, scaled, inverse);
  }
  for (; row < size; row += kWidth) eliminate<1>(l, step, row, first, scaled, inverse);
}

// The part of x <- inverse(L) x that needs the kLine columns from `first`, which are at `l`.
CUVETTE_INLINE void forward_block(const double* l, Index step, Index first, Index size, double* x) {
  double known[kLine];
  CUVETTE_UNROLL
  for (Index j = 0; j < kLine; ++j) {
    known[j] = x[first + j];
    CUVETTE_UNROLL
    for (Index k = 0; k < j; ++k) known[j] -= l[k * step + first + j] * known[k];
    x[first + j] = known[j];
  }
  for (Index i = first + kLine; i < size; i += kWidth) {
    Vec<double> value = load(x + i);
    CUVETTE_UNROLL
    for (Index j = 0; j < kLine; ++j) value -= load(l + j * step + i) * known[j];
    store(x + i, value);
  }
}

// x <- inverse(L) x, for `count` columns of x, `step` apart, in one pass over L.
CUVETTE_KERNEL void solve_forward(const double* l, Index step, Index size, double* x, Index count) {
  for (Index first = 0; first < size; first += kLine, l += kLine * step) {
    for (Index k = 0; k < count; ++k) forward_block(l, step, first, size, x + k * step);
  }
}

// x <- x / pivot, and zero where the pivot is.
CUVETTE_KERNEL void divide(double* x, const double* pivot, Index size) {
  for (Index i = 0; i < size; i += kWidth) {
    const Vec<double> by = load(pivot + i);
    store(x + i, by > 0 ? load(x + i) / by : Vec<double>{});
  }
}

// x <- inverse(L') x
CUVETTE_KERNEL void solve_backward(const double* l, Index step, Index size, double* x) {
  for (Index first = size - kLine; first >= 0; first -= kLine) {
    const double* const block = l + first * step;
    Vec<double> sum[kLine] = {};
    for (Index i = size - kWidth; i >= first + kLine; i -= kWidth) {
      const Vec<double> value = load(x + i);
      CUVETTE_UNROLL
      for (Index j = 0; j < kLine; ++j) sum[j] += load(block + j * step + i) * value;
    }
    double known[kLine];
    CUVETTE_UNROLL
    for (Index j = kLine - 1; j >= 0; --j) {
      known[j] = x[first + j] - lane_sum<double>(sum[j]);
      CUVETTE_UNROLL
      for (Index k = kLine - 1; k > j; --k) known[j] -= block[j * step + first + k] * known[k];
      x[first + j] = known[j];
    }
  }
}

// One column's part in a rank-one update by w.
CUVETTE_KERNEL void rotate(double* column, double* w, Index first, Index size, double p,
                           double keep, double gain) {
  for (Index i = first; i < size; i += kWidth) {
    const Vec<double> old = load(column + i);
    const Vec<double> other = load(w + i);
    store(column + i, keep * old + gain * other);
    store(w + i, other - p * old);
  }
}

CUVETTE_KERNEL double weighted_dot(const double* a, const double* b, const double* weight,
                                   Index size) {
  Vec<double> sum{};
  for (Index i = 0; i < size; i += kWidth) sum += load(a + i) * load(b + i) * load(weight + i);
  return lane_sum<double>(sum);
}

// to <- a x + b y
CUVETTE_KERNEL void combine(double a, const double* x, double b, const double* y, Index size,
                            double* to) {
  for (Index i = 0; i < size; i += kWidth) store(to + i, a * load(x + i) + b * load(y + i));
}
