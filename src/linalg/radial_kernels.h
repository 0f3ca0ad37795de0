// See radial.h.

CUVETTE_KERNEL void exponentiate(const double* from, double factor, Index size, double* to) {
  Index i = 0;
  for (; i + kLanes<double> <= size; i += kLanes<double>) {
    store(to + i, vexp(factor * load(from + i)));
  }
  if (i < size) store_first(to + i, vexp(factor * load_first(from + i, size - i)), size - i);
}

CUVETTE_KERNEL void matern_of_distances(double amplitude, Index size, double* values,
                                        double* slope) {
  for (Index i = 0; i < size; i += kLanes<double>) {
    const Index count = std::min<Index>(kLanes<double>, size - i);
    const Vec<double> r = load_first(values + i, count);
    const Vec<double> decay = amplitude * vexp(-r);
    store_first(values + i, (1.0 + r + r * r * (1.0 / 3)) * decay, count);
    if (slope != nullptr) store_first(slope + i, (1.0 + r) * decay * (-1.0 / 6), count);
  }
}
