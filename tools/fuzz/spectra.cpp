// sources: src/io/jcamp.cpp src/io/jcamp_table.cpp src/io/opus.cpp src/io/spc.cpp src/support/runtime.cpp
//
// Mutates small valid files. A parser must throw ReadError, or return spectra that hold together.
// An argument sets the number of mutants of each file.
#include "io/spectra.h"

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

namespace {

using Parser = cuvette::SpectraFile (*)(std::string_view, cuvette::Runtime&);

template <class T>
void put(std::string& file, std::size_t at, T value) {
  if (file.size() < at + sizeof value) file.resize(at + sizeof value);
  std::memcpy(&file[at], &value, sizeof value);
}

std::string jcamp(const std::string& table) {
  return "##TITLE= a\n##FIRSTX= 1\n##LASTX= 6 $$ c\r\n##YFACTOR= 2\n##FIRSTY= 20\n##NPOINTS= 6\n" +
         table + "\n##END=\n";
}

// Two spectra of four points. Every float in it is 1.
std::string spc(std::uint8_t flags, bool old) {
  const bool own = (flags & 64) != 0;
  std::string file(old ? 224 : 512, '\0');
  put<std::uint16_t>(file, 0, flags | (old ? 0x4D00 : 0x4B00));
  if (old) {
    put(file, 4, 4.0F);
    put(file, 12, 9.0F);
  } else {
    put<std::uint32_t>(file, 4, own ? 0 : 4);
    put(file, 16, 9.0);
    put<std::uint32_t>(file, 24, 2);
  }
  const auto add_values = [&] {
    for (int i = 0; i < 4; ++i) put(file, file.size(), 1.0F);
  };
  if ((flags & 128) != 0 && !own) add_values();
  for (int s = 0; s < 2; ++s) {
    file.append(32, '\0');
    put<std::uint32_t>(file, file.size() - 16, 4);
    if (own) add_values();
    add_values();
  }
  return file;
}

std::string opus() {
  std::string file;
  for (const std::uint32_t word : {0xFEFE0A0AU, 0U, 0U, 24U, 3U, 3U, 0x100FU, 4U, 60U, 0x101FU, 11U,
                                   76U, 0xA0U, 3U, 120U, 1U, 2U, 3U, 4U}) {
    put(file, file.size(), word);
  }
  file.append("NPT\0\0\0\2\0\4\0\0\0", 12);
  for (const char* name : {"FXV", "LXV"}) {
    file.append(name).append("\0\1\0\4\0", 5);
    put(file, file.size(), static_cast<double>(name[0]));
  }
  return file.append("SNM\0\2\0\2\0abc\0", 12);
}

void mutate(std::string& file, std::mt19937& random) {
  static const std::uint32_t words[] = {0, 1, 512, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x7F800000};
  static const char* const tokens[] = {"\n", "##END=\n", "##TITLE=\n", "s999999", "E+999", ",",
                                       "?",  "-",        ".",          "%T",      "$$",    "9"};
  // The counts of a binary file are near its start.
  const std::size_t at = random() % (random() % 3 == 0 ? 48 : file.size() + 1) % (file.size() + 1);
  switch (random() % 6) {
    case 0:
      return put(file, at, static_cast<char>(random()));
    case 1:
      return put(file, at / 4 * 4, words[random() % std::size(words)]);
    case 2:
      file.insert(at, tokens[random() % std::size(tokens)]);
      return;
    case 3:
      file.erase(at, random() % 8);
      return;
    case 4:
      file.insert(at, file.substr(random() % (file.size() + 1), 20));
      return;
    default:
      file.resize(at);
  }
}

bool is_read(Parser parse, const std::string& file) {
  // Without spare capacity, so that a read past the end is seen.
  const std::vector<char> bytes(file.begin(), file.end());
  cuvette::Runtime runtime;
  try {
    const cuvette::SpectraFile result = parse({bytes.data(), bytes.size()}, runtime);
    if (result.blocks.empty()) std::abort();
    for (const cuvette::SpectraBlock& block : result.blocks) {
      if (block.x.empty() || block.y.empty() || block.y.size() % block.x.size() != 0) std::abort();
      if (!block.z.empty() && block.z.size() * block.x.size() != block.y.size()) std::abort();
      for (const double x : block.x) {
        if (!std::isfinite(x)) std::abort();
      }
    }
    return true;
  } catch (const cuvette::ReadError&) {
    return false;
  }
}

}  // namespace

int main(int count, char** arguments) {
  const int mutants = count > 1 ? std::atoi(arguments[1]) : 5000;
  const std::string compressed = jcamp("##XYDATA= (X++(Y..Y))\n1A0KT\n3A4lB0\n6B5");
  const std::string peaks = jcamp("##PEAK TABLE= (XYW..XYW)\n1,1,1 2,2,2 3,3,3\n4,4,4 5,5,5 6,6,6");
  const std::pair<Parser, std::string> seeds[] = {
      {cuvette::read_jcamp, compressed},
      {cuvette::read_jcamp, jcamp("##XYDATA= (X++(Y..Y))\n1 1,0e1 2,5-3\n4 ?+5 6")},
      {cuvette::read_jcamp, jcamp("##XYPOINTS= (XY..XY)\n1,10; 2,1.5 3,1\n4,1 5,? 6,1E-3")},
      {cuvette::read_jcamp, "##TITLE= link\n" + compressed + peaks + "##END=\n"},
      {cuvette::read_spc, spc(4 | 32, false)},
      {cuvette::read_spc, spc(1 | 4 | 128, false)},
      {cuvette::read_spc, spc(4 | 64 | 128, false)},
      {cuvette::read_spc, spc(4, true)},
      {cuvette::read_opus, opus()}};
  std::mt19937 random(1);
  int read = 0;
  for (const auto& [parse, seed] : seeds) {
    if (!is_read(parse, seed)) {
      std::puts("A valid file was refused.");
      return 1;
    }
    for (int i = 0; i < mutants; ++i) {
      std::string file = seed;
      for (int edits = 1 + static_cast<int>(random() % 3); edits > 0; --edits) mutate(file, random);
      read += is_read(parse, file);
    }
  }
  std::printf("%d of %zu mutants were read, and the rest refused.\n", read,
              mutants * std::size(seeds));
}
