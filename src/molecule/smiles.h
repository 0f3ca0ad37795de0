#pragma once

#include <string_view>

#include "molecule/molecule.h"

namespace cuvette {

// The syntax of OpenSMILES: adds the atoms and bonds, as written, to an empty molecule. Stereo
// marks and atom classes are checked and dropped. Two departures from the specification: a ring
// closure may follow a branch, as many programs write it; and white space may surround the string
// but does not end it, since "CC O" must not pass for ethane.
void parse_smiles(std::string_view text, Molecule& molecule);

}  // namespace cuvette
