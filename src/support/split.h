#pragma once

#include <cstddef>
#include <vector>

namespace cuvette {

// One division of the rows into training and test. It lists the rows left out of training, so
// that leave-one-out needs memory in proportion to the rows and not to their square.
struct Split {
  std::vector<int> test;      // rows to predict, from 0
  std::vector<int> excluded;  // `test`, then rows used for neither purpose

  std::vector<int> training(std::ptrdiff_t rows) const {
    std::vector<char> out(rows, 0);
    for (const int row : excluded) out[row] = 1;
    std::vector<int> kept;
    for (int row = 0; row < rows; ++row) {
      if (out[row] == 0) kept.push_back(row);
    }
    return kept;
  }
};

}  // namespace cuvette
