#pragma once

#include <vector>

#include "support/runtime.h"

// Regular two-level designs of 2^base runs. A column is a bit mask over the base factors.
namespace cuvette {

// The columns of the design of minimum aberration, base factors first. Covers every design of up
// to 128 runs, and full factorials and half fractions of any size.
std::vector<int> best_fraction(int base, int factors);

// `count` independent columns that split a design into 2^count blocks, and confound as few
// short effects with them as a local search can find.
std::vector<int> best_block_columns(int base, const std::vector<int>& columns, int count,
                                    Runtime& runtime);

}  // namespace cuvette
