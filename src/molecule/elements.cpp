#include "molecule/elements.h"

#include <algorithm>
#include <array>

namespace cuvette {
namespace {

constexpr std::array<std::string_view, 119> kSymbols = {
    "*",  "H",  "He", "Li", "Be", "B",  "C",  "N",  "O",  "F",  "Ne", "Na", "Mg", "Al", "Si",
    "P",  "S",  "Cl", "Ar", "K",  "Ca", "Sc", "Ti", "V",  "Cr", "Mn", "Fe", "Co", "Ni", "Cu",
    "Zn", "Ga", "Ge", "As", "Se", "Br", "Kr", "Rb", "Sr", "Y",  "Zr", "Nb", "Mo", "Tc", "Ru",
    "Rh", "Pd", "Ag", "Cd", "In", "Sn", "Sb", "Te", "I",  "Xe", "Cs", "Ba", "La", "Ce", "Pr",
    "Nd", "Pm", "Sm", "Eu", "Gd", "Tb", "Dy", "Ho", "Er", "Tm", "Yb", "Lu", "Hf", "Ta", "W",
    "Re", "Os", "Ir", "Pt", "Au", "Hg", "Tl", "Pb", "Bi", "Po", "At", "Rn", "Fr", "Ra", "Ac",
    "Th", "Pa", "U",  "Np", "Pu", "Am", "Cm", "Bk", "Cf", "Es", "Fm", "Md", "No", "Lr", "Rf",
    "Db", "Sg", "Bh", "Hs", "Mt", "Ds", "Rg", "Cn", "Nh", "Fl", "Mc", "Lv", "Ts", "Og"};

struct Properties {
  int weight;
  int lowest_valence;
  int highest_valence;
};

Properties properties(Element element) {
  // clang-format off
  switch (element) {
    case Element::H:  return {1008, 1, 1};
    case Element::B:  return {10810, 3, 3};
    case Element::C:  return {12011, 4, 4};
    case Element::N:  return {14007, 3, 5};
    case Element::O:  return {15999, 2, 2};
    case Element::F:  return {18998, 1, 1};
    case Element::Al: return {26982, 3, 3};
    case Element::Si: return {28085, 4, 4};
    case Element::P:  return {30974, 3, 5};
    case Element::S:  return {32060, 2, 6};
    case Element::Cl: return {35450, 1, 1};
    case Element::Br: return {79904, 1, 1};
    case Element::I:  return {126904, 1, 1};
    // Not covered, but their valences tell a sound string from an invalid one.
    case Element::As: return {0, 3, 5};
    case Element::Se: return {0, 2, 6};
    default:          return {0, 0, 0};
  }
  // clang-format on
}

}  // namespace

std::optional<Element> find_element(std::string_view symbol) {
  const auto index = std::find(kSymbols.begin(), kSymbols.end(), symbol) - kSymbols.begin();
  if (static_cast<std::size_t>(index) == kSymbols.size()) return std::nullopt;
  return static_cast<Element>(index);
}

std::string_view element_symbol(Element element) {
  return kSymbols[static_cast<std::size_t>(element)];
}

int atomic_weight(Element element) { return properties(element).weight; }
int lowest_valence(Element element) { return properties(element).lowest_valence; }
int highest_valence(Element element) { return properties(element).highest_valence; }

}  // namespace cuvette
