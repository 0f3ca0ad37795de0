// sums += ((x - shift) * factor)^2 for one column.
CUVETTE_KERNEL void add_squares(const double* x, Index size, double shift, double factor,
                                double* sums) {
  Index i = 0;
  for (; i + kLanes<double> <= size; i += kLanes<double>) {
    const Vec<double> z = (load(x + i) - shift) * factor;
    store(sums + i, load(sums + i) + z * z);
  }
  for (; i < size; ++i) sums[i] += (x[i] - shift) * factor * ((x[i] - shift) * factor);
}
