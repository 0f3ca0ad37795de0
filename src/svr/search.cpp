#include "svr/search.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "linalg/radial.h"
#include "svr/history.h"
#include "svr/kernel.h"
#include "svr/solver.h"

namespace cuvette::svr {
namespace {

constexpr double kTolerance = 1e-3;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The memory that one thread needs.
struct Workspace {
  Buffer kernel;
  Dual dual;
  ActiveSet active_set;
  Vector predictions;
};

class Scorer {
 public:
  Scorer(const std::vector<MatrixIn>& x, const VectorIn& y, const std::vector<Split>& splits,
         Metric metric, const SwarmSettings& swarm, Runtime& runtime)
      : y_(y),
        n_(y.size()),
        splits_(splits),
        metric_(metric),
        runtime_(runtime),
        history_(swarm, static_cast<Index>(splits.size()), n_),
        particles_(swarm.particles),
        linear_(swarm.lower.size() == 2),
        distances_(x.size()) {
    const auto fill = linear_ ? linear_kernel : pairwise_distances;
    for (std::size_t s = 0; s < x.size(); ++s) fill(x[s], distances_[s], runtime);
    for (const Split& split : splits) {
      starts_.push_back(static_cast<Index>(tested_));
      training_.push_back(split.training(n_));
      tested_ += static_cast<double>(split.test.size());
      if (training_.back().empty()) throw std::invalid_argument("svr::search: an empty fold");
    }
  }

  double expected_seconds(const Trial& trial) const { return history_.expected_seconds(trial); }

  double score(const Trial& trial) {
    const auto start = std::chrono::steady_clock::now();
    Candidate& candidate = history_.entry(trial);
    candidate.position = position_of(trial);
    candidate.solutions.resize(splits_.size());
    for (Solution& solution : candidate.solutions) solution.share.clear();
    std::unique_ptr<Workspace> workspace = borrow();
    workspace->predictions.resize(static_cast<Index>(tested_));
    const double error = validate(trial, candidate, *workspace);
    if (!std::isnan(error)) keep(trial, workspace->predictions);
    give_back(std::move(workspace));
    candidate.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return error;
  }

  Matrix predictions() const {
    Matrix all(static_cast<Index>(tested_), static_cast<Index>(finished_.size()));
    Index column = 0;
    for (const auto& [trial, own] : finished_) all.col(column++) = own;
    return all;
  }

 private:
  void keep(const Trial& trial, const Vector& predictions) {
    const std::lock_guard<std::mutex> lock(mutex_);
    finished_[trial.iteration * particles_ + trial.particle] = predictions;
  }

  const double* make_kernel(const Trial& trial, std::size_t s, Workspace& workspace) const {
    if (linear_) return distances_[s].data();
    workspace.kernel.reserve(padded(n_) * n_);
    rbf(distances_[s].data(), std::exp(trial.position[2]), padded(n_) * n_,
        workspace.kernel.data());
    return workspace.kernel.data();
  }

  double validate(const Trial& trial, Candidate& candidate, Workspace& workspace) const {
    const Loss loss{std::exp(trial.position[0]), std::exp(trial.position[1])};
    const double* kernel = distances_.size() == 1 ? make_kernel(trial, 0, workspace) : nullptr;
    const std::vector<Neighbor> neighbors = history_.neighbors(trial, splits_.size());
    const Solution* previous = nullptr;
    double total = 0;
    for (const std::size_t s : worst_first(neighbors)) {
      if (error_of(total) > trial.best) return std::numeric_limits<double>::quiet_NaN();
      if (distances_.size() > 1) kernel = make_kernel(trial, s, workspace);
      // Two splits differ the more, the more rows they leave out.
      const double reach = 4 * std::sqrt(work_of(splits_[s].excluded.size(), 1) / n_);
      const bool borrowed = neighbors[s].distance < (previous == nullptr ? kInfinity : reach);
      workspace.dual.reset(kernel, n_, loss);
      start_from(borrowed ? &neighbors[s].candidate->solutions[s] : previous, s, workspace.dual);
      if (!solve(workspace.dual, workspace.active_set, kTolerance, runtime_)) {
        return std::numeric_limits<double>::quiet_NaN();
      }
      record(workspace, s, candidate.solutions[s]);
      previous = &candidate.solutions[s];
      total += previous->loss;
    }
    return error_of(total);
  }

  // The splits with the largest errors come first, so that a poor candidate is dropped soon.
  static std::vector<std::size_t> worst_first(const std::vector<Neighbor>& neighbors) {
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t s = 0; s < neighbors.size(); ++s) {
      const Candidate* const other = neighbors[s].candidate;
      ranked.emplace_back(other == nullptr ? 0 : -other->solutions[s].loss, s);
    }
    std::sort(ranked.begin(), ranked.end());
    std::vector<std::size_t> order;
    order.reserve(ranked.size());
    for (const auto& [loss, s] : ranked) order.push_back(s);
    return order;
  }

  void start_from(const Solution* start, std::size_t s, Dual& dual) const {
    for (const int i : training_[s])
      dual.set(i, start == nullptr ? 0 : start->share[i] * dual.loss.cost);
    make_feasible(dual, training_[s], y_.data());
  }

  // The residuals of the rows left out were kept up to date with the rest.
  void record(Workspace& workspace, std::size_t s, Solution& solution) const {
    const Dual& dual = workspace.dual;
    Index at = starts_[s];
    const double bias = dual.gap().bias();
    solution.loss = 0;
    for (const int i : splits_[s].test) {
      const double error = dual.residual[i] - bias;
      workspace.predictions(at++) = y_(i) - error;
      solution.loss += metric_ == Metric::kRmse ? error * error : std::abs(error);
    }
    solution.share.resize(n_);
    for (Index i = 0; i < n_; ++i)
      solution.share[i] = static_cast<float>(dual.beta[i] / dual.loss.cost);
  }

  double error_of(double total) const {
    return metric_ == Metric::kRmse ? std::sqrt(total / tested_) : total / tested_;
  }

  std::unique_ptr<Workspace> borrow() {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (idle_.empty()) return std::make_unique<Workspace>();
    std::unique_ptr<Workspace> workspace = std::move(idle_.back());
    idle_.pop_back();
    return workspace;
  }

  void give_back(std::unique_ptr<Workspace> workspace) {
    const std::lock_guard<std::mutex> lock(mutex_);
    idle_.push_back(std::move(workspace));
  }

  const VectorIn& y_;
  Index n_;
  const std::vector<Split>& splits_;
  Metric metric_;
  Runtime& runtime_;
  History history_;
  Index particles_;
  bool linear_;
  std::vector<Buffer> distances_;           // or the linear kernels
  std::vector<Index> starts_;               // by split, the place of its first test row among all
  std::map<Index, Vector> finished_;        // predictions by trial
  std::vector<std::vector<int>> training_;  // by split
  double tested_ = 0;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Workspace>> idle_;
};

}  // namespace

void check_search(const std::vector<MatrixIn>& x, Index rows, const std::vector<Split>& splits) {
  const auto fits = [&](const MatrixIn& own) { return own.rows() == rows; };
  if (splits.empty() || (x.size() != 1 && x.size() != splits.size()) ||
      !std::all_of(x.begin(), x.end(), fits)) {
    throw std::invalid_argument("svr::search: need a response for each row, and splits");
  }
}

SearchResult search(const std::vector<MatrixIn>& x, const VectorIn& y,
                    const std::vector<Split>& splits, Metric metric, SwarmSettings swarm,
                    Runtime& runtime) {
  check_search(x, y.size(), splits);
  if (swarm.lower.size() != 2 && swarm.lower.size() != 3) {
    throw std::invalid_argument("svr::search: need 2 or 3 ranges");
  }
  Scorer scorer(x, y, splits, metric, swarm, runtime);
  swarm.work = 10 * work_of(y.size(), y.size(), static_cast<Index>(splits.size()));
  if (runtime.threads() > 1) {
    swarm.effort = [&](const Trial& trial) { return scorer.expected_seconds(trial); };
  }
  SwarmResult found =
      minimize_by_swarm([&](const Trial& trial) { return scorer.score(trial); }, swarm, runtime);
  return {std::move(found), scorer.predictions()};
}

}  // namespace cuvette::svr
