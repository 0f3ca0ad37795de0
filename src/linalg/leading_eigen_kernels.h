// One pass over kCols columns of a lower triangle, from row `from`: a -= v w' + w v', and then
// y += a u for these cells and their mirror images.
template <int kCols>
CUVETTE_KERNEL void update_columns(const Sweep& s, Index first, Index from) {
  constexpr Index kStep = kLanes<double>;
  double* const a = s.a + first * s.size;
  const Index size = s.size;
  Vec<double> v[kCols];
  Vec<double> w[kCols];
  Vec<double> u[kCols];
  Vec<double> dot[kCols] = {};
  CUVETTE_UNROLL
  for (Index j = 0; j < kCols; ++j) {
    v[j] = splat(s.v[first + j]);
    w[j] = splat(s.w[first + j]);
    u[j] = splat(s.u[first + j]);
  }
  Index i = size - kStep;
  for (; i >= from; i -= kStep) {
    const Vec<double> vi = load(s.v + i);
    const Vec<double> wi = load(s.w + i);
    const Vec<double> ui = load(s.u + i);
    Vec<double> y = load(s.y + i);
    CUVETTE_UNROLL
    for (Index j = 0; j < kCols; ++j) {
      const Vec<double> cell = load(a + j * size + i) - vi * w[j] - wi * v[j];
      store(a + j * size + i, cell);
      dot[j] += cell * ui;
      y += cell * u[j];
    }
    store(s.y + i, y);
  }
  for (Index j = 0; j < kCols; ++j) {
    const Index column = first + j;
    double sum = lane_sum<double>(dot[j]);
    for (Index row = column; row < i + kStep; ++row) {
      const double cell = a[j * size + row] -= s.v[row] * s.w[column] + s.w[row] * s.v[column];
      sum += cell * s.u[row];
      if (row > column) s.y[row] += cell * s.u[column];
    }
    s.y[column] += sum;
  }
}

CUVETTE_KERNEL void update_triangle(const Sweep& s, Index first) {
  for (; first + 4 <= s.size; first += 4) update_columns<4>(s, first, first + 4);
  for (; first < s.size; ++first) update_columns<1>(s, first, first + 1);
}
