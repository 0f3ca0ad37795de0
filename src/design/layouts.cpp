#include "design/layouts.h"

#include <stdexcept>
#include <string>

namespace cuvette {
namespace {

// 1 for a square modulo the prime q, 0 for zero and -1 for the rest.
Vector quadratic_character(int q) {
  Vector character = Vector::Constant(q, -1);
  for (int i = 1; i < q; ++i) character[i * i % q] = 1;
  character[0] = 0;
  return character;
}

// Each row is the one above, shifted one place to the right.
Matrix circulant(const Vector& first) {
  const Index q = first.size();
  Matrix rows(q, q);
  for (Index i = 0; i < q; ++i) {
    for (Index j = 0; j < q; ++j) rows(i, j) = first[(j - i + q) % q];
  }
  return rows;
}

Matrix cyclic_design(const Vector& generator) {
  Matrix runs = Matrix::Constant(generator.size() + 1, generator.size(), -1);
  runs.bottomRows(generator.size()) = circulant(generator);
  return runs;
}

Vector signs(const std::string& text) {
  Vector values(text.size());
  for (Index i = 0; i < values.size(); ++i) values[i] = text[i] == '+' ? 1 : -1;
  return values;
}

// Paley's (1933) second construction, of 2 (q + 1) runs for a prime q = 1 modulo 4.
Matrix conference_design(int q) {
  const Index m = q + 1;
  Matrix conference = Matrix::Ones(m, m);
  conference(0, 0) = 0;
  conference.bottomRightCorner(q, q) = circulant(quadratic_character(q));
  const Matrix identity = Matrix::Identity(m, m);
  Matrix h(2 * m, 2 * m);
  h << conference + identity, conference - identity, conference - identity, -conference - identity;
  Matrix runs(2 * m, 2 * m - 1);
  for (Index j = 1; j < 2 * m; ++j) runs.col(j - 1) = -h(0, j) * h.col(j).cwiseProduct(h.col(0));
  return runs;
}

// The mirrored columns come first, since no interaction among them biases their main effects.
Matrix doubled(const Matrix& half) {
  const Vector ones = Vector::Ones(half.rows());
  Matrix runs(2 * half.rows(), 2 * half.rows() - 1);
  runs << half, -ones, half, -half, ones, half;
  return runs;
}

// Each set of factors, from A, is varied in a two-level design while the others stay at zero.
// A slash starts a new block.
const char* factor_sets(int factors) {
  switch (factors) {
    case 3:
      return "AB AC BC";
    case 4:
      return "AB CD/AD BC/AC BD";
    case 5:
      return "AB CD BE AC DE/BC AD CE AE BD";
    case 6:
      return "ABD BCE CDF ADE BEF ACF";
    case 7:
      return "DEF AFG BEG ABD CDG ACE BCF";
    case 9:
      return "ADG BEH CFI/ABC DEF GHI/AEI CDH BFG/AFH BDI CEG/ADG BEH CFI";
    case 10:
      return "BFGJ ABEJ BCGH BDFI AHIJ CDEJ ADGH CEGI ACFI DEFH";
    case 11:
      return "CGHIK ADHIJ BEIJK ACFJK ABDGK ABCEH BCDFI CDEGJ DEFHK AEFGI BFGHJ";
    case 12:
      return "ABEG BCFH CDGI DEHJ EFIK FGJL AGHK BHIL ACIJ BDJK CEKL ADFL";
    case 16:
      return "ABFI CDHK EJMN GLOP/BCGJ ADEL FKNO HIMP/BEFM DGHO AIJN CKLP/"
             "CFGN AEHP BJKO DILM/ACMO BDNP EGIK FHJL/DFJP CEIO AGKM BHLN";
    default:
      throw std::invalid_argument("box_behnken: no design for this many factors");
  }
}

}  // namespace

Matrix full_factorial(const std::vector<int>& levels) {
  Index rows = 1;
  for (const int count : levels) rows *= count;
  Matrix runs(rows, static_cast<Index>(levels.size()));
  Index period = 1;
  for (Index j = 0; j < runs.cols(); ++j) {
    for (Index i = 0; i < rows; ++i) runs(i, j) = static_cast<double>(i / period % levels[j] + 1);
    period *= levels[j];
  }
  return runs;
}

Matrix regular_fraction(int base, const std::vector<int>& columns) {
  const Matrix cube = 2 * full_factorial(std::vector<int>(base, 2)).array() - 3;
  Matrix runs = Matrix::Ones(cube.rows(), static_cast<Index>(columns.size()));
  for (Index j = 0; j < runs.cols(); ++j) {
    for (int bit = 0; bit < base; ++bit) {
      if ((columns[j] >> bit) & 1) runs.col(j).array() *= cube.col(bit).array();
    }
  }
  return runs;
}

Matrix plackett_burman(int runs) {
  if (runs < 4 || runs > 48 || runs % 4 != 0) {
    throw std::invalid_argument("plackett_burman: need a multiple of 4 up to 48");
  }
  if (runs == 16) return cyclic_design(signs("++++-+-++--+---"));
  if (runs == 28) return conference_design(13);
  if (runs == 36) return cyclic_design(signs("-+-+++---+++++-+++--+----+-+-++--+-"));
  if (runs == 40) return doubled(plackett_burman(20));
  // runs - 1 is prime, and its squares mark the high levels.
  Vector generator = quadratic_character(runs - 1);
  generator[0] = 1;
  return cyclic_design(generator);
}

BoxBehnken box_behnken(int factors) {
  const std::string sets = factor_sets(factors);
  const int size = static_cast<int>(sets.find(' '));
  const Index count = static_cast<Index>(sets.size() + 1) / (size + 1);
  // Five factors at a time are varied in a half fraction.
  std::vector<int> columns = {1, 2, 4, 8, 15};
  columns.resize(size);
  const Matrix cube = regular_fraction(size == 5 ? 4 : size, columns);
  const bool split_by_sign = factors == 6 || factors == 7 || factors == 10 || factors == 12;
  BoxBehnken design{Matrix::Zero(count * cube.rows(), factors), {}};
  int block = 0;
  for (Index set = 0; set < count; ++set) {
    const char* const letters = sets.data() + set * (size + 1);
    for (int j = 0; j < size; ++j) {
      design.runs.col(letters[j] - 'A').segment(set * cube.rows(), cube.rows()) = cube.col(j);
    }
    for (Index i = 0; i < cube.rows(); ++i) {
      design.block.push_back(split_by_sign ? static_cast<int>(cube.row(i).prod() > 0) : block);
    }
    if (letters[size] == '/') ++block;
  }
  return design;
}

}  // namespace cuvette
