// A JCAMP-DX file is a series of "##LABEL= value" records. A block runs from TITLE to END, and a
// compound file has blocks inside a block.
#include <algorithm>
#include <cmath>

#include "io/jcamp_table.h"
#include "io/number_text.h"
#include "io/spectra.h"

namespace cuvette {
namespace {

// One DUP character can stand for many points, so the file's size bounds them only loosely.
constexpr double kFreePoints = 1 << 20;
constexpr double kPointsPerByte = 8;

struct Record {
  std::string label;  // in capitals, without the blanks, dashes, slashes and underscores
  TextLine value;
  std::vector<TextLine> rest;
};

[[noreturn]] void fail(std::size_t line, const std::string& problem) {
  throw ReadError("line", line, problem);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlank(" \t\x1A\0", 4);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlank)));
  return text.substr(0, text.find_last_not_of(kBlank) + 1);
}

std::string normalized(std::string_view label) {
  std::string result;
  for (const char c : label) {
    if (c == ' ' || c == '\t' || c == '-' || c == '/' || c == '_') continue;
    result += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  }
  return result;
}

class RecordReader {
 public:
  explicit RecordReader(std::string_view text) : text_(text) {
    if (text_.substr(0, 3) == "\xEF\xBB\xBF") text_.remove_prefix(3);
    while (advance() && !at_label()) continue;
  }

  std::size_t line() const { return std::max<std::size_t>(1, line_.number); }

  bool next(Record& record) {
    if (!at_label()) return false;
    const std::size_t equals = std::min(line_.text.find('='), line_.text.size());
    record.label = normalized(line_.text.substr(2, equals - 2));
    record.value = {trimmed(line_.text.substr(std::min(equals + 1, line_.text.size()))), line()};
    record.rest.clear();
    while (advance() && !at_label()) {
      if (!line_.text.empty()) record.rest.push_back(line_);
    }
    return true;
  }

 private:
  bool at_label() const { return line_.text.substr(0, 2) == "##"; }

  bool advance() {
    line_.text = {};
    if (text_.empty()) return false;
    std::size_t end = 0;
    while (end < text_.size() && text_[end] != '\n' && text_[end] != '\r') ++end;
    const std::string_view whole = text_.substr(0, end);
    line_ = {trimmed(whole.substr(0, whole.find("$$"))), line_.number + 1};
    text_.remove_prefix(std::min(text_.size(), end + (text_.substr(end, 2) == "\r\n" ? 2 : 1)));
    return true;
  }

  std::string_view text_;
  TextLine line_{{}, 0};
};

// The records of a block, as far as it has been read.
struct Labels {
  std::map<std::string, TextLine> values;

  std::string text(const char* label) const {
    const auto found = values.find(label);
    return found == values.end() ? "" : std::string(found->second.text);
  }

  std::optional<double> number(const char* label) const {
    if (text(label).empty()) return std::nullopt;
    const std::optional<WrittenNumber> written = leading_number(text(label));
    if (!written) fail(values.at(label).number, std::string(label) + " is not a number");
    return written->value;
  }

  double required(const char* label, const Record& table) const {
    const std::optional<double> value = number(label);
    if (!value) fail(table.value.number, std::string("the data need ##") + label + " before them");
    return *value;
  }

  double factor(const char* label) const {
    const double value = number(label).value_or(1);
    if (value == 0) fail(values.at(label).number, std::string(label) + " is zero");
    return value;
  }

  bool has_decimal_commas() const {
    const std::string numbers = text("FIRSTX") + text("LASTX") + text("FIRSTY") + text("YFACTOR");
    return numbers.find(',') != std::string::npos;
  }
};

// A comma may separate values or decimals. The two readings differ in their count, so NPOINTS
// tells them apart.
template <class Decode>
JcampTable decode_counted(const Record& record, const Labels& labels, const Decode& decode) {
  const std::optional<double> points = labels.number("NPOINTS");
  const auto counted = [&](bool commas) {
    JcampTable table = decode(commas ? ',' : '.');
    const auto found = static_cast<double>(table.y.size());
    if (found == 0 || found != points.value_or(found)) {
      fail(record.rest.empty() ? record.value.number : record.rest.back().number,
           "the data end after " + number_text(found) + " points" +
               (points ? ", but NPOINTS is " + number_text(*points) : ""));
    }
    return table;
  };
  const bool likely = labels.has_decimal_commas();
  try {
    return counted(likely);
  } catch (const ReadError& first) {
    const auto has_point = [](const TextLine& line) {
      return line.text.find('.') != line.text.npos;
    };
    if (!likely && std::any_of(record.rest.begin(), record.rest.end(), has_point)) throw;
    try {
      return counted(!likely);
    } catch (const ReadError&) {
      throw first;
    }
  }
}

// Programs round the x of a line, or give that of the point before, so only a line that is well
// out of place fails.
void check_positions(const JcampTable& table, const std::vector<double>& axis, double factor) {
  const double range = std::abs(axis.back() - axis.front());
  const double slack = std::abs(factor) + range * (2.0 / static_cast<double>(axis.size()) + 1e-3);
  for (std::size_t i = 0; i < table.x.size(); ++i) {
    const double expected = axis[table.starts[i]];
    if (std::abs(table.x[i] * factor - expected) > slack) {
      fail(table.lines[i], "the line starts at x = " + number_text(table.x[i] * factor) +
                               ", but FIRSTX and LASTX put it at " + number_text(expected));
    }
  }
}

SpectraBlock read_even_table(const Record& record, const Labels& labels, double& allowance,
                             Runtime& runtime) {
  const double points = labels.required("NPOINTS", record);
  if (points < 1 || points > allowance) {
    fail(labels.values.at("NPOINTS").number,
         "NPOINTS is " + number_text(points) + ", which a file of this size cannot hold");
  }
  allowance -= points;
  JcampTable table = decode_counted(record, labels, [&](char decimal) {
    return decode_ordinates(record.rest, decimal, static_cast<std::size_t>(points), runtime);
  });
  const double first = labels.required("FIRSTX", record);
  const double last = labels.required("LASTX", record);
  if (first == last && points > 1) fail(labels.values.at("LASTX").number, "LASTX equals FIRSTX");
  SpectraBlock block;
  block.x = even_axis(first, last, table.y.size());
  check_positions(table, block.x, labels.factor("XFACTOR"));
  block.y = std::move(table.y);
  return block;
}

SpectraBlock read_pair_table(const Record& record, const std::string& form, const Labels& labels,
                             Runtime& runtime) {
  const std::size_t letters = form.find_first_of(".)");
  if (form.substr(0, 3) != "(XY" || letters > 5) {
    fail(record.value.number, "the data are not in the form (X++(Y..Y)) or (XY..XY)");
  }
  JcampTable table = decode_counted(record, labels, [&](char decimal) {
    return decode_pairs(record.rest, decimal, letters - 3, runtime);
  });
  const double factor = labels.factor("XFACTOR");
  for (double& x : table.x) {
    x *= factor;
    if (!std::isfinite(x)) fail(record.value.number, "an x of the table is too large");
  }
  SpectraBlock block;
  block.x = std::move(table.x);
  block.y = std::move(table.y);
  block.peaks = record.label == "PEAKTABLE";
  return block;
}

// FIRSTY is rounded, and so are the data, to a multiple of YFACTOR.
void check_first_y(const Labels& labels, double y, double factor, SpectraFile& file) {
  const std::optional<WrittenNumber> first = leading_number(labels.text("FIRSTY"));
  if (first &&
      std::abs(y - first->value) > std::abs(factor) + first->last_digit + 1e-4 * std::abs(y)) {
    file.warnings.push_back("line " + std::to_string(labels.values.at("FIRSTY").number) +
                            ": FIRSTY is " + number_text(first->value) +
                            ", but the data start at " + number_text(y) +
                            ". YFACTOR may be wrong; it was applied as written");
  }
}

void read_table(const Record& record, const Labels& labels, double& allowance, SpectraFile& file,
                Runtime& runtime) {
  const std::string form = normalized(record.value.text);
  SpectraBlock block = form.substr(0, 5) == "(X++("
                           ? read_even_table(record, labels, allowance, runtime)
                           : read_pair_table(record, form, labels, runtime);
  const double factor = labels.factor("YFACTOR");
  for (double& y : block.y) y *= factor;
  if (!block.peaks) check_first_y(labels, block.y.front(), factor, file);
  const std::string date = labels.text("LONGDATE");
  block.notes = {{"title", labels.text("TITLE")},
                 {"x_unit", labels.text("XUNITS")},
                 {"y_unit", labels.text("YUNITS")},
                 {"block", labels.text("DATATYPE")},
                 {"date", date.empty() ? labels.text("DATE") + " " + labels.text("TIME") : date},
                 {"resolution", labels.text("RESOLUTION")},
                 {"instrument", labels.text("SPECTROMETERDATASYSTEM")}};
  for (auto& note : block.notes)
    note.second.resize(std::min<std::size_t>(note.second.size(), 1000));
  file.blocks.push_back(std::move(block));
}

}  // namespace

SpectraFile read_jcamp(std::string_view text, Runtime& runtime) {
  SpectraFile file;
  std::vector<Labels> open;
  double allowance = kFreePoints + kPointsPerByte * static_cast<double>(text.size());
  RecordReader reader(text);
  for (Record record; reader.next(record);) {
    runtime.checkpoint();
    const std::string& label = record.label;
    if (open.empty() || (label == "TITLE" && open.back().values.count(label) > 0)) {
      if (open.size() > 16) fail(record.value.number, "a new block starts, but ##END= is missing");
      open.emplace_back();
    }
    if (label == "END") {
      open.pop_back();
    } else if (label == "XYDATA" || label == "XYPOINTS" || label == "PEAKTABLE") {
      read_table(record, open.back(), allowance, file, runtime);
      open.back().values.erase("NPOINTS");
    } else if (label == "NTUPLES") {
      fail(record.value.number, "NTUPLES data cannot be read; export each spectrum as XYDATA");
    } else {
      const bool below = record.value.text.empty() && !record.rest.empty();
      open.back().values[label] = below ? record.rest.front() : record.value;
    }
  }
  if (!open.empty()) fail(reader.line(), "the file ends without ##END=, so it is cut short");
  if (file.blocks.empty()) {
    fail(reader.line(), "the file ends without the XYDATA, XYPOINTS or PEAK TABLE of JCAMP-DX");
  }
  return file;
}

}  // namespace cuvette
