// Loops over columns of kernel values. Lengths are multiples of kLine.

template <int kCount>
CUVETTE_INLINE void add_some(const svr::Term* terms, Index first, Index size, double* sum) {
  const double* column[kCount];
  Vec<double> weight[kCount];
  CUVETTE_UNROLL
  for (int k = 0; k < kCount; ++k) {
    column[k] = terms[k].column + first;
    weight[k] = splat(terms[k].weight);
  }
  for (Index i = 0; i < size; i += kLanes<double>) {
    Vec<double> total = load(sum + i);
    CUVETTE_UNROLL
    for (int k = 0; k < kCount; ++k) total += weight[k] * load(column[k] + i);
    store(sum + i, total);
  }
}

CUVETTE_KERNEL void add_terms(const svr::Term* terms, Index count, Index first, Index size,
                              double* sum) {
  Index k = 0;
  for (; k + 6 <= count; k += 6) add_some<6>(terms + k, first, size, sum);
  for (; k < count; ++k) add_some<1>(terms + k, first, size, sum);
}
