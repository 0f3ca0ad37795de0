#include "linalg/replicates.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "support/random.h"

namespace cuvette {
namespace {

std::uint64_t key_of(double value) {
  if (value == 0) return 0;  // either sign
  if (std::isnan(value)) return 1;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

// Splits the groups in `first` by one more column, and keeps in `open` the rows that still have
// company. Measured data leave none after a column or two.
void refine(const double* column, std::vector<int>& first, std::vector<int>& open) {
  const auto differs = [&](int row) { return key_of(column[row]) != key_of(column[first[row]]); };
  if (std::none_of(open.begin(), open.end(), differs)) return;
  std::size_t slots = 4;
  while (slots < 2 * open.size()) slots *= 2;
  std::vector<int> table(slots, -1);
  std::vector<int> leader(open.size());
  std::vector<char> shared(open.size(), 0);
  for (std::size_t i = 0; i < open.size(); ++i) {
    const int row = open[i];
    const std::uint64_t key = key_of(column[row]);
    std::size_t slot = Random::mix(Random::mix(key) + first[row]) & (slots - 1);
    for (; table[slot] >= 0; slot = (slot + 1) & (slots - 1)) {
      const int other = open[table[slot]];
      if (first[other] == first[row] && key_of(column[other]) == key) break;
    }
    if (table[slot] < 0) {
      table[slot] = static_cast<int>(i);
    } else {
      shared[i] = shared[table[slot]] = 1;
    }
    leader[i] = open[table[slot]];
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < open.size(); ++i) {
    first[open[i]] = leader[i];
    if (shared[i] != 0) open[kept++] = open[i];
  }
  open.resize(kept);
}

}  // namespace

std::vector<int> first_copies(const MatrixIn& x, const MatrixIn& y) {
  std::vector<int> first(x.rows(), 0);
  std::vector<int> open(x.rows());
  std::iota(open.begin(), open.end(), 0);
  for (Index j = 0; j < y.cols(); ++j) refine(y.col(j).data(), first, open);
  for (Index j = 0; j < x.cols(); ++j) refine(x.col(j).data(), first, open);
  return first;
}

std::vector<int> merge_groups(const std::vector<std::vector<int>>& labelings, int rows) {
  std::vector<int> parent(rows);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](int row) {
    while (parent[row] != row) row = parent[row] = parent[parent[row]];
    return row;
  };
  for (const std::vector<int>& partner : labelings) {
    for (int row = 0; row < rows; ++row) {
      const int a = root(row);
      const int b = root(partner[row]);
      parent[std::max(a, b)] = std::min(a, b);
    }
  }
  std::vector<int> group(rows);
  for (int row = 0, count = 0; row < rows; ++row) {
    group[row] = root(row) == row ? count++ : group[root(row)];
  }
  return group;
}

}  // namespace cuvette
