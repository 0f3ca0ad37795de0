#include "mlp/network.h"

#include <cmath>
#include <stdexcept>

#include "linalg/columns.h"
#include "support/parallel.h"

namespace cuvette {
namespace {

// w(k, j) = values[k * in_step + j * out_step]; the bias of j, if any, is bias[j * out_step].
struct Links {
  const double* values;
  const double* bias;
  Index in_step;
  Index out_step;
};

std::vector<Index> first_units(const Architecture& net) {
  std::vector<Index> first{0};
  for (int l = 0; l < net.layers(); ++l) first.push_back(first.back() + net.sizes[l + 1]);
  return first;
}

}  // namespace
}  // namespace cuvette

#define CUVETTE_KERNELS "mlp/network_kernels.h"
#include "linalg/simd_levels.h"

namespace cuvette {

Index Architecture::offset(int layer) const {
  Index total = 0;
  for (int l = 0; l < layer; ++l) total += (Index{sizes[l]} + 1) * sizes[l + 1];
  return total;
}

Propagator::Propagator(const Architecture& net, const BlockShape& shape)
    : net_(net),
      shape_(shape),
      first_unit_(first_units(net)),
      units_(first_unit_.back() * shape.stride),
      deltas_(first_unit_.back() * shape.stride) {}

void Propagator::forward(const double* weights, const double* x) {
  for (int l = 0; l < net_.layers(); ++l) {
    const Index depth = net_.sizes[l];
    const Index count = net_.sizes[l + 1];
    const double* w = weights + net_.offset(l);
    const Links links{w + 1, w, 1, depth + 1};
    CUVETTE_DISPATCH(combine<>)
    (l == 0 ? x : units(l - 1), depth, links, 0, count, shape_, units(l));
    if (l + 1 < net_.layers()) {
      CUVETTE_DISPATCH(activate)(net_.activation, units(l), count * shape_.stride);
    }
  }
}

void Propagator::backward(const double* weights, const double* x, double* gradient) {
  for (int l = net_.layers() - 1; l >= 0; --l) {
    const Index depth = net_.sizes[l];
    const Index count = net_.sizes[l + 1];
    const double* in = l == 0 ? x : units(l - 1);
    const Index offset = net_.offset(l);
    CUVETTE_DISPATCH(add_gradient<>)(in, depth, deltas(l), count, shape_, gradient + offset);
    if (l > 0) {
      const Links reversed{weights + offset + 1, nullptr, depth + 1, 1};
      CUVETTE_DISPATCH(combine<>)(deltas(l), count, reversed, 0, depth, shape_, deltas(l - 1));
      CUVETTE_DISPATCH(apply_slope)(net_.activation, in, deltas(l - 1), depth * shape_.stride);
    }
  }
}

const double* Propagator::predict(const double* weights, const double* x) {
  forward(weights, x);
  double* out = units(net_.layers() - 1);
  if (net_.softmax) CUVETTE_DISPATCH(softmax)(out, net_.sizes.back(), shape_);
  return out;
}

double Propagator::loss(const double* weights, const Examples& examples, Index block,
                        double* gradient) {
  const double* x = examples.x.block(block);
  const double* y = examples.y.block(block);
  forward(weights, x);
  double* out = units(net_.layers() - 1);
  double* delta = deltas(net_.layers() - 1);
  const Index count = net_.sizes.back();
  const Index used = examples.x.rows_in(block);
  const double sum = net_.softmax
                         ? CUVETTE_DISPATCH(entropy_loss)(out, y, count, shape_, delta)
                         : CUVETTE_DISPATCH(squared_loss)(out, y, count, used, shape_, delta);
  if (gradient != nullptr) backward(weights, x, gradient);
  return sum;
}

Matrix predict_networks(const Architecture& net, const MatrixIn& weights, const MatrixIn& x,
                        const VectorIn& center, const VectorIn& factor, Runtime& runtime) {
  if (weights.rows() != net.weight_count() || x.cols() != net.sizes[0] ||
      center.size() != x.cols() || factor.size() != x.cols()) {
    throw std::invalid_argument("predict_networks: the sizes do not match the network");
  }
  using Columns = Eigen::OuterStride<>;
  const BlockShape shape(x.rows());
  Matrix result = Matrix::Zero(x.rows(), net.sizes.back());
  const double work = work_of(x.rows(), weights.rows(), weights.cols());
  // Several blocks share a task's memory.
  parallel_blocks(runtime, x.rows(), 8 * shape.rows, work, [&](Index begin, Index size) {
    Propagator propagator(net, shape);
    BlockMemory block(x.cols() * shape.stride);
    for (Index first = begin; first < begin + size; first += shape.rows) {
      const Index rows = std::min(shape.rows, begin + size - first);
      Eigen::Map<Matrix, 0, Columns> inputs(block.data(), rows, x.cols(), Columns(shape.stride));
      standardize(x.middleRows(first, rows), center, factor, inputs, runtime);
      for (Index n = 0; n < weights.cols(); ++n) {
        runtime.checkpoint();
        const double* out = propagator.predict(weights.col(n).data(), block.data());
        result.middleRows(first, rows) +=
            Eigen::Map<const Matrix, 0, Columns>(out, rows, result.cols(), Columns(shape.stride));
      }
    }
  });
  return result / static_cast<double>(weights.cols());
}

}  // namespace cuvette
