#include "latent/local_pls.h"
#include "r_convert.h"

using cuvette::view;

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix local_pls_cpp(const Rcpp::NumericMatrix& x, const Rcpp::NumericMatrix& places,
                                  const Rcpp::NumericMatrix& y, const Rcpp::NumericMatrix& queries,
                                  const Rcpp::NumericMatrix& query_places,
                                  const Rcpp::IntegerVector& neighbors, int ncomp, double reach,
                                  const Rcpp::List& settings) {
  cuvette::Runtime runtime = cuvette::as_runtime(settings);
  return cuvette::to_r(cuvette::predict_local_pls(
      {view(x), view(places)}, view(y), {view(queries), view(query_places)},
      {neighbors.begin(), neighbors.end()}, ncomp, reach, runtime));
}
