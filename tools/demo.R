# Installs cuvette and what it needs, then compares PLS with SVR on the meat spectra.
# Usage: Rscript tools/demo.R

source("tools/setup.R")
install_cuvette()
library(cuvette)

set.seed(1)
pls <- fit_pls(fat ~ spectra, meat, prep = prep_snv())
svr <- fit_svr(fat ~ spectra, meat, prep = prep_snv())
cv <- cross_validate(pls = pls, svr = svr)
print(summary(cv))

dir.create("output", showWarnings = FALSE)
for (type in c("errors", "paired", "predicted", "relative")) {
  file <- file.path("output", paste0("meat-", type, ".png"))
  ggplot2::ggsave(file, autoplot(cv, type = type), width = 7, height = 3.5, dpi = 110)
  message("Wrote ", file)
}
