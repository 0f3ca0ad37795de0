#include "svr/probability.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace cuvette::svr {
namespace {

// The loss of a logistic line in standardized values, with its derivatives.
struct Expansion {
  double loss = 0;
  double by_slope = 0;
  double by_offset = 0;
  std::array<double, 3> curvature{1e-9, 0, 1e-9};  // slope, both, offset

  void add(const std::vector<double>& values, double target, const Sigmoid& line) {
    const double weight = 1 / static_cast<double>(values.size());
    for (const double z : values) {
      const double logit = line.slope * z + line.offset;
      const double tail = std::exp(-std::abs(logit));
      const double p = (logit > 0 ? 1 : tail) / (1 + tail);
      loss += weight * (std::max(logit, 0.0) + std::log(1 + tail) - target * logit);
      by_slope += weight * (p - target) * z;
      by_offset += weight * (p - target);
      const double bend = weight * p * (1 - p);
      curvature = {curvature[0] + bend * z * z, curvature[1] + bend * z, curvature[2] + bend};
    }
  }
};

// Newton's method, with steps halved until the loss falls.
Sigmoid logistic_line(const std::vector<double>& first, const std::vector<double>& second,
                      int rivals) {
  // Few samples cannot show certainty. The same doubt for both classes keeps the priors equal.
  // Coupling adds up the doubts of all pairs, so each bears only its share.
  const auto a = static_cast<double>(first.size());
  const auto b = static_cast<double>(second.size());
  const double doubt = 1 / (2 * a * b / (a + b) + 2) / rivals;
  const auto expand = [&](const Sigmoid& line) {
    Expansion at;
    at.add(first, 1 - doubt, line);
    at.add(second, doubt, line);
    return at;
  };
  Sigmoid line{1, 0};
  Expansion at = expand(line);
  for (int round = 0; round < 50 && std::hypot(at.by_slope, at.by_offset) > 1e-9; ++round) {
    const auto [ss, so, oo] = at.curvature;
    const double determinant = ss * oo - so * so;
    const Sigmoid step{(so * at.by_offset - oo * at.by_slope) / determinant,
                       (so * at.by_slope - ss * at.by_offset) / determinant};
    for (int halvings = 0; halvings < 40; ++halvings) {
      const double share = std::ldexp(1.0, -halvings);
      const Sigmoid next{line.slope + share * step.slope, line.offset + share * step.offset};
      const Expansion there = expand(next);
      if (!(there.loss <= at.loss + 1e-13)) continue;
      line = next;
      at = there;
      break;
    }
  }
  return line;
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

std::vector<std::pair<int, int>> class_pairs(int count) {
  std::vector<std::pair<int, int>> pairs;
  for (int a = 0; a < count; ++a) {
    for (int b = a + 1; b < count; ++b) pairs.emplace_back(a, b);
  }
  return pairs;
}

Sigmoid fit_sigmoid(const std::vector<double>& first, const std::vector<double>& second,
                    int rivals) {
  if (first.empty() || second.empty()) return {};
  const double center = (mean_of(first) + mean_of(second)) / 2;
  // Values that run against the classes are chance, and earn next to no trust.
  constexpr double kLeastSlope = 1e-3;
  if (mean_of(first) - center < 1e-9) return {kLeastSlope, -kLeastSlope * center};
  std::array<std::vector<double>, 2> z{first, second};
  double spread = 0;
  for (std::vector<double>& own : z) {
    for (double& value : own) value -= center;
    spread += std::inner_product(own.begin(), own.end(), own.begin(), 0.0) /
              static_cast<double>(2 * own.size());
  }
  spread = std::sqrt(spread);
  for (std::vector<double>& own : z) {
    for (double& value : own) value /= spread;
  }
  const Sigmoid line = logistic_line(z[0], z[1], rivals);
  const double slope = std::max(line.slope / spread, kLeastSlope);
  return {slope, line.offset - slope * center};
}

Matrix couple(const MatrixIn& logits, int count) {
  const std::vector<std::pair<int, int>> pairs = class_pairs(count);
  if (static_cast<Index>(pairs.size()) != logits.cols()) {
    throw std::invalid_argument("svr::couple: need a column for each pair of classes");
  }
  Matrix odds = Matrix::Ones(logits.rows(), count);  // against each class, plus one
  for (Index c = 0; c < logits.cols(); ++c) {
    for (Index i = 0; i < logits.rows(); ++i) {
      const double favor = std::exp(std::clamp(logits(i, c), -500.0, 500.0));
      odds(i, pairs[c].first) += 1 / favor;
      odds(i, pairs[c].second) += favor;
    }
  }
  odds = odds.cwiseInverse();
  odds.array().colwise() /= odds.rowwise().sum().eval().array();
  return odds;
}

}  // namespace cuvette::svr
