# A curved response with noise, in arbitrary units.
curved_data <- function(n, p = 4, noise = 0.2) {
  x <- random_matrix(n, p)
  list(x = x, y = 50 + 10 * (sin(2 * x[, 1]) + x[, 1] * x[, p] / 2 + stats::rnorm(n, sd = noise)))
}

# The largest violation of the optimality conditions, from the kernel's definition.
kkt_violation <- function(x, y, fit, values = fit) {
  beta <- replace(numeric(nrow(x)), fit$support, fit$beta)
  kernel <- exp(-values$gamma * as.matrix(stats::dist(x))^2)
  residual <- drop(y - kernel %*% beta - fit$bias)
  above <- (residual - ifelse(beta < 0, -1, 1) * values$epsilon)[beta < values$cost]
  below <- (ifelse(beta > 0, 1, -1) * values$epsilon - residual)[beta > -values$cost]
  max(above, below, abs(beta) - values$cost, abs(sum(beta)) / values$cost)
}

without_edge_warning <- function(code) {
  withCallingHandlers(code, cuvette_warning_edge = function(w) invokeRestart("muffleWarning"))
}

quick_svr <- function(..., search = swarm(8, 8)) {
  without_edge_warning(withr::with_seed(1, fit_svr(..., search = search)))
}
