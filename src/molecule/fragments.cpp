#include "molecule/fragments.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace cuvette {
namespace {

using Hash = std::uint64_t;

// Each bit of the result depends on all bits of the value.
Hash scramble(Hash value) {
  for (int round = 0; round < 3; ++round) {
    value = (value ^ (value >> 31)) * 0x9e3779b97f4a7c15ULL + 1;
  }
  return value ^ (value >> 31);
}

// 3 or 4 for an atom in a ring of that size, which is strained; else 0.
int small_ring(const Molecule& molecule, int index) {
  int size = 0;
  for (const Link& first : molecule.atoms[index]) {
    for (const Link& second : molecule.atoms[first.atom]) {
      if (second.atom == index) continue;
      for (const Link& third : molecule.atoms[second.atom]) {
        if (third.atom == index) return 3;
        if (third.atom == first.atom) continue;
        for (const Link& fourth : molecule.atoms[third.atom]) {
          if (fourth.atom == index) size = 4;
        }
      }
    }
  }
  return size;
}

// Bond orders within a ring depend on the Kekule form, so atoms carry all that is known of them.
std::vector<Hash> atom_kinds(const Molecule& molecule) {
  std::vector<Hash> kinds;
  for (int i = 0; i < molecule.size(); ++i) {
    const Atom& atom = molecule.atoms[i];
    const int ring = atom.in_ring ? 1 + small_ring(molecule, i) : 0;
    Hash kind = 0;
    for (const int part :
         {static_cast<int>(atom.element), atom.hydrogens, atom.degree, molecule.valence(atom),
          molecule.oxo_count(atom), ring, atom.aromatic_rings}) {
      kind = scramble(kind + static_cast<Hash>(part));
    }
    kinds.push_back(kind);
  }
  return kinds;
}

// A sum does not depend on the order of the neighbors.
std::vector<Hash> with_neighbors(const Molecule& molecule, const std::vector<Hash>& kinds) {
  std::vector<Hash> wider(kinds.size());
  for (int i = 0; i < molecule.size(); ++i) {
    Hash sum = scramble(kinds[i] + 1);
    for (const Link& link : molecule.atoms[i]) sum += kinds[link.atom];
    wider[i] = scramble(sum);
  }
  return wider;
}

int as_code(Hash hash, int level) { return 3 * static_cast<int>(1 + (hash >> 35)) + level; }

}  // namespace

std::vector<int> find_fragments(const Molecule& molecule) {
  const std::vector<Hash> kinds = atom_kinds(molecule);
  const std::vector<Hash> wider = with_neighbors(molecule, kinds);
  std::vector<int> codes;
  for (int i = 0; i < molecule.size(); ++i) {
    codes.push_back(as_code(kinds[i], 0));
    if (molecule.atoms[i].degree > 1) codes.push_back(as_code(wider[i], 2));
  }
  for (const Bond& bond : molecule.bonds) {
    codes.push_back(as_code(scramble(kinds[bond.from] + kinds[bond.to]), 1));
  }
  return codes;
}

double structure_key(const Molecule& molecule, const Descriptors& descriptors) {
  std::vector<Hash> kinds = atom_kinds(molecule);
  const int rounds = static_cast<int>(std::min(descriptors[descriptor::Diameter], 30.0));
  for (int round = 0; round < rounds; ++round) kinds = with_neighbors(molecule, kinds);
  Hash sum = scramble(static_cast<Hash>(std::llround(descriptors[descriptor::Wiener])));
  for (const Hash kind : kinds) sum += kind;
  return static_cast<double>(scramble(sum) >> 12);
}

}  // namespace cuvette
