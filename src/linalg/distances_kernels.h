// See distances.h.

constexpr Index kWidth = kLanes<double>;
// Independent sums hide the latency of an addition.
constexpr Index kVectors = 4;
constexpr Index kStride = kVectors * kWidth;

template <bool kAbsolute>
CUVETTE_INLINE Vec<double> rounded_term(Vec<double> difference) {
  if constexpr (kAbsolute) return vabs(difference);
  Vec<double> square = difference * difference;
#if CUVETTE_BYTES > 16
  __asm__("" : "+v"(square));  // Keeps the compiler from fusing this product with the next sum.
#endif
  return square;
}

// Adds the terms of a few columns, as many as the processor can prefetch at once.
template <bool kAbsolute>
CUVETTE_KERNEL void add_differences(const double* a, Index step, Index rows, const double* point,
                                    Index depth, bool fresh, double* out) {
  Index i = 0;
  for (; i + kStride <= rows; i += kStride) {
    Vec<double> sum[kVectors];
    CUVETTE_UNROLL
    for (Index v = 0; v < kVectors; ++v)
      sum[v] = fresh ? Vec<double>{} : load(out + i + v * kWidth);
    for (Index k = 0; k < depth; ++k) {
      CUVETTE_UNROLL
      for (Index v = 0; v < kVectors; ++v) {
        sum[v] += rounded_term<kAbsolute>(load(a + k * step + i + v * kWidth) - point[k]);
      }
    }
    CUVETTE_UNROLL
    for (Index v = 0; v < kVectors; ++v) store(out + i + v * kWidth, sum[v]);
  }
  for (; i < rows; i += kWidth) {
    const Index count = rows - i < kWidth ? rows - i : kWidth;
    Vec<double> sum = fresh ? Vec<double>{} : load_first(out + i, count);
    for (Index k = 0; k < depth; ++k) {
      sum += rounded_term<kAbsolute>(load_first(a + k * step + i, count) - point[k]);
    }
    store_first(out + i, sum, count);
  }
}
