#pragma once

#include "molecule/molecule.h"

namespace cuvette {

// Marks the bonds and atoms that lie on a cycle, and returns the number of connected components.
int mark_rings(Molecule& molecule);

// Marks aromatic atoms and lists the benzene rings. Valences must have been checked.
//
// A pi atom is C or N whose only multiple bond is a double bond in some ring. A donor is N, O or
// S with single bonds only. A six-ring of pi atoms is aromatic, and so is a five-ring of four pi
// atoms and a donor. Every simple cycle is tested, not a smallest set, so that neither the
// spelling nor the Kekule structure matters.
void mark_aromatic(Molecule& molecule);

}  // namespace cuvette
