#pragma once

#include <vector>

#include "linalg/nonnegative.h"

namespace cuvette {

struct McrOptions {
  RowConstraints amounts;
  bool nonnegative_spectra;
  Index known;                         // so many spectra, from the first, stay as they start
  std::vector<int> unimodal;           // the components whose amounts have one peak in each run
  std::vector<std::vector<int>> runs;  // the rows of each run, in order
  int max_sweeps;
  double tolerance;  // on the relative change of the residual sum of squares in a sweep
};

// D ~ scores loadings', of low rank. The search runs on it, at a fraction of the cost, until it
// stands still, and then goes on with D itself. Without columns, it runs on D throughout.
struct McrSketch {
  Matrix scores;
  Matrix loadings;
};

// D (n x p) ~ amounts spectra'. Tauler (1995).
struct McrFit {
  Matrix amounts;               // n x k
  Matrix spectra;               // p x k
  std::vector<double> history;  // the residual sum of squares after each sweep
  bool converged;
};

// A sweep solves for the amounts and then for the spectra. After the last sweep of a search that
// has converged, the amounts are solved for once more, so that they belong to the final spectra.
// `squares` is the sum of the squares of D.
McrFit fit_mcr(const MatrixIn& d, double squares, const McrSketch& sketch, const MatrixIn& start,
               const McrOptions& options, Runtime& runtime);

}  // namespace cuvette
