#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>

#include "io/cube.h"
#include "io/number_text.h"
#include "io/spectra.h"
#include "r_convert.h"

using cuvette::as_runtime;
using cuvette::Index;
using Rcpp::Named;

namespace {

std::string_view as_view(const Rcpp::RawVector& bytes) {
  return {reinterpret_cast<const char*>(RAW(bytes)), static_cast<std::size_t>(bytes.size())};
}

Rcpp::List as_list(const cuvette::SpectraBlock& block) {
  const auto points = static_cast<Index>(block.x.size());
  const auto spectra = static_cast<Index>(block.y.size()) / points;
  Rcpp::NumericMatrix y = cuvette::new_matrix(spectra, points);
  cuvette::writable(y) =
      Eigen::Map<const cuvette::Matrix>(block.y.data(), points, spectra).transpose();
  std::vector<std::string> names;
  Rcpp::List columns(block.columns.size());
  for (R_xlen_t i = 0; i < columns.size(); ++i) {
    names.push_back(block.columns[i].name);
    columns[i] = block.columns[i].values;
  }
  return Rcpp::List::create(Named("x") = block.x, Named("y") = y, Named("samples") = block.samples,
                            Named("columns") = columns, Named("column_names") = names,
                            Named("notes") = block.notes, Named("peaks") = block.peaks);
}

// What `read` returns, or list(error) for a fault of the file.
template <class Read>
Rcpp::List or_fault(const Read& read) {
  try {
    return read();
  } catch (const cuvette::ReadError& error) {
    return Rcpp::List::create(Named("error") = error.what());
  }
}

Rcpp::List as_list(const cuvette::SpectraFile& file) {
  Rcpp::List blocks(file.blocks.size());
  for (R_xlen_t i = 0; i < blocks.size(); ++i) blocks[i] = as_list(file.blocks[i]);
  return Rcpp::List::create(Named("blocks") = blocks, Named("warnings") = file.warnings);
}

// The length that all the vectors of doubles in `columns` have.
Index column_length(const Rcpp::List& columns) {
  const Index length = columns.size() > 0 ? Rf_xlength(columns[0]) : 0;
  for (const SEXP column : columns) {
    if (TYPEOF(column) != REALSXP || Rf_xlength(column) != length) {
      Rcpp::stop("need vectors of doubles of one length");
    }
  }
  return length;
}

}  // namespace

// The encoding of the binary format that starts with these bytes, or "" if none does.
// [[Rcpp::export(rng = false)]]
std::string binary_encoding_cpp(const Rcpp::RawVector& start) {
  const cuvette::BinaryFormat* format = cuvette::find_binary_format(as_view(start));
  return format ? format->encoding : "";
}

// list(blocks, warnings) or list(error).
// [[Rcpp::export(rng = false)]]
Rcpp::List parse_binary_cpp(const Rcpp::RawVector& bytes, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return or_fault([&] {
    const cuvette::BinaryFormat* format = cuvette::find_binary_format(as_view(bytes));
    if (!format) throw cuvette::ReadError("byte", 0, "the file changed while it was read");
    return as_list(format->read(as_view(bytes), runtime));
  });
}

// list(blocks, warnings) or list(error).
// [[Rcpp::export(rng = false)]]
Rcpp::List parse_jcamp_cpp(const Rcpp::RawVector& bytes, const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  return or_fault([&] { return as_list(cuvette::read_jcamp(as_view(bytes), runtime)); });
}

// [[Rcpp::export(rng = false)]]
int cube_value_width_cpp(int type) { return cuvette::cube_value_width(type); }

// list(y) or list(error). The matrix gets its `names` here, since R would copy it to add them.
// [[Rcpp::export(rng = false)]]
Rcpp::List read_cube_cpp(const std::string& path, const Rcpp::List& layout,
                         const Rcpp::IntegerVector& bands, const Rcpp::CharacterVector& names,
                         const Rcpp::List& settings) {
  cuvette::Runtime runtime = as_runtime(settings);
  const auto number = [&](const char* name) { return Rcpp::as<double>(layout[name]); };
  const auto count = [&](const char* name) { return static_cast<std::uint64_t>(number(name)); };
  const cuvette::Cube cube{count("pixels"),
                           count("bands"),
                           count("run"),
                           count("offset"),
                           static_cast<int>(count("type")),
                           count("byte_order") == 1,
                           number("ignored"),
                           number("scale")};
  const std::vector<int> kept = cuvette::as_rows(bands, static_cast<Index>(cube.bands));
  Rcpp::NumericMatrix y = cuvette::new_matrix(static_cast<Index>(cube.pixels), bands.size());
  y.attr("dimnames") = Rcpp::List::create(R_NilValue, names);
  std::ifstream data(path, std::ios::binary);
  return or_fault([&] {
    cuvette::read_cube(data, cube, kept, REAL(y), runtime);
    return Rcpp::List::create(Named("y") = y);
  });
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

// Whether a file has any of the `bytes` from `offset` on. It is never held whole.
// [[Rcpp::export(rng = false)]]
bool has_byte_cpp(const std::string& path, double offset, const Rcpp::RawVector& bytes) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset));
  std::vector<char> piece(1 << 16);
  while (file.read(piece.data(), static_cast<std::streamsize>(piece.size())).gcount() > 0) {
    for (const unsigned char byte : bytes) {
      if (std::memchr(piece.data(), byte, file.gcount())) return true;
    }
  }
  return false;
}

// A table of numbers is the matrix `top` and, unless `below` is empty, a vector of doubles under
// each of its columns. R would take several passes over it for each of the next two, and copy it.

// list(counts, odd): the numbers in each row of `below`, and whether any is NaN or infinite.
// [[Rcpp::export(rng = false)]]
Rcpp::List count_numbers_cpp(const Rcpp::List& below) {
  std::vector<int> counts(column_length(below), static_cast<int>(below.size()));
  bool odd = false;
  for (R_xlen_t j = 0; j < below.size(); ++j) {
    const double* column = REAL(below[j]);
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (std::isfinite(column[i])) continue;
      --counts[i];
      odd = odd || !R_IsNA(column[i]);
    }
  }
  return Rcpp::List::create(Named("counts") = counts, Named("odd") = odd);
}

// The table's [rows, columns], or the transpose of that.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix take_cells_cpp(const Rcpp::NumericMatrix& top, const Rcpp::List& below,
                                   SEXP rows, SEXP columns, bool transpose) {
  const Index above = top.nrow();
  if (below.size() > 0 && below.size() != top.ncol()) Rcpp::stop("need a vector for each column");
  const std::vector<int> from_rows = cuvette::as_rows(rows, above + column_length(below));
  const std::vector<int> from_columns = cuvette::as_rows(columns, top.ncol());
  const auto height = static_cast<Index>(from_rows.size());
  const auto width = static_cast<Index>(from_columns.size());
  Rcpp::NumericMatrix out =
      transpose ? cuvette::new_matrix(width, height) : cuvette::new_matrix(height, width);
  const Index stride = transpose ? width : 1;
  for (Index j = 0; j < width; ++j) {
    const double* upper = REAL(top) + from_columns[j] * above;
    const double* lower = below.size() > 0 ? REAL(below[from_columns[j]]) : upper;
    double* to = REAL(out) + (transpose ? j : j * height);
    for (Index i = 0; i < height; ++i) {
      const Index row = from_rows[i];
      to[i * stride] = row < above ? upper[row] : lower[row - above];
    }
  }
  return out;
}

// The positions, from 1, of the cells that may be markers of a missing value.
// [[Rcpp::export(rng = false)]]
std::vector<double> find_markers_cpp(const Rcpp::NumericVector& values) {
  std::vector<double> found;
  const double* value = REAL(values);
  for (R_xlen_t i = 0, n = values.size(); i < n; ++i) {
    if (value[i] > -999 && value[i] < 1e30) continue;
    if (cuvette::marks_no_value(value[i]) || value[i] == -999 || value[i] == -9999) {
      found.push_back(static_cast<double>(i + 1));
    }
  }
  return found;
}
