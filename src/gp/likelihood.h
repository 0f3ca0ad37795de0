#pragma once

#include <vector>

#include "gp/covariance.h"

// Choosing the settings of a Gaussian process by its marginal likelihood.
namespace cuvette {

// The settings are the logarithms of factors: one for each group of columns in the radial term,
// then one for each group in the trend, and last that of the noise.
struct ProcessFamily {
  Covariance covariance;          // with all factors 1
  Vector noise;                   // of each row, likewise
  std::vector<int> gamma_groups;  // of each column, from 0
  std::vector<int> trend_groups;  // likewise; empty if there is no trend
};

// A setting is fixed if its bounds are equal. The settings have a normal prior.
struct SettingsPrior {
  Vector start;
  Vector lower;
  Vector upper;
  Vector mean;
  Matrix precision;
};

struct TunedProcess {
  Vector settings;
  double log_likelihood;  // -Inf if even the start is singular
  int evaluations;
};

// Each centered column of y has a variance of its own, which has a closed form. Newton's method,
// with the average information for the curvature (Gilmour, Thompson and Cullis 1995), takes a
// handful of steps. It stops when a step gains, or would gain, less than `tolerance` in log
// likelihood.
TunedProcess tune_process(const ProcessFamily& family, const MatrixIn& x, const MatrixIn& y,
                          const SettingsPrior& prior, double tolerance, Runtime& runtime);

}  // namespace cuvette
