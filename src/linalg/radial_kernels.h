// See radial.h.

CUVETTE_KERNEL void exponentiate(const double* from, double factor, Index size, double* to) {
  Index i = 0;
  for (; i + kLanes<double> <= size; i += kLanes<double>) {
    store(to + i, vexp(factor * load(from + i)));
  }
  if (i < size) store_first(to + i, vexp(factor * load_first(from + i, size - i)), size - i);
}
