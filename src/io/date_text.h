#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

namespace cuvette {

// "2024-03-09 14:05", or "" for the year 0, which stands for no date.
inline std::string date_text(unsigned year, unsigned month, unsigned day, unsigned hour,
                             unsigned minute) {
  if (year == 0) return "";
  char text[64];
  // Some programs count years from 1900.
  std::snprintf(text, sizeof text, "%04u-%02u-%02u %02u:%02u", year < 200 ? year + 1900 : year,
                month, day, hour, minute);
  return text;
}

// The same, from the seconds since 1899-12-31 00:00. They end in 2036, so that 1900 is the only
// year in four without a leap day.
inline std::string date_text(std::uint32_t seconds) {
  unsigned day = seconds / 86400;
  if (day == 0) return "";
  for (unsigned year = 1900;; ++year) {
    const unsigned february = year % 4 == 0 && year != 1900 ? 29 : 28;
    const unsigned lengths[] = {31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    for (unsigned month = 0; month < 12; day -= lengths[month++]) {
      if (day <= lengths[month]) {
        return date_text(year, month + 1, day, seconds / 3600 % 24, seconds / 60 % 60);
      }
    }
  }
}

}  // namespace cuvette
