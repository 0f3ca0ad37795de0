#pragma once

#include <vector>

#include "gp/covariance.h"
#include "support/split.h"

// A Gaussian process with mean zero and given settings (Rasmussen and Williams 2006). `noise` has
// the variance of each training row, and y a column for each output. A result without rows says
// that the covariance is singular to rounding, so that the noise must be raised.
namespace cuvette {

// The Cholesky root of the covariance of the rows, noise included.
Matrix process_root(const Covariance& covariance, const MatrixIn& x, const VectorIn& noise,
                    Runtime& runtime);

// For the test rows of each split, one split under another: y less what the other rows predict.
// That is (K^-1 of the excluded rows)^-1 times their `weights`, so no split is fitted. `inverse`
// has the lower triangle of K^-1.
Matrix held_out_residuals(const MatrixIn& inverse, const MatrixIn& weights,
                          const std::vector<Split>& splits, Runtime& runtime);

// The weights of the `inducing` rows in the approximation of Snelson and Ghahramani (2006), whose
// cost grows in proportion to the rows of x.
Matrix inducing_weights(const Covariance& covariance, const MatrixIn& x, const MatrixIn& y,
                        const VectorIn& noise, const MatrixIn& inducing, Runtime& runtime);

// The posterior means of the rows of x. With the `root` of the `points`, a last column has the
// posterior variance, without noise.
Matrix process_posterior(const Covariance& covariance, const MatrixIn& x, const MatrixIn& points,
                         const MatrixIn& weights, const MatrixIn& root, Runtime& runtime);

}  // namespace cuvette
