# Installs cuvette and what it needs, then calibrates fat on the meat spectra.
# Usage: Rscript tools/demo.R

source("tools/setup.R")
install_cuvette()
library(cuvette)

known <- meat[1:150, ]
new <- meat[151:193, ]
fit <- fit_auto(fat ~ spectra, known)
print(fit)
print(cross_validate(fit))
print(validate_model(fit, new))
print(predict(fit, new[1:3, ], interval = "prediction"))

dir.create("output", showWarnings = FALSE)
plots <- list(
  candidates = autoplot(fit), predicted = autoplot(fit, type = "predicted", newdata = new),
  importance = autoplot(fit, type = "importance")
)
for (type in names(plots)) {
  file <- file.path("output", paste0("meat-", type, ".png"))
  ggplot2::ggsave(file, plots[[type]], width = 7, height = 3.5, dpi = 110)
  message("Wrote ", file)
}
