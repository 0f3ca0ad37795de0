#include "latent/pca.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "linalg/columns.h"
#include "linalg/svd.h"
#include "linalg/symmetric_eigen.h"

namespace cuvette {
namespace {

// The size below which a singular value is the rounding of the data or of their decomposition.
double negligible_size(double centered, double offset) {
  return 1e-13 * centered + 4 * std::numeric_limits<double>::epsilon() * offset;
}

void decompose_by_svd(Standardized z, Index ncomp, double size, double offset, PcaFit& fit,
                      Runtime& runtime) {
  // Centering after a product, and not before, would lose the digits that a large offset takes.
  if (offset > 100 * size) z.formed(runtime);
  Svd svd = leading_svd(z, ncomp, negligible_size(size, offset), runtime);
  for (Index a = 0; a < svd.d.size(); ++a) svd.u.col(a) *= svd.d(a);
  fit.variance = svd.d.cwiseAbs2() / static_cast<double>(z.rows() - 1);
  fit.scores = std::move(svd.u);
  fit.loadings = std::move(svd.v);
}

void decompose_by_nipals(Matrix z, const PcaOptions& options, double offset, PcaFit& fit,
                         Runtime& runtime) {
  fit.scores.resize(z.rows(), options.ncomp);
  fit.loadings.resize(z.cols(), options.ncomp);
  fit.variance.resize(options.ncomp);
  IncompleteMatrix residual(std::move(z));
  const double total = residual.values().squaredNorm();
  // What the tolerance leaves of a component must not pass for another.
  const double negligible = 1e3 * negligible_size(std::sqrt(total), offset / 1e3);
  runtime.expect(options.ncomp);
  Index a = 0;
  for (; a < options.ncomp && residual.values().norm() > negligible; ++a) {
    NipalsComponent run =
        nipals_component(residual, fit.loadings.leftCols(a), options.nipals, runtime);
    const double explained = residual.deflate(run.scores, run.loadings);
    if (!(explained > negligible * negligible)) break;
    fit.variance(a) = explained / total * fit.column_variance.sum();
    fit.loadings.col(a) = run.loadings;
    fit.scores.col(a) = fix_signs(fit.loadings.col(a))(0) * run.scores;
    fit.runs.push_back(std::move(run));
    runtime.advance();
  }
  fit.scores.conservativeResize(Eigen::NoChange, a);
  fit.loadings.conservativeResize(Eigen::NoChange, a);
  fit.variance.conservativeResize(a);
}

// Returns the factors to compute with, which also silence the rounding in a constant column.
Vector describe_columns(const MatrixIn& x, const PcaOptions& options, PcaFit& fit,
                        Runtime& runtime) {
  const ColumnMoments columns = column_moments(x, runtime);
  fit.center = options.center ? columns.mean : Vector::Zero(x.cols());
  fit.factor = options.scale ? reciprocal_or_zero(columns.sd) : Vector::Ones(x.cols());
  const auto n = static_cast<double>(x.rows());
  fit.column_variance =
      columns.sd.cwiseProduct(fit.factor).cwiseAbs2() +
      n / (n - 1) * (columns.mean - fit.center).cwiseProduct(fit.factor).cwiseAbs2();
  return fit.factor.cwiseProduct(fit.column_variance.cwiseSign());
}

}  // namespace

PcaFit fit_pca(const MatrixIn& x, const PcaOptions& options, Runtime& runtime) {
  if (x.rows() < 2 || options.ncomp < 1 || options.ncomp > std::min(x.rows(), x.cols())) {
    throw std::invalid_argument("fit_pca: need n > 1 and 1 <= ncomp <= min(n, p)");
  }
  PcaFit fit;
  const Vector factor = describe_columns(x, options, fit, runtime);
  const auto n = static_cast<double>(x.rows());
  const double size = std::sqrt((n - 1) * fit.column_variance.sum());
  const double offset = std::sqrt(n) * fit.center.cwiseProduct(factor).norm();
  if (!(size > 0 && std::isfinite(size))) return fit;
  Standardized z(x, fit.center, factor);
  fit.row_squares = z.row_squares(runtime);
  if (options.by_nipals || fit.row_squares.hasNaN()) {
    decompose_by_nipals(std::move(z.formed(runtime)), options, offset, fit, runtime);
  } else {
    decompose_by_svd(std::move(z), options.ncomp, size, offset, fit, runtime);
  }
  return fit;
}

}  // namespace cuvette
