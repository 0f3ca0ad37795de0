#include "molecule/kekule.h"

#include <cstdlib>
#include <utility>
#include <vector>

#include "molecule/elements.h"

namespace cuvette {
namespace {

// A charged atom bonds like the neutral one with as many electrons: N+ like C, and C- like N.
// An atom whose double bond is written, as in c1ccccc=1, needs no other.
bool has_spare_valence(const Molecule& molecule, const Atom& atom) {
  if (molecule.has_ring_double_bond(atom)) return false;
  int valence = lowest_valence(atom.element);
  if (atom.is(Element::C)) {
    valence -= std::abs(atom.charge);
  } else {
    valence += atom.is(Element::B) ? -atom.charge : atom.charge;
  }
  return molecule.valence(atom) < valence;
}

// Perfect matching by Edmonds's blossom algorithm. Odd rings defeat a plain search for
// alternating paths, and backtracking takes exponential time on cages.
//
// A search grows a tree from an unmatched atom. Outer atoms are an even number of bonds from the
// root, inner atoms an odd number. A bond between two outer atoms closes an odd ring, a blossom,
// whose atoms all become outer and share one base.
class Matching {
 public:
  explicit Matching(const Molecule& molecule) : molecule_(molecule), nodes_(molecule.atoms.size()) {
    for (int i = 0; i < molecule.size(); ++i) {
      const Atom& atom = molecule.atoms[i];
      nodes_[i].wanting = atom.lower_case && has_spare_valence(molecule, atom);
      nodes_[i].base = i;
    }
  }

  int mate(int atom) const { return nodes_[atom].mate; }

  // False if the atom wants a double bond and no rearrangement of the others gives it one.
  bool satisfy(int atom) {
    if (!nodes_[atom].wanting || mate(atom) >= 0) return true;
    for (const Link& link : molecule_.atoms[atom]) {
      if (usable(link) && mate(link.atom) < 0) {
        pair(atom, link.atom);
        return true;
      }
    }
    const bool found = search(atom);
    clear_tree();
    return found;
  }

 private:
  enum class Side { Unseen, Outer, Inner };
  struct Node {
    bool wanting = false;
    int mate = -1;
    Side side = Side::Unseen;
    int previous = -1;  // toward the root, over a bond that is not matched
    int base = 0;
    int stamp = 0;
  };

  bool usable(const Link& link) const {
    const Bond& bond = molecule_.bonds[link.bond];
    return bond.lower_case && bond.in_ring && nodes_[link.atom].wanting;
  }

  void pair(int a, int b) {
    nodes_[a].mate = b;
    nodes_[b].mate = a;
  }

  void make_outer(int atom) {
    nodes_[atom].side = Side::Outer;
    outer_.push_back(atom);
  }

  int base(int atom) {
    while (nodes_[atom].base != atom) atom = nodes_[atom].base = nodes_[nodes_[atom].base].base;
    return atom;
  }

  bool search(int root) {
    make_outer(root);
    // The list grows as it is read.
    for (std::size_t next = 0; next < outer_.size();) {
      const int atom = outer_[next++];
      for (const Link& link : molecule_.atoms[atom]) {
        if (usable(link) && follow(atom, link.atom)) return true;
      }
    }
    return false;
  }

  // True if the bond ends an augmenting path, which is then applied.
  bool follow(int from, int to) {
    Node& node = nodes_[to];
    if (node.side == Side::Unseen) {
      node.previous = from;
      if (node.mate < 0) {
        augment(to);
        return true;
      }
      node.side = Side::Inner;
      inner_.push_back(to);
      make_outer(node.mate);
    } else if (node.side == Side::Outer && base(from) != base(to)) {
      const int stem = common_base(from, to);
      contract(from, to, stem);
      contract(to, from, stem);
    }
    return false;
  }

  void augment(int end) {
    while (end >= 0) {
      const int previous = nodes_[end].previous;
      const int freed = mate(previous);
      pair(end, previous);
      end = freed;
    }
  }

  // Climbs from both atoms in turn until one meets the other's trail.
  int common_base(int a, int b) {
    for (++stamp_;; std::swap(a, b)) {
      if (a < 0) continue;
      a = base(a);
      if (nodes_[a].stamp == stamp_) return a;
      nodes_[a].stamp = stamp_;
      a = mate(a) < 0 ? -1 : nodes_[mate(a)].previous;
    }
  }

  void contract(int atom, int across, int stem) {
    while (base(atom) != stem) {
      nodes_[atom].previous = across;
      across = mate(atom);
      if (nodes_[across].side == Side::Inner) make_outer(across);
      for (const int member : {atom, across}) {
        if (nodes_[member].base == member) nodes_[member].base = stem;
      }
      atom = nodes_[across].previous;
    }
  }

  // Only what the search touched, so that many short searches stay cheap.
  void clear_tree() {
    for (std::vector<int>* atoms : {&outer_, &inner_}) {
      for (const int atom : *atoms) {
        nodes_[atom].side = Side::Unseen;
        nodes_[atom].base = atom;
      }
      atoms->clear();
    }
  }

  const Molecule& molecule_;
  std::vector<Node> nodes_;
  std::vector<int> outer_;
  std::vector<int> inner_;
  int stamp_ = 0;
};

}  // namespace

void kekulize(Molecule& molecule) {
  bool any = false;
  for (const Atom& atom : molecule.atoms) {
    if (!atom.lower_case) continue;
    if (!atom.in_ring) invalid("a lower-case atom is outside a ring", atom.position);
    any = true;
  }
  if (!any) return;
  Matching matching(molecule);
  for (int atom = 0; atom < molecule.size(); ++atom) {
    if (!matching.satisfy(atom)) {
      invalid("a lower-case ring has no Kekule structure", molecule.atoms[atom].position);
    }
  }
  for (Bond& bond : molecule.bonds) {
    if (matching.mate(bond.from) == bond.to) bond.order = 2;
  }
}

}  // namespace cuvette
