#include "linalg/replicates.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "linalg/columns.h"
#include "linalg/product.h"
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

Matrix comparable_rows(const MatrixIn& x, bool by_shape, Runtime& runtime) {
  Matrix z = x;
  if (by_shape) {
    z.colwise() -= z.rowwise().mean().eval();
    z.array().colwise() *= reciprocal_or_zero(z.rowwise().norm()).array();
  }
  const ColumnMoments columns = column_moments(z, runtime);
  standardize(z, columns.mean, reciprocal_or_zero(columns.sd), z, runtime);
  return z.unaryExpr([](double value) { return std::isnan(value) ? 0.0 : value; });
}

// `squares` are the squared distances from the probe to all rows.
void add_mates(const VectorIn& squares, const std::vector<int>& labels, int probe, double jump,
               Mates& mates) {
  double stranger = INFINITY;
  std::vector<std::pair<double, int>> near;
  for (int row = 0; row < squares.size(); ++row) {
    if (labels[row] != labels[probe]) {
      stranger = std::min(stranger, squares(row));
    } else if (row != probe) {
      near.emplace_back(squares(row), row);
    }
  }
  const std::size_t labeled = near.size();
  const auto beyond = [&](const std::pair<double, int>& other) { return other.first >= stranger; };
  near.erase(std::remove_if(near.begin(), near.end(), beyond), near.end());
  std::sort(near.begin(), near.end());
  const std::size_t company = near.size();
  near.emplace_back(stranger, probe);
  const auto gap_after = [&](std::size_t k) {
    return std::sqrt(near[k].first / near[k - 1].first);
  };
  std::size_t count = std::isfinite(stranger) || company == 0 ? company : company - 1;
  while (count > 0 && !(gap_after(count) >= jump)) --count;
  if (count == 0 && company == labeled && std::isfinite(stranger)) count = company;
  int first = probe;
  for (std::size_t k = 0; k < count; ++k) first = std::min(first, near[k].second);
  mates.gap(static_cast<Index>(mates.first.size())) = count > 0 ? gap_after(count) : 0;
  mates.first.push_back(first);
  mates.count.push_back(static_cast<int>(count));
  mates.company.push_back(static_cast<int>(company));
}

}  // namespace

Mates find_mates(const MatrixIn& x, const std::vector<int>& labels, const std::vector<int>& probes,
                 bool by_shape, double jump, Runtime& runtime) {
  if (static_cast<Index>(labels.size()) != x.rows()) {
    throw std::invalid_argument("find_mates: need a label for each row");
  }
  constexpr Index kBlock = 64;
  const Matrix z = comparable_rows(x, by_shape, runtime);
  const Matrix probed = take_rows(z, probes);
  Mates mates;
  mates.gap.resize(probed.rows());
  Matrix squares;
  for (Index i = 0; i < probed.rows(); i += kBlock) {
    runtime.checkpoint();
    squares.resize(z.rows(), std::min(kBlock, probed.rows() - i));
    squared_distances(z, probed.middleRows(i, squares.cols()), squares, runtime);
    for (Index k = 0; k < squares.cols(); ++k) {
      add_mates(squares.col(k), labels, probes[i + k], jump, mates);
    }
  }
  return mates;
}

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
