# What flash-point-study.R needs: options, predictors, models and splits.
library(cuvette)

# The value of --name=value on the command line.
option <- function(name, default) {
  given <- grep(paste0("^--", name, "="), commandArgs(TRUE), value = TRUE)
  if (length(given) == 0) default else utils::type.convert(sub(".*=", "", given[1]), as.is = TRUE)
}

# The 65 counts and one term for weight. The predictors are centered but not scaled, so plain
# weight is in units of 100 g/mol, which gives it about the spread of its logarithm.
study_predictors <- function(weight = "log") {
  x <- as.matrix(count_groups(flash_points$smiles))
  x[, "mw"] <- if (weight == "log") log(x[, "mw"]) else x[, "mw"] / 100
  x
}

# Settings that are not given are tuned: PLS by 10 x 10 folds, SVR by 20 x 50 candidates x 10 folds.
study_models <- list(
  pls = function(x, y, ncomp = NULL) {
    if (is.null(ncomp)) {
      fit_pls(x, y, max_ncomp = 30, folds = folds_random(10, repeats = 10))
    } else {
      fit_pls(x, y, ncomp)
    }
  },
  svr = function(x, y, ...) {
    search <- swarm(particles = 20, iterations = 50)
    fit_svr(x, y, ..., search = search, folds = folds_random(10), metric = "mae", scale = FALSE)
  }
)

# The splits depend on the options alone, so they are the same for every model.
validate_on_splits <- function(models) {
  folds <- folds_split(option("splits", 100), test = 0.2)
  cross_validate(models, folds = folds, seed = option("seed", 1))
}

show_table <- function(title, table) {
  cat("\n", title, "\n", sep = "")
  print(table, digits = 4, row.names = FALSE)
}
