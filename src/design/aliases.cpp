#include "design/aliases.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <unordered_map>

namespace cuvette {
namespace {

constexpr int kMostFactors = 128;
constexpr std::size_t kMostExpanded = 12;
using Bits = std::bitset<kMostFactors>;

// For each run, the factors in which it differs from the first run of its block.
std::vector<Bits> differences(const MatrixIn& runs, const std::vector<int>& block) {
  if (runs.rows() < 1 || runs.cols() > kMostFactors ||
      static_cast<Index>(block.size()) != runs.rows()) {
    throw std::invalid_argument("aliases: need runs, their blocks and at most 128 factors");
  }
  std::unordered_map<int, Index> firsts;
  std::vector<Bits> rows(runs.rows());
  for (Index i = 0; i < runs.rows(); ++i) {
    const Index first = firsts.emplace(block[i], i).first->second;
    for (Index j = 0; j < runs.cols(); ++j) rows[i][j] = runs(i, j) != runs(first, j);
  }
  return rows;
}

// Gauss-Jordan elimination modulo 2: each factor's column as a product of the earliest
// independent ones.
std::vector<Bits> in_base_factors(std::vector<Bits> rows, int factors) {
  std::vector<int> pivots;
  for (int j = 0; j < factors; ++j) {
    const auto next = rows.begin() + static_cast<std::ptrdiff_t>(pivots.size());
    const auto found = std::find_if(next, rows.end(), [j](const Bits& row) { return row[j]; });
    if (found == rows.end()) continue;
    std::iter_swap(next, found);
    for (Bits& row : rows) {
      if (&row != &*next && row[j]) row ^= *next;
    }
    pivots.push_back(j);
  }
  std::vector<Bits> columns(factors);
  for (std::size_t i = 0; i < pivots.size(); ++i) {
    for (int j = 0; j < factors; ++j) columns[j][pivots[i]] = rows[i][j];
  }
  return columns;
}

std::vector<Word> as_words(const std::vector<Bits>& sets, int factors) {
  std::vector<Word> words(sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i) {
    for (int j = 0; j < factors; ++j) {
      if (sets[i][j]) words[i].push_back(j);
    }
  }
  return words;
}

// The coefficients of z, z^2, ... in (1 - z)^distance (1 + z)^(factors - distance).
Vector krawtchouk(int distance, int factors, int lengths) {
  Vector values = Vector::Unit(lengths + 1, 0);
  for (int j = 0; j < factors; ++j) {
    for (int i = lengths; i > 0; --i) values[i] += j < distance ? -values[i - 1] : values[i - 1];
  }
  return values.tail(lengths);
}

int exact_lengths(int factors, double pairs) {
  int lengths = 0;
  for (double largest = pairs; lengths < factors; ++lengths) {
    largest *= (factors - lengths) / (lengths + 1.0);
    if (largest > 0x1p52) break;
  }
  return lengths;
}

// A regular design holds every combination of its base factors equally often.
bool is_regular(const std::vector<Bits>& rows, int factors) {
  const std::vector<Bits> columns = in_base_factors(rows, factors);
  int base = 0;
  for (int j = 0; j < factors; ++j) base += static_cast<int>(columns[j][j]);
  std::unordered_map<Bits, int> copies;
  for (const Bits& row : rows) ++copies[row];
  return std::all_of(copies.begin(), copies.end(), [&](const auto& entry) {
    return std::ldexp(entry.second, base) == static_cast<double>(rows.size());
  });
}

}  // namespace

ConstantWords constant_words(const MatrixIn& runs, const std::vector<int>& block) {
  const int factors = static_cast<int>(runs.cols());
  std::vector<Bits> columns = in_base_factors(differences(runs, block), factors);
  std::vector<Bits> generators;
  for (int j = 0; j < factors; ++j) {
    if (!columns[j][j]) generators.push_back(columns[j].set(j));
  }
  std::vector<Bits> products;
  for (const Bits& generator : generators) {
    const std::size_t known = generators.size() <= kMostExpanded ? products.size() : 0;
    products.push_back(generator);
    for (std::size_t i = 0; i < known; ++i) products.push_back(products[i] ^ generator);
  }
  std::vector<Word> words = as_words(products, factors);
  std::sort(words.begin(), words.end(), [](const Word& a, const Word& b) {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  });
  return {as_words(generators, factors), words};
}

// By MacWilliams' identities, from the distances between runs (Xu and Wu 2001).
WordLengths word_lengths(const MatrixIn& runs, Runtime& runtime) {
  const int factors = static_cast<int>(runs.cols());
  const std::vector<Bits> rows = differences(runs, std::vector<int>(runs.rows()));
  const bool regular = is_regular(rows, factors);
  // A regular design looks the same from each of its runs.
  const std::size_t origins = regular ? 1 : rows.size();
  std::vector<double> pairs(factors + 1);
  for (std::size_t i = 0; i < origins; ++i) {
    for (const Bits& row : rows) ++pairs[(rows[i] ^ row).count()];
    runtime.checkpoint();
  }
  const double total = static_cast<double>(origins) * static_cast<double>(rows.size());
  const int lengths = exact_lengths(factors, total);
  Vector counts = Vector::Zero(lengths);
  for (int d = 0; d <= factors; ++d) counts += pairs[d] * krawtchouk(d, factors, lengths);
  return {counts / total, regular};
}

AliasChains alias_chains(const MatrixIn& runs, int order) {
  const int factors = static_cast<int>(runs.cols());
  const std::vector<Bits> base =
      in_base_factors(differences(runs, std::vector<int>(runs.rows())), factors);
  AliasChains chains;
  for (int j = 0; j < factors; ++j) chains.effects.push_back({j});
  std::unordered_map<Bits, int> leaders;
  for (std::size_t i = 0; i < chains.effects.size(); ++i) {
    const Word effect = chains.effects[i];
    Bits column;
    for (const int j : effect) column ^= base[j];
    chains.leader.push_back(leaders.emplace(column, static_cast<int>(i)).first->second);
    if (static_cast<int>(effect.size()) >= order) continue;
    for (int j = effect.back() + 1; j < factors; ++j) {
      chains.effects.push_back(effect);
      chains.effects.back().push_back(j);
    }
  }
  return chains;
}

}  // namespace cuvette
