#pragma once

#include <vector>

#include "linalg/matrix.h"

namespace cuvette {

// One factor's part in a column of a model. A numeric factor is raised to `power`. A categorical
// one holds level numbers, and gives 1 at `level`, -1 at level 1 and 0 otherwise; so the level
// number 0 stands for the average over the levels.
struct Part {
  int factor;
  int power;  // 0 if categorical
  int level;  // equal to the power if numeric

  double at(double setting) const {
    if (power == 0) return static_cast<double>(setting == level) - (setting == 1);
    double value = setting;
    for (int i = 1; i < power; ++i) value *= setting;
    return value;
  }
};

// The columns of a model, each a product of parts; the intercept has none.
using Monomials = std::vector<std::vector<Part>>;

// (x - center) / half, column by column. What is -1, 0 or 1 but for the rounding of x becomes
// exactly that.
void code_settings(const MatrixIn& x, const VectorIn& center, const VectorIn& half, MatrixOut out);

// `coded` is runs x factors, and `out` is runs x columns.
void expand_monomials(const Monomials& monomials, const MatrixIn& coded, MatrixOut out);

// The model's value for each row of `coded`, without storing its columns.
Vector evaluate_polynomial(const Monomials& monomials, const VectorIn& coefficients,
                           const MatrixIn& coded);

// A model for one point at a time. Each term is the product of two stored values, which makes the
// loop over terms free of branches.
class PointPolynomial {
 public:
  PointPolynomial(const Monomials& monomials, const VectorIn& coefficients);

  double at(const Vector& coded);

 private:
  struct Pair {
    int first;
    int second;
  };

  Vector coefficients_;
  std::vector<Part> inputs_;    // values 1, 2, ...; value 0 is the number 1
  std::vector<Pair> products_;  // the values after those, for terms of more than two parts
  std::vector<Pair> terms_;
  std::vector<double> values_;
};

// Of the surface b'z + z'Bz (Box and Draper 1987).
struct CanonicalForm {
  Vector values;      // the eigenvalues of B, decreasing; those lost in rounding are exactly 0
  Matrix vectors;     // the principal axes
  Vector stationary;  // of a ridge, the point nearest the origin; NaN if the ridge rises
};

// `scale` is the size of the response, against which rounding is judged.
CanonicalForm canonical_form(const VectorIn& linear, const MatrixIn& quadratic, double scale);

}  // namespace cuvette
