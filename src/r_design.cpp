#include <vector>

#include "design/aliases.h"
#include "design/exchange.h"
#include "design/fractions.h"
#include "design/layouts.h"
#include "r_convert.h"
#include "r_polynomial.h"

using cuvette::as_monomials;
using cuvette::as_runtime;
using cuvette::field;
using cuvette::to_r;
using cuvette::view;
using Rcpp::Named;

namespace {

std::vector<int> as_ints(const Rcpp::IntegerVector& x) { return {x.begin(), x.end()}; }

Rcpp::List to_r_words(const std::vector<cuvette::Word>& words) {
  Rcpp::List out(words.size());
  for (R_xlen_t i = 0; i < out.size(); ++i) out[i] = cuvette::to_r_rows(words[i]);
  return out;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix full_factorial_cpp(const Rcpp::IntegerVector& levels) {
  return to_r(cuvette::full_factorial(as_ints(levels)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix regular_fraction_cpp(int base, const Rcpp::IntegerVector& columns) {
  return to_r(cuvette::regular_fraction(base, as_ints(columns)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector best_fraction_cpp(int base, int factors) {
  return Rcpp::wrap(cuvette::best_fraction(base, factors));
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector best_block_columns_cpp(int base, const Rcpp::IntegerVector& columns, int count,
                                           const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return Rcpp::wrap(cuvette::best_block_columns(base, as_ints(columns), count, runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix plackett_burman_cpp(int runs) { return to_r(cuvette::plackett_burman(runs)); }

// [[Rcpp::export(rng = false)]]
Rcpp::List box_behnken_cpp(int factors) {
  const cuvette::BoxBehnken design = cuvette::box_behnken(factors);
  return Rcpp::List::create(Named("runs") = to_r(design.runs),
                            Named("block") = cuvette::to_r_rows(design.block));
}

// `search` is from the R function exchange_problem().
// [[Rcpp::export(rng = false)]]
Rcpp::List exchange_coordinates_cpp(const Rcpp::List& search, int starts, int sweeps, int seed,
                                    const Rcpp::List& settings) {
  const auto matrix = [&search](const char* name) -> cuvette::Matrix {
    return view(Rcpp::as<Rcpp::NumericMatrix>(search[name]));
  };
  const auto flags = [&search](const char* name) {
    const Rcpp::LogicalVector values = search[name];
    return std::vector<bool>(values.begin(), values.end());
  };
  cuvette::ExchangeProblem problem;
  problem.given = matrix("given");
  const auto runs = problem.given.cols();
  problem.criterion = {as_monomials(search["powers"], search["categorical"], problem.given.rows()),
                       matrix("moments"), matrix("ridge"), cuvette::as_rows(search["plot"], runs),
                       field(search, "plot_weights")};
  problem.region = {matrix("a"), field(search, "b")};
  problem.directions = matrix("directions");
  for (SEXP levels : Rcpp::as<Rcpp::List>(search["levels"])) {
    problem.levels.emplace_back(view(Rcpp::NumericVector(levels)));
  }
  problem.smooth = flags("smooth");
  problem.hard = flags("hard");
  problem.group = cuvette::as_rows(search["group"], runs);
  problem.pool = matrix("pool");
  problem.fixed = search["fixed"];
  problem.degree = search["degree"];
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::Exchanged found = cuvette::exchange_coordinates(
      problem, {starts, sweeps, static_cast<unsigned>(seed)}, runtime);
  return Rcpp::List::create(Named("settings") = to_r(found.settings), Named("score") = found.score,
                            Named("plain_settings") = to_r(found.plain_settings),
                            Named("plain_score") = found.plain_score);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List constant_words_cpp(const Rcpp::NumericMatrix& runs, const Rcpp::IntegerVector& block) {
  const cuvette::ConstantWords found = cuvette::constant_words(view(runs), as_ints(block));
  return Rcpp::List::create(Named("generators") = to_r_words(found.generators),
                            Named("words") = to_r_words(found.words));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List word_lengths_cpp(const Rcpp::NumericMatrix& runs, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const cuvette::WordLengths lengths = cuvette::word_lengths(view(runs), runtime);
  return Rcpp::List::create(Named("counts") = to_r(lengths.counts),
                            Named("regular") = lengths.regular);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List alias_chains_cpp(const Rcpp::NumericMatrix& runs, int order) {
  const cuvette::AliasChains chains = cuvette::alias_chains(view(runs), order);
  return Rcpp::List::create(Named("effects") = to_r_words(chains.effects),
                            Named("leader") = cuvette::to_r_rows(chains.leader));
}
