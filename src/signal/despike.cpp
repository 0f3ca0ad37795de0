#include "signal/despike.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "linalg/columns.h"
#include "support/parallel.h"

namespace cuvette {
namespace {

// A Lorentzian peak four points wide at half its height stands 1.7 times as high as its flanks.
constexpr double kAbruptness = 4;

// The points whose noise counts as near.
constexpr Index kNearby = 25;

// The line under `count` points from `first`, and the `flank`: how far the two points beyond
// its ends fall away from it.
struct Chord {
  Chord(const Vector& v, Index first, Index count) {
    const Index before = first - 1;
    const Index after = first + count;
    // At an end of the spectrum the line is level, and the one side must do for both.
    const bool inside = before >= 0 && after < v.size();
    slope = inside ? (v(after) - v(before)) / static_cast<double>(count + 1) : 0;
    start = before >= 0 ? v(before) + slope : v(after);
    const double left = before >= 2 ? v(before) - v(before - 2) - 2 * slope : 0;
    const double right = after + 2 < v.size() ? v(after) - v(after + 2) + 2 * slope : 0;
    // A step on one side alone is an edge of something wider.
    const double step = std::max(std::abs(left), std::abs(right));
    flank = std::max((left + right) / 2, before >= 2 && after + 2 < v.size() ? step / 3 : step);
  }

  double at(Index i) const { return start + slope * static_cast<double>(i); }

  double start;
  double slope;
  double flank;
};

bool remove_if_spike(Vector& v, Index first, Index count, double noise, double threshold) {
  // Next to an end, the top of a true peak would show only one of its flanks.
  const Index room = std::min(first, v.size() - first - count);
  if (count > 1 && (room == 1 || room == 2)) return false;
  const Chord chord(v, first, count);
  double highest = 0;
  double lowest = HUGE_VAL;
  for (Index i = 0; i < count; ++i) {
    highest = std::max(highest, v(first + i) - chord.at(i));
    lowest = std::min(lowest, v(first + i) - chord.at(i));
  }
  if (highest < std::max(threshold * noise, kAbruptness * chord.flank) ||
      lowest <= std::max({3 * noise, chord.flank, highest / 1000})) {
    return false;
  }
  for (Index i = 0; i < count; ++i) v(first + i) = chord.at(i);
  return true;
}

// The widest run first, so that a spike goes with its shoulders.
void remove_spike_at(Vector& v, Index top, int width, double noise, double threshold) {
  for (Index count = width; count > 0; --count) {
    const Index last = std::min(top, v.size() - count);
    for (Index first = std::max<Index>(0, top - count + 1); first <= last; ++first) {
      if (remove_if_spike(v, first, count, noise, threshold)) return;
    }
  }
}

// In a spectrum of few counts, many second differences are 0 and the least of the others is 1.
double least_noise(const Vector& v, const Vector& bends) {
  const double rounding = 1e-12 * v.cwiseAbs().maxCoeff();
  const Index bent = (bends.array() > rounding).count();
  const bool counted = bent > kNearby && 10 * bent < 9 * bends.size();
  return counted ? (bends.array() > rounding).select(bends, HUGE_VAL).minCoeff() : rounding;
}

double noise_of(const VectorIn& bends) { return kMadToSd * median(bends) / std::sqrt(6.0); }

// Shot noise grows with the signal, so the noise near a point counts if it is the larger.
void despike_values(Vector& v, int width, double threshold) {
  const Index p = v.size();
  if (p < width + 6) return;
  const Vector bends = (v.head(p - 2) - 2 * v.segment(1, p - 2) + v.tail(p - 2)).cwiseAbs();
  const double overall = std::max(least_noise(v, bends), noise_of(bends));
  const Index span = std::min(kNearby, p - 2);
  for (Index j = 0; j < p; ++j) {
    if (bends(std::clamp<Index>(j - 1, 0, p - 3)) <= overall * threshold / 2) continue;
    const Index first = std::clamp<Index>(j - span / 2, 0, p - 2 - span);
    const double noise = std::max(overall, noise_of(bends.segment(first, span)));
    remove_spike_at(v, j, width, noise, threshold);
  }
}

}  // namespace

void despike(const MatrixIn& x, int width, double threshold, MatrixOut out, Runtime& runtime) {
  parallel_blocks(runtime, x.rows(), 16, work_of(x.size(), 20), [&](Index first, Index count) {
    Matrix spectra = x.middleRows(first, count).transpose();
    for (Index i = 0; i < count; ++i) {
      Vector values = observed_values(spectra.col(i));
      despike_values(values, width, threshold);
      for (Index j = 0, from = 0; j < spectra.rows(); ++j) {
        if (!std::isnan(spectra(j, i))) spectra(j, i) = values(from++);
      }
    }
    out.middleRows(first, count) = spectra.transpose();
  });
}

}  // namespace cuvette
