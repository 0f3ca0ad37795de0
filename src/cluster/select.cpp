#include "cluster/select.h"

#include <algorithm>
#include <stdexcept>

#include "linalg/columns.h"
#include "linalg/neighbors.h"

namespace cuvette {
namespace {

Index first_maximum(const VectorIn& values) {
  return std::find(values.data(), values.data() + values.size() - 1, values.maxCoeff()) -
         values.data();
}

Pair farthest_of_all(const Pairs& pairs, Runtime& runtime) {
  Pair best{0, 1, 0};
  pairs.for_each_column(runtime, [&](Index j, const VectorIn& distances) {
    if (distances.maxCoeff() < best.distance) return;
    const Index found = first_maximum(distances);
    best = {static_cast<int>(j), static_cast<int>(j + 1 + found), distances(found)};
  });
  return best;
}

// Two points are no farther apart than their distances from the mean add up to, which rules out
// most of them once any far pair is known.
std::vector<int> outer_points(const Pairs& pairs, Runtime& runtime) {
  const Pairs::Points& points = pairs.points();
  const bool absolute = pairs.metric() == Metric::kManhattan;
  const Metric metric = absolute ? Metric::kManhattan : Metric::kEuclidean;
  const Eigen::RowVectorXd mean = points.colwise().mean();
  Vector radius(points.rows());
  sum_differences(points, mean, 0, absolute, radius.data());
  to_distances(radius.data(), radius.size(), metric, points.cols(), radius.data());
  const Index outermost = first_maximum(radius);
  const double known = Pairs(points, metric).from(outermost, runtime).maxCoeff();
  std::vector<int> outer;
  for (int i = 0; i < points.rows(); ++i) {
    if (radius(i) + radius(outermost) >= known * (1 - 1e-9)) outer.push_back(i);
  }
  return outer;
}

}  // namespace

Pair farthest_pair(const Pairs& pairs, Runtime& runtime) {
  if (!pairs.has_points()) return farthest_of_all(pairs, runtime);
  const std::vector<int> outer = outer_points(pairs, runtime);
  const Matrix points = take_rows(pairs.points(), outer);
  const Pairs among({points.data(), points.rows(), points.cols()}, pairs.metric());
  const Pair best = farthest_of_all(among, runtime);
  return {outer[best.first], outer[best.second], best.distance};
}

Coverage spread_out(const Pairs& pairs, const std::vector<int>& start, Index count,
                    Runtime& runtime) {
  const Index n = pairs.size();
  if (start.empty() || count > n) throw std::invalid_argument("spread_out: need 1 <= count <= n");
  Coverage result{start, std::vector<int>(n), Vector::Constant(n, kFar), {}};
  runtime.expect(count);
  for (Index step = 0; step < count; ++step) {
    if (step == static_cast<Index>(result.chosen.size())) {
      result.chosen.push_back(static_cast<int>(first_maximum(result.distance)));
    }
    const int object = result.chosen[step];
    Vector distances = pairs.from(object, runtime);
    // Below zero, so that an object is never chosen twice, however many copies it has.
    distances(object) = -1;
    for (Index i = 0; i < n; ++i) {
      if (distances(i) >= result.distance(i)) continue;
      result.distance(i) = distances(i);
      result.nearest[i] = object;
    }
    result.gap.push_back(std::max(0.0, result.distance.maxCoeff()));
    runtime.advance();
  }
  result.distance = result.distance.cwiseMax(0.0);
  return result;
}

}  // namespace cuvette
