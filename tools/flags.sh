# Shared by the shell scripts, which run from the project's root.

# R registers its routines through a cast that -Wextra objects to.
warnings="-Wall -Wextra -Werror -Wno-cast-function-type"

# As system headers, so that their warnings are not taken for ours.
library_headers() {
  Rscript -e 'folders <- file.path(find.package(c("Rcpp", "RcppEigen")), "include")' \
    -e 'cat(paste("-isystem", c(folders, R.home("include"))))'
}

own_sources() {
  local pattern
  for pattern in "$@"; do
    find src tools -name "$pattern" ! -name 'RcppExports.*' ! -path 'src/units/*'
  done
}

# CRAN's check of the tarball in this folder, but for the parts that need the internet or LaTeX.
check_tarball() {
  (($(stat -c %s cuvette_*.tar.gz) < 5000000)) || { echo "The tarball is over 5 MB."; return 1; }
  NOT_CRAN=false _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false \
    R CMD check --as-cran --no-manual "$@" cuvette_*.tar.gz &&
    ! grep '^Status:.*WARNING' cuvette.Rcheck/00check.log
}
