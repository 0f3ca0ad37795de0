// sources: src/io/*.cpp src/support/runtime.cpp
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
#include <sstream>

#include "io/cube.h"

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

cuvette::SpectraFile read_binary(std::string_view bytes, cuvette::Runtime& runtime) {
  const cuvette::BinaryFormat* format = cuvette::find_binary_format(bytes);
  if (!format) throw cuvette::ReadError("byte", 0, "no format matches");
  return format->read(bytes, runtime);
}

// The first bytes stand in for an ENVI header, which R parses. Its sizes are not checked here, so
// that the data may end anywhere.
cuvette::SpectraFile read_cube(std::string_view bytes, cuvette::Runtime& runtime) {
  if (bytes.size() < 8) throw cuvette::ReadError("byte", 0, "no header");
  const auto field = [&](int i) -> std::uint64_t { return static_cast<unsigned char>(bytes[i]); };
  const std::uint64_t run = 1 + field(0) % 8;
  const cuvette::Cube cube{run * (1 + field(1) % 8),
                           1 + field(2) % 8,
                           run,
                           field(3),
                           static_cast<int>(field(4) % 16),
                           field(5) % 2 == 1,
                           std::pow(-7.0, static_cast<double>(field(6))),
                           1};
  if (cuvette::cube_value_width(cube.type) == 0) throw cuvette::ReadError("byte", 4, "no type");
  cuvette::SpectraBlock block;
  block.x = {1, 2};
  block.y.resize(2 * cube.pixels);
  std::istringstream data{std::string(bytes)};
  cuvette::read_cube(data, cube, {static_cast<int>(cube.bands) - 1, 0}, block.y.data(), runtime);
  return {{block}, {}};
}

// A group of two spectra of four points, each with a title.
std::string omnic() {
  std::string file = "Spectral Data File";
  put<std::uint16_t>(file, 294, 6);
  file.resize(400);
  std::size_t entry = 304;
  const auto add = [&](std::uint8_t key, std::uint32_t size) {
    const auto at = static_cast<std::uint32_t>(file.size());
    put(file, entry, key);
    put(file, entry + 2, at);
    put(file, entry + 6, size);
    entry += 16;
    file.append(size, '\1');
    return at;
  };
  for (int s = 0; s < 2; ++s) {
    const std::size_t header = add(2, 24);
    put<std::uint32_t>(file, header + 4, 4);
    put(file, header + 20, 9.0F);
    add(3, 16);
    add(107, 260);
  }
  return file;
}

std::string perkin_elmer() {
  std::string file = "PEPE2D constant interval DataSet file";
  put<std::uint16_t>(file, 44, 120);
  file.resize(50);
  const auto add = [&](std::uint16_t id, auto... values) {
    put(file, file.size(), id);
    put<std::uint32_t>(file, file.size(), 2 + (sizeof values + ...));
    file.append(2, '\0');
    (put(file, file.size(), values), ...);
  };
  add(35698, 9.0, 1.0);
  add(35699, 1.0, 2.0);
  add(35701, std::uint32_t{2});
  add(35703, std::uint16_t{2}, 'n', 'm');
  add(35708, std::uint32_t{16}, 1.0, 2.0);
  put<std::uint32_t>(file, 46, file.size() - 50);
  return file;
}

// Four floats, and with a `signature` of a later version four more as the reference.
std::string asd(const char* signature) {
  std::string file = signature;
  put(file, 195, 1.0F);
  put<std::uint16_t>(file, 204, 4);
  put<std::uint16_t>(file, 500, 0xFFFF);
  file.resize(520);
  return file.append(16, '\1');
}

// Two samples of four points, with two constituents.
std::string foss() {
  std::string file;
  for (const std::uint16_t word : {2, 2, 0, 4, 2}) put(file, file.size(), word);
  put<std::uint16_t>(file, 160, 1);
  put<std::uint16_t>(file, 162, 4);
  put<std::uint16_t>(file, 202, 1);
  put(file, 232, 1.0F);
  put(file, 260, 3.0F);
  put(file, 896 + 384, 1.5F);
  file.resize(896 + 2 * (512 + 16));
  return file;
}

// Two of three planned spectra of four points, with a coordinate and a time.
std::string renishaw() {
  std::string file;
  const auto add = [&](const char* name, std::uint64_t size) {
    const std::size_t at = file.size();
    file.append(name).resize(at + size);
    put(file, at + 8, size);
    return at;
  };
  add("WDF1", 512);
  put<std::uint32_t>(file, 60, 4);
  put<std::uint64_t>(file, 64, 3);
  put<std::uint64_t>(file, 72, 2);
  put<std::uint32_t>(file, 88, 4);
  add("DATA", 16 + 48);
  add("XLST", 24 + 16);
  const std::size_t origins = add("ORGN", 20 + 2 * 48);
  put<std::uint32_t>(file, origins + 16, 2);
  put<std::uint32_t>(file, origins + 20, 3);
  put<std::uint32_t>(file, origins + 68, 11);
  return file;
}

std::string spc_with_planes() {
  std::string file = spc(4, false);
  put<std::uint32_t>(file, 316, 2);
  return file;
}

void mutate(std::string& file, std::mt19937& random) {
  static const std::uint32_t words[] = {0, 1, 512, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x7F800000};
  static const char* const tokens[] = {"\n", "##END=\n", "##TITLE=\n", "s999999", "E+999", ",",
                                       "?",  "-",        ".",          "%T",      "$$",    "9"};
  // The counts of a binary file are near its start.
  const std::size_t at =
      random() % (random() % 2 == 0 ? 24 << random() % 5 : file.size() + 1) % (file.size() + 1);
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
      const std::size_t spectra = block.y.size() / block.x.size();
      if (!block.samples.empty() && block.samples.size() != spectra) std::abort();
      for (const cuvette::Column& column : block.columns) {
        if (column.values.size() != spectra) std::abort();
      }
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
      {read_binary, spc(4 | 32, false)},
      {read_binary, spc(1 | 4 | 128, false)},
      {read_binary, spc(4 | 64 | 128, false)},
      {read_binary, spc(4, true)},
      {read_binary, spc_with_planes()},
      {read_binary, opus()},
      {read_binary, omnic()},
      {read_binary, perkin_elmer()},
      {read_binary, asd("ASD")},
      {read_binary, asd("as8")},
      {read_binary, foss()},
      {read_binary, renishaw()},
      {read_cube, std::string("\2\1\3\10\4\1\2\1") + std::string(96, 'a')},
      {read_cube, std::string("\10\3\2\10\14\2\1\1") + std::string(24, 'a')}};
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
