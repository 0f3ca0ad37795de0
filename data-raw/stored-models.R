# Stores a model of each kind, and a run sheet, as the fixtures of the current format. Run it once
# for each new format_version; the fixtures of earlier ones must never change.
library(cuvette)
set.seed(1)

few <- meat[seq(1, 193, by = 4), ]
few$spectra <- few$spectra[, seq(1, 100, by = 4)]
steps <- list(
  prep_window(860, 1040), prep_resample(seq(870, 1030, by = 8)), prep_savgol(5), prep_msc(),
  prep_baseline("polynomial"), prep_bin(10), prep_normalize("length"), prep_scale("pareto")
)
days <- chicago[chicago$date >= "1995-01-01" & chicago$date <= "1995-03-31", ]

entry <- function(model, newdata = NULL) {
  predicted <- if (is.null(newdata)) predict(model, horizon = 3) else predict(model, newdata)
  list(model = model, newdata = newdata, predicted = predicted)
}
stored <- list(
  pls = entry(fit_pls(fat ~ spectra, few, prep = steps), few[1:3, ]),
  stripped = entry(strip_data(fit_pls(log(mpg) ~ wt + log(hp), mtcars, 2)), mtcars[1:3, ]),
  svr = entry(fit_svr(fat ~ spectra, few, prep = prep_snv(), search = swarm(5, 5)), few[1:3, ]),
  mlp = entry(fit_mlp(fat ~ spectra, few, hidden = 2, decay = 0.1, prep = prep_pca(5)), few[1:3, ]),
  forecast = entry(fit_forecast(pm10 ~ temperature, days, lags = 2, hidden = 2, decay = 0.1)),
  pca = entry(fit_pca(few, 3, prep = prep_absorbance()), few[1:3, ]),
  factors = entry(fit_factors(mtcars, 2), mtcars[1:3, ]),
  cca = entry(fit_cca(mtcars[1:3], mtcars[4:6]), mtcars[1:3, ]),
  clusters = entry(fit_clusters(wines[-1], k = 3, scale = TRUE), wines[1:3, ]),
  ppf = entry(fit_ppf(region ~ ., wines, ncomp = 4, scale = TRUE), wines[c(1, 9, 20), ]),
  surface = entry(fit_surface(yield ~ ., ph_catalyst, model = "quadratic"), ph_catalyst[1:3, ])
)

design <- design_central_composite(list(ph = c(4, 6), time = c(10, 30)), blocks = 2)
design$yield <- seq_len(nrow(design))
name <- paste0("tests/testthat/fixtures/format-", stored$pls$model$format_version)
write_runs(design, paste0(name, ".csv"), overwrite = TRUE)
saveRDS(list(models = stored, design = design), paste0(name, ".rds"), compress = "xz", version = 2)
