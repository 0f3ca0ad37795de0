#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cuvette {

// Why a string is not counted. what() is the reason, worded for the user.
class Refusal : public std::runtime_error {
 public:
  Refusal(bool invalid, const std::string& reason, int position)
      : std::runtime_error(reason), invalid(invalid), position(position) {}

  bool invalid;  // false for a sound SMILES that the groups do not cover
  int position;  // of the character at fault, from 1; 0 if there is none
};

[[noreturn]] inline void invalid(const std::string& reason, int position = 0) {
  throw Refusal(true, reason, position);
}

[[noreturn]] inline void not_covered(const std::string& reason, int position = 0) {
  throw Refusal(false, reason, position);
}

// The value is the atomic number, so that elements without a name here fit too.
// clang-format off
enum class Element : std::uint8_t {
  Wildcard = 0, H = 1, B = 5, C = 6, N = 7, O = 8, F = 9, Al = 13, Si = 14, P = 15, S = 16,
  Cl = 17, As = 33, Se = 34, Br = 35, I = 53
};
// clang-format on

// One end's view of a bond.
struct Link {
  int atom;  // the other end
  int bond;
};

struct Atom {
  // Sulfur in a sulfone has the highest valence that is covered.
  static constexpr int kMaxLinks = 6;

  Element element = Element::Wildcard;
  int position = 0;  // in the string, from 1
  int isotope = -1;  // the mass number, if written
  int charge = 0;
  int hydrogens = 0;
  bool bracketed = false;
  bool lower_case = false;
  bool in_ring = false;
  int aromatic_rings = 0;  // that it lies in
  int degree = 0;
  std::array<Link, kMaxLinks> links{};

  bool is(Element other) const { return element == other; }
  bool is_halogen() const {
    return is(Element::F) || is(Element::Cl) || is(Element::Br) || is(Element::I);
  }
  bool aromatic() const { return aromatic_rings > 0; }

  // for (const Link& link : atom)
  const Link* begin() const { return links.data(); }
  const Link* end() const { return links.data() + degree; }
};

struct Bond {
  int from;
  int to;
  int order;
  bool lower_case;  // written as aromatic, so that it may yet become double
  bool in_ring = false;
};

struct Molecule {
  std::vector<Atom> atoms;
  std::vector<Bond> bonds;
  std::vector<std::array<int, 6>> benzene_rings;  // aromatic rings of six carbons
  double weight = 0;

  int size() const { return static_cast<int>(atoms.size()); }

  // Both atoms must have a link to spare.
  void add_bond(const Bond& bond) {
    const int index = static_cast<int>(bonds.size());
    Atom& from = atoms[bond.from];
    Atom& to = atoms[bond.to];
    from.links[from.degree++] = {bond.to, index};
    to.links[to.degree++] = {bond.from, index};
    bonds.push_back(bond);
  }

  int valence(const Atom& atom) const {
    int sum = atom.hydrogens;
    for (const Link& link : atom) sum += bonds[link.bond].order;
    return sum;
  }

  // Hydrogens are not counted.
  int bonds_of_order(const Atom& atom, int order) const {
    int count = 0;
    for (const Link& link : atom) count += bonds[link.bond].order == order ? 1 : 0;
    return count;
  }

  bool saturated(const Atom& atom) const { return bonds_of_order(atom, 1) == atom.degree; }

  bool has_ring_double_bond(const Atom& atom) const {
    for (const Link& link : atom) {
      if (bonds[link.bond].order == 2 && bonds[link.bond].in_ring) return true;
    }
    return false;
  }

  bool is_oxo(const Link& link) const {
    return bonds[link.bond].order == 2 && atoms[link.atom].is(Element::O);
  }

  // How many =O the atom bears.
  int oxo_count(const Atom& atom) const {
    int count = 0;
    for (const Link& link : atom) count += is_oxo(link) ? 1 : 0;
    return count;
  }
};

// Far above any compound with a flash point. It bounds the work on one string, which for the
// descriptors grows with the square of the atoms, to about a second.
constexpr std::size_t kMaxSmilesLength = 10000;

// Reads one neutral organic molecule, or throws a Refusal. The result has heavy atoms only, a
// Kekule structure, its rings and aromatic atoms marked, and only valences that the groups know.
// `molecule` is overwritten; passing the same one again saves allocating. The groups have no
// place for `phosphorus`, which is refused unless it is asked for.
void read_molecule(std::string_view smiles, Molecule& molecule, bool phosphorus = false);

}  // namespace cuvette
