#pragma once

#include <vector>

#include "support/split.h"
#include "svr/fit.h"
#include "svr/probability.h"
#include "svr/solver.h"

namespace cuvette::svr {

struct Classes {
  std::vector<int> of_row;  // from 0
  int count;
};

// The soft-margin machine (Cortes and Vapnik 1995) between two classes. Its hinge is one wall of
// the tube of an SVR whose other wall is out of reach, so the solver of SVR serves unchanged.
class PairMachine {
 public:
  PairMachine(const Classes& classes, std::pair<int, int> pair, const FitSettings& settings);

  // The rows of the first class and then of the second, to which the coefficients belong.
  const std::vector<int>& rows() const { return rows_; }
  bool is_first(Index k) const { return targets_[k] > 0; }

  // Takes the pair's part of the kernel of all rows.
  void use_kernel(const Matrix& kernel);

  // Or the caller writes the kernel between the rows() here.
  MatrixOut own_kernel();

  // Fits the rows that are not `excluded`, starting from the last solution. With one class left,
  // the bias is infinite; with none, zero.
  Fit solve_in_memory(const std::vector<int>& excluded, Runtime& runtime);

  // The same where the kernel is too large to hold.
  Fit solve_from_rows(const MatrixIn& x, const std::vector<int>& excluded, Runtime& runtime) const;

  // Notes the decision value of a held-out row, if it is of one of the two classes.
  void note(int row, double value);
  Sigmoid sigmoid() const { return fit_sigmoid(first_values_, second_values_, rivals_); }

  // After solve_in_memory(), the same for all these rows.
  void note_solved(const std::vector<int>& test, double bias);

 private:
  std::vector<int> included(const std::vector<int>& excluded) const;
  double lone_bias(const std::vector<int>& included) const;

  FitSettings settings_;
  int rivals_;
  std::vector<int> rows_;
  std::vector<int> place_;  // of each row among rows_, or -1
  Vector targets_;
  Vector start_;
  Buffer kernel_;
  Dual dual_;
  ActiveSet active_set_;
  std::vector<double> first_values_;
  std::vector<double> second_values_;
};

}  // namespace cuvette::svr
