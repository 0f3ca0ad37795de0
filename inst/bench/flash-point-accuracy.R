# Measures the recipe behind predict_flash_point(), with all its tuning and calibration redone on
# the training rows: on the splits of flash-point-study.R, and with the heaviest 15% held out.
#
#   Rscript inst/bench/flash-point-accuracy.R [--splits=100] [--seed=1]
#
# The recipe was chosen without these splits: by leave-one-out, and on random folds from seed 777.
# The heaviest 15% are one fixed set, whose error was in view while the kernel was chosen.
source(system.file("bench", "flash-point-protocol.R", package = "cuvette"))

started <- proc.time()
set.seed(option("seed", 1))
x <- study_predictors()
y <- flash_points$flash_point
molecules <- describe_molecules(flash_points$smiles, groups = TRUE)

hold_out <- function(test) {
  model <- cuvette:::fit_flash_model(flash_points$smiles[-test], y[-test])
  model <- cuvette:::expand_flash_model(model)
  data.frame(observed = y[test], cuvette:::estimate_flash_points(model, molecules[test, ], 0.9))
}

score <- function(found) {
  cbind(
    prediction_errors(found$observed, found$flash_point)[c("n", "mae", "rmse", "bias")],
    covered = mean(found$observed >= found$lower & found$observed <= found$upper),
    width = mean(found$upper - found$lower)
  )
}

tested <- validate_on_splits(list(study_models$pls(x, y, ncomp = 1)))$predictions
found <- lapply(split(tested$row, tested$split), hold_out)
by_split <- do.call(rbind, lapply(found, score))
show_table(
  paste("Test errors (K) and 90% intervals over", length(found), "splits of 80/20"),
  data.frame(over_splits = c("mean", "sd"), rbind(colMeans(by_split), sapply(by_split, sd)))
)

found <- do.call(rbind, found)
by_domain <- do.call(rbind, lapply(split(found, found$in_domain), score))
show_table(
  "All test rows, by domain",
  cbind(in_domain = rownames(by_domain), share = by_domain$n / nrow(found), by_domain)
)

heavy <- which(molecules$mw > quantile(molecules$mw, 0.85))
found <- hold_out(heavy)
predicted <- c(
  list(recipe = found$flash_point),
  lapply(study_models, function(fit) predict(fit(x[-heavy, ], y[-heavy]), x[heavy, ]))
)
errors <- do.call(rbind, lapply(predicted, prediction_errors, observed = y[heavy]))
show_table(
  "The heaviest 15% held out",
  cbind(model = names(predicted), errors[c("n", "mae", "rmse", "bias")])
)
cat(sprintf("The recipe's 90%% intervals cover %.1f%% of them.\n", 100 * score(found)$covered))
cat(sprintf("\nElapsed: %.1f s\n", (proc.time() - started)[["elapsed"]]))
