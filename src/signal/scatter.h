#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

// Scatter corrections, row by row, on the observed cells. Both return the rows that cannot be
// corrected, which come out as NaN.
namespace cuvette {

// Standard normal variate (Barnes, Dhanoa and Lister 1989): (x - mean) / sd, divisor p - 1.
std::vector<int> snv(const MatrixIn& x, MatrixOut out, Runtime& runtime);

// Multiplicative scatter correction (Geladi, MacDougall and Martens 1985): (x - a) / b, where
// x ~ a + b reference by least squares. A slope near or below zero would blow a spectrum up or turn
// it over, so where the correlation is below `least`, b is the ratio of the standard deviations.
std::vector<int> msc(const MatrixIn& x, const VectorIn& reference, double least, MatrixOut out,
                     Runtime& runtime);

}  // namespace cuvette
