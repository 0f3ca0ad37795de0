#include "mlp/objective.h"

namespace cuvette {

NetworkObjective::NetworkObjective(const Architecture& net, const Examples& examples, double decay,
                                   Runtime& runtime)
    : examples_(examples),
      propagator_(net, examples.x.shape()),
      decay_(Vector::Constant(net.weight_count(), decay / static_cast<double>(examples.x.rows()))),
      runtime_(runtime) {
  for (int l = 0; l < net.layers(); ++l) net.layer(decay_.data(), l).row(0).setZero();
}

double NetworkObjective::evaluate(const Vector& weights, Index first, Index count,
                                  Vector& gradient) {
  const double share =
      static_cast<double>(examples_.x.count()) / work_of(count, examples_.x.rows());
  gradient.setZero(weights.size());
  const double loss = sum_loss(weights, first, count, gradient.data());
  gradient = share * gradient + 2 * decay_.cwiseProduct(weights);
  return share * loss + weights.cwiseAbs2().dot(decay_);
}

double NetworkObjective::mean_loss(const Vector& weights) {
  return sum_loss(weights, 0, examples_.x.count(), nullptr) /
         static_cast<double>(examples_.x.rows());
}

double NetworkObjective::sum_loss(const Vector& weights, Index first, Index count,
                                  double* gradient) {
  double sum = 0;
  for (Index block = first; block < first + count; ++block) {
    runtime_.checkpoint();
    sum += propagator_.loss(weights.data(), examples_, block, gradient);
  }
  return sum;
}

}  // namespace cuvette
