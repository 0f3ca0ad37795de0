// The passes of a network over one block: columns `stride` apart, of `rows` values each.

constexpr Index kWidth = kLanes<double>;
// The sums of a tile take half of the 32 (AVX-512) or 16 registers.
constexpr int kTall = CUVETTE_BYTES == 64 ? 4 : 2;
constexpr int kWide = 4;

// out(, j) = bias(j) + sum over k of in(, k) w(k, j), for `count` columns from `first`.
template <int kCols = kWide>
CUVETTE_KERNEL void combine(const double* in, Index depth, Links w, Index first, Index count,
                            BlockShape shape, double* out) {
  for (; count >= kCols; count -= kCols, first += kCols) {
    for (Index i = 0; i < shape.rows; i += kTall * kWidth) {
      Vec<double> sum[kCols][kTall];
      CUVETTE_UNROLL
      for (Index j = 0; j < kCols; ++j) {
        const double bias = w.bias == nullptr ? 0 : w.bias[(first + j) * w.out_step];
        CUVETTE_UNROLL
        for (Index v = 0; v < kTall; ++v) sum[j][v] = splat(bias);
      }
      const double* from = in + i;
      const double* link = w.values + first * w.out_step;
      for (Index k = 0; k < depth; ++k, from += shape.stride, link += w.in_step) {
        CUVETTE_UNROLL
        for (Index j = 0; j < kCols; ++j) {
          const Vec<double> weight = splat(link[j * w.out_step]);
          CUVETTE_UNROLL
          for (Index v = 0; v < kTall; ++v) sum[j][v] += load(from + v * kWidth) * weight;
        }
      }
      CUVETTE_UNROLL
      for (Index j = 0; j < kCols; ++j) {
        CUVETTE_UNROLL
        for (Index v = 0; v < kTall; ++v) {
          store(out + (first + j) * shape.stride + i + v * kWidth, sum[j][v]);
        }
      }
    }
  }
  if constexpr (kCols > 1) combine<kCols - 1>(in, depth, w, first, count, shape, out);
}

// to(k, j) += in(, k)' delta(, j), for kIns x kCols of them.
template <int kIns, int kCols>
CUVETTE_INLINE void add_dots(const double* in, const double* delta, BlockShape shape, double* to,
                             Index to_step) {
  Vec<double> sum[kCols][kIns] = {};
  for (Index i = 0; i < shape.rows; i += kWidth) {
    CUVETTE_UNROLL
    for (Index j = 0; j < kCols; ++j) {
      const Vec<double> d = load(delta + j * shape.stride + i);
      CUVETTE_UNROLL
      for (Index k = 0; k < kIns; ++k) sum[j][k] += load(in + k * shape.stride + i) * d;
    }
  }
  CUVETTE_UNROLL
  for (Index j = 0; j < kCols; ++j) {
    CUVETTE_UNROLL
    for (Index k = 0; k < kIns; ++k) to[j * to_step + k] += lane_sum<double>(sum[j][k]);
  }
}

CUVETTE_INLINE double column_sum(const double* x, Index rows) {
  Vec<double> sum{};
  for (Index i = 0; i < rows; i += 2 * kWidth) sum += load(x + i) + load(x + i + kWidth);
  return lane_sum<double>(sum);
}

// Adds the gradient of a layer with `depth` inputs and `count` units to its (1 + depth) x count.
template <int kCols = kWide>
CUVETTE_KERNEL void add_gradient(const double* in, Index depth, const double* delta, Index count,
                                 BlockShape shape, double* to) {
  const Index step = depth + 1;
  for (; count >= kCols; count -= kCols, delta += kCols * shape.stride, to += kCols * step) {
    for (Index j = 0; j < kCols; ++j) {
      to[j * step] += column_sum(delta + j * shape.stride, shape.rows);
    }
    Index k = 0;
    for (; k + kTall <= depth; k += kTall) {
      add_dots<kTall, kCols>(in + k * shape.stride, delta, shape, to + 1 + k, step);
    }
    for (; k < depth; ++k) {
      add_dots<1, kCols>(in + k * shape.stride, delta, shape, to + 1 + k, step);
    }
  }
  if constexpr (kCols > 1) add_gradient<kCols - 1>(in, depth, delta, count, shape, to);
}

// Applies the activation in place.
CUVETTE_KERNEL void activate(Activation activation, double* z, Index size) {
  if (activation == Activation::kRelu) {
    for (Index i = 0; i < size; i += kWidth) store(z + i, vmax(Vec<double>{}, load(z + i)));
    return;
  }
  // tanh(z) = 2 sigmoid(2 z) - 1.
  const double range = activation == Activation::kTanh ? 2 : 1;
  for (Index i = 0; i < size; i += kWidth) {
    store(z + i, range / (1.0 + vexp(-range * load(z + i))) - (range - 1));
  }
}

// Multiplies by the slope of the activation, which follows from its value a.
CUVETTE_KERNEL void apply_slope(Activation activation, const double* units, double* delta,
                                Index size) {
  const double lowest = activation == Activation::kTanh ? -1 : 0;
  for (Index i = 0; i < size; i += kWidth) {
    const Vec<double> a = load(units + i);
    const Vec<double> d = load(delta + i);
    if (activation == Activation::kRelu) {
      store(delta + i, a > 0.0 ? d : Vec<double>{});
    } else {
      store(delta + i, d * (1.0 - a) * (a - lowest));
    }
  }
}

// The sum of squared errors of the first `used` rows, and its derivatives.
CUVETTE_KERNEL double squared_loss(const double* out, const double* y, Index count, Index used,
                                   BlockShape shape, double* delta) {
  Vec<double> lanes{};
  for (int lane = 0; lane < kWidth; ++lane) lanes[lane] = lane;
  Vec<double> sum{};
  for (Index j = 0; j < count; ++j) {
    for (Index i = 0; i < shape.rows; i += kWidth) {
      const Index at = j * shape.stride + i;
      const Vec<double> error =
          lanes < static_cast<double>(used - i) ? load(out + at) - load(y + at) : Vec<double>{};
      sum += error * error;
      store(delta + at, 2.0 * error);
    }
  }
  return lane_sum<double>(sum);
}

// One vector of rows: writes exp(z - max z) and returns the sum over classes. z loses its maximum.
CUVETTE_INLINE Vec<double> exponentiate(double* z, Index count, Index stride, double* to) {
  Vec<double> top = load(z);
  for (Index j = 1; j < count; ++j) top = vmax(top, load(z + j * stride));
  Vec<double> total{};
  for (Index j = 0; j < count; ++j) {
    const Vec<double> shifted = load(z + j * stride) - top;
    const Vec<double> power = vexp(shifted);
    store(z + j * stride, shifted);
    store(to + j * stride, power);
    total += power;
  }
  return total;
}

CUVETTE_KERNEL void softmax(double* z, Index count, BlockShape shape) {
  for (Index i = 0; i < shape.rows; i += kWidth) {
    const Vec<double> share = 1.0 / exponentiate(z + i, count, shape.stride, z + i);
    for (Index at = i; at < count * shape.stride; at += shape.stride) {
      store(z + at, load(z + at) * share);
    }
  }
}

// The cross-entropy of softmax(z), and its derivatives. A row of padding has no class.
CUVETTE_KERNEL double entropy_loss(double* z, const double* y, Index count, BlockShape shape,
                                   double* delta) {
  double loss = 0;
  for (Index first = 0; first < shape.rows; first += 32) {
    // Totals lie between 1 and `count`, so a few can share one logarithm.
    Vec<double> totals = splat(1.0);
    Vec<double> own{};
    for (Index i = first; i < first + 32; i += kWidth) {
      const Vec<double> total = exponentiate(z + i, count, shape.stride, delta + i);
      Vec<double> used{};
      for (Index at = i; at < count * shape.stride; at += shape.stride) used += load(y + at);
      const Vec<double> share = used / total;
      for (Index at = i; at < count * shape.stride; at += shape.stride) {
        own += load(y + at) * load(z + at);
        store(delta + at, load(delta + at) * share - load(y + at));
      }
      totals *= used > 0.0 ? total : splat(1.0);
    }
    double product = 1;
    for (int lane = 0; lane < kWidth; ++lane) product *= totals[lane];
    loss += std::log(product) - lane_sum<double>(own);
  }
  return loss;
}
