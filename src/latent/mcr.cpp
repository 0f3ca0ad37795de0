#include "latent/mcr.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "latent/unimodal.h"
#include "linalg/product.h"

namespace cuvette {
namespace {

// The first sweeps take long steps, whose direction says little about that of the later ones.
constexpr int kPlainSweeps = 10;
// Passes over the unimodal profiles, within a sweep and at the end.
constexpr int kPasses = 25;
constexpr int kLastPasses = 5000;

class Alternation {
 public:
  Alternation(const MatrixIn& d, const McrSketch& sketch, const McrOptions& options,
              Runtime& runtime)
      : d_(d),
        sketch_(sketch),
        options_(options),
        runtime_(runtime),
        multipliers_(Vector::Zero(d.rows())),
        exact_(sketch.scores.cols() == 0) {}

  bool exact() const { return exact_; }
  void leave_sketch() { exact_ = true; }

  // Each step lowers the residuals, unless unimodality and closure are still coming to terms.
  bool descends() const { return options_.unimodal.empty() || options_.amounts.total == 0; }

  void solve_amounts(const Matrix& spectra, Matrix& amounts, int passes) {
    const Matrix cross = gram(Form::kAtB, spectra, runtime_);
    const Matrix right = exact_ ? product(Form::kAB, d_, spectra, runtime_)
                                : through(sketch_.scores, sketch_.loadings, spectra);
    const bool first = amounts.size() == 0;
    if (first) amounts.setOnes(d_.rows(), spectra.cols());
    if (first || options_.unimodal.empty()) {
      solve_rows(cross, right, options_.amounts, amounts, runtime_);
    }
    if (!options_.unimodal.empty()) solve_profiles(cross, right, amounts, passes);
  }

  // Returns by how much the model lowers the sum of squares of D.
  double solve_spectra(const Matrix& amounts, Matrix& spectra) {
    const Index known = options_.known;
    const Index rest = spectra.cols() - known;
    const Matrix cross = gram(Form::kAtB, amounts, runtime_);
    const Matrix right = exact_ ? product(Form::kAtB, d_, amounts, runtime_)
                                : through(sketch_.loadings, sketch_.scores, amounts);
    Matrix left = right.rightCols(rest);
    if (known > 0 && rest > 0) {
      multiply(Form::kAB, spectra.leftCols(known), cross.topRightCorner(known, rest), left,
               runtime_, Update::kSubtract);
    }
    solve_rows(cross.bottomRightCorner(rest, rest), left, {options_.nonnegative_spectra, 0},
               spectra.rightCols(rest), runtime_);
    return 2 * right.cwiseProduct(spectra).sum() -
           cross.cwiseProduct(gram(Form::kAtB, spectra, runtime_)).sum();
  }

 private:
  // a b' c
  Matrix through(const Matrix& a, const Matrix& b, const Matrix& c) const {
    return product(Form::kAB, a, product(Form::kAtB, b, c, runtime_), runtime_);
  }

  // One profile at a time, each exactly, given the others (Bro and Sidiropoulos 1998). Closure ties
  // them together, and enters by the method of multipliers.
  void solve_profiles(const Matrix& cross, const Matrix& right, Matrix& amounts, int passes) {
    const double total = options_.amounts.total;
    const double penalty = total == 0 ? 0 : 0.1 * cross.diagonal().mean();
    const Matrix weights = cross.array() + penalty;
    for (int pass = 0; pass < passes; ++pass) {
      runtime_.checkpoint();
      const Matrix before = amounts;
      for (Index j = 0; j < amounts.cols(); ++j) {
        if (!(weights(j, j) > 0)) continue;
        Vector slope = right.col(j).array() + penalty * (total - multipliers_.array());
        multiply(Form::kAB, amounts, weights.col(j), slope, runtime_, Update::kSubtract);
        amounts.col(j) += slope / weights(j, j);
        constrain_profile(j, amounts);
      }
      double change = (amounts - before).cwiseAbs().maxCoeff();
      if (total != 0) {
        const Vector excess = amounts.rowwise().sum().array() - total;
        multipliers_ += excess;
        change = std::max(change, excess.cwiseAbs().maxCoeff());
      }
      if (change <= 1e-11 * amounts.cwiseAbs().maxCoeff()) break;
    }
  }

  void constrain_profile(Index j, Matrix& amounts) const {
    const bool nonnegative = options_.amounts.nonnegative;
    if (std::count(options_.unimodal.begin(), options_.unimodal.end(), j) == 0) {
      if (nonnegative) amounts.col(j) = amounts.col(j).cwiseMax(0);
      return;
    }
    for (const std::vector<int>& rows : options_.runs) {
      Vector profile(rows.size());
      for (Index i = 0; i < profile.size(); ++i) profile(i) = amounts(rows[i], j);
      make_unimodal(profile, nonnegative);
      for (Index i = 0; i < profile.size(); ++i) amounts(rows[i], j) = profile(i);
    }
  }

  const MatrixIn& d_;
  const McrSketch& sketch_;
  const McrOptions& options_;
  Runtime& runtime_;
  Vector multipliers_;  // of closure, over the penalty
  bool exact_;
};

}  // namespace

// Alternation creeps along narrow valleys. So a sweep starts ahead of the last spectra, in the
// direction that they have been moving, and is undone if it ends higher (Ang and Gillis 2019).
McrFit fit_mcr(const MatrixIn& d, double squares, const McrSketch& sketch, const MatrixIn& start,
               const McrOptions& options, Runtime& runtime) {
  if (start.rows() != d.cols() || start.cols() < std::max<Index>(1, options.known) ||
      options.known < 0 || options.max_sweeps < 1) {
    throw std::invalid_argument("fit_mcr: the start does not suit the data");
  }
  Alternation steps(d, sketch, options, runtime);
  McrFit fit{Matrix(), start, {}, false};
  Matrix motion = Matrix::Zero(start.rows(), start.cols());
  double last = std::numeric_limits<double>::infinity();
  double streak = 0;  // sweeps since the last plain one
  runtime.expect(options.max_sweeps);
  for (int sweep = 1; sweep <= options.max_sweeps && !fit.converged; ++sweep) {
    runtime.advance();
    Matrix spectra = fit.spectra + streak / (streak + 3) * motion;
    Matrix amounts = fit.amounts;
    steps.solve_amounts(spectra, amounts, kPasses);
    const double residual = std::max(0.0, squares - steps.solve_spectra(amounts, spectra));
    if (streak > 0 && residual > last) {
      streak = 0;
    } else {
      // Without noise, the residuals would go on shrinking by the same share for ever. And a plain
      // sweep may gain little where a series of those that start ahead has much to gain.
      const double allowed = options.tolerance * (sweep <= kPlainSweeps + 3 ? 0.01 : 1);
      const bool still = std::abs(last - residual) < allowed * (residual + 1e-8 * squares);
      fit.converged = still && streak == 0;
      streak = still || sweep < kPlainSweeps ? 0 : streak + 1;
      motion = spectra - fit.spectra;
      fit.spectra = std::move(spectra);
      fit.amounts = std::move(amounts);
      last = residual;
    }
    fit.history.push_back(last);
    if (!steps.exact() && (fit.converged || 2 * sweep >= options.max_sweeps)) {
      steps.leave_sketch();
      fit.converged = false;
      streak = 0;
    }
  }
  if (fit.converged || !steps.descends()) {
    steps.solve_amounts(fit.spectra, fit.amounts, steps.descends() ? kPasses : kLastPasses);
  }
  return fit;
}

}  // namespace cuvette
