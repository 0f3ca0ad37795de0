#include "gp/likelihood.h"
#include "gp/process.h"
#include "linalg/cholesky.h"
#include "r_convert.h"

using cuvette::as_runtime;
using cuvette::Matrix;
using cuvette::to_r;
using cuvette::Vector;
using cuvette::view;
using Rcpp::Named;

namespace {

Vector vector_of(const Rcpp::List& list, const char* name) {
  return view(Rcpp::NumericVector(list[name]));
}

// From the R function gp_covariance().
cuvette::Covariance as_covariance(const Rcpp::List& list) {
  const bool rbf = Rcpp::as<std::string>(list["kernel"]) == "rbf";
  return {rbf ? cuvette::Radial::kRbf : cuvette::Radial::kMatern, vector_of(list, "center"),
          vector_of(list, "gamma"), vector_of(list, "trend")};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List gp_tune_cpp(const Rcpp::List& covariance, const Rcpp::NumericMatrix& x,
                       const Rcpp::NumericMatrix& y, const Rcpp::NumericVector& noise,
                       const Rcpp::List& search, double tolerance, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::ProcessFamily family{as_covariance(covariance), view(noise),
                                      cuvette::as_rows(search["gamma_groups"], x.ncol()),
                                      cuvette::as_rows(search["trend_groups"], x.ncol())};
  const Rcpp::NumericMatrix precision = search["precision"];
  const cuvette::SettingsPrior prior{vector_of(search, "start"), vector_of(search, "lower"),
                                     vector_of(search, "upper"), vector_of(search, "mean"),
                                     view(precision)};
  const cuvette::TunedProcess tuned =
      cuvette::tune_process(family, view(x), view(y), prior, tolerance, runtime);
  return Rcpp::List::create(Named("logs") = to_r(tuned.settings),
                            Named("log_likelihood") = tuned.log_likelihood,
                            Named("evaluations") = tuned.evaluations);
}

// NULL if the covariance is singular.
// [[Rcpp::export(rng = false)]]
SEXP gp_solve_cpp(const Rcpp::List& covariance, const Rcpp::NumericMatrix& x,
                  const Rcpp::NumericMatrix& y, const Rcpp::NumericVector& noise,
                  const Rcpp::List& splits, const Rcpp::List& settings) {
  if (y.nrow() != x.nrow()) throw std::invalid_argument("gp_solve_cpp: need y by row");
  cuvette::Runtime runtime = as_runtime(settings);
  Matrix root = cuvette::process_root(as_covariance(covariance), view(x), view(noise), runtime);
  if (root.rows() == 0) return R_NilValue;
  Matrix weights = view(y);
  cuvette::cholesky_solve(root, weights);
  const double log_determinant = 2 * root.diagonal().array().log().sum();
  Matrix residuals;
  Vector precisions;
  if (splits.size() > 0) {
    cuvette::cholesky_invert(root, runtime);
    precisions = root.diagonal();
    residuals =
        cuvette::held_out_residuals(root, weights, cuvette::as_splits(splits, x.nrow()), runtime);
    if (residuals.rows() == 0) return R_NilValue;
  }
  return Rcpp::List::create(Named("weights") = to_r(weights), Named("residuals") = to_r(residuals),
                            Named("precisions") = to_r(precisions),
                            Named("log_determinant") = log_determinant);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix gp_root_cpp(const Rcpp::List& covariance, const Rcpp::NumericMatrix& x,
                                const Rcpp::NumericVector& noise, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return to_r(cuvette::process_root(as_covariance(covariance), view(x), view(noise), runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix gp_inducing_cpp(const Rcpp::List& covariance, const Rcpp::NumericMatrix& x,
                                    const Rcpp::NumericMatrix& y, const Rcpp::NumericVector& noise,
                                    const Rcpp::NumericMatrix& inducing,
                                    const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return to_r(cuvette::inducing_weights(as_covariance(covariance), view(x), view(y), view(noise),
                                        view(inducing), runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix gp_posterior_cpp(const Rcpp::List& covariance, const Rcpp::NumericMatrix& x,
                                     const Rcpp::NumericMatrix& points,
                                     const Rcpp::NumericMatrix& weights,
                                     const Rcpp::NumericMatrix& root, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return to_r(cuvette::process_posterior(as_covariance(covariance), view(x), view(points),
                                         view(weights), view(root), runtime));
}
