#pragma once

#include <vector>

#include "linalg/aligned.h"
#include "linalg/matrix.h"
#include "support/runtime.h"

// The radial basis function kernel K(a, b) = exp(-gamma |a - b|^2) between rows of matrices.
namespace cuvette::svr {

// All squared distances between the n rows of x, as a padded(n) x n matrix.
void pairwise_distances(const MatrixIn& x, Buffer& distances, Runtime& runtime);

// In place of gamma, it stands for the kernel 1 + a'b. The 1 changes no solution, since the
// coefficients sum to zero, and keeps the diagonal positive.
constexpr double kLinear = 0;

// That kernel between the n rows of x, as a padded(n) x n matrix.
void linear_kernel(const MatrixIn& x, Buffer& kernel, Runtime& runtime);

// sum[i] += the total over j of weights[j] K(x_i, centers_j), without holding the matrix. `sum`
// has padded(n) entries. Column j of the kernel is saved to keep[j], if `keep` has a pointer there.
void add_expansion(const MatrixIn& x, const MatrixIn& centers, const double* weights, double gamma,
                   double* sum, Runtime& runtime, const std::vector<double*>& keep = {});

// The same sums for each column of `weights`, most of whose entries may be zero.
Matrix expansions(const MatrixIn& x, const MatrixIn& centers, const MatrixIn& weights, double gamma,
                  Runtime& runtime);

}  // namespace cuvette::svr
