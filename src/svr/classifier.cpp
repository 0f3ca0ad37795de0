#include "svr/classifier.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "linalg/columns.h"
#include "linalg/product.h"
#include "linalg/radial.h"
#include "linalg/standardized.h"
#include "support/parallel.h"
#include "svr/kernel.h"

namespace cuvette::svr {
namespace {

constexpr double kSearchTolerance = 1e-3;

Matrix row_products(const MatrixIn& x, Runtime& runtime) {
  Standardized centered(x, x.colwise().mean(), Vector::Ones(x.cols()));
  return gram(Form::kABt, centered.formed(runtime), runtime);
}

// Turns the products of two sets of centered rows, which have these sums of squares, into their
// kernel. That takes a third of the time of exact differences.
void make_kernel(MatrixOut products, const Vector& down, const Vector& across, double gamma) {
  for (Index j = 0; j < products.cols() && products.rows() > 0; ++j) {
    products.col(j) = (down.array() + across[j] - 2 * products.col(j).array()).max(0.0);
    rbf(&products(0, j), gamma, products.rows(), &products(0, j));
  }
}

// The kernel within each class, which all its pairs share. That between two classes serves one
// pair only, and is never kept.
class ClassKernels {
 public:
  ClassKernels(const MatrixIn& x, const std::vector<std::vector<int>>& members, double gamma,
               Runtime& runtime)
      : gamma_(gamma) {
    const Vector center = x.colwise().mean();
    for (const std::vector<int>& rows : members) {
      Matrix z = take_rows(x, rows);
      z.rowwise() -= center.transpose();
      Matrix kernel = rows.empty() ? Matrix() : gram(Form::kABt, z, runtime);
      Vector squares = kernel.diagonal();
      make_kernel(kernel, squares, squares, gamma);
      blocks_.push_back({std::move(z), std::move(squares), std::move(kernel)});
    }
  }

  void write(std::pair<int, int> pair, MatrixOut to, Runtime& runtime) const {
    const Block& first = blocks_[pair.first];
    const Block& second = blocks_[pair.second];
    const Index a = first.z.rows();
    const Index b = second.z.rows();
    if (a == 0 || b == 0) return;
    to.topLeftCorner(a, a) = first.kernel;
    to.bottomRightCorner(b, b) = second.kernel;
    multiply(Form::kABt, second.z, first.z, to.bottomLeftCorner(b, a), runtime);
    make_kernel(to.bottomLeftCorner(b, a), second.squares, first.squares, gamma_);
    for (Index i = 0; i < a; i += kLine) {
      const Index rows = std::min(kLine, a - i);
      to.block(i, a, rows, b) = to.block(a, i, b, rows).transpose();
    }
  }

 private:
  struct Block {
    Matrix z;
    Vector squares;
    Matrix kernel;
  };

  double gamma_;
  std::vector<Block> blocks_;
};

void note_from_rows(PairMachine& machine, const MatrixIn& x, const Fit& fit,
                    const std::vector<int>& test, double gamma, Runtime& runtime) {
  std::vector<int> support;
  std::vector<int> places;
  for (int k = 0; k < fit.beta.size(); ++k) {
    if (fit.beta[k] == 0) continue;
    support.push_back(machine.rows()[k]);
    places.push_back(k);
  }
  const Vector beta = take_rows(fit.beta, places);
  const Vector values =
      predict(take_rows(x, test), take_rows(x, support), beta, fit.bias, gamma, runtime);
  for (Index i = 0; i < values.size(); ++i) machine.note(test[i], values[i]);
}

class ClassScorer {
 public:
  ClassScorer(const std::vector<MatrixIn>& x, const Classes& classes,
              const std::vector<Split>& splits, Runtime& runtime)
      : classes_(classes), splits_(splits), runtime_(runtime), sizes_(classes.count, 0) {
    for (const MatrixIn& own : x) products_.push_back(row_products(own, runtime));
    for (const Split& split : splits) {
      for (const int row : split.test) tested_.push_back(classes.of_row[row]);
    }
    for (const int k : tested_) ++sizes_[k];
  }

  Index tested() const { return static_cast<Index>(tested_.size()); }

  // Empty if a machine could not be solved.
  Matrix probabilities(double cost, double gamma) const {
    std::vector<Matrix> kernels = products_;
    for (Matrix& kernel : kernels) {
      const Vector squares = kernel.diagonal();
      make_kernel(kernel, squares, squares, gamma);
    }
    const std::vector<std::pair<int, int>> pairs = class_pairs(classes_.count);
    Matrix logits(tested(), static_cast<Index>(pairs.size()));
    for (Index c = 0; c < logits.cols(); ++c) {
      PairMachine machine(classes_, pairs[c], {{cost, 0}, gamma, kSearchTolerance, 0});
      if (!hold_out(machine, kernels, logits.col(c).data())) return {};
      const Sigmoid sigmoid = machine.sigmoid();
      logits.col(c) = sigmoid.slope * logits.col(c).array() + sigmoid.offset;
    }
    return couple(logits, classes_.count);
  }

  double brier(const MatrixIn& probabilities) const {
    double total = 0;
    for (Index i = 0; i < tested(); ++i) {
      const int k = tested_[i];
      total += (probabilities.row(i).squaredNorm() - 2 * probabilities(i, k) + 1) / sizes_[k];
    }
    const auto absent = std::count(sizes_.begin(), sizes_.end(), 0);
    return total / static_cast<double>(classes_.count - absent);
  }

 private:
  // Writes the decision values of the test rows of all splits, whatever their class.
  bool hold_out(PairMachine& machine, const std::vector<Matrix>& kernels, double* values) const {
    for (std::size_t s = 0; s < splits_.size(); ++s) {
      const Matrix& kernel = kernels[std::min(s, kernels.size() - 1)];
      if (s < kernels.size()) machine.use_kernel(kernel);
      const Fit fit = machine.solve_in_memory(splits_[s].excluded, runtime_);
      if (fit.gap > kSearchTolerance) return false;
      const std::vector<int>& test = splits_[s].test;
      std::fill_n(values, test.size(), fit.bias);
      for (Index k = 0; k < fit.beta.size(); ++k) {
        if (fit.beta[k] == 0) continue;
        const double* const column = kernel.col(machine.rows()[k]).data();
        for (std::size_t i = 0; i < test.size(); ++i) values[i] += fit.beta[k] * column[test[i]];
      }
      for (const int row : test) machine.note(row, *values++);
    }
    return true;
  }

  const Classes& classes_;
  const std::vector<Split>& splits_;
  Runtime& runtime_;
  std::vector<int> sizes_;   // of the classes among the test rows
  std::vector<int> tested_;  // the class of each test row
  std::vector<Matrix> products_;
};

}  // namespace

Classifier fit_classifier(const MatrixIn& x, const Classes& classes,
                          const std::vector<Split>& splits, const FitSettings& settings,
                          Runtime& runtime) {
  const Index n = x.rows();
  if (n != static_cast<Index>(classes.of_row.size()) || classes.count < 2) {
    throw std::invalid_argument("svr::fit_classifier: need a class for each row, and two classes");
  }
  std::vector<std::vector<int>> members(classes.count);
  for (int i = 0; i < n; ++i) members[classes.of_row[i]].push_back(i);
  double within = 0;
  for (const std::vector<int>& rows : members) within += std::pow(rows.size(), 2);
  // The kernel of a pair has at most twice as many cells as those within all classes.
  const bool held = 32 * within <= settings.cache_bytes;
  if (!held) members.clear();
  const ClassKernels kernels(x, members, settings.gamma, runtime);
  const std::vector<std::pair<int, int>> pairs = class_pairs(classes.count);
  const auto count = static_cast<Index>(pairs.size());
  Classifier found{Matrix::Zero(n, count), Vector(count), Matrix(count, 2), 0};
  Vector gaps(count);
  // Large machines take turns, and use the threads for their products.
  parallel_for(
      runtime, count, held && within < 4e6 ? work_of(n, n, 20 + x.cols()) : 0, [&](Index c) {
        PairMachine machine(classes, pairs[c], settings);
        if (held) kernels.write(pairs[c], machine.own_kernel(), runtime);
        const Fit whole =
            held ? machine.solve_in_memory({}, runtime) : machine.solve_from_rows(x, {}, runtime);
        for (Index k = 0; k < whole.beta.size(); ++k)
          found.beta(machine.rows()[k], c) = whole.beta[k];
        found.bias[c] = std::clamp(whole.bias, -1e300, 1e300);
        gaps[c] = whole.gap;
        for (const Split& split : splits) {
          if (held) {
            machine.note_solved(split.test, machine.solve_in_memory(split.excluded, runtime).bias);
          } else {
            const Fit part = machine.solve_from_rows(x, split.excluded, runtime);
            note_from_rows(machine, x, part, split.test, settings.gamma, runtime);
          }
        }
        const Sigmoid sigmoid = machine.sigmoid();
        found.sigmoid.row(c) << sigmoid.slope, sigmoid.offset;
      });
  found.gap = gaps.maxCoeff();
  return found;
}

SearchResult search_classifier(const std::vector<MatrixIn>& x, const Classes& classes,
                               const std::vector<Split>& splits, SwarmSettings swarm,
                               Runtime& runtime) {
  const auto n = static_cast<Index>(classes.of_row.size());
  check_search(x, n, splits);
  if (swarm.lower.size() != 2) throw std::invalid_argument("search_classifier: need 2 ranges");
  const ClassScorer scorer(x, classes, splits, runtime);
  std::vector<Matrix> trials(static_cast<std::size_t>(swarm.particles) * swarm.iterations);
  swarm.work = 10 * work_of(n, n, static_cast<Index>(splits.size()));
  const auto score = [&](const Trial& trial) {
    Matrix& own = trials[trial.iteration * swarm.particles + trial.particle];
    own = scorer.probabilities(std::exp(trial.position[0]), std::exp(trial.position[1]));
    return own.size() > 0 ? scorer.brier(own) : NAN;
  };
  SearchResult result{minimize_by_swarm(score, swarm, runtime), {}};
  Index columns = 0;
  for (const Matrix& own : trials) columns += own.cols();
  result.predictions.resize(scorer.tested(), columns);
  double* to = result.predictions.data();
  for (const Matrix& own : trials) to = std::copy_n(own.data(), own.size(), to);
  return result;
}

}  // namespace cuvette::svr
