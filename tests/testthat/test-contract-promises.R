# The promises of ?cuvette_model about samples, ordinary R, units, rates, lost models, classes,
# scores and names. helper-contract.R says how a kind joins.

test_that("every kind but the surface, forecast and line is held to the promises that need data", {
  own_door <- names(Filter(function(spec) !is.null(spec[["fit"]]), contracts()))
  expect_setequal(own_door, c("asca", "surface", "forecast", "line"))
})

# The model of a table with `y` and `spectra`. CCA brings its second set in `args`.
fit_table <- function(spec, table, ..., args = spec$fixed) {
  if (spec$response == "none") {
    return(fit_with(spec, table[names(table) != "y"], ..., args = args))
  }
  fit_with(spec, y ~ spectra, table, ..., args = args)
}

# ---- 1. Samples keep their identity ----

for_each_model("names", "results carry the names of the samples", function(spec, data) {
  table <- spectra_table(data)
  names_of <- function(values) if (is.matrix(values)) rownames(values) else names(values)
  numbered <- table
  rownames(numbered) <- 101:148
  tables <- list(numbered, cbind(table, SAMPLE = 101:148), cbind(table, sample = factor(101:148)))
  for (table in tables) {
    fit <- fit_table(spec, table)
    expect_equal(augment(fit)$sample, as.character(101:148))
    expect_equal(names_of(predict(fit, table[c(5, 2), ])), c("105", "102"))
    expect_equal(augment(fit, table[c(5, 2), ])$sample, c("105", "102"))
  }
})

for_each_model("identity", "names and row numbers are no predictors", function(spec, data) {
  columns <- as.data.frame(data$x)
  expected <- fitted(fit_with(spec, columns, data$y))
  expect_same(spec, fitted(fit_with(spec, cbind(columns, Sample = 48:1), data$y)), expected)
  expect_message(fit <- fit_with(spec, cbind(X = 1:48, columns), data$y), "names of the rows")
  expect_same(spec, fitted(fit), expected)
})

for_each_model("groups", "replicates are found by name, or given", function(spec, data) {
  table <- spectra_table(data)
  table$batch <- rep(1:16, each = 3)
  expect_equal(fit_table(spec, table, groups = "batch")$replicates$count, 16)
  expect_output(print(fit_table(spec, table, groups = table$batch)), "16 groups")
  table$sample <- replace(table$batch, 1:3, NA)
  expect_equal(fit_table(spec, table)$replicates$count, 18)
  expect_null(fit_table(spec, table, groups = FALSE)$replicates)
})

for_each_model("pairs", "x and y are paired by name", function(spec, data) {
  names(data$y) <- rownames(data$x) <- paste0("s", 1:48)
  expect_message(fit <- fit_with(spec, data$x, rev(data$y)), "paired by name")
  expect_equal(fitted(fit), fitted(fit_with(spec, data$x, data$y)))
  names(data$y) <- rownames(data$x) <- 1:48
  expect_error(fit_with(spec, data$x, rev(data$y)), class = "cuvette_error_names")
}, responses = c("numeric", "classes"))

for_each_model("replicates", "repeated scans of noise show no skill", function(spec, data) {
  withr::local_seed(9)
  i <- rep(1:24, each = 3)
  table <- data.frame(y = sample(data$y, 24)[i])
  table$spectra <- random_matrix(24, 40)[i, ] + 0.05 * random_matrix(72, 40)
  labels <- list(list(sample = i), list(Sample = paste0("s", i, "_", 1:3)))
  for (names in c(labels, if (spec$response == "numeric") list(list(other = 0)))) {
    fit <- fit_table(spec, cbind(table, names), args = spec$tuned)
    errors <- tidy(suppressWarnings(cross_validate(fit, folds = 4)))
    if (is.factor(table$y)) expect_lt(errors$accuracy, 0.65) else expect_lt(errors$r2, 0.2)
    expect_output(print(fit), "24 groups")
  }
  if (spec$response == "classes") {
    expect_warning(fit_table(spec, table), class = "cuvette_warning_replicates")
  }
}, responses = c("numeric", "classes"))

# ---- 2. Ordinary R works ----

for_each_model("factors", "factors predict, and a table can be piped", function(spec, data) {
  table <- as.data.frame(data$x[, 1:6])
  table$y <- data$y
  site <- factor(rep_len(c("a", "b", "c"), 48))
  formula <- if (spec$response == "none") ~. else y ~ .
  coded <- cbind(table, siteb = as.numeric(site == "b"), sitec = as.numeric(site == "c"))
  expected <- fitted(suppressWarnings(fit_with(spec, formula, coded)))
  table$site <- site
  fit <- suppressWarnings(fit_with(spec, table, formula))
  expect_same(spec, predict(fit, replace(table, "site", as.character(site))), expected)
  expect_error(predict(fit, replace(table, "site", "z")), "no level \"z\"")
})

for_each_model("update", "update(), nobs() and formula() work", function(spec, ...) {
  fit <- sample_fit(spec)
  expect_equal(nobs(fit), glance(fit)$nobs)
  expect_s3_class(formula(fit), "formula")
  expect_equal(fitted(suppressWarnings(update(fit))), fitted(fit))
}, needs_data = FALSE)

for_each_model("changes", "update() changes what it is told to", function(spec, data) {
  table <- spectra_table(data)
  fit <- fit_table(spec, table)
  smoothed <- fit_table(spec, table, prep = prep_window(1004, 1020))
  expect_same(spec, fitted(update(fit, prep = prep_window(1004, 1020))), fitted(smoothed))
  if (spec$response != "none") {
    expect_equal(formula(fit), y ~ spectra, ignore_attr = TRUE)
    fewer <- suppressWarnings(update(fit, data = table[1:40, ]))
    expect_same(spec, fitted(fewer), fitted(fit_table(spec, table[1:40, ])))
  }
})

for_each_model("folds", "folds are a number or a column", function(spec, data) {
  table <- cbind(spectra_table(data), year = rep(1:4, each = 12))
  args <- spec$tuned[names(spec$tuned) != "folds"]
  expect_output(print(fit_table(spec, table, folds = 5, args = args)), "5 random folds")
  fit <- fit_table(spec, table, folds = "year", args = args)
  expect_equal(suppressWarnings(cross_validate(fit))$predictions$split, table$year)
  fixed <- fit_table(spec, table)
  expect_equal(suppressWarnings(cross_validate(fixed, folds = year))$predictions$split, table$year)
}, responses = c("numeric", "classes"))

for_each_model("ignored", "an argument that would be ignored is an error", function(spec, ...) {
  fit <- sample_fit(spec)
  methods <- list(
    print, summary, tidy, glance, augment, predict, fitted, residuals, coef, autoplot, nobs, formula
  )
  for (method in methods) {
    expect_error(method(fit, no_such = 1), "no_such")
  }
  expect_error(glance(fit, newdata = meat), "newdata")
  expect_error(predict(fit, level = 0.5), "level")
  expect_gt(length(coef(fit)), 0)
}, needs_data = FALSE)

# ---- 3. Answers are in the user's units ----

for_each_model("transform", "answers are in the response's units", function(spec, data) {
  for (power in c(0, -1)) {
    forward <- function(y) if (power == 0) log(y) else 1 / y
    back <- function(z) if (power == 0) exp(z) else 1 / z
    fit <- fit_with(spec, data$x, data$y, transform = if (power == 0) "log" else "inverse")
    by_hand <- fit_with(spec, data$x, forward(data$y))
    expect_equal(fit$lambda, power)
    bounds <- predict(fit, data$x, interval = "prediction")
    expect_same(spec, bounds$fit, back(fitted(by_hand)))
    expect_true(all(bounds$lwr < bounds$fit & bounds$fit < bounds$upr))
    expect_equal(residuals(fit), data$y - fitted(fit))
    cv <- suppressWarnings(cross_validate(fit, folds = 3))
    expect_equal(cv$predictions$observed, data$y[cv$predictions$row])
    expect_lt(tidy(cv)$rmse, sd(data$y))
  }
  expect_error(fit_with(spec, data$x, data$y - 13, transform = "log"), "above 0.*row")
  table <- spectra_table(data)
  expect_output(print(fit_with(spec, log(y) ~ spectra, table)), "of log\\(y\\)")
}, responses = "numeric")

# ---- 4. Stated rates hold on new samples ----

for_each_model("limits", "a 1% limit flags few, with replicates too", function(spec, ...) {
  rates <- sapply(1:8, function(seed) {
    withr::local_seed(seed)
    scans <- 1 + seed %% 2
    more <- mixture_data(n = 348, p = 12, noise = 0.05)
    rows <- rep(seq_len(48 / scans), each = scans)
    x <- more$x[rows, ] + (scans > 1) * 0.005 * random_matrix(48, 12)
    y <- contract_response(spec, more$y[rows])
    fit <- suppressWarnings(fit_with(spec, x, y, groups = rows))
    flags <- augment(fit, more$x[-(1:48), ])
    with(flags, colMeans(cbind(.t2 > .t2_limit, .q > .q_limit, .outlier | .extrapolation)))
  })
  expect_true(all(rowMeans(rates) < c(0.03, 0.03, 0.07)))
})

for_each_model("held_out", "a tuned model keeps its held-out errors", function(spec, ...) {
  fit <- sample_fit(spec)
  expect_match(headline(fit)[1], if (has_classes(fit)) "cross-validated" else "RMSECV")
  expect_identical(headline(strip_data(fit))[1], headline(fit)[1])
  expect_length(fit$held_out$rows, 48)
}, responses = c("numeric", "classes"))

# ---- 5. A model knows when it is lost ----

for_each_model("lost", "spectra in other units are refused, or not trusted", function(spec, data) {
  table <- cbind(spectra_table(data), y_unit = "absorbance")
  fit <- fit_table(spec, table)
  other <- replace(table, "y_unit", "transmittance")
  expect_error(predict(fit, other), class = "cuvette_error_units")
  transmitted <- 10^-data$x[1:3, ]
  expect_true(all(rowSums(augment(fit, transmitted)[flag_columns]) > 0))
  if (spec$response == "classes") {
    expect_warning(predict(fit, transmitted, type = "prob"), class = "cuvette_warning_domain")
  } else if (spec$response == "numeric") {
    width <- function(x) with(predict(strip_data(fit), x, interval = "prediction"), upr - lwr)
    expect_warning(wide <- width(transmitted), class = "cuvette_warning_domain")
    expect_true(all(wide > 2 * width(data$x[1:3, ])))
  }
})

# ---- 6. Classes are first-class ----

for_each_model("classes", "rare and middle classes are found", function(spec, ...) {
  withr::local_seed(10)
  make <- function(sizes) {
    y <- factor(rep(c("low", "mid", "high"), sizes), c("low", "mid", "high"), ordered = TRUE)
    list(x = random_matrix(sum(sizes), 20) + 1.5 * as.integer(y), y = y)
  }
  old <- make(c(70, 8, 70))
  new <- make(c(100, 100, 100))
  fit <- fit_with(spec, old$x, old$y)
  prob <- predict(fit, new$x, type = "prob")
  expect_equal(unname(rowSums(prob)), rep(1, 300))
  expect_gt(mean(predict(fit, new$x) == new$y), 0.85)
  expect_equal(as.integer(predict(fit, new$x)), max.col(prob, "first"))
  errors <- prediction_errors(new$y, prob)
  expect_true(all(errors$classes$sensitivity > 0.7) && errors$auc > 0.95)
  cv <- suppressWarnings(cross_validate(fit, folds = 4))
  expect_equal(colnames(cv$predictions$prob), levels(old$y))
  expect_gt(tidy(cv)$balanced_accuracy, 0.8)
  expect_named(summary(cv)$classes, c("model", "class", "n", "sensitivity", "specificity"))
}, responses = "classes")

# ---- 7. Latent models look alike ----

for_each_model("latent", "models with scores share tables and plots", function(spec, data) {
  table <- cbind(spectra_table(data), site = rep(c("a", "b"), 24))
  fit <- fit_table(spec, table)
  if (!has_trait(fit, "latent")) {
    return(expect_error(predict(fit, table, type = "components")))
  }
  scores <- predict(fit, table, type = "components")
  expect_equal(scores, fit[["scores"]] %||% fit$x_scores, ignore_attr = TRUE)
  expect_named(tidy(fit, "loadings"), c("term", colnames(scores)))
  expect_close(rowSums(variable_contributions(fit, table, "t2")), augment(fit)$.t2)
  for (type in c("scores", "influence", "residuals")) {
    plot <- autoplot(fit, type, newdata = table[1:5, ], color = site, labels = "id")
    expect_equal(plot$data$color, factor(table$site))
    expect_true(5 %in% vapply(ggplot2::ggplot_build(plot)$data, nrow, 1L))
  }
})

# ---- 8. One vocabulary ----

for_each_model("vocabulary", "tidy() and glance() have broom's names alone", function(spec, ...) {
  fit <- sample_fit(spec)
  own <- c(names(tidy(fit)), names(glance(fit)))
  expect_equal(intersect(own, c("p_value", "variable", "samples", "coefficient")), character())
  others <- unlist(lapply(Filter(is.data.frame, c(summary(fit), fit)), names))
  expect_equal(intersect(others, broom_names), character())
}, needs_data = FALSE)
