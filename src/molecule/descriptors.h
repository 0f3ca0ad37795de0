#pragma once

#include <array>

#include "molecule/molecule.h"
#include "support/runtime.h"

namespace cuvette {

// Defined on the help page of describe_molecules(), in the order of `descriptor_names` in R.
namespace descriptor {
// clang-format off
enum Code {
  Atoms, Carbon, Hydrogen, Nitrogen, Oxygen, Sulfur, Silicon, Fluorine, HeavyHalogens,
  Rings, RingAtoms, AromaticAtoms, Rotatable, Conjugated, Donors, Acceptors, InternalHBonds,
  Diameter, Polarity, Wiener, Harary, Balaban, Chi0, Chi1, Chi2, ValenceChi1,
  ExposedOH, ExposedNH, ExposedAcceptors,
  kCount
};
// clang-format on
}  // namespace descriptor

using Descriptors = std::array<double, descriptor::kCount>;

// For a molecule from read_molecule(). Time grows with the square of the atoms, memory linearly.
Descriptors describe_molecule(const Molecule& molecule, Runtime& runtime);

}  // namespace cuvette
