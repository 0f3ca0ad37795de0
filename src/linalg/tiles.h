#pragma once

#include <functional>

#include "linalg/aligned.h"
#include "support/runtime.h"

// Squared distances between rows, in padded columns that vector loops can run down.
namespace cuvette {

// Fills `to`, padded(a.rows()) x b.rows(). The padding is zero.
void fill_distances(const MatrixIn& a, const MatrixIn& b, double* to, Runtime& runtime);

// The distances from `rows` rows of x, from `row` on, to `cols` centers, from `col` on.
struct Tile {
  Index row;
  Index rows;
  Index col;
  Index cols;
  double* data;  // padded(rows) x cols

  double* column(Index j) const { return data + j * padded(rows); }
};

// Visits all distances without holding them. The tiles of one band of rows are visited in order,
// on one thread.
void for_each_tile(const MatrixIn& x, const MatrixIn& centers, Runtime& runtime,
                   const std::function<void(const Tile&)>& visit);

}  // namespace cuvette
