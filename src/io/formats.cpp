// The table of binary formats. Each is defined in a file of its own.
#include "io/spectra.h"

namespace cuvette {

extern const BinaryFormat kAsd, kFoss, kOmnic, kOpus, kPerkinElmer, kRenishaw, kSpc;

const BinaryFormat* find_binary_format(std::string_view start) {
  // Those with a long signature come first.
  for (const BinaryFormat* format :
       {&kOmnic, &kPerkinElmer, &kRenishaw, &kOpus, &kAsd, &kFoss, &kSpc}) {
    if (format->matches(start)) return format;
  }
  return nullptr;
}

}  // namespace cuvette
