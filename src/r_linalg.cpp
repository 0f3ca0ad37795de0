#include "linalg/product.h"
#include "linalg/simd.h"
#include "r_convert.h"

// [[Rcpp::export(rng = false)]]
int best_simd_level_cpp() { return static_cast<int>(cuvette::best_simd_level()); }

// `form` is 0 for a b, 1 for a' b and 2 for a b'.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix product_cpp(const Rcpp::NumericMatrix& a, const Rcpp::NumericMatrix& b,
                                int form, const Rcpp::List& settings) {
  cuvette::Runtime runtime = cuvette::as_runtime(settings);
  Rcpp::NumericMatrix c =
      cuvette::new_matrix(form == 1 ? a.ncol() : a.nrow(), form == 2 ? b.nrow() : b.ncol());
  cuvette::multiply(static_cast<cuvette::Form>(form), cuvette::view(a), cuvette::view(b),
                    cuvette::writable(c), runtime);
  return c;
}
