# The worked examples of the vignettes, against values computed with lm() and eigen() in R 4.2 and
# stored to 10 digits.

expect_example <- function(example, values) {
  expect_stored("design-examples.csv", example, values, 1e-7, rounding = 1e-14, fewest = 6)
}

pairs_of <- function(count) utils::combn(count, 2, paste, collapse = "")

test_that("the catalyst study has the right coefficients", {
  suffixes <- c(0:3, pairs_of(3), 123)
  full <- coef(fit_surface(y ~ ., catalyst, model = "full"))
  fit <- fit_surface(y ~ ., catalyst, model = "interactions")
  expect_example("catalyst", c(
    prefixed("b", full, suffixes), prefixed("abs_b", abs(full), suffixes),
    prefixed("no_b123_p_b", tidy(fit)$p.value, suffixes[-8]), no_b123_sigma = glance(fit)$sigma,
    no_b123_se_coef = tidy(fit)$std.error[2], no_b123_r2 = glance(fit)$r.squared
  ))
})

test_that("the enzyme study is judged by Lenth's method", {
  fit <- fit_surface(activity ~ ., enzyme, model = "interactions")
  design <- design_fractional(paste0("x", 1:5), runs = 16, randomize = FALSE)
  expect_equal(coded(design), as.matrix(enzyme[1:5]), ignore_attr = TRUE)
  expect_example("enzyme", c(
    runs = nrow(design), prefixed("b", coef(fit), c(0:5, pairs_of(5))),
    lenth_pse_effects = fit$lenth$pse, lenth_margin_95 = fit$lenth$margin
  ))
  terms <- tidy(fit)[-1, ]
  expect_setequal(terms$term[terms$p.value < 0.05], c("x1", "x4", "x5", "x1:x4", "x4:x5"))
})

test_that("the pH and catalyst study peaks at 76.2983", {
  fit <- fit_surface(yield ~ ph + catalyst, ph_catalyst, model = "quadratic")
  suffixes <- c(0:2, 11, 22, 12)
  terms <- tidy(fit)
  table <- anova(fit)
  best <- find_optimum(fit, goal_max())
  normal <- autoplot(fit, type = "residuals")$data$x[1:9]
  expect_example("ph_catalyst", c(
    prefixed("b", terms$estimate, suffixes), prefixed("se_b", terms$std.error, suffixes),
    prefixed("t_b", terms$statistic, suffixes), prefixed("p_b", terms$p.value, suffixes),
    prefixed("ci95_lower_b", terms$conf.low, suffixes),
    prefixed("ci95_upper_b", terms$conf.high, suffixes),
    multiple_r = sqrt(glance(fit)$r.squared), r2 = glance(fit)$r.squared,
    r2_adj = glance(fit)$adj.r.squared, sigma = glance(fit)$sigma,
    prefixed("ss_", table$ss, tolower(table$source)),
    prefixed("ms_", table$ms, tolower(table$source)),
    f = glance(fit)$statistic, p_f = glance(fit)$p.value,
    prefixed("fitted_", fitted(fit)), prefixed("residual_", residuals(fit)),
    prefixed("excel_std_residual_", residuals(fit) / stats::sd(residuals(fit))),
    prefixed("studentized_residual_", augment(fit)$.std_resid),
    prefixed("percentile_", 100 * stats::pnorm(normal)),
    prefixed("optimum_x", fit$canonical$coded),
    prefixed("optimum_", c(best$settings, best$predicted), c("ph", "catalyst", "yield")),
    yield_at_printed_optimum = predict(fit, c(ph = 6.6912, catalyst = 2.3126)),
    prefixed("canonical_eigenvalue_", fit$canonical$eigenvalues)
  ))
  expect_equal(fit$canonical[c("kind", "inside")], list(kind = "maximum", inside = TRUE))
})

test_that("Plackett-Burman designs follow the classical generators", {
  sizes <- c(8, 12, 16, 20, 24)
  runs <- lapply(sizes, function(n) coded(design_plackett_burman(n - 1, randomize = FALSE)))
  generators <- vapply(runs, function(z) paste(ifelse(z[2, ] > 0, "+", "-"), collapse = ""), "")
  expect_equal(generators, c(
    "+++-+--", "++-+++---+-", "++++-+-++--+---", "++--++++-+-+----++-", "+++++-+-++--++--+-+----"
  ))
  errors <- vapply(runs, function(z) max(abs(crossprod(cbind(1, z)) - diag(nrow(z), nrow(z)))), 1)
  expect_example("plackett_burman", c(
    prefixed(
      "max_abs_xtx_minus_ni_", errors, sizes),
    signs_in_all_generators = sum(nchar(generators)
    )
  ))
})

test_that("axial distances are those of their definitions", {
  runs <- function(alpha, centers) coded(design_central_composite(3, alpha, centers))
  expect_example("ccd_alpha", c(
    alpha_rotatable_k3 = max(runs("rotatable", 1)), alpha_spherical_k3 = max(runs("spherical", 1)),
    runs_k3_one_center = nrow(runs("rotatable", 1)),
    alpha_orthogonal_k3_one_center = max(runs("orthogonal", 1)),
    alpha_orthogonal_k3_six_centers = max(runs("orthogonal", 6)),
    cor_of_squared_columns_six_centers_orthogonal = stats::cor(runs("orthogonal", 6)^2)[1, 2],
    cor_of_squared_columns_six_centers_spherical = stats::cor(runs("spherical", 6)^2)[1, 2]
  ))
})

test_that("the sulfur study has its minimum at 19.7532", {
  fit <- sulfur_fit()
  by_range <- tidy(fit_surface(sulfur ~ ., sulfur, model = "quadratic"))
  suffixes <- c(0:3, 11, 22, 33, pairs_of(3))
  table <- anova(fit)
  sources <- gsub(" ", "_", tolower(table$source))
  runs <- augment(fit)
  best <- find_optimum(fit, goal_min())
  cubic <- fit_surface(
    sulfur ~ temperature * flow * pressure + temperature^2 + flow^2 + pressure^2, sulfur_design()
  )
  plan <- design_central_composite(list(t = c(341, 361), v = c(120, 180), p = c(48, 52)), 1.682)
  percent <- 100 * unlist(glance(fit)[c("r.squared", "pred.r.squared", "adj.r.squared")])
  expect_example("sulfur", c(
    prefixed("axial_", sapply(plan[c("t", "v", "p")], range), paste0(
      rep(c("t", "v", "p"), each = 2), c("_low", "_high")
    )),
    prefixed("minitab_b", by_range$estimate, suffixes),
    prefixed("minitab_se_b", by_range$std.error, suffixes),
    prefixed("t_b", by_range$statistic, suffixes), prefixed("p_b", by_range$p.value, suffixes),
    prefixed("cube_coded_b", coef(fit), suffixes),
    prefixed("cube_coded_se_b", tidy(fit)$std.error, suffixes),
    prefixed("uncoded_b", coef(fit, units = "natural"), suffixes),
    unlist(glance(fit)[c("sigma", "press")]),
    prefixed("r2_", percent, c("pct", "pred_pct", "adj_pct")),
    prefixed("df_", table$df, sources), prefixed("seq_ss_", table$ss, sources),
    prefixed("adj_ss_", table$adj_ss, sources), prefixed("ms_", table$ms, sources),
    prefixed("f_", table$f, sources), prefixed("p_", table$p, sources),
    prefixed("fitted_", runs$.fitted), prefixed("se_fit_", runs$.se_fit),
    prefixed("residual_", runs$.resid), prefixed("studentized_residual_", runs$.std_resid),
    fit_at_printed_setting = predict(fit, c(351.7966, 116.9115, 48.9596)),
    prefixed("minimum_", c(best$settings, best$predicted), names(sulfur)),
    prefixed("canonical_eigenvalue_", fit$canonical$eigenvalues),
    with_b123_b123 = coef(cubic)[["temperature:flow:pressure"]],
    with_b123_ss_residual = anova(cubic)["Residual", "ss"]
  ))
  expect_equal(summary(fit)$unusual$run, c(6, 10))
  expect_equal(fit$canonical$kind, "minimum")
})

test_that("the tire tread study has the published optimum", {
  best <- find_optimum(tire_fits(), tire_goals())
  expect_equal(best$desirability, 0.583, tolerance = 1e-3)
  coded <- (best$settings - c(1.2, 50, 2.3)) / c(0.5, 10, 0.5)
  expect_lt(max(abs(coded - c(-0.05, 0.145, -0.868))), 0.01)
})
