# The recipe of the model behind predict_flash_point(). It runs in data-raw/flash-point-model.R and
# data-raw/flash-point-test.R; users meet only its result. The process is that of fit_gp(),
# with a scale for each block of features and a noise for each compound.

# The noise of a value by its `grade`, before its own error is known.
grade_noise <- c(confirmed = 1, lone = 1.5, weak = 5)

# The process, and the errors that calibrate its intervals and domain: those of the confirmed
# compounds, held out with all tuning redone. Closed-form leave-one-out shares the tuning, and makes
# the intervals too narrow.
fit_flash_model <- function(compounds, folds = 10) {
  found <- held_out_flash_points(compounds, folds)
  found <- found[compounds$grade == "confirmed", ]
  c(fit_flash_process(compounds), list(
    scores = sort(signif(abs(found$error / found$sd), 4)),
    variance_limit = stats::quantile(found$variance, 0.98, names = FALSE),
    held_out_error = mean(abs(found$error))
  ))
}

# Isomers, which have the same weight, share a fold.
held_out_flash_points <- function(compounds, folds) {
  table <- flash_molecules(compounds$smiles)
  formula <- match(table$mw, unique(table$mw))
  fold <- sample(rep_len(seq_len(folds), max(formula)))[formula]
  found <- lapply(split(seq_along(fold), fold), function(test) {
    process <- expand_flash_model(fit_flash_process(compounds[-test, ]))
    found <- flash_posterior(process, table[test, ])
    new_table(c(found, list(error = found$mean - compounds$flash_point[test])))
  })
  do.call(rbind, found)[order(order(fold)), ]
}

# `compounds` has `smiles`, `flash_point`, `grade` and any other columns. The scales are tuned
# without the weak values: first with the noise of each grade, and then with that of each compound.
fit_flash_process <- function(compounds) {
  table <- flash_molecules(compounds$smiles)
  model <- list(
    compounds = compounds, codes = common_fragments(table, 3), center = mean(compounds$flash_point)
  )
  features <- flash_features(table, model$codes)
  x <- flash_matrix(features)
  model$noise <- unname(grade_noise[compounds$grade]) * noise_growth(compounds$flash_point)
  tuning <- which(compounds$grade != "weak")
  model <- with_own_noise(with_scales(model, features, x, tuning), x)
  model <- with_own_noise(with_scales(model, features, x, tuning[model$kept[tuning]]), x)
  model$compounds <- compounds[model$kept, ]
  model$noise <- model$noise[model$kept] * model$noise_scale
  rownames(model$compounds) <- NULL
  model[!names(model) %in% c("kept", "logs")]
}

# Maximizes the marginal likelihood of the `rows`, under a log-normal prior with a spread of 1.5.
with_scales <- function(model, features, x, rows) {
  widths <- lapply(features, vapply, NCOL, 1L)
  shape <- rep(seq_along(widths$shape), widths$shape)
  trend <- rep(seq_along(widths$trend), widths$trend)
  in_shape <- seq_len(ncol(x)) <= length(shape)
  # The column of ones is not centered, and joins the block of sizes.
  center <- c(colMeans(x)[-ncol(x)], -5)
  start <- gp_covariance("matern", center, 0.01 * in_shape, 0.001 * !in_shape)
  prior <- c(numeric(max(shape) + max(trend)), log(0.003))
  search <- list(
    gamma_groups = c(shape, rep(1L, length(trend) + 1)),
    trend_groups = c(rep(1L, length(shape)), trend, 1L),
    start = model[["logs"]] %||% prior, mean = prior, lower = prior - 8, upper = prior + 8,
    precision = diag(1 / 1.5^2, length(prior))
  )
  y <- matrix(model$compounds$flash_point[rows] - model$center)
  found <- gp_maximize(start, take_rows(x, rows), y, model$noise[rows], search, tolerance = 0.5)
  model[c("covariance", "noise_scale", "logs")] <- found[c("covariance", "noise", "logs")]
  model
}

# Student's t noise with 3 degrees of freedom, by a few rounds of expectation-maximization: each
# compound's noise grows with its expected squared residual. An unconfirmed value that lies over
# three standard deviations from what the others predict is not `kept`.
with_own_noise <- function(model, x) {
  compounds <- model$compounds
  y <- compounds$flash_point - model$center
  noise <- model$noise * model$noise_scale
  for (round in 1:3) {
    left_out <- leave_one_out(model$covariance, x, y, noise)
    usual <- model$noise_scale * noise_growth(compounds$flash_point - left_out$errors)
    # That of the process, which the other variances are relative to.
    variance <- stats::median((left_out$errors^2 / left_out$variance)[compounds$grade != "weak"]) /
      stats::qchisq(0.5, 1)
    process <- pmax(0, left_out$variance - noise)
    model$kept <- compounds$grade == "confirmed" |
      left_out$errors^2 <= 9 * variance * (process + 3 * usual)
    share <- noise / left_out$variance
    squared <- (share * left_out$errors)^2 / variance + share * process
    usual <- usual * unname(grade_noise[compounds$grade])
    noise <- ifelse(model$kept, (3 * usual + squared) / 4, 1e4)
  }
  replace(model, "noise", list(noise / model$noise_scale))
}

# The `errors` of predicting each row from all others, and their `variance` in units of that of the
# process. Rasmussen and Williams (2006), section 5.4.2.
leave_one_out <- function(covariance, x, y, noise) {
  solved <- gp_solve(covariance, x, matrix(y), noise, lapply(seq_along(y), new_split))
  list(errors = solved$residuals[, 1], variance = solved$residuals[, 1] / solved$weights[, 1])
}
