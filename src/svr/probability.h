#pragma once

#include <utility>
#include <vector>

#include "linalg/matrix.h"

// From the decision values of pairs of classes to the probabilities of all, with equal priors.
namespace cuvette::svr {

// (0, 1), (0, 2), ... (1, 2), ...: the order of the columns that stand for pairs.
std::vector<std::pair<int, int>> class_pairs(int count);

// The log odds of the first class of a pair are slope * decision value + offset.
struct Sigmoid {
  double slope = 2;  // stands where a class has no held-out value
  double offset = 0;
};

// Platt's (1999) fit to held-out values of the first class and of the second, in which the two
// classes weigh the same. The slope is always positive. A class has `rivals` such pairs.
Sigmoid fit_sigmoid(const std::vector<double>& first, const std::vector<double>& second,
                    int rivals);

// Rows x pairs of log odds to rows x classes, by the closed form of Price and others (1995).
Matrix couple(const MatrixIn& logits, int count);

}  // namespace cuvette::svr
