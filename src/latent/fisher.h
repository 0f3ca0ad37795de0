#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

// Fisher's discriminant analysis of n x a scores T in g classes, with means m_k about the mean m:
//   Sw = sum (t - m_k)(t - m_k)'      Sb = sum n_k (m_k - m)(m_k - m)'
namespace cuvette {

// Only the leading r scores for which Sw is not singular are used. `whitening` is triangular, so
// its leading rows and columns are those of a model with fewer scores.
struct FisherRule {
  Vector counts;     // g; a class may be empty
  Matrix means;      // g x r
  Matrix whitening;  // r x r, W, with W' Sw W = (n - classes present) I
};

// `classes` counts from 0.
FisherRule fisher_rule(const MatrixIn& scores, const std::vector<int>& classes, Index count,
                       Runtime& runtime);

struct FisherAxes {
  Matrix axes;   // r x min(r, classes present - 1), columns of length 1
  Vector share;  // of each axis in the sum of eigenvalues, or of squared singular values
  Vector ratio;  // w' Sb w / w' Sw w
};

// The eigenvectors of M = Sw^-1 Sb, or with `singular` its right singular vectors. Each is signed
// so that the first class that is off center lies on the negative side.
FisherAxes fisher_axes(const FisherRule& rule, bool singular, Runtime& runtime);

// Squared Mahalanobis distances, rows x g; infinite for an empty class.
Matrix class_distances(const FisherRule& rule, const MatrixIn& scores, Runtime& runtime);

// The probability of each class with equal priors: rows x g for one score, then for two, ... r.
Matrix class_probabilities(const FisherRule& rule, const MatrixIn& scores, Runtime& runtime);

struct ClassLosses {
  Matrix wrong;  // rows x candidates: 1 if the most probable class is not the row's own
  Matrix brier;  // likewise: the squared distance of the probabilities from the truth
};

// `probabilities` has `count` columns for each candidate.
ClassLosses class_losses(const MatrixIn& probabilities, const std::vector<int>& classes,
                         Index count);

}  // namespace cuvette
