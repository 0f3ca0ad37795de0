// Columns are taken in turn, so memory is read in order while every row keeps its own sums.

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

template <int kColumns>
struct Accumulate {
  const double* x;
  Index stride;
  const double* origin;
  const double* reference;
  double* sums;
  Index rows;

  template <class V>
  CUVETTE_INLINE void at(Index i) const {
    V totals[] = {get<V>(sums + i), get<V>(sums + rows + i), get<V>(sums + 2 * rows + i)};
    CUVETTE_UNROLL
    for (int j = 0; j < kColumns; ++j) {
      const V value = get<V>(x + j * stride + i) - get<V>(origin + i);
      totals[0] += value;
      totals[1] += value * value;
      totals[2] += value * reference[j];
    }
    CUVETTE_UNROLL
    for (int k = 0; k < 3; ++k) put(sums + k * rows + i, totals[k]);
  }
};

// With d = x less its first column, adds d, d^2 and d * reference to the three columns of `sums`.
// Four columns at a time spare most of the loads and stores of the sums.
CUVETTE_KERNEL void accumulate(const double* x, Index stride, Index rows, Index cols,
                               const double* reference, double* sums) {
  Index j = 0;
  for (; j + 4 <= cols; j += 4) {
    over_rows(rows, Accumulate<4>{x + j * stride, stride, x, reference + j, sums, rows});
  }
  for (; j < cols; ++j) {
    over_rows(rows, Accumulate<1>{x + j * stride, stride, x, reference + j, sums, rows});
  }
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
