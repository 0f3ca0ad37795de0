#pragma once

#include "linalg/matrix.h"

// Kernels between two points that depend only on the distance r between them. Each turns `size`
// values of r^2, as from squared_distances(), into `kernel`, which may be the same array.
namespace cuvette {

// The radial basis function, exp(-gamma r^2).
void rbf(const double* squared_distance, double gamma, Index size, double* kernel);

// Matern's kernel of order 5/2, amplitude (1 + r + r^2 / 3) exp(-r). For a length scale l, multiply
// the points by sqrt(5) / l. If asked for, `slope` gets the derivative by r^2.
void matern(const double* squared_distance, double amplitude, Index size, double* kernel,
            double* slope = nullptr);

}  // namespace cuvette
