# Lee, Ko and Lee's comparison of PLS with swarm-tuned SVR, on the compounds of `flash_points`.
#
#   Rscript inst/bench/flash-point-study.R [--splits=100] [--seed=1] [--weight=both]
#
# --weight=log runs the study itself, on 65 group counts and log molecular weight; --weight=linear
# its repeat with plain weight; --weight=both one after the other, each with its own time.
source(system.file("bench", "flash-point-protocol.R", package = "cuvette"))

y <- flash_points$flash_point
measures <- c("mae", "rmse", "max_error", "cor2")
published <- read.csv(system.file("extdata", "flash-point-published.csv", package = "cuvette"))

# A validation keeps no predictions of training rows, so each split's chosen model is fitted again.
errors_on_all_rows <- function(cv, x) {
  do.call(rbind, lapply(seq_len(nrow(cv$settings)), function(i) {
    key <- cv$settings[i, c("model", "split")]
    chosen <- Filter(Negate(is.na), as.list(cv$settings[i, -(1:2)]))
    test <- with(cv$predictions, row[model == key$model & split == key$split])
    fit <- do.call(study_models[[key$model]], c(list(x[-test, ], y[-test]), chosen))
    cbind(key, prediction_errors(y, predict(fit, x)))
  }))
}

# The mean and range over the splits of each column, for each model that has it.
over_splits <- function(table, columns) {
  keys <- expand.grid(measure = columns, model = unique(table$model), stringsAsFactors = FALSE)
  figures <- t(mapply(function(measure, model) {
    values <- table[table$model == model, measure]
    c(mean = mean(values), min = min(values), max = max(values))
  }, keys$measure, keys$model, USE.NAMES = FALSE))
  stats::na.omit(cbind(keys[2:1], figures))
}

as_text <- function(table) {
  numbers <- vapply(table, is.double, NA)
  table[numbers] <- lapply(table[numbers], function(v) ifelse(is.na(v), "", signif(v, 4)))
  table
}

run_study <- function(weight) {
  started <- proc.time()
  set.seed(option("seed", 1))
  x <- study_predictors(weight)
  cv <- validate_on_splits(lapply(study_models, function(fit) fit(x, y)))
  by_rows <- list(training = cv$training, test = cv$errors, all = errors_on_all_rows(cv, x))
  took <- proc.time() - started

  cat("\n== ", weight, " weight: ", max(cv$errors$split), " splits of 80/20 ==\n", sep = "")
  for (rows in names(by_rows)) {
    table <- over_splits(by_rows[[rows]], measures)
    theirs <- published[published$weight == weight & published$rows == rows, ]
    at <- match(paste(table$model, table$measure), paste(theirs$model, theirs$measure))
    table$published <- if (nrow(theirs) > 0) theirs$mean[at]
    show_table(paste("Errors on", rows, "rows"), as_text(table))
  }
  show_table("Chosen settings", as_text(over_splits(cv$settings, names(cv$settings)[-(1:2)])))
  cat(sprintf("\nElapsed: %.1f s (CPU %.1f s)\n", took[["elapsed"]], sum(took[1:2])))
  tapply(cv$errors$mae, cv$errors$model, mean)
}

choices <- list(log = "log", linear = "linear", both = c("log", "linear"))
weights <- choices[[as.character(option("weight", "both"))]]
stopifnot("--weight must be log, linear or both" = length(weights) > 0)
cat(
  "Errors are in K: mae is the average, rmse the root mean square; cor2 is the R2 of the paper.\n",
  "The published means are for 893 other compounds, and took 69 h 50 min.\n",
  sep = ""
)
test_error <- do.call(rbind, lapply(weights, run_study))
mw <- count_groups(flash_points$smiles)$mw
alone <- c(log = cor(log(mw), y)^2, linear = cor(mw, y)^2)
show_table(
  "Mean test error by weight term, and R2 of that term alone",
  data.frame(weight = weights, test_error, r2_alone = alone[weights])
)
