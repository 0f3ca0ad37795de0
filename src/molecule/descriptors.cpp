#include "molecule/descriptors.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace cuvette {
namespace {

using namespace descriptor;  // NOLINT(google-build-using-namespace)

bool is_acceptor(const Atom& atom) { return atom.is(Element::N) || atom.is(Element::O); }
bool is_donor(const Atom& atom) { return is_acceptor(atom) && atom.hydrogens > 0; }

// Kier and Hall's valence delta: (valence electrons - H) / (inner electrons - 1).
double valence_delta(const Atom& atom) {
  const int number = static_cast<int>(atom.element);
  const int inner = number < 10 ? 2 : number < 18 ? 10 : number < 36 ? 28 : 46;
  return (number - inner - atom.hydrogens) / (inner - 1.0);
}

void add_atom_counts(const Atom& atom, Descriptors& d) {
  const auto count = [&](Code code, bool applies) { d[code] += applies ? 1 : 0; };
  count(Atoms, true);
  count(Carbon, atom.is(Element::C));
  count(Nitrogen, atom.is(Element::N));
  count(Oxygen, atom.is(Element::O));
  count(Sulfur, atom.is(Element::S));
  count(Silicon, atom.is(Element::Si));
  count(Fluorine, atom.is(Element::F));
  count(HeavyHalogens, atom.is_halogen() && !atom.is(Element::F));
  count(RingAtoms, atom.in_ring);
  count(AromaticAtoms, atom.aromatic());
  count(Donors, is_donor(atom));
  count(Acceptors, is_acceptor(atom));
  d[Hydrogen] += atom.hydrogens;
}

// The connectivity of the atom itself, and of the paths of two bonds through it.
void add_connectivity(const Molecule& molecule, const Atom& atom, Descriptors& d) {
  if (atom.degree > 0) d[Chi0] += 1 / std::sqrt(atom.degree);
  for (const Link* a = atom.begin(); a != atom.end(); ++a) {
    for (const Link* b = atom.begin(); b != a; ++b) {
      const int ends = molecule.atoms[a->atom].degree * molecule.atoms[b->atom].degree;
      d[Chi2] += 1 / std::sqrt(atom.degree * ends);
    }
  }
}

void add_bond_terms(const Molecule& molecule, const Bond& bond, Descriptors& d) {
  const Atom& a = molecule.atoms[bond.from];
  const Atom& b = molecule.atoms[bond.to];
  d[Chi1] += 1 / std::sqrt(a.degree * b.degree);
  d[ValenceChi1] += 1 / std::sqrt(valence_delta(a) * valence_delta(b));
  if (bond.order != 1 || bond.in_ring) return;
  if (a.degree > 1 && b.degree > 1) ++d[Rotatable];
  if (!molecule.saturated(a) && !molecule.saturated(b)) ++d[Conjugated];
}

// Fills `distance`, in bonds, by a breadth-first search. `queue` is scratch of the same size.
void find_distances(const Molecule& molecule, int from, std::vector<int>& distance,
                    std::vector<int>& queue) {
  std::fill(distance.begin(), distance.end(), -1);
  distance[from] = 0;
  queue[0] = from;
  for (int head = 0, tail = 1; tail < molecule.size(); ++head) {
    for (const Link& link : molecule.atoms[queue[head]]) {
      if (distance[link.atom] >= 0) continue;
      distance[link.atom] = distance[queue[head]] + 1;
      queue[tail++] = link.atom;
    }
  }
}

// How free an N or O is to form hydrogen bonds with other molecules: close neighbors shield it,
// and an acceptor that closes a ring of five or six with its hydrogen competes for that.
void add_exposure(const Molecule& molecule, const Atom& atom, const std::vector<int>& distance,
                  Descriptors& d) {
  double crowding = 0;
  bool partner = false;
  for (int other = 0; other < molecule.size(); ++other) {
    const int bonds = distance[other];
    if (bonds >= 1 && bonds <= 3) crowding += 1.0 / (1 << (bonds - 1));
    partner = partner || ((bonds == 3 || bonds == 4) && is_acceptor(molecule.atoms[other]));
  }
  d[atom.hydrogens == 0   ? ExposedAcceptors
    : atom.is(Element::O) ? ExposedOH
                          : ExposedNH] += 1 / crowding;
  if (partner && is_donor(atom)) ++d[InternalHBonds];
}

// Each pair of atoms is met from both ends, hence the halves.
void add_distance_terms(const Molecule& molecule, Runtime& runtime, Descriptors& d) {
  std::vector<int> distance(molecule.atoms.size());
  std::vector<int> queue(distance.size());
  std::vector<double> sums(distance.size(), 0);
  for (int from = 0; from < molecule.size(); ++from) {
    if (from % 64 == 63) runtime.checkpoint();
    find_distances(molecule, from, distance, queue);
    for (const int bonds : distance) {
      sums[from] += bonds;
      if (bonds > 0) d[Harary] += 0.5 / bonds;
      if (bonds == 3) d[Polarity] += 0.5;
    }
    d[Wiener] += sums[from] / 2;
    d[Diameter] = std::max<double>(d[Diameter], distance[queue.back()]);
    const Atom& atom = molecule.atoms[from];
    if (is_acceptor(atom)) add_exposure(molecule, atom, distance, d);
  }
  for (const Bond& bond : molecule.bonds)
    d[Balaban] += 1 / std::sqrt(sums[bond.from] * sums[bond.to]);
  d[Balaban] *= static_cast<double>(molecule.bonds.size()) / (d[Rings] + 1);
}

}  // namespace

Descriptors describe_molecule(const Molecule& molecule, Runtime& runtime) {
  Descriptors d{};
  d[Rings] = static_cast<double>(molecule.bonds.size()) - molecule.size() + 1;
  for (const Atom& atom : molecule.atoms) {
    add_atom_counts(atom, d);
    add_connectivity(molecule, atom, d);
  }
  for (const Bond& bond : molecule.bonds) add_bond_terms(molecule, bond, d);
  add_distance_terms(molecule, runtime, d);
  return d;
}

}  // namespace cuvette
