#pragma once

#include "molecule/molecule.h"

namespace cuvette {

// Gives each lower-case atom with a spare valence one double bond, on a ring bond written as
// aromatic. Throws a Refusal if that cannot be done. Rings must have been marked.
void kekulize(Molecule& molecule);

}  // namespace cuvette
