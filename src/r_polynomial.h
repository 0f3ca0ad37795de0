#pragma once

// Conversions that the bindings of designs and of surfaces share.
#include <stdexcept>

#include "design/polynomial.h"
#include "r_convert.h"

namespace cuvette {

inline Vector field(const Rcpp::List& list, const char* name) {
  return view(Rcpp::as<Rcpp::NumericVector>(list[name]));
}

// `powers` has a row for each column of the model. It holds the exponent of a numeric factor and
// the level of a categorical one, or 0.
inline Monomials as_monomials(const Rcpp::IntegerMatrix& powers,
                              const Rcpp::LogicalVector& categorical, R_xlen_t factors) {
  if (powers.ncol() != factors || categorical.size() != factors) {
    throw std::invalid_argument("the model and the settings have different factors");
  }
  Monomials monomials(powers.nrow());
  for (int j = 0; j < powers.ncol(); ++j) {
    for (int i = 0; i < powers.nrow(); ++i) {
      const int entry = powers(i, j);
      if (entry > 0) monomials[i].push_back({j, categorical[j] ? 0 : entry, entry});
    }
  }
  return monomials;
}

}  // namespace cuvette
