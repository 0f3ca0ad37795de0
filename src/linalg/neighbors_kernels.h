// Passes over long arrays; see neighbors.h.

constexpr Index kWidth = kLanes<double>;
// A search tests this many vectors at once, and looks at single values only after a hit.
constexpr Index kVectors = 4;
constexpr Index kStride = kVectors * kWidth;

using Mask = decltype(Vec<double>{} < Vec<double>{});

CUVETTE_INLINE bool any_lane(Mask mask) {
  return lane_sum<std::int64_t>((Vec<std::int64_t>)mask) != 0;
}

CUVETTE_KERNEL Index find_minimum(const double* values, const double* penalties, Index count) {
  double least = kFar;
  Index found = -1;
  for (Index first = 0; first < count; first += kStride) {
    const Index last = std::min(count, first + kStride);
    if (last - first == kStride) {
      Vec<double> low = splat(kFar);
      CUVETTE_UNROLL
      for (Index i = 0; i < kStride; i += kWidth) {
        low = vmin(low, load(values + first + i) + load(penalties + first + i));
      }
      if (!any_lane(low < least)) continue;
    }
    for (Index i = first; i < last; ++i) {
      if (values[i] + penalties[i] < least) {
        least = values[i];
        found = i;
      }
    }
  }
  return found;
}

CUVETTE_KERNEL void offer_below(const double* values, double weight, const double* weights,
                                const int* objects, Index count, Shortlist& list) {
  for (Index first = 0; first < count; first += kStride) {
    const Index last = std::min(count, first + kStride);
    if (last - first == kStride) {
      Vec<double> margin = splat(kFar);
      CUVETTE_UNROLL
      for (Index i = 0; i < kStride; i += kWidth) {
        const Vec<double> limit = list.limit() * (weight + load(weights + first + i));
        margin = vmin(load(values + first + i) - limit, margin);
      }
      if (!any_lane(margin < 0.0)) continue;
    }
    for (Index i = first; i < last; ++i) {
      const double divisor = weight + weights[i];
      if (values[i] < list.limit() * divisor) list.offer(values[i] / divisor, objects[i]);
    }
  }
}
