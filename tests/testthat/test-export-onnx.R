old <- export_data(1:60)
new <- export_data(151:170)
# A missing cell, and a spectrum unlike any other.
new$spectra[2, 10] <- NA
new$spectra[3, ] <- rev(new$spectra[3, ]) + sin(1:34) / 50

test_that("every step runs in ONNX Runtime as in R", {
  chains <- list(
    none = NULL, smooth = prep_savgol(7), snv = list(prep_savgol(5, derivative = 1), prep_snv()),
    msc = prep_msc(), sum = prep_normalize(), max = prep_normalize("max"),
    length = prep_normalize("length"), window = list(prep_window(900, 1000), prep_snv()),
    resample = prep_resample(seq(860, 1040, 7)), bin = prep_bin(9), scale = prep_scale("pareto"),
    absorbance = prep_absorbance(),
    log = list(prep_log(10), prep_scale("center")), select = list(prep_select(), prep_snv()),
    impute = list(prep_log(), prep_impute("minimum"), prep_snv()),
    choice = prep_choice(prep_snv(), prep_savgol(9, derivative = 2))
  )
  models <- lapply(chains, function(prep) fit_pls(fat ~ spectra, old, 4, prep = prep))
  expect_onnx_agrees(models, new$spectra)
  refused <- rbind(new$spectra[1, ], 0.3, -new$spectra[1, ], new$spectra[1, ] / 10, 0:33, 0)
  expect_onnx_agrees(models[c("msc", "sum", "length", "absorbance", "log")], refused)
  # In R, these steps pass over a missing cell. Zeros change which quotient is the median.
  chains <- list(
    emsc = prep_emsc(), interferent = prep_emsc(1, sin(1:34)), splice = prep_splice(c(910, 990)),
    quotient = prep_normalize("quotient"), impute = list(prep_snv(), prep_impute("pca"))
  )
  models <- lapply(chains, function(prep) fit_pls(fat ~ spectra, old, 4, prep = prep))
  x <- rbind(new$spectra[-2, ], replace(new$spectra[1, ], 1:3, 0), -new$spectra[1, ], 0)
  expect_onnx_agrees(models, x)
})

test_that("every engine and outcome runs in ONNX Runtime as in R", {
  withr::local_seed(1)
  fat <- function(fitter, ...) fitter(fat ~ spectra, old, ..., prep = prep_snv())
  grade <- function(fitter, ...) fitter(grade ~ spectra, old, ..., prep = prep_snv())
  network <- function(fitter, ...) fitter(fit_mlp, ..., decay = 0.1, restarts = 2, epochs = 30)
  models <- quietly(list(
    several = fit_pls(cbind(fat, water) ~ spectra, old, 5, scale = TRUE),
    log = fat(fit_pcr, 5, transform = "log"), root = fat(fit_pls, 5, transform = "sqrt"),
    inverse = fat(fit_pls, 2, transform = -0.1), stripped = strip_data(fat(fit_pls)),
    svr = fat(fit_svr, 10, 0.1, 0.02), constant = fat(fit_svr, 10, 9, 0.02),
    linear = fat(fit_svr, 1, 0.1, kernel = "linear"), orthogonal = fat(fit_orthogonal_pls, 3),
    matern = fat(fit_gp, kernel = "matern"), rbf = fat(fit_gp, kernel = "rbf"),
    sigmoid = network(fat, 3, activation = "sigmoid"),
    tanh = network(fat, 3:2, activation = "tanh"),
    relu = network(grade, 3, activation = "relu"), plsda = grade(fit_pls, 4),
    lda = grade(fit_lda, 4, prior = c(1, 2, 5)), svm = grade(fit_svm, 10, 0.02),
    ppf = grade(fit_ppf, 4), gp_classes = grade(fit_gp),
    cca = fit_cca(cbind(fat, water) ~ spectra, old, ridge = 0.1)
  ))
  expect_onnx_agrees(models, new$spectra)
  # In R, principal components estimate a missing cell.
  reduced <- list(
    fit_pca(old$spectra, 3, scale = TRUE),
    fit_svr(fat ~ spectra, old, 10, 0.1, 0.1, prep = list(prep_snv(), prep_pca(4)))
  )
  expect_onnx_agrees(reduced, new$spectra[-2, ])
  judges <- as.matrix(USJudgeRatings)
  expect_onnx_agrees(list(quietly(fit_factors(judges, 2))), judges)
})

test_that("a process with huge weights keeps its digits, in R and in the file", {
  models <- lapply(c("matern", "rbf"), function(kernel) {
    quietly(fit_gp(meat$spectra[1:150, ], meat$fat[1:150], kernel = kernel))
  })
  x <- rbind(meat$spectra[151:193, ], 1e4)
  for (fit in models) {
    expect_gt(sum(abs(fit$weights)), 1e9)
    plain <- gp_posterior(fit$covariance, x, fit$points, fit$weights) + fit$y_center
    expect_close(quietly(predict(fit, x)), plain, 1e-4)
  }
  expect_onnx_agrees(models, x)
})

test_that("an automatic model runs as the mean of its members", {
  gapped <- old[1:30, ]
  gapped$spectra[1, 5] <- NA
  auto <- function(...) quietly(fit_auto(..., exportable = TRUE, folds = 3, seed = 1))
  expect_onnx_agrees(list(auto(fat ~ spectra, gapped)), new$spectra[-2, ])
  expect_onnx_agrees(list(strip_data(auto(Species ~ ., iris))), as.matrix(iris[1:4]) + 0.05)
})

test_that("SIMCA gives its distances, and which classes accept", {
  models <- list(
    fit_simca(grade ~ spectra, old, 2, prep = prep_snv()), fit_simca(old$spectra, ncomp = 3)
  )
  results <- run_onnx(models, list(new$spectra))
  for (i in 1:2) {
    answer <- function(type) predict(models[[i]], new$spectra, type = type)
    expect_close(results[[i]]$outputs$prediction, answer("scores"))
    expect_close(results[[i]]$outputs$accepted == 1, answer("accepted"))
  }
  expect_equal(results[[1]]$metadata$classes, levels(old$grade))
})

test_that("a transferred model takes the spectra of the new instrument", {
  moved <- function(x) {
    x <- 1.05 * (0.7 * x[, -1] + 0.3 * x[, -34]) + 0.1
    `colnames<-`(x, as.numeric(colnames(x)) - 2)
  }
  fits <- list(
    fit_pls(fat ~ spectra, old, 4, prep = list(prep_window(870, 1030), prep_snv())),
    fit_svr(fat ~ spectra, old, 10, 0.1, 0.02, prep = prep_window(870, 1030))
  )
  standards <- old$spectra[1:12, ]
  models <- unlist(recursive = FALSE, lapply(fits, function(fit) {
    lapply(c("pds", "epo", "slope-bias"), function(method) {
      quietly(transfer_model(fit, standards, moved(standards), method))
    })
  }))
  expect_onnx_agrees(models, moved(new$spectra))
})

test_that("factors enter by their level's number, and terms are computed in the file", {
  x <- cbind(water = new$water, grade = as.integer(new$grade), protein = new$protein)
  formulas <- c(
    fat ~ log(water) * grade + I(protein^2 / 10), fat ~ water:grade + sqrt(protein),
    fat ~ water + factor(grade) + log(protein, 2) + water:protein
  )
  models <- lapply(formulas, function(formula) fit_pls(formula, old, 2, scale = TRUE))
  surfaces <- list(
    fit_surface(fat ~ water + grade + protein, old, "quadratic", transform = "log"),
    fit_surface(fat ~ water * grade + I(protein^3) + block, cbind(old, block = 1:3))
  )
  expect_onnx_agrees(c(models, lapply(models[1], strip_data), surfaces), x, new)
  x[1:2, "grade"] <- c(0, 1.5)
  for (result in run_onnx(c(models[1], surfaces[1]), list(x[1:3, ]))) {
    expect_equal(is.nan(result$outputs$prediction[, 1]), c(TRUE, TRUE, FALSE))
    expect_equal(result$metadata$levels$grade, levels(old$grade))
    expect_equal(result$metadata$variables, colnames(x))
  }
  mixed <- fit_pls(fat ~ log(spectra) + grade, old, 3)
  expect_onnx_agrees(list(mixed), cbind(new$spectra, new$grade), new)
  lines <- lapply(c(fat ~ water, fat ~ log(water) + I(log(water)^2)), fit_line, old)
  expect_onnx_agrees(lines, cbind(new$water), new)
})

test_that("mixtures, split plots and several surfaces run as in R", {
  withr::local_seed(1)
  blends <- design_mixture(3, total = 100)
  x <- as.matrix(as.data.frame(blends)[names(design_factors(blends))])
  blends$y <- 5 + x[, 1] * x[, 2] / 500 + x[, 3] / 10 + rnorm(10, sd = 0.1)
  fit <- fit_surface(y ~ ., blends, "quadratic")
  x[1, ] <- x[1, ] * 1.0001
  expect_onnx_agrees(list(fit, strip_data(fit)), x)
  expect_true(is.nan(run_onnx(list(fit), list(x / 100))[[1]]$outputs$prediction[1]))
  runs <- expand.grid(time = 1:3, heat = c(100, 150, 100, 150))
  runs <- transform(runs, oven = rep(1:4, each = 3), y = time * heat + rnorm(12), z = rnorm(12))
  x <- as.matrix(runs[1:2]) + 0.3
  expect_onnx_agrees(list(fit_surface(y ~ time * heat, runs, whole_plot = oven)), x)
  both <- fit_surface(cbind(y, z) ~ time * heat, runs)
  result <- run_onnx(list(both), list(x))[[1]]
  expect_close(result$outputs$prediction, predict(both, x))
  expect_equal(result$metadata$responses, c("y", "z"))
  expect_equal(result$metadata$checksum[2], model_checksum(both$z))
})

test_that("the metadata give the axis, units, limits and the user's text as it is", {
  table <- cbind(old, x_unit = "nm", y_unit = "absorbance")
  levels(table$grade) <- c("m\u00e4ger", "say \"x\", \\", "=1+1\n")
  fit <- fit_pls(grade ~ spectra, table, 3)
  result <- run_onnx(list(fit), list(new$spectra), level = 0.9)[[1]]
  expect_named(result$outputs, c("prediction", "t2", "q", "beyond_limits"))
  facts <- result$metadata
  expect_equal(facts$axis, as.numeric(colnames(old$spectra)))
  expect_equal(c(facts$x_unit, facts$y_unit), c("nm", "absorbance"))
  expect_equal(facts$classes, levels(table$grade))
  expect_equal(facts$q_limit, augment(fit, new$spectra, level = 0.9)$.q_limit[1])
})
