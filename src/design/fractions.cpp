#include "design/fractions.h"

#include <algorithm>
#include <cstddef>
#include <sstream>
#include <stdexcept>

#include "design/fraction_table.h"
#include "support/random.h"

namespace cuvette {
namespace {

// With more factors than half the runs, the best design has every column that involves the last
// base factor, and the best design of half the runs for the others (Butler 2003).
std::vector<int> crowded_generators(int base, int factors) {
  const int half = 1 << (base - 1);
  std::vector<int> generators = best_fraction(base - 1, std::max(factors - half, base - 1));
  generators.erase(generators.begin(), generators.begin() + base - 1);
  // Too few others leave base factors unused. Products with the last one stand in for those.
  const int unused = std::max(0, base - 1 - (factors - half));
  for (int column = half + 1; column < 2 * half; ++column) {
    bool stands_in = false;
    for (int bit = 0; bit < unused; ++bit) stands_in |= column == (half | 1 << bit);
    if (stands_in) continue;
    // In the new basis, the last factor's bit flips with each bit that stands in.
    int image = column;
    for (int bit = 0; bit < unused; ++bit) image ^= ((column >> bit) & 1) * half;
    generators.push_back(image);
  }
  return generators;
}

std::vector<int> tabulated_generators(int base, int factors) {
  for (const TabulatedFraction& entry : kFractions) {
    if (entry.runs != 1 << base || entry.factors != factors) continue;
    std::istringstream text(entry.generators);
    std::vector<int> generators;
    for (int column = 0; text >> column;) generators.push_back(column);
    return generators;
  }
  throw std::invalid_argument("best_fraction: no such design in the table");
}

// table[m] becomes table[m] + weight table[m ^ column].
void fold(std::vector<double>& table, int column, double weight) {
  for (std::size_t m = 0; m < table.size(); ++m) {
    const std::size_t other = m ^ static_cast<std::size_t>(column);
    if (m > other) continue;
    const double own = table[m];
    table[m] += weight * table[other];
    if (m < other) table[other] += weight * own;
  }
}

// The loss from confounding each column with blocks. An effect counts for a small share of one
// that is a letter shorter. Column 0 stands for generators that depend on each other.
std::vector<double> confounding_costs(int base, const std::vector<int>& columns) {
  constexpr double kShare = 1e-4;
  std::vector<double> costs(std::size_t{1} << base);
  costs[0] = 1;
  for (const int column : columns) fold(costs, column, kShare);
  return costs;
}

// Replaces one generator at a time by the best there is. Returns the loss of all their products.
double improve(std::vector<int>& generators, const std::vector<double>& costs, Runtime& runtime) {
  for (bool moved = true; moved;) {
    moved = false;
    for (int& generator : generators) {
      std::vector<double> added = costs;
      for (const int& other : generators) {
        if (&other != &generator) fold(added, other, 1);
      }
      const auto best = std::min_element(added.begin(), added.end());
      if (*best < added[generator] * (1 - 1e-12)) {
        generator = static_cast<int>(best - added.begin());
        moved = true;
      }
      runtime.checkpoint();
    }
  }
  std::vector<int> products = {0};
  double loss = 0;
  for (const int generator : generators) {
    for (std::size_t i = 0, known = products.size(); i < known; ++i) {
      products.push_back(products[i] ^ generator);
      loss += costs[products.back()];
    }
  }
  return loss;
}

}  // namespace

std::vector<int> best_fraction(int base, int factors) {
  if (base < 1 || base > 24 || factors < base || factors >= 1 << base) {
    throw std::invalid_argument("best_fraction: need base <= factors < 2^base");
  }
  std::vector<int> generators;
  if (factors == base + 1) {
    generators = {(1 << base) - 1};
  } else if (factors > base) {
    const bool crowded = factors > 1 << (base - 1);
    generators = crowded ? crowded_generators(base, factors) : tabulated_generators(base, factors);
  }
  for (int bit = base - 1; bit >= 0; --bit) generators.insert(generators.begin(), 1 << bit);
  return generators;
}

std::vector<int> best_block_columns(int base, const std::vector<int>& columns, int count,
                                    Runtime& runtime) {
  if (count < 1 || count >= base) {
    throw std::invalid_argument("best_block_columns: need 1 <= count < base");
  }
  const std::vector<double> costs = confounding_costs(base, columns);
  const int starts = std::clamp((1 << 18 >> base) / (count * count), 2, 60);
  Random random(1);
  std::vector<int> best;
  double least = 0;
  for (int start = 0; start < starts; ++start) {
    std::vector<int> generators(count);
    for (int i = 0; i < count; ++i) {
      // Words of even length spare the main effects of a full factorial, in any number of blocks.
      generators[i] = start == 0 ? 3 << i : static_cast<int>(random.below(costs.size()));
    }
    const double loss = improve(generators, costs, runtime);
    if (start == 0 || loss < least * (1 - 1e-12)) {
      best = generators;
      least = loss;
    }
  }
  return best;
}

}  // namespace cuvette
