#pragma once

#include <array>

#include "molecule/molecule.h"

namespace cuvette {

// The 65 groups of Lee, Ko and Lee, in the order of the data set `functional_groups`: ending,
// middle, aliphatic ring and aromatic ring.
namespace group {
// clang-format off
enum Code {
  E1, E2, E3, E4, E5, E6, E7, E8, E9, E10, E11, E12, E13, E14, E15, E16, E17, E18,
  M1, M2, M3, M4, M5, M6, M7, M8, M9, M10, M11, M12, M13, M14, M15, M16, M17, M18, M19, M20, M21,
  M22, M23, M24,
  R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, R13,
  A1, A2, A3, A4, A5, A6, A7, A8, A9, A10,
  kCount
};
// clang-format on
}  // namespace group

using GroupCounts = std::array<int, group::kCount>;

// For a molecule from read_molecule(). Throws a Refusal if no rule takes one of its atoms.
GroupCounts count_groups(const Molecule& molecule);

}  // namespace cuvette
