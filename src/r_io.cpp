#include <algorithm>

#include "io/number_text.h"
#include "io/spectra.h"
#include "r_convert.h"

using cuvette::as_runtime;
using Rcpp::Named;

namespace {

Rcpp::List as_list(const cuvette::SpectraBlock& block) {
  const auto points = static_cast<cuvette::Index>(block.x.size());
  const auto spectra = static_cast<cuvette::Index>(block.y.size()) / points;
  Rcpp::NumericMatrix y = cuvette::new_matrix(spectra, points);
  cuvette::writable(y) =
      Eigen::Map<const cuvette::Matrix>(block.y.data(), points, spectra).transpose();
  return Rcpp::List::create(Named("x") = block.x, Named("y") = y, Named("z") = block.z,
                            Named("notes") = block.notes, Named("peaks") = block.peaks);
}

}  // namespace

// list(blocks, warnings), or list(error) for a fault of the file.
// [[Rcpp::export(rng = false)]]
Rcpp::List parse_spectra_cpp(const Rcpp::RawVector& bytes, const std::string& format,
                             const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const auto parse = format == "jcamp" ? cuvette::read_jcamp
                     : format == "spc" ? cuvette::read_spc
                                       : cuvette::read_opus;
  try {
    const std::string_view data(reinterpret_cast<const char*>(RAW(bytes)), bytes.size());
    const cuvette::SpectraFile file = parse(data, runtime);
    Rcpp::List blocks(file.blocks.size());
    for (R_xlen_t i = 0; i < blocks.size(); ++i) blocks[i] = as_list(file.blocks[i]);
    return Rcpp::List::create(Named("blocks") = blocks, Named("warnings") = file.warnings);
  } catch (const cuvette::ReadError& error) {
    return Rcpp::List::create(Named("error") = error.what());
  }
}

// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector axis_names_cpp(const Rcpp::NumericVector& positions) {
  Rcpp::CharacterVector names(positions.size());
  for (R_xlen_t i = 0; i < names.size(); ++i) names[i] = cuvette::number_text(positions[i]);
  return names;
}

// How often each string holds the one-byte character. R could only count it in a copy.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector count_byte_cpp(const Rcpp::CharacterVector& text, char byte) {
  Rcpp::IntegerVector counts(text.size());
  for (R_xlen_t i = 0; i < text.size(); ++i) {
    const SEXP line = STRING_ELT(text, i);
    counts[i] = static_cast<int>(std::count(CHAR(line), CHAR(line) + LENGTH(line), byte));
  }
  return counts;
}
