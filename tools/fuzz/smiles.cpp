// sources: src/molecule/descriptors.cpp src/molecule/elements.cpp src/molecule/groups.cpp src/molecule/kekule.cpp src/molecule/molecule.cpp src/molecule/rings.cpp src/molecule/smiles.cpp src/support/runtime.cpp
//
// Feeds the SMILES reader mutated strings, which must be refused or counted with every atom
// accounted for, and cages that are known to have a Kekule structure, which it must find.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "molecule/descriptors.h"
#include "molecule/groups.h"
#include "support/random.h"

namespace {

using cuvette::Random;

void require(bool holds, const char* what, const std::string& smiles) {
  if (holds) return;
  std::fprintf(stderr, "%s: %s\n", what, smiles.c_str());
  std::exit(1);
}

std::vector<std::string> read_seeds() {
  std::vector<std::string> seeds;
  std::ifstream file("tests/testthat/fixtures/smiles-spellings.csv");
  for (std::string line; std::getline(file, line);) seeds.push_back(line.substr(0, line.find(',')));
  require(!seeds.empty(), "no seeds", "run from the root of the project");
  return seeds;
}

int atoms_in(const cuvette::GroupCounts& n) {
  using namespace cuvette::group;
  const int centers = std::accumulate(n.begin(), n.begin() + A8, 0) - n[E18];
  return centers + n[E12] + n[M13] + n[M16] + n[R9] + 2 * (n[E6] + n[E13] + n[M14] + n[M15]);
}

// False if the string is refused.
bool check(const std::string& smiles) {
  static cuvette::Molecule molecule;
  static cuvette::Runtime runtime;
  // With no terminator after it, a read past the end is one that the sanitizer sees.
  const std::vector<char> exact(smiles.begin(), smiles.end());
  try {
    cuvette::read_molecule({exact.data(), exact.size()}, molecule);
    require(atoms_in(count_groups(molecule)) == molecule.size(), "atoms lost", smiles);
    for (const double value : describe_molecule(molecule, runtime)) {
      require(std::isfinite(value) && value >= 0, "bad descriptor", smiles);
    }
    return true;
  } catch (const cuvette::Refusal& refusal) {
    require(refusal.position >= 0 && refusal.position <= static_cast<int>(smiles.size()),
            "position outside the string", smiles);
    return false;
  }
}

void mutate(std::string& text, const std::vector<std::string>& seeds, Random& random) {
  static const std::string symbols = "CCCcccNnOoSsBbFIlrHi()()[]==#$:/\\.-+@%*0112239 ";
  const std::size_t at = random.below(text.size() + 1);
  const std::size_t kind = random.below(10);
  if (kind < 4) {
    text.replace(at, random.below(2), 1, symbols[random.below(symbols.size())]);
  } else if (kind < 6) {
    text.erase(at, 1 + random.below(3));
  } else if (kind == 6) {
    text.insert(at, 1, static_cast<char>(random.below(256)));
  } else if (kind == 7) {
    text.insert(at, text.substr(random.below(text.size() + 1), random.below(12)));
  } else {
    const std::string& other = seeds[random.below(seeds.size())];
    text.insert(at, kind == 8 ? other : "(" + other + ")");
  }
}

// An even ring of lower-case carbons with random chords, its atoms written in random order.
std::string random_cage(Random& random) {
  const int size = 2 * (2 + static_cast<int>(random.below(31)));
  std::vector<int> ring(size);
  std::iota(ring.begin(), ring.end(), 0);
  std::vector<int> chords = ring;
  random.shuffle(ring);
  random.shuffle(chords);
  std::set<std::pair<int, int>> bonds;
  for (int i = 0; i < size; ++i) bonds.insert(std::minmax(ring[i], ring[(i + 1) % size]));
  for (std::size_t i = random.below(size / 2 + 1); i > 0; --i) {
    bonds.insert(std::minmax(chords[2 * i - 2], chords[2 * i - 1]));
  }
  std::vector<std::string> atoms(size, "c");
  int number = 0;
  for (const auto& [from, to] : bonds) {
    const std::string closure = (number < 10 ? "" : "%") + std::to_string(number);
    atoms[from] += closure;
    atoms[to] += closure;
    ++number;
  }
  std::string text;
  for (const std::string& atom : atoms) text += (text.empty() ? "" : ".") + atom;
  return text;
}

}  // namespace

int main() {
  constexpr int kMutants = 100000;
  constexpr int kCages = 2000;
  Random random(1);
  const std::vector<std::string> seeds = read_seeds();
  int counted = 0;
  for (int i = 0; i < kMutants; ++i) {
    std::string text = seeds[random.below(seeds.size())];
    for (std::size_t edits = 1 + random.below(3); edits > 0; --edits) mutate(text, seeds, random);
    counted += check(text) ? 1 : 0;
  }
  for (int i = 0; i < kCages; ++i) {
    const std::string cage = random_cage(random);
    require(check(cage), "Kekule structure missed", cage);
  }
  std::printf("smiles: %d mutants, of which %d were counted, and %d cages\n", kMutants, counted,
              kCages);
}
