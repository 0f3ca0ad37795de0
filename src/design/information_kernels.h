// Passes over a square matrix whose columns are padded with zeros to `stride`.

template <int kVectors>
CUVETTE_INLINE void combine_strip(const double* matrix, Index stride, const int* columns,
                                  const double* weights, Index count, double* out) {
  Vec<double> sum[kVectors] = {};
  for (Index j = 0; j < count; ++j) {
    const double* column = matrix + columns[j] * stride;
    CUVETTE_UNROLL
    for (int v = 0; v < kVectors; ++v) sum[v] += weights[j] * load(column + v * kLanes<double>);
  }
  CUVETTE_UNROLL
  for (int v = 0; v < kVectors; ++v) store(out + v * kLanes<double>, sum[v]);
}

// out = the weighted sum of some columns.
CUVETTE_KERNEL void combine(const double* matrix, Index stride, const int* columns,
                            const double* weights, Index count, double* out) {
  constexpr Index kStep = kLanes<double>;
  Index i = 0;
  for (; i + 6 * kStep <= stride; i += 6 * kStep) {
    combine_strip<6>(matrix + i, stride, columns, weights, count, out + i);
  }
  for (; i + 3 * kStep <= stride; i += 3 * kStep) {
    combine_strip<3>(matrix + i, stride, columns, weights, count, out + i);
  }
  for (; i < stride; i += kStep) {
    combine_strip<1>(matrix + i, stride, columns, weights, count, out + i);
  }
}

// matrix -= a b' + c d'.
CUVETTE_KERNEL void subtract_pairs(double* matrix, Index stride, Index size, const double* a,
                                   const double* b, const double* c, const double* d) {
  for (Index i = 0; i < stride; i += kLanes<double>) {
    const Vec<double> first = load(a + i);
    const Vec<double> second = load(c + i);
    double* entry = matrix + i;
    for (Index j = 0; j < size; ++j, entry += stride) {
      store(entry, load(entry) - first * b[j] - second * d[j]);
    }
  }
}
