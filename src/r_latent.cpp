#include "latent/pca.h"
#include "latent/residuals.h"
#include "r_convert.h"

using cuvette::as_runtime;
using cuvette::Index;
using cuvette::Matrix;
using cuvette::to_r;
using cuvette::view;
using Rcpp::Named;

namespace {

Rcpp::List to_r_run(const cuvette::NipalsComponent& run) {
  const auto steps = static_cast<Index>(run.steps.size());
  Matrix loadings(steps, run.loadings.size());
  Matrix scores(steps, run.scores.size());
  cuvette::Vector change(steps);
  for (Index i = 0; i < steps; ++i) {
    loadings.row(i) = run.steps[i].loadings;
    scores.row(i) = run.steps[i].scores;
    change(i) = run.steps[i].change;
  }
  return Rcpp::List::create(Named("iterations") = run.iterations,
                            Named("converged") = run.converged, Named("change") = to_r(change),
                            Named("loadings") = to_r(loadings), Named("scores") = to_r(scores));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List pca_fit_cpp(const Rcpp::NumericMatrix& x, int ncomp, bool center, bool scale,
                       bool by_nipals, int max_iterations, bool trace, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::PcaFit fit = cuvette::fit_pca(
      view(x), {ncomp, center, scale, by_nipals, {max_iterations, trace}}, runtime);
  Rcpp::List runs(fit.runs.size());
  for (R_xlen_t a = 0; a < runs.size(); ++a) runs[a] = to_r_run(fit.runs[a]);
  return Rcpp::List::create(Named("center") = to_r(fit.center), Named("factor") = to_r(fit.factor),
                            Named("column_variance") = to_r(fit.column_variance),
                            Named("loadings") = to_r(fit.loadings),
                            Named("scores") = to_r(fit.scores),
                            Named("variance") = to_r(fit.variance), Named("runs") = runs);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix fill_gaps_cpp(const Rcpp::NumericMatrix& z, const Rcpp::NumericMatrix& loadings,
                                  const Rcpp::NumericVector& variance, double noise,
                                  const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  Rcpp::NumericMatrix filled = cuvette::new_matrix_like(z);
  cuvette::writable(filled) = view(z);
  cuvette::fill_gaps(cuvette::writable(filled), view(loadings), view(variance), noise, runtime);
  return filled;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List pca_validate_cpp(const Rcpp::NumericMatrix& z, const Rcpp::NumericMatrix& loadings,
                            double limit, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::WoldCurve curve =
      cuvette::validate_components(view(z), view(loadings), limit, runtime);
  return Rcpp::List::create(Named("press") = curve.press, Named("rss") = curve.rss);
}

// ((x - center) * factor) weights.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix project_cpp(const Rcpp::NumericMatrix& x, const Rcpp::NumericVector& center,
                                const Rcpp::NumericVector& factor,
                                const Rcpp::NumericMatrix& weights, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  Rcpp::NumericMatrix scores = cuvette::new_matrix(x.nrow(), weights.ncol());
  cuvette::project_rows(view(x), view(center), view(factor), view(weights),
                        cuvette::writable(scores), runtime);
  return scores;
}
