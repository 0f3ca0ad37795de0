#include "molecule/rings.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace cuvette {
namespace {

enum class Role : std::uint8_t { None, Pi, Donor };

Role aromatic_role(const Molecule& molecule, const Atom& atom) {
  if (!atom.in_ring) return Role::None;
  const int multiple_bonds = atom.degree - molecule.bonds_of_order(atom, 1);
  if (multiple_bonds == 0) {
    const bool lone_pair = atom.is(Element::N) || atom.is(Element::O) || atom.is(Element::S);
    return lone_pair ? Role::Donor : Role::None;
  }
  const bool pi = (atom.is(Element::C) || atom.is(Element::N)) && multiple_bonds == 1 &&
                  molecule.has_ring_double_bond(atom);
  return pi ? Role::Pi : Role::None;
}

// Walks the paths of up to six atoms with a role. Such atoms have at most three neighbors, so
// there are at most 48 paths from each, however cage-like the molecule.
class AromaticSearch {
 public:
  explicit AromaticSearch(Molecule& molecule) : molecule_(molecule) {
    roles_.reserve(molecule.atoms.size());
    for (const Atom& atom : molecule.atoms) roles_.push_back(aromatic_role(molecule, atom));
  }

  // Finds the rings whose lowest-numbered atom is `first`.
  void start_at(int first) { extend(first, 0, 0); }

 private:
  void extend(int atom, int length, int donors) {
    if (roles_[atom] == Role::None) return;
    donors += roles_[atom] == Role::Donor ? 1 : 0;
    if (donors > 1) return;
    path_[length++] = atom;
    const bool complete = length == 6 - donors;
    for (const Link& link : molecule_.atoms[atom]) {
      if (complete) {
        // Of the two ways around a ring, take one.
        if (link.atom == path_[0] && path_[1] < atom) record(length);
      } else if (length < 6 && link.atom > path_[0] && !on_path(link.atom, length)) {
        extend(link.atom, length, donors);
      }
    }
  }

  bool on_path(int atom, int length) const {
    return std::find(path_.begin(), path_.begin() + length, atom) != path_.begin() + length;
  }

  void record(int length) {
    int carbons = 0;
    for (int i = 0; i < length; ++i) {
      Atom& atom = molecule_.atoms[path_[i]];
      ++atom.aromatic_rings;
      carbons += atom.is(Element::C) ? 1 : 0;
    }
    if (carbons == 6) molecule_.benzene_rings.push_back(path_);
  }

  Molecule& molecule_;
  std::vector<Role> roles_;
  std::array<int, 6> path_{};
};

// A depth-first search without recursion. The bond by which it reaches an atom is on a cycle
// unless nothing below that atom links back above it (Tarjan's test for a bridge).
struct Visit {
  int depth = -1;
  int highest = 0;  // the least depth that the atom or those below it link to
  Link parent{-1, -1};
  int next_link = 0;
};

void mark_ring_bond(Molecule& molecule, int index) {
  Bond& bond = molecule.bonds[index];
  bond.in_ring = molecule.atoms[bond.from].in_ring = molecule.atoms[bond.to].in_ring = true;
}

void search_component(Molecule& molecule, int root, std::vector<Visit>& visits) {
  visits[root].depth = 0;
  for (int at = root; at >= 0;) {
    Visit& visit = visits[at];
    if (visit.next_link == molecule.atoms[at].degree) {
      at = visit.parent.atom;
      if (visit.highest < visit.depth) {
        mark_ring_bond(molecule, visit.parent.bond);
        visits[at].highest = std::min(visits[at].highest, visit.highest);
      }
      continue;
    }
    const Link link = molecule.atoms[at].links[visit.next_link++];
    if (visits[link.atom].depth < 0) {
      visits[link.atom] = {visit.depth + 1, visit.depth + 1, {at, link.bond}, 0};
      at = link.atom;
    } else if (link.bond != visit.parent.bond) {
      mark_ring_bond(molecule, link.bond);
      visit.highest = std::min(visit.highest, visits[link.atom].depth);
    }
  }
}

}  // namespace

int mark_rings(Molecule& molecule) {
  std::vector<Visit> visits(molecule.atoms.size());
  int components = 0;
  for (int root = 0; root < molecule.size(); ++root) {
    if (visits[root].depth >= 0) continue;
    search_component(molecule, root, visits);
    ++components;
  }
  return components;
}

void mark_aromatic(Molecule& molecule) {
  if (molecule.bonds.size() < molecule.atoms.size()) return;
  AromaticSearch search(molecule);
  for (int atom = 0; atom < molecule.size(); ++atom) search.start_at(atom);
}

}  // namespace cuvette
