#include "molecule/molecule.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "molecule/elements.h"
#include "molecule/kekule.h"
#include "molecule/rings.h"
#include "molecule/smiles.h"

namespace cuvette {
namespace {

std::string symbol(const Atom& atom) { return std::string(element_symbol(atom.element)); }

[[noreturn]] void refuse_valence(const Atom& atom, int valence, bool is_invalid) {
  throw Refusal(is_invalid, symbol(atom) + " has a valence of " + std::to_string(valence),
                atom.position);
}

// An atom without brackets takes hydrogens up to its next normal valence.
void fill_hydrogens(Molecule& molecule) {
  for (Atom& atom : molecule.atoms) {
    if (atom.bracketed || atom.is(Element::Wildcard)) continue;
    const int used = molecule.valence(atom);
    if (used > highest_valence(atom.element)) refuse_valence(atom, used, true);
    int valence = lowest_valence(atom.element);
    while (valence < used) valence += 2;
    atom.hydrogens = valence - used;
  }
}

// An isotope weighs its mass number.
double weigh(const Molecule& molecule, bool phosphorus) {
  const int hydrogen = atomic_weight(Element::H);
  double thousandths = 0;
  for (const Atom& atom : molecule.atoms) {
    int weight = atomic_weight(atom.element);
    if (weight == 0 || (atom.is(Element::P) && !phosphorus)) {
      not_covered("there is no group for " + symbol(atom), atom.position);
    }
    if (atom.isotope >= 0) {
      if (atom.isotope < static_cast<int>(atom.element)) {
        not_covered("there is no such isotope", atom.position);
      }
      weight = 1000 * atom.isotope;
    }
    thousandths += weight + hydrogen * atom.hydrogens;
  }
  return thousandths / 1000;
}

// A terminal [O-] on positive N, S or P becomes =O, so that nitro, sulfoxide, sulfone and
// phosphoryl groups each have one spelling.
void cancel_charges(Molecule& molecule) {
  for (Atom& oxygen : molecule.atoms) {
    if (oxygen.charge != -1 || !oxygen.is(Element::O)) continue;
    if (oxygen.degree != 1 || molecule.valence(oxygen) != 1) continue;
    Atom& center = molecule.atoms[oxygen.links[0].atom];
    const bool takes_oxo = center.is(Element::N) || center.is(Element::S) || center.is(Element::P);
    if (center.charge > 0 && takes_oxo) {
      molecule.bonds[oxygen.links[0].bond].order = 2;
      oxygen.charge = 0;
      --center.charge;
    }
  }
}

// Above the lowest valence there are only nitro groups, sulfoxides, sulfones, and phosphorus with
// one double bond.
bool has_covered_valence(const Molecule& molecule, const Atom& atom) {
  const int valence = molecule.valence(atom);
  if (valence == lowest_valence(atom.element)) return true;
  const int oxo = molecule.oxo_count(atom);
  if (atom.is(Element::N)) return valence == 5 && oxo == 2;
  if (atom.is(Element::P)) return valence == 5 && molecule.bonds_of_order(atom, 2) == 1;
  if (!atom.is(Element::S) || oxo > 2 || valence != 2 + 2 * oxo) return false;
  return std::count_if(atom.begin(), atom.end(), [&](const Link& link) {
           return molecule.bonds[link.bond].order == 1 && !molecule.atoms[link.atom].is(Element::H);
         }) == 2;
}

bool has_element(const Molecule& molecule, Element element) {
  return std::any_of(molecule.atoms.begin(), molecule.atoms.end(),
                     [&](const Atom& atom) { return atom.is(element); });
}

void check_atoms(const Molecule& molecule) {
  if (!has_element(molecule, Element::C)) not_covered("there is no carbon");
  for (const Atom& atom : molecule.atoms) {
    if (atom.charge != 0) not_covered(symbol(atom) + " is charged", atom.position);
  }
  for (const Atom& atom : molecule.atoms) {
    if (has_covered_valence(molecule, atom)) continue;
    const int valence = molecule.valence(atom);
    // Named, because whoever wrote [N+][O-] sees no valence of 5 in it.
    if (atom.is(Element::N) && valence == 5 && molecule.oxo_count(atom) == 1) {
      not_covered("there is no group for an N-oxide", atom.position);
    }
    refuse_valence(atom, valence, false);
  }
}

// Turns [H] atoms, each of which by now has one single bond to a heavy atom, into counts.
void fold_hydrogens(Molecule& molecule) {
  if (!has_element(molecule, Element::H)) return;
  const std::vector<Atom> atoms = std::exchange(molecule.atoms, {});
  const std::vector<Bond> bonds = std::exchange(molecule.bonds, {});
  std::vector<int> renumbered;
  for (const Atom& atom : atoms) {
    renumbered.push_back(atom.is(Element::H) ? -1 : molecule.size());
    if (!atom.is(Element::H)) molecule.atoms.emplace_back(atom).degree = 0;
  }
  for (Bond bond : bonds) {
    bond.from = renumbered[bond.from];
    bond.to = renumbered[bond.to];
    if (bond.from >= 0 && bond.to >= 0) {
      molecule.add_bond(bond);
    } else {
      ++molecule.atoms[std::max(bond.from, bond.to)].hydrogens;
    }
  }
}

}  // namespace

void read_molecule(std::string_view smiles, Molecule& molecule, bool phosphorus) {
  if (smiles.size() > kMaxSmilesLength) {
    not_covered("the string has more than " + std::to_string(kMaxSmilesLength) + " characters");
  }
  molecule.atoms.clear();
  molecule.bonds.clear();
  molecule.benzene_rings.clear();

  // What makes a string invalid comes first.
  parse_smiles(smiles, molecule);
  const int components = mark_rings(molecule);
  kekulize(molecule);
  fill_hydrogens(molecule);

  if (components > 1) not_covered("there are several components, as in a salt or mixture");
  molecule.weight = weigh(molecule, phosphorus);
  cancel_charges(molecule);
  check_atoms(molecule);
  fold_hydrogens(molecule);
  mark_aromatic(molecule);
}

}  // namespace cuvette
