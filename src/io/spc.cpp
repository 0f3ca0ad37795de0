// Offsets and codes are those of SPC.H, the format's definition by Galactic Industries (1997).
#include <cmath>

#include "io/bytes.h"
#include "io/date_text.h"
#include "io/spectra.h"

namespace cuvette {
namespace {

using Offset = Bytes::Offset;

enum Flag { kShort = 1, kMulti = 4, kUnevenZ = 8 | 16, kLabels = 32, kOwnX = 64, kStoredX = 128 };
enum Version { kNew = 0x4B, kNewBigEndian = 0x4C, kOld = 0x4D };
constexpr int kFloatExponent = -128;
constexpr Offset kSubheader = 32;

struct Header {
  int flags;
  bool old;
  int exponent;
  Offset size;
  Offset points;  // with kOwnX, the offset of a directory of the spectra, or 0
  Offset spectra;
  double first;
  double last;
  double z_step;
  std::map<std::string, std::string> notes;
  Offset planes = 0;  // groups of spectra along a fourth axis, W
  double w_step = 0;

  bool has(Flag flag) const { return (flags & flag) != 0; }
  Offset y_bytes() const { return has(kShort) ? 2 : 4; }
};

std::string x_unit(int code) {
  static const char* const units[] = {"",    "1/cm", "um",  "nm",   "s",     "min",  "Hz", "kHz",
                                      "MHz", "m/z",  "ppm", "days", "years", "1/cm", "eV"};
  return code < 15 ? units[code] : "";
}

std::string y_unit(int code) {
  static const std::map<std::uint32_t, const char*> units = {
      {1, "interferogram"}, {2, "absorbance"},      {3, "Kubelka-Munk"},  {4, "counts"},
      {5, "volts"},         {6, "degrees"},         {10, "log(1/R)"},     {11, "percent"},
      {12, "intensity"},    {128, "transmittance"}, {129, "reflectance"}, {131, "emission"}};
  return code_name(units, code);
}

// The file's own labels take the place of the coded units.
void read_labels(const Bytes& file, Offset at, Header& header) {
  const std::string x = file.text(at, 29);
  const std::string y = file.text(at + x.size() + 1, 29 - x.size());
  if (!x.empty()) header.notes["x_unit"] = x;
  if (!y.empty()) header.notes["y_unit"] = y;
}

// Nothing in the log is needed, but a file that stops within its text was cut short.
void check_log(const Bytes& file, Offset at) {
  if (at == 0) return;
  file.require(at, 64, "its log");
  const int last = file.u8(file.size() - 1);
  if (last != 0 && last != '\n') file.require(at, file.u32(at), "its log");
}

Header new_header(const Bytes& file) {
  file.require(0, 512, "the header");
  Header header{file.u8(0),   false,       file.i8(3),   512,           file.u32(4),
                file.u32(24), file.f64(8), file.f64(16), file.f32(312), {}};
  if (header.has(kMulti)) {
    header.planes = file.u32(316);
    header.w_step = file.f32(320);
  } else {
    header.spectra = 1;
  }
  if (header.planes > 0 && header.spectra % header.planes != 0) {
    Bytes::fail(316, "the spectra do not divide into the W planes that the header counts");
  }
  const std::uint32_t date = file.u32(32);
  header.notes = {
      {"title", file.text(88, 130)},
      {"x_unit", x_unit(file.u8(28))},
      {"y_unit", y_unit(file.u8(29))},
      {"date", date_text(date >> 20, date >> 16 & 15, date >> 11 & 31, date >> 6 & 31, date & 63)},
      {"resolution", file.text(36, 9)},
      {"instrument", file.text(45, 9)}};
  if (header.has(kLabels)) read_labels(file, 218, header);
  return header;
}

Header old_header(const Bytes& file) {
  file.require(0, 256, "the header");
  const double points = file.f32(4);
  if (!(points >= 1 && points < 4e9) || points != std::floor(points)) {
    Bytes::fail(4, "the number of points is not a count");
  }
  const int exponent = file.i16(2);
  Header header{file.u8(0) & ~(kOwnX | kStoredX),
                true,
                exponent == 128 ? kFloatExponent : exponent,
                224,
                static_cast<Offset>(points),
                1,
                file.f32(8),
                file.f32(12),
                0,
                {}};
  // Only the size of the file tells how many spectra it has. A part of one counts, and fails later.
  const Offset each = kSubheader + header.points * header.y_bytes();
  if (header.has(kMulti)) header.spectra = (file.size() - header.size + each - 1) / each;
  header.notes = {
      {"title", file.text(64, 130)},
      {"x_unit", x_unit(file.u8(16))},
      {"y_unit", y_unit(file.u8(17))},
      {"date", date_text(file.u16(18) & 0xFFF, file.u8(20), file.u8(21), file.u8(22), file.u8(23))},
      {"resolution", file.text(24, 8)}};
  if (header.has(kLabels)) read_labels(file, 194, header);
  return header;
}

int exponent_of(const Bytes& file, const Header& header, Offset subheader) {
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): the byte is a signed number
  const int own = file.i8(subheader + 1);
  // Programs that write only floats may leave the exponent of each spectrum unset.
  const bool unset = own == 0 && header.exponent == kFloatExponent;
  return header.has(kMulti) && !unset ? own : header.exponent;
}

double read_integer(const Bytes& file, const Header& header, Offset at) {
  if (header.has(kShort)) return file.i16(at);
  return header.old ? file.i16(at) * 65536.0 + file.u16(at + 2) : file.i32(at);
}

// Appends the values at `at` to the block, and returns the offset after them.
Offset read_y(const Bytes& file, const Header& header, Offset subheader, Offset at,
              SpectraBlock& block) {
  const int exponent = exponent_of(file, header, subheader);
  const bool floats = exponent == kFloatExponent;
  const Offset width = floats ? 4 : header.y_bytes();
  const Offset end = at + width * block.x.size();
  file.require(at, end - at, "a spectrum");
  const double scale = std::ldexp(1.0, exponent - 8 * static_cast<int>(width));
  for (; at < end; at += width) {
    block.y.push_back(floats ? file.f32(at) : scale * read_integer(file, header, at));
  }
  return end;
}

// Appends the z of the last of `subheaders`, and its w. Even values of z restart in each plane.
void add_positions(const Bytes& file, const Header& header, const std::vector<Offset>& subheaders,
                   SpectraBlock& block) {
  if (!header.has(kMulti)) return;
  if (block.columns.empty()) {
    block.columns.push_back({"z", {}});
    if (header.planes > 0) block.columns.push_back({"w", {}});
  }
  const Offset in_plane = header.planes > 0 ? header.spectra / header.planes : header.spectra;
  const Offset plane = (subheaders.size() - 1) / in_plane;
  const Offset index = (subheaders.size() - 1) % in_plane;
  const Offset first = subheaders.front();
  const double start = file.f32(first + 4);
  const double step = header.z_step != 0 ? header.z_step : file.f32(first + 8) - start;
  const bool stored = header.has(kUnevenZ) || header.has(kOwnX);
  block.columns[0].values.push_back(stored ? file.f32(subheaders.back() + 4)
                                           : start + static_cast<double>(index) * step);
  if (header.planes == 0) return;
  block.columns[1].values.push_back(
      header.w_step != 0 ? file.f32(first + 24) + static_cast<double>(plane) * header.w_step
                         : file.f32(subheaders[plane * in_plane] + 24));
}

SpectraBlock read_shared_axis(const Bytes& file, const Header& header, Runtime& runtime) {
  if (header.points == 0) Bytes::fail(4, "the header counts no points");
  const Offset first = header.size + (header.has(kStoredX) ? 4 * header.points : 0);
  const Offset each = kSubheader + header.points * header.y_bytes();
  file.require(first, each, "the points that its header counts");
  file.require(first, each * header.spectra, "the spectra that its header counts");
  SpectraBlock block;
  block.notes = header.notes;
  block.x = header.has(kStoredX) ? file.stored_axis(header.size, header.points)
                                 : Bytes::axis_between(8, header.first, header.last, header.points);
  std::vector<Offset> subheaders;
  block.y.reserve(header.points * header.spectra);
  for (Offset s = 0, at = first; s < header.spectra; ++s) {
    runtime.checkpoint();
    subheaders.push_back(at);
    add_positions(file, header, subheaders, block);
    at = read_y(file, header, at, at + kSubheader, block);
  }
  return block;
}

std::vector<SpectraBlock> read_own_axes(const Bytes& file, const Header& header, Runtime& runtime) {
  const Offset directory = header.points;
  if (directory != 0) file.require(directory, 12 * header.spectra, "its directory");
  std::vector<SpectraBlock> blocks;
  std::vector<Offset> subheaders;
  Offset used = 0;
  for (Offset s = 0, at = header.size; s < header.spectra; ++s) {
    runtime.checkpoint();
    if (directory != 0) at = file.u32(directory + 12 * s);
    file.require(at, kSubheader, "the header of a spectrum");
    const Offset points = file.u32(at + 16);
    if (points == 0) Bytes::fail(at + 16, "a spectrum has no points");
    SpectraBlock& block = blocks.emplace_back();
    block.notes = header.notes;
    block.peaks = block.notes["x_unit"] == "m/z";
    block.x = file.stored_axis(at + kSubheader, points);
    subheaders.push_back(at);
    add_positions(file, header, subheaders, block);
    const Offset end = read_y(file, header, at, at + kSubheader + 4 * points, block);
    // A directory could name the same bytes again and again.
    used += end - at;
    file.require(header.size, used, "the spectra in its directory");
    at = end;
  }
  return blocks;
}

// The version is one letter, which text may have too. The counts after it hold zero bytes.
bool is_spc(std::string_view start) {
  return start.size() > 2 && start[1] >= kNew && start[1] <= kOld &&
         !starts_with(start, "PK\3\4") && start.substr(2, 10).find('\0') != std::string_view::npos;
}

SpectraFile read_spc(std::string_view bytes, Runtime& runtime) {
  const int version = Bytes(bytes).u8(1);
  const Bytes file(bytes, version == kNewBigEndian);
  const Header header = version == kOld ? old_header(file) : new_header(file);
  if (header.spectra == 0) Bytes::fail(24, "the header counts no spectra");
  SpectraFile result;
  if (header.has(kOwnX)) {
    result.blocks = read_own_axes(file, header, runtime);
  } else {
    result.blocks.push_back(read_shared_axis(file, header, runtime));
  }
  if (!header.old) check_log(file, file.u32(248));
  return result;
}

}  // namespace

extern const BinaryFormat kSpc{"windows-1252", is_spc, read_spc};

}  // namespace cuvette
