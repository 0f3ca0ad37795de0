#pragma once

#include <vector>

#include "latent/nipals.h"

namespace cuvette {

struct PcaOptions {
  Index ncomp;  // the most: components past the rank are left out
  bool center;
  bool scale;
  bool by_nipals;  // as it always is if x has missing cells
  NipalsOptions nipals;
};

// Z = (x - center) * factor ~ scores loadings'. Variances have the divisor n - 1.
struct PcaFit {
  Vector center;           // p
  Vector factor;           // p; 0 for a constant column under scaling
  Vector column_variance;  // p, of Z
  Matrix loadings;         // p x ncomp, orthonormal columns, the largest entry of each positive
  Matrix scores;           // n x ncomp
  Vector variance;         // ncomp; with gaps, the total times the share explained of the cells
  Vector row_squares;      // n, of Z; NaN for a row with gaps
  std::vector<NipalsComponent> runs;
};

PcaFit fit_pca(const MatrixIn& x, const PcaOptions& options, Runtime& runtime);

// Replaces each NaN of z (n x p) by its expected value given the rest of its row, if rows have
// the covariance loadings diag(variance) loadings' + noise I. The noise is the mean variance of the
// dimensions that the components leave.
void fill_gaps(MatrixOut z, const MatrixIn& loadings, const VectorIn& variance,
               const VectorIn& column_variance, Runtime& runtime);

struct WoldCurve {
  std::vector<double> press;  // of component a
  std::vector<double> rss;    // before component a, and at the end after the last one
};

// Wold's (1978) cross-validation of each column of `loadings` in turn, as far as the first whose
// press is above `limit` times its rss.
WoldCurve validate_components(Matrix z, const MatrixIn& loadings, double limit, Runtime& runtime);

}  // namespace cuvette
