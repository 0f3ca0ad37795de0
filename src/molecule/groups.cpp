// The rules, numbered as on the help page of count_groups(). Each heavy atom goes to the first
// rule that takes it. "Chain" means not in a ring, and E18 counts hydrogens that no label includes.
#include "molecule/groups.h"

#include <algorithm>
#include <string>
#include <vector>

#include "molecule/elements.h"

namespace cuvette {
namespace {

using namespace group;  // NOLINT(google-build-using-namespace): the rules read best in bare codes

class GroupCounter {
 public:
  explicit GroupCounter(const Molecule& molecule)
      : molecule_(molecule), taken_(molecule.atoms.size(), 0) {}

  GroupCounts run() {
    for (int i = 0; i < molecule_.size(); ++i) take_with_oxygens(i);
    for (int i = 0; i < molecule_.size(); ++i) {
      if (taken_[i] == 0 && is_carbonyl(atom(i))) take_ester_run(i);
    }
    for (int i = 0; i < molecule_.size(); ++i) {
      if (taken_[i] == 0) take_alone(atom(i));
    }
    for (const std::array<int, 6>& ring : molecule_.benzene_rings) add_pattern(ring);
    return counts_;
  }

 private:
  const Atom& atom(int index) const { return molecule_.atoms[index]; }
  int doubles(const Atom& a) const { return molecule_.bonds_of_order(a, 2); }
  int triples(const Atom& a) const { return molecule_.bonds_of_order(a, 3); }

  bool on_halogen(const Atom& a) const {
    return std::any_of(a.begin(), a.end(), [&](Link link) { return atom(link.atom).is_halogen(); });
  }

  bool is_carbonyl(const Atom& a) const {
    return a.is(Element::C) && doubles(a) == 1 && molecule_.oxo_count(a) == 1;
  }

  void add(Code code, int spare_hydrogens = 0) {
    ++counts_[code];
    counts_[E18] += spare_hydrogens;
  }

  void take_with_oxo(int index) {
    taken_[index] = 1;
    for (const Link& link : atom(index)) {
      if (molecule_.is_oxo(link)) taken_[link.atom] = 1;
    }
  }

  // Rule 1: nitro, and chain sulfone and sulfoxide. Rule 2 follows for carbonyls.
  void take_with_oxygens(int index) {
    const Atom& a = atom(index);
    const int oxo = molecule_.oxo_count(a);
    if (oxo == 0) return;
    if (a.is(Element::N) && oxo == 2) {
      add(E6);
      take_with_oxo(index);
    } else if (a.is(Element::S) && !a.in_ring) {
      add(oxo == 2 ? M15 : M16);
      take_with_oxo(index);
    } else if (is_carbonyl(a)) {
      take_carbonyl(index);
    }
  }

  // Rule 2: ring carbonyl, acid, aldehyde. Other carbonyls wait for take_ester_run().
  void take_carbonyl(int index) {
    const Atom& a = atom(index);
    const Link* hydroxyl = std::find_if(a.begin(), a.end(), [&](Link link) {
      return atom(link.atom).is(Element::O) && atom(link.atom).hydrogens == 1;
    });
    const bool only_on_carbon = std::all_of(a.begin(), a.end(), [&](Link link) {
      return molecule_.is_oxo(link) || atom(link.atom).is(Element::C);
    });
    if (a.in_ring) {
      add(R9);
    } else if (hydroxyl != a.end()) {
      add(E13, a.hydrogens);
      taken_[hydroxyl->atom] = 1;
    } else if (a.hydrogens > 0 && only_on_carbon) {
      add(E12, a.hydrogens - 1);
    } else {
      return;
    }
    take_with_oxo(index);
  }

  // Rule 2, continued: a run of alternating carbonyls and -O- gives as many -CO2- as it can. To
  // pair them off one by one would depend on the order of the atoms.
  void take_ester_run(int first) {
    int carbonyls = 0;
    int oxygens = 0;
    take_with_oxo(first);
    for (std::vector<int> waiting{first}; !waiting.empty();) {
      const Atom& a = atom(waiting.back());
      waiting.pop_back();
      const bool carbon = a.is(Element::C);
      ++(carbon ? carbonyls : oxygens);
      counts_[E18] += a.hydrogens;
      for (const Link& link : a) {
        const Atom& next = atom(link.atom);
        if (taken_[link.atom] == 0 && (carbon ? next.is(Element::O) : is_carbonyl(next))) {
          take_with_oxo(link.atom);
          waiting.push_back(link.atom);
        }
      }
    }
    const int esters = std::min(carbonyls, oxygens);
    counts_[M14] += esters;
    counts_[M13] += carbonyls - esters;
    counts_[M11] += oxygens - esters;
  }

  [[noreturn]] static void refuse(const Atom& a) {
    not_covered(
        "there is no group for " + std::string(element_symbol(a.element)) + " with these bonds",
        a.position);
  }

  // clang-format off
  void take_alone(const Atom& a) {
    // Rule 3: in a ring or not.
    const bool saturated = molecule_.saturated(a);
    switch (a.element) {
      case Element::Br: return add(E8);
      case Element::F:  return add(E9);
      case Element::Cl: return add(E10);
      case Element::I:  return add(E11);
      case Element::Al: return saturated ? add(M17, a.hydrogens) : refuse(a);
      case Element::B:  return saturated ? add(M18, a.hydrogens) : refuse(a);
      case Element::Si: return saturated ? add(a.in_ring ? R13 : M24, a.hydrogens) : refuse(a);
      case Element::P:  return;
      default:          break;
    }
    if (a.aromatic()) return add(aromatic_group(a));
    if (a.in_ring)    return add(ring_group(a));
    // Methane and =NH have one hydrogen more than their labels.
    const bool spare = a.hydrogens == 4 || (a.is(Element::N) && !saturated && a.hydrogens == 1);
    add(chain_group(a), spare ? 1 : 0);
  }

  // Rule 4.
  Code aromatic_group(const Atom& a) const {
    switch (a.element) {
      case Element::C: return a.hydrogens == 1 ? A1 : on_halogen(a) ? A3 : A2;
      case Element::N: return a.hydrogens == 1 ? A5 : A4;
      case Element::O: return A6;
      default:         return A7;
    }
  }

  // Rule 5.
  Code ring_group(const Atom& a) const {
    const int h = a.hydrogens;
    switch (a.element) {
      case Element::C:
        if (molecule_.saturated(a)) return h == 2 ? R1 : h == 1 ? R3 : R4;
        if (doubles(a) == 1)        return h == 1 ? R2 : molecule_.has_ring_double_bond(a) ? R5 : R11;
        refuse(a);
      case Element::N: return doubles(a) == 1 ? R8 : h == 1 ? R7 : R6;
      case Element::O: return R10;
      default:         return R12;
    }
  }

  // Rule 6.
  Code chain_group(const Atom& a) const {
    const int h = a.hydrogens;
    switch (a.element) {
      case Element::C:
        return chain_carbon_group(a);
      case Element::N:
        if (triples(a) == 1) return E4;
        if (doubles(a) == 1) return M9;
        return h == 0 ? M8 : h == 1 ? M10 : E5;
      case Element::O:
        if (doubles(a) == 1) return E14;
        return h == 0 ? M11 : atom(a.links[0].atom).aromatic() ? E16 : E15;
      default:
        if (doubles(a) == 1) return E17;
        return h == 0 ? M12 : E7;
    }
  }

  Code chain_carbon_group(const Atom& a) const {
    //                                             0 H  1 H  2 H  3 H  4 H
    static constexpr Code single[]            = {  M1,  M6,  M5,  E1,  E1};
    static constexpr Code single_on_halogen[] = { M19, M22, M21,  E1};
    static constexpr Code alkene[]            = {  M2,  M7,  E2};
    static constexpr Code alkene_on_halogen[] = { M20, M23};
    static constexpr Code alkyne[]            = {  M4,  E3};
    const int h = a.hydrogens;
    if (molecule_.saturated(a)) return on_halogen(a) ? single_on_halogen[h] : single[h];
    if (doubles(a) == 1)        return on_halogen(a) ? alkene_on_halogen[h] : alkene[h];
    if (doubles(a) == 2)        return M3;
    if (triples(a) == 1)        return alkyne[h];
    refuse(a);
  }
  // clang-format on

  // Rule 7: an extra count for a benzene ring with 2, 3 or 4 branches, unless it shares an atom
  // with another aromatic ring.
  void add_pattern(const std::array<int, 6>& ring) {
    int branches = 0;
    for (const int index : ring) {
      if (atom(index).aromatic_rings > 1) return;
      branches += atom(index).hydrogens == 0 ? 1 : 0;
    }
    if (branches >= 2 && branches <= 4) ++counts_[A8 + branches - 2];
  }

  const Molecule& molecule_;
  std::vector<char> taken_;
  GroupCounts counts_{};
};

}  // namespace

GroupCounts count_groups(const Molecule& molecule) { return GroupCounter(molecule).run(); }

}  // namespace cuvette
