#include "design/polynomial.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "linalg/symmetric_eigen.h"

namespace cuvette {
namespace {

void fill_column(const std::vector<Part>& parts, const MatrixIn& coded, Eigen::Ref<Vector> out) {
  out.setOnes();
  for (const Part& part : parts) {
    for (int i = 0; i < part.power; ++i) out.array() *= coded.col(part.factor).array();
    if (part.power > 0) continue;
    for (Index i = 0; i < out.size(); ++i) {
      const double level = coded(i, part.factor);
      out[i] *= std::isnan(level) ? level : part.at(level);
    }
  }
}

}  // namespace

void code_settings(const MatrixIn& x, const VectorIn& center, const VectorIn& half, MatrixOut out) {
  if (center.size() != x.cols() || half.size() != x.cols()) {
    throw std::invalid_argument("code_settings: need a center and a half range for each column");
  }
  for (Index j = 0; j < x.cols(); ++j) {
    const double rounding = 1e-14 * (std::abs(center[j]) / half[j] + 1);
    for (Index i = 0; i < x.rows(); ++i) {
      const double z = (x(i, j) - center[j]) / half[j];
      const double level = static_cast<double>(z > 0.5) - (z < -0.5);
      out(i, j) = std::abs(z - level) <= rounding ? level : z;
    }
  }
}

void expand_monomials(const Monomials& monomials, const MatrixIn& coded, MatrixOut out) {
  for (Index j = 0; j < out.cols(); ++j) fill_column(monomials[j], coded, out.col(j));
}

Vector evaluate_polynomial(const Monomials& monomials, const VectorIn& coefficients,
                           const MatrixIn& coded) {
  Vector sum = Vector::Zero(coded.rows());
  Vector column(coded.rows());
  for (Index j = 0; j < coefficients.size(); ++j) {
    fill_column(monomials[j], coded, column);
    sum += coefficients[j] * column;
  }
  return sum;
}

PointPolynomial::PointPolynomial(const Monomials& monomials, const VectorIn& coefficients)
    : coefficients_(coefficients) {
  const auto position = [this](const Part& part) {
    const auto same = [&part](const Part& other) {
      return other.factor == part.factor && other.level == part.level;
    };
    return std::find_if(inputs_.begin(), inputs_.end(), same);
  };
  for (const std::vector<Part>& parts : monomials) {
    for (const Part& part : parts) {
      if (position(part) == inputs_.end()) inputs_.push_back(part);
    }
  }
  for (const std::vector<Part>& parts : monomials) {
    Pair term{0, 0};
    for (const Part& part : parts) {
      if (term.second != 0) {
        products_.push_back(term);
        term.first = static_cast<int>(inputs_.size() + products_.size());
      }
      (term.first == 0 ? term.first : term.second) =
          static_cast<int>(position(part) - inputs_.begin()) + 1;
    }
    terms_.push_back(term);
  }
  values_.assign(1 + inputs_.size() + products_.size(), 1);
}

double PointPolynomial::at(const Vector& coded) {
  double* const values = values_.data();
  double* next = values + 1;
  for (const Part& part : inputs_) *next++ = part.at(coded[part.factor]);
  for (const Pair& pair : products_) *next++ = values[pair.first] * values[pair.second];
  const auto term = [&](Index j) {
    return coefficients_[j] * values[terms_[j].first] * values[terms_[j].second];
  };
  // Two sums, so that an addition need not wait for the one before.
  double even = 0;
  double odd = 0;
  Index j = 0;
  for (; j + 1 < coefficients_.size(); j += 2) {
    even += term(j);
    odd += term(j + 1);
  }
  return even + odd + (j < coefficients_.size() ? term(j) : 0);
}

CanonicalForm canonical_form(const VectorIn& linear, const MatrixIn& quadratic, double scale) {
  const SymmetricEigen eigen = symmetric_eigen(quadratic);
  const double rounding = 1e-12 * scale;
  CanonicalForm form{eigen.values, eigen.vectors, Vector::Zero(linear.size())};
  for (Index j = 0; j < linear.size(); ++j) {
    const double slope = form.vectors.col(j).dot(linear);
    if (std::abs(form.values[j]) > rounding) {
      form.stationary -= slope / (2 * form.values[j]) * form.vectors.col(j);
      continue;
    }
    form.values[j] = 0;
    if (std::abs(slope) > rounding) form.stationary.fill(std::numeric_limits<double>::quiet_NaN());
  }
  return form;
}

}  // namespace cuvette
