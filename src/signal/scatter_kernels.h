// Each call takes one column, so memory is read in order while every row keeps its own sums.

template <class Step>
CUVETTE_INLINE void over_rows(Index rows, Step step) {
  Index i = 0;
  for (; i + kLanes<double> <= rows; i += kLanes<double>) step.template at<Vec<double>>(i);
  for (; i < rows; ++i) step.template at<double>(i);
}

template <class V>
CUVETTE_INLINE V get(const double* from) {
  V value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class V>
CUVETTE_INLINE void put(double* to, V value) {
  std::memcpy(to, &value, sizeof value);
}

struct Accumulate {
  const double* x;
  const double* origin;
  double reference;
  double* sums;
  Index rows;

  template <class V>
  CUVETTE_INLINE void at(Index i) const {
    const V value = get<V>(x + i) - get<V>(origin + i);
    put(sums + i, get<V>(sums + i) + value);
    put(sums + rows + i, get<V>(sums + rows + i) + value * value);
    put(sums + 2 * rows + i, get<V>(sums + 2 * rows + i) + value * reference);
  }
};

// With d = x - origin, adds d, d^2 and d * reference to the three columns of `sums`.
CUVETTE_KERNEL void accumulate(const double* x, const double* origin, double reference,
                               double* sums, Index rows) {
  over_rows(rows, Accumulate{x, origin, reference, sums, rows});
}

struct Correct {
  const double* x;
  const double* offset;
  const double* factor;
  double* out;

  template <class V>
  CUVETTE_INLINE void at(Index i) const {
    put(out + i, (get<V>(x + i) - get<V>(offset + i)) * get<V>(factor + i));
  }
};

CUVETTE_KERNEL void correct(const double* x, const double* offset, const double* factor,
                            double* out, Index rows) {
  over_rows(rows, Correct{x, offset, factor, out});
}
