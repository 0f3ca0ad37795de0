// In the space of the components, variable j is the vector a_j = sqrt(variance) * loadings(j, ).
// A subset explains the variance that lies in its span, which is q' diag(variance) q for each
// unit vector q of a basis.
#include "latent/variable_subset.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/lanczos.h"
#include "linalg/product.h"

namespace cuvette {
namespace {

// Limits on the cells visited, which keep each search to about a second.
constexpr double kExhaustiveWork = 3e8;
constexpr double kExchangeWork = 3e8;
// Shares this close are a tie, which goes to the first variable.
constexpr double kTie = 1e-12;

struct Space {
  Matrix variables;  // components x p
  Vector shares;     // of the components
  Vector squares;    // of the columns of `variables`
  Index forced;
  Runtime& runtime;
};

struct Candidate {
  int variable = -1;
  double gain = -1;
};

class Subset {
 public:
  explicit Subset(const Space& space)
      : space_(&space), residuals_(space.variables), duals_(residuals_.rows(), 0) {}

  const std::vector<int>& chosen() const { return chosen_; }
  Index size() const { return static_cast<Index>(chosen_.size()); }
  double share() const { return share_; }

  // Negative for a variable that the subset already spans.
  double gain(int j) const {
    const double squares = residuals_.col(j).squaredNorm();
    if (!(squares > 1e-14 * space_->squares(j))) return -1;
    return residuals_.col(j).cwiseAbs2().dot(space_->shares) / squares;
  }

  Candidate best(int from = 0) const {
    Candidate best;
    for (int j = from; j < residuals_.cols(); ++j) {
      const double value = gain(j);
      if (value > best.gain + kTie) best = {j, value};
    }
    return best;
  }

  void add(int j) {
    const double added = gain(j);
    Vector dual = Vector::Zero(residuals_.rows());
    if (added >= 0) {
      share_ += added;
      dual = residuals_.col(j) / residuals_.col(j).squaredNorm();
      const Vector axis = dual.normalized();
      for (Index i = 0; i < size(); ++i) {
        duals_.col(i) -= duals_.col(i).dot(space_->variables.col(j)) * dual;
      }
      project_out(axis, residuals_, space_->runtime);
    }
    duals_.conservativeResize(Eigen::NoChange, size() + 1);
    duals_.col(size()) = dual;
    chosen_.push_back(j);
  }

  double loss(Index position) const {
    return duals_.col(position).normalized().cwiseAbs2().dot(space_->shares);
  }

  void remove(Index position) {
    share_ -= loss(position);
    const Vector axis = duals_.col(position).normalized();
    const Matrix along = product(Form::kAtB, space_->variables, axis, space_->runtime);
    multiply(Form::kABt, axis, along, residuals_, space_->runtime, Update::kAdd);
    chosen_.erase(chosen_.begin() + position);
    for (Index i = position; i < size(); ++i) duals_.col(i) = duals_.col(i + 1);
    duals_.conservativeResize(Eigen::NoChange, size());
    project_out(axis, duals_, space_->runtime);
  }

 private:
  const Space* space_;
  Matrix residuals_;  // of each variable, outside the span
  Matrix duals_;      // in the span; column i is orthogonal to all chosen variables but the ith
  std::vector<int> chosen_;
  double share_ = 0;
};

// Every way to fill `start` up to `size` with variables from `from` on.
void search_all(const Subset& start, int from, int variables, Index size, Subset& best) {
  if (start.size() + 1 == size) {
    const Candidate last = start.best(from);
    if (last.variable < 0 || start.share() + last.gain <= best.share() + kTie) return;
    best = start;
    best.add(last.variable);
    return;
  }
  for (int j = from; j + size - start.size() <= variables; ++j) {
    if (start.gain(j) < 0) continue;
    Subset next = start;
    next.add(j);
    search_all(next, j + 1, variables, size, best);
  }
}

// Trades each variable in turn for the best there is, until a whole round gains nothing.
void exchange(const Space& space, Subset& subset, double& work_left) {
  for (Index idle = 0; idle < subset.size() - space.forced && work_left > 0;) {
    const double before = subset.share();
    const int old = subset.chosen()[space.forced];
    subset.remove(space.forced);
    const Candidate other = subset.best();
    const bool gained = subset.share() + other.gain > before + 1e-9;
    subset.add(gained ? other.variable : old);
    idle = gained ? 1 : idle + 1;
    work_left -= static_cast<double>(space.variables.size());
  }
}

// Makes `subset` the best of its size that can be found. Returns whether it is surely the best.
bool improve(const Space& space, const Subset& forced, Subset& subset, double& work_left) {
  const Index open = space.variables.cols() - space.forced;
  const Index wanted = subset.size() - space.forced;
  double work = static_cast<double>(space.variables.size()) + 1000;
  for (Index i = 1; i < wanted; ++i) work *= static_cast<double>(open - i + 1) / double(i);
  if (work > kExhaustiveWork) {
    exchange(space, subset, work_left);
    return false;
  }
  if (wanted > 0) search_all(forced, 0, int(space.variables.cols()), subset.size(), subset);
  return true;
}

Subset without_weakest(const Space& space, Subset subset) {
  Index weakest = space.forced;
  for (Index i = weakest; i < subset.size(); ++i) {
    if (subset.loss(i) < subset.loss(weakest) + kTie) weakest = i;
  }
  subset.remove(weakest);
  return subset;
}

VariableSubset in_order_of_use(const Space& space, std::vector<int> left, bool exact) {
  VariableSubset result{{}, {}, exact};
  Subset subset(space);
  std::sort(left.begin() + space.forced, left.end());
  while (!left.empty()) {
    auto next = left.begin();
    for (auto other = next; subset.size() >= space.forced && other != left.end(); ++other) {
      if (subset.gain(*other) > subset.gain(*next) + kTie) next = other;
    }
    subset.add(*next);
    left.erase(next);
    result.share.push_back(std::min(1.0, subset.share()));
  }
  result.chosen = subset.chosen();
  return result;
}

}  // namespace

VariableSubset select_variables(const MatrixIn& loadings, const VectorIn& variance, double share,
                                const std::vector<int>& forced, Runtime& runtime) {
  Space space{variance.cwiseSqrt().asDiagonal() * loadings.transpose(), variance / variance.sum(),
              Vector(), static_cast<Index>(forced.size()), runtime};
  space.squares = space.variables.colwise().squaredNorm();
  share -= kTie;
  Subset start(space);
  for (const int j : forced) start.add(j);
  Subset subset = start;
  while (subset.share() < share || subset.size() == 0) {
    const Candidate next = subset.best();
    if (next.variable < 0) break;
    subset.add(next.variable);
  }
  double work_left = kExchangeWork;
  bool exact = true;
  improve(space, start, subset, work_left);
  // No k variables explain more than the first k components.
  while (subset.size() > std::max<Index>(1, space.forced) &&
         space.shares.head(std::min(subset.size() - 1, variance.size())).sum() >= share) {
    Subset smaller = without_weakest(space, subset);
    const bool sure = improve(space, start, smaller, work_left);
    if (smaller.share() < share) {
      exact = sure;
      break;
    }
    subset = std::move(smaller);
  }
  return in_order_of_use(space, subset.chosen(), exact);
}

}  // namespace cuvette
