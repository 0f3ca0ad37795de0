#include <cmath>
#include <numeric>
#include <vector>

#include "optim/descent.h"

namespace cuvette {

void minimize_by_fixed_steps(const Differentiable& f, double rate, const Monitor& monitor,
                             Vector& x) {
  Vector gradient(x.size());
  while (monitor(x, f(x, gradient))) x -= rate * gradient;
}

void minimize_adam(const Batched& f, const AdamSettings& settings, const Monitor& monitor,
                   Random& random, Vector& x) {
  constexpr double kMeanKept = 0.9;
  constexpr double kSquareKept = 0.999;
  constexpr double kPi = 3.141592653589793;
  const auto batches = static_cast<double>(settings.batches);
  std::vector<Index> order(settings.batches);
  std::iota(order.begin(), order.end(), 0);
  Vector gradient(x.size());
  Eigen::ArrayXd mean = Eigen::ArrayXd::Zero(x.size());
  Eigen::ArrayXd square = mean;
  double steps = 0;
  double total = 0;
  for (const Index batch : order) total += f(batch, x, gradient);
  while (monitor(x, total / batches)) {
    random.shuffle(order);
    total = 0;
    for (const Index batch : order) {
      total += f(batch, x, gradient);
      mean = kMeanKept * mean + (1 - kMeanKept) * gradient.array();
      square = kSquareKept * square + (1 - kSquareKept) * gradient.array().square();
      const double schedule = (1 + std::cos(kPi * steps / (batches * settings.epochs))) / 2;
      ++steps;
      const double unbias =
          std::sqrt(1 - std::pow(kSquareKept, steps)) / (1 - std::pow(kMeanKept, steps));
      x.array() -= settings.rate * schedule * unbias * mean / (square.sqrt() + 1e-8);
    }
  }
}

}  // namespace cuvette
