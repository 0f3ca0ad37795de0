# The recipe of the model behind predict_flash_point(). It runs in data-raw/flash-point-model.R, and
# in every split of inst/bench/flash-point-accuracy.R; users meet only its result.

# The process, and the errors that calibrate its intervals and domain. They come from five random
# folds with all tuning redone: those of closed-form leave-one-out, which shares the tuning, make
# the intervals too narrow.
fit_flash_model <- function(smiles, flash_point) {
  table <- describe_molecules(smiles, groups = TRUE)
  folds <- split(sample.int(length(smiles)), seq_along(smiles) %% 5)
  held_out <- lapply(folds, function(test) {
    process <- expand_flash_model(fit_flash_process(smiles[-test], flash_point[-test]))
    found <- flash_posterior(process, table[test, ])
    cbind(score = abs(found$mean - flash_point[test]) / found$sd, variance = found$variance)
  })
  held_out <- do.call(rbind, held_out)
  c(fit_flash_process(smiles, flash_point), list(
    scores = sort(held_out[, "score"]),
    variance_limit = stats::quantile(held_out[, "variance"], 0.95, names = FALSE)
  ))
}

# A Gaussian process with the kernel of src/molecule/process.h, tuned by marginal likelihood: first
# with equal noise, and then with more for high flash points and for compounds that disagree with
# the rest.
fit_flash_process <- function(smiles, flash_point) {
  features <- flash_features(describe_molecules(smiles, groups = TRUE))
  center <- mean(flash_point)
  spread <- stats::sd(flash_point)
  z <- (flash_point - center) / spread

  first <- tune_process(features, z, rep(1, length(z)), prior_scales(features))
  left_out <- flash_point - spread * first$weights / diag(first$inverse)
  growth <- noise_growth(left_out)
  relative_noise <- growth * outlier_factors(first, z, growth)
  scales <- tune_process(features, z, relative_noise, first$scales)$scales
  list(
    smiles = smiles, flash_point = flash_point, center = center, spread = spread, scales = scales,
    noise = scales$noise * relative_noise
  )
}

# Where the search starts, and the center of a log-normal prior with a spread of 1.
prior_scales <- function(features) {
  each <- function(blocks, value) vapply(blocks, function(block) value, 1)
  list(
    noise = 0.01, amplitude = 3, trend = each(features$trend, 0.003),
    shape = each(features$shape, 0.01)
  )
}

# A longer search fits the training compounds better, and new ones no better.
tune_process <- function(features, z, relative_noise, start) {
  prior <- log(unlist(prior_scales(features)))
  last <- NULL
  # optim() asks for the value and the gradient at a point in two calls.
  at <- function(logs) {
    if (!identical(logs, last$logs)) {
      process <- solve_process(features, z, relative_noise, utils::relist(exp(logs), start))
      last <<- c(process, list(logs = logs))
    }
    last
  }
  best <- stats::optim(
    log(unlist(start)),
    function(logs) at(logs)$loss + sum((logs - prior)^2) / 2,
    function(logs) loss_gradient(at(logs), features) + logs - prior,
    method = "L-BFGS-B", lower = prior - 8, upper = prior + 8, control = list(maxit = 8)
  )
  at(best$par)
}

# `loss` is the negative log marginal likelihood. Rasmussen and Williams (2006), section 5.4.1.
solve_process <- function(features, z, relative_noise, scales) {
  places <- place_molecules(features, scales)
  noise <- scales$noise * relative_noise
  signal <- process_covariance_cpp(places, scales$amplitude, runtime())
  root <- chol(signal + diag(noise))
  inverse <- chol2inv(root)
  weights <- drop(inverse %*% z)
  list(
    scales = scales, places = places, signal = signal, noise = noise, inverse = inverse,
    weights = weights, loss = sum(log(diag(root))) + sum(weights * z) / 2
  )
}

# By the logarithms of the scales. For each, it is sum(w * dK) / 2, with K the covariance.
loss_gradient <- function(process, features) {
  w <- process$inverse - tcrossprod(process$weights)
  trend <- process$places$trend
  shape <- process$places$shape
  norms <- rowSums(shape^2)
  r <- sqrt(abs(outer(norms, norms, "+") - multiply(2 * shape, shape, "ab'")))
  # w times the derivative of the Matern kernel by r^2.
  m <- w * (1 + r) * exp(-r) * (-process$scales$amplitude / 6)
  by_trend <- colSums(trend * multiply(w, trend))
  by_shape <- 2 * colSums(shape * (shape * rowSums(m) - multiply(m, shape)))
  by_block <- function(values, blocks) {
    block <- rep(seq_along(blocks), vapply(blocks, NCOL, 1L))
    rowsum(values[seq_along(block)], block)
  }
  c(
    sum(diag(w) * process$noise), sum(w * process$signal) - sum(by_trend),
    by_block(by_trend, features$trend), by_block(by_shape, features$shape)
  ) / 2
}

# Student's t noise with 3 degrees of freedom, by a few rounds of expectation-maximization: each
# compound's noise is multiplied by a factor that grows with its expected squared residual.
outlier_factors <- function(process, z, growth) {
  usual <- process$scales$noise * growth
  factors <- 1
  for (round in 1:4) {
    noise <- usual * factors
    inverse <- chol2inv(chol(process$signal + diag(noise)))
    squared <- (noise * drop(inverse %*% z))^2 + noise - noise^2 * diag(inverse)
    factors <- (3 + squared / usual) / 4
  }
  factors
}
