#include "io/jcamp_table.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

#include "io/spectra.h"

namespace cuvette {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_sign(char c) { return c == '+' || c == '-'; }
bool is_separator(char c) { return c == ' ' || c == '\t' || c == ',' || c == ';'; }

// Powers of ten up to 22 are exact, so that short numbers are rounded once.
double times_power_of_ten(double value, int exponent) {
  static constexpr double kPowers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  const int size = std::abs(exponent);
  const double power = size <= 22 ? kPowers[size] : std::pow(10.0, size);
  return exponent < 0 ? value / power : value * power;
}

// Reads along one line. strtod() would follow the locale, and take the E of SQZ for an exponent.
class Scanner {
 public:
  Scanner(std::string_view text, char decimal) : text_(text), decimal_(decimal) {}

  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n';
  }
  void skip() { ++at_; }
  int exponent() const { return exponent_; }

  // Moves to the next value; false at the end of the line.
  bool next() {
    while (is_separator(peek())) skip();
    return at_ < text_.size();
  }

  bool at_number() const {
    const std::size_t sign = is_sign(peek());
    return is_digit(peek(sign)) || (peek(sign) == '.' && is_digit(peek(sign + 1)));
  }

  // `bare` also allows an exponent without a sign, as in 1.5E3.
  double number(bool bare) {
    const bool negative = peek() == '-';
    if (is_sign(peek())) skip();
    const double digits = mantissa(0);
    const std::size_t sign = is_sign(peek(1));
    if ((peek() == 'E' || peek() == 'e') && (bare || sign) && is_digit(peek(1 + sign))) {
      const int direction = peek(1) == '-' ? -1 : 1;
      at_ += 1 + sign;
      int written = 0;
      for (; is_digit(peek()); skip()) written = std::min(9999, 10 * written + (peek() - '0'));
      exponent_ += direction * written;
    }
    return times_power_of_ten(negative ? -digits : digits, exponent_);
  }

  // A number whose first digit was given by a letter.
  double after_letter(int first) {
    skip();
    const double digits = mantissa(first);
    return times_power_of_ten(digits, exponent_);
  }

 private:
  double mantissa(double value) {
    exponent_ = 0;
    for (; is_digit(peek()); skip()) value = 10 * value + (peek() - '0');
    if (peek() == '.' || (peek() == decimal_ && is_digit(peek(1)))) {
      for (skip(); is_digit(peek()); skip()) {
        if (exponent_ == -200) continue;
        value = 10 * value + (peek() - '0');
        --exponent_;
      }
    }
    return value;
  }

  std::string_view text_;
  char decimal_;
  std::size_t at_ = 0;
  int exponent_ = 0;
};

[[noreturn]] void fail(const TextLine& line, const std::string& problem) {
  throw ReadError("line", line.number, problem);
}

[[noreturn]] void fail_at_character(const TextLine& line, char c) {
  fail(line, c > ' ' && c <= '~' ? std::string("the character '") + c + "' is out of place"
                                 : "the data hold a character that is not text");
}

// Fills `values` if the line has plain numbers only. "?" is a missing one.
bool read_plain(const TextLine& line, char decimal, std::vector<double>& values) {
  values.clear();
  for (Scanner scanner(line.text, decimal); scanner.next();) {
    if (scanner.peek() == '?') {
      scanner.skip();
      values.push_back(NAN);
      continue;
    }
    if (!scanner.at_number()) return false;
    values.push_back(scanner.number(true));
    if (scanner.peek() == '.') return false;
  }
  return true;
}

// Fills `values` with x and the y of a compressed line. Returns whether it ends in a difference.
bool read_compressed(const TextLine& line, char decimal, std::size_t most,
                     std::vector<double>& values) {
  Scanner scanner(line.text, decimal);
  if (!scanner.next() || !scanner.at_number()) fail(line, "the data line does not start with x");
  values = {scanner.number(false)};
  bool differenced = false;
  double difference = 0;
  while (scanner.next()) {
    const char c = scanner.peek();
    const bool follows = values.size() > 1;
    const bool repeats = follows && ((c >= 'S' && c <= 'Z') || c == 's');
    if (!repeats) {
      differenced = follows && (c == '%' || (c >= 'J' && c <= 'R') || (c >= 'j' && c <= 'r'));
      difference = 0;
    }
    if (c == '?') {
      scanner.skip();
      values.push_back(NAN);
    } else if (c >= '@' && c <= 'I') {
      values.push_back(scanner.after_letter(c - '@'));
    } else if (c >= 'a' && c <= 'i') {
      values.push_back(-scanner.after_letter(c - 'a' + 1));
    } else if (differenced && !repeats) {
      difference = c >= 'j' ? -scanner.after_letter(c - 'j' + 1)
                            : scanner.after_letter(c == '%' ? 0 : c - 'J' + 1);
      values.push_back(values.back() + difference);
    } else if (repeats) {
      // The count includes the value or difference that it repeats.
      const double count = scanner.after_letter(c == 's' ? 9 : c - 'S' + 1);
      if (static_cast<double>(values.size()) + count > static_cast<double>(most) + 3) {
        fail(line, "the data have more points than NPOINTS");
      }
      for (double i = 1; i < count; ++i) values.push_back(values.back() + difference);
    } else if (scanner.at_number()) {
      values.push_back(scanner.number(false));
    } else {
      fail_at_character(line, c);
    }
    if (scanner.peek() == '.') fail_at_character(line, '.');
  }
  return differenced;
}

}  // namespace

std::optional<WrittenNumber> leading_number(std::string_view text) {
  Scanner scanner(text, ',');
  if (!scanner.next() || !scanner.at_number()) return std::nullopt;
  const double value = scanner.number(true);
  if (!(std::abs(value) < 1e100)) return std::nullopt;
  return WrittenNumber{value, times_power_of_ten(1, scanner.exponent())};
}

JcampTable decode_ordinates(const std::vector<TextLine>& lines, char decimal, std::size_t most,
                            Runtime& runtime) {
  JcampTable table;
  std::vector<double> values;
  bool check = false;  // after a line that ends in a difference, the next repeats its last y
  for (const TextLine& line : lines) {
    if (line.number % 256 == 0) runtime.checkpoint();
    // A lone "1E5" is x = 1 and y = 55.
    const bool plain = read_plain(line, decimal, values) && values.size() != 1;
    const bool differenced =
        !plain && read_compressed(line, decimal, most - table.y.size(), values);
    if (values.size() < 2) continue;
    if (check && std::abs(values[1] - table.y.back()) > 1e-9 * (1 + std::abs(values[1]))) {
      fail(line, "the check value differs from the last y of the line before");
    }
    table.x.push_back(values[0]);
    table.starts.push_back(table.y.size() - check);
    table.lines.push_back(line.number);
    table.y.insert(table.y.end(), values.begin() + 1 + check, values.end());
    if (table.y.size() > most) fail(line, "the data have more points than NPOINTS");
    check = differenced;
  }
  return table;
}

JcampTable decode_pairs(const std::vector<TextLine>& lines, char decimal, std::size_t extra,
                        Runtime& runtime) {
  JcampTable table;
  for (const TextLine& line : lines) {
    if (line.number % 256 == 0) runtime.checkpoint();
    std::size_t count = 0;
    for (Scanner scanner(line.text, decimal); scanner.next(); ++count) {
      const std::size_t field = count % (2 + extra);
      if (field >= 2) {  // a width, or a letter for a multiplicity
        while (scanner.peek() != '\n' && !is_separator(scanner.peek())) scanner.skip();
        if (scanner.peek() == decimal && is_digit(scanner.peek(1))) scanner.after_letter(0);
      } else if (field == 1 && scanner.peek() == '?') {
        scanner.skip();
        table.y.push_back(NAN);
      } else if (scanner.at_number()) {
        (field == 0 ? table.x : table.y).push_back(scanner.number(true));
      } else {
        fail_at_character(line, scanner.peek());
      }
    }
    if (count % (2 + extra) != 0) fail(line, "the last point of the line is incomplete");
  }
  return table;
}

}  // namespace cuvette
