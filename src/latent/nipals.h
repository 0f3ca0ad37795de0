#pragma once

#include <vector>

#include "latent/incomplete.h"

namespace cuvette {

struct NipalsOptions {
  int max_iterations = 5000;
  bool trace = false;  // iterate as textbooks do, and record each step
};

struct NipalsStep {
  Vector loadings;
  Vector scores;
  double change;  // sum((t - t_before)^2) / sum(t^2)
};

struct NipalsComponent {
  Vector loadings;  // length 1
  Vector scores;
  int iterations = 0;
  bool converged = false;
  std::vector<NipalsStep> steps;
};

// The leading component of `x` whose loadings are orthogonal to the columns of `earlier`.
NipalsComponent nipals_component(const IncompleteMatrix& x, const MatrixIn& earlier,
                                 const NipalsOptions& options, Runtime& runtime);

// Iterates from the loadings `start` until a step moves them by less than `tolerance`.
NipalsComponent refine_component(const IncompleteMatrix& x, const MatrixIn& earlier, Vector start,
                                 double tolerance, int max_iterations, Runtime& runtime);

}  // namespace cuvette
