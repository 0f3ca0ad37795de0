#pragma once

#include <vector>

#include "linalg/matrix.h"
#include "support/runtime.h"

// Aliasing in two-level designs, found from the runs: a matrix of -1 and 1 with up to 128 columns.
namespace cuvette {

// Factors, from 0 and increasing. Its column is the product of theirs.
using Word = std::vector<int>;

struct ConstantWords {
  std::vector<Word> generators;  // independent; each ends with the factor that it generates
  std::vector<Word> words;       // all their products, shortest first; the generators if too many
};

// The words whose column is constant within each block. With one block, the defining relation.
ConstantWords constant_words(const MatrixIn& runs, const std::vector<int>& block);

struct WordLengths {
  // Entry j sums the squared column means of the words of length j + 1 (Tang and Deng 1999). In a
  // regular design that is their number. It ends where doubles would no longer be exact.
  Vector counts;
  bool regular;  // any two effects are either orthogonal or completely aliased
};

WordLengths word_lengths(const MatrixIn& runs, Runtime& runtime);

struct AliasChains {
  std::vector<Word> effects;  // up to `order` factors, shortest first
  std::vector<int> leader;    // the first effect with the same column, up to sign
};

AliasChains alias_chains(const MatrixIn& runs, int order);

}  // namespace cuvette
