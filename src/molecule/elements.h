#pragma once

#include <optional>
#include <string_view>

#include "molecule/molecule.h"

namespace cuvette {

std::optional<Element> find_element(std::string_view symbol);
std::string_view element_symbol(Element element);

// In thousandths, so that a sum does not depend on the order of the atoms. 0 if not covered.
int atomic_weight(Element element);

// The lowest normal valence, and the highest; those between go in steps of 2. 0 if there is none.
int lowest_valence(Element element);
int highest_valence(Element element);

}  // namespace cuvette
