corrosion_fit <- function(data = corrosion, ...) {
  fit_surface(resistance ~ temperature * coating, data, whole_plot = "heat", ...)
}

fiber_fit <- function(data = fiber_blends, ...) {
  fit_surface(elongation ~ ., data, model = "quadratic", ...)
}

# An unreplicated split plot with A to D set for each plot: plasma of the package daewr.
plasma_runs <- function() {
  plots <- expand.grid(D = c(-1, 1), C = c(-1, 1), B = c(-1, 1), A = c(-1, 1))[4:1]
  runs <- cbind(plots[rep(1:16, each = 2), ], E = c(-1, 1), plot = rep(1:16, each = 2))
  runs$y <- c(
    48.6, 57, 5, 18.1, 37.6, 43.5, 13.3, 23.7, 55.8, 62.9, 25.6, 33, 47.2, 54.6, 11.3, 23.9,
    41.2, 38.2, 56.8, 56.2, 47.2, 44.8, 47.5, 43.2, 53.5, 51.3, 41.8, 37.8, 48.7, 44.4, 49.5, 48.2
  )
  runs
}

# A mixture in a constrained region: polvdat of the package daewr.
bounded_blends <- function() {
  x1 <- c(0.8, 0.4, 0, 0, 0, 0.2, 0.4, 0.6, 0.8, 0.4, 0.4, 0.4)
  x2 <- c(0.15, 0.55, 0.95, 0.725, 0.5, 0.3, 0.1, 0.1, 0.1, 0.36, 0.36, 0.36)
  y <- c(5.33, 5.87, 3.69, 3.83, 3.85, 5.23, 5.68, 5.88, 5.75, 6.54, 6.82, 6.41)
  data.frame(x1, x2, x3 = 1 - x1 - x2, y)
}

# A grid without the corner where temp + time > 130, which is where the response is highest.
cornered_runs <- function() {
  runs <- expand.grid(temp = seq(60, 100, 10), time = seq(10, 50, 10))
  runs <- runs[runs$temp + runs$time <= 130, ]
  runs$y <- runs$temp + 2 * runs$time + 0.01 * sin(seq_len(nrow(runs)))
  runs
}
