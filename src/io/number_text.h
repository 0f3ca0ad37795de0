#pragma once

#include <cmath>
#include <cstdio>
#include <string>

namespace cuvette {

// Twelve significant digits, without trailing zeros. Naming an axis by snprintf() would take longer
// than reading its file, and std::to_chars() lacks doubles on some of R's platforms.
inline std::string number_text(double value) {
  const double size = std::abs(value);
  if (!(size >= 1 && size < 1e11)) {
    char text[32];
    std::snprintf(text, sizeof text, "%.12g", value);
    return text;
  }
  std::size_t decimals = 11;
  double scale = 1e11;
  for (; size * scale >= 1e12; scale /= 10) --decimals;
  long long digits = std::llround(value * scale);
  for (; decimals > 0 && digits % 10 == 0; digits /= 10) --decimals;
  std::string text = std::to_string(digits);
  if (decimals > 0) text.insert(text.size() - decimals, 1, '.');
  return text;
}

}  // namespace cuvette
