#!/usr/bin/env bash
# Checks for a release, too slow for every change. On Debian they need ccache, clang,
# g++-mingw-w64-x86-64-posix, g++-aarch64-linux-gnu, wine and wine64.
# Usage: bash tools/check-portable.sh compilers|windows|cran
#        bash tools/check-portable.sh address|thread|coverage [pattern of test files]
set -euo pipefail
source tools/flags.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export MAKEFLAGS="-j$(nproc)" NOT_CRAN=true CCACHE_NOHASHDIR=1
pattern=${2:-.}

core_sources() { sed -n 's|^  \(.*/.*\)\.o.*|src/\1.cpp|p' src/Makevars | grep -v bindings; }

# The core, which does not see R, builds without a warning on each.
compilers() {
  local headers compiler status=0
  headers=$(library_headers)
  for compiler in clang++ x86_64-w64-mingw32-g++-posix aarch64-linux-gnu-g++; do
    echo "== $compiler"
    core_sources | xargs -P "$(nproc)" -I {} \
      "$compiler" -std=gnu++17 -O2 -DNDEBUG $warnings -Isrc $headers -c {} -o /dev/null || status=1
  done
  return $status
}

# Installs a copy of the package in the scratch folder, with this compiler and these flags.
install_copy() {
  mkdir "$scratch/cuvette" "$scratch/library"
  git ls-files | xargs cp --parents -t "$scratch/cuvette"
  echo "CXX17 = ccache $1
CXX17FLAGS = $2 $(library_headers)" > "$scratch/Makevars"
  R_MAKEVARS_USER=$scratch/Makevars R CMD INSTALL --no-test-load --no-docs "${@:3}" \
    -l "$scratch/library" "$scratch/cuvette" > /dev/null
}

windows() { source tools/windows/check.sh; }

# R itself is not instrumented, so the sanitizer's library is loaded ahead of it.
sanitized() {
  local flags=$1 library=$2
  # -UNDEBUG turns on Eigen's checks of sizes and indices.
  install_copy "g++ $flags" "-O1 -g1 -UNDEBUG"
  cd "$scratch/cuvette/tests"
  echo "testthat::test_check('cuvette', filter = '$pattern')" > run.R
  # Reports need pandoc and pango, whose threads take locks that the sanitizer cannot see.
  printf 'race:%s\n' bin/pandoc libpango libfontconfig > "$scratch/ignored"
  R_LIBS=$scratch/library ASAN_OPTIONS=detect_leaks=0 \
    TSAN_OPTIONS=halt_on_error=1:die_after_fork=0:suppressions=$scratch/ignored \
    R CMD env LD_PRELOAD="$(g++ -print-file-name="$library") $(g++ -print-file-name=libstdc++.so)" \
    setarch -R "$(R RHOME)/bin/exec/R" --no-echo --vanilla -f run.R
}

address() { sanitized "-fsanitize=address,undefined -fno-sanitize-recover=all" libasan.so; }
thread() { sanitized -fsanitize=thread libtsan.so; }

# The whole of R CMD check, with and then without the suggested packages, which must be installed.
cran() {
  local root=$PWD only
  cd "$scratch" && R CMD build "$root"
  for only in false true; do
    _R_CHECK_DEPENDS_ONLY_=$only check_tarball
  done
}

coverage() {
  Rscript -e 'options(covr.flags = c(CXX17FLAGS = "-O1 -w --coverage", LDFLAGS = "--coverage"))' \
    -e 'lines <- covr::tally_coverage(covr::package_coverage(), by = "line")' \
    -e 'missed <- tapply(lines$line[lines$value == 0], lines$filename[lines$value == 0], toString)' \
    -e 'writeLines(paste(names(missed), missed))' \
    -e 'print(100 * tapply(lines$value > 0, sub("/.*", "", lines$filename), mean))'
}

"$1"
