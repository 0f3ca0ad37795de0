#include "mlp/progress.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cuvette {

bool Progress::record(const Vector& weights, double objective) {
  const int epoch = static_cast<int>(result_.training.size());
  result_.training.push_back(objective);
  if (held_out_ == nullptr) {
    result_.epoch = epoch;
  } else {
    result_.held_out.push_back(held_out_->mean_loss(weights));
    // The random start is no model, even where it happens to predict best.
    if (epoch <= 1 || result_.held_out.back() < result_.held_out[result_.epoch]) {
      result_.epoch = epoch;
      result_.weights = weights;
    }
  }
  return std::isfinite(objective) && epoch < rule_.epochs &&
         epoch - result_.epoch < rule_.patience && !has_settled();
}

// The response has unit variance, so the small constants here and below are shares of that.
bool Progress::has_settled() const {
  const std::vector<double>& curve = result_.training;
  if (curve.size() <= 10) return false;
  return std::abs(curve[curve.size() - 11] - curve.back()) <
         rule_.tolerance * (curve.back() + 1e-5);
}

// Running out of epochs is no fault if the last tenth of them changed little. With too small a rate
// all of them do, but the curve is then still falling as at the start, or has hardly moved at all.
Outcome Progress::outcome() const {
  const std::vector<double>& curve = result_.training;
  if (!(curve.back() <= curve.front())) return Outcome::kDiverged;
  if (static_cast<int>(curve.size()) <= rule_.epochs) return Outcome::kConverged;
  const auto tail = curve.end() - (rule_.epochs / 10 + 2);
  const double fall = curve.front() - curve.back();
  if (*tail - curve.back() > 0.05 * fall || fall < 1e-3 * curve.front())
    return Outcome::kUnfinished;
  const auto [low, high] = std::minmax_element(tail, curve.end());
  return *high - *low > 0.02 * *low + 1e-4 ? Outcome::kUnfinished : Outcome::kConverged;
}

TrainedNetwork Progress::finish(const Vector& weights) {
  if (held_out_ == nullptr) result_.weights = weights;
  result_.outcome = outcome();
  return std::move(result_);
}

}  // namespace cuvette
