# Measures the rates that response surfaces state, by simulation.
#
#   Rscript inst/bench/rates-surface.R [studies]
#
# The default is 1000 simulated studies for each case.

suppressPackageStartupMessages(library(cuvette))
options(cuvette.threads = 1, cuvette.progress = FALSE)
times <- as.integer(c(commandArgs(TRUE), 1000)[1])

report <- function(case, one) {
  set.seed(1)
  rates <- rowMeans(replicate(times, suppressWarnings(one())))
  cat(case, sprintf("| %s %.3f", names(rates), rates), "\n")
}

# Eight plots of four runs, of which three have failed. No factor has an effect.
split_plot <- function(ratio) {
  runs <- expand.grid(c = c(-1, 1), d = c(-1, 1), a = c(-1, 1), b = c(-1, 1), copy = 1:2)
  runs$whole_plot <- rep(1:8, each = 4)
  runs$y <- sqrt(ratio) * stats::rnorm(8)[runs$whole_plot] + stats::rnorm(32)
  runs <- runs[-sample(32, 3), ]
  fit <- fit_surface(y ~ a * c + b + d, runs)
  bounds <- predict(fit, c(a = 1, b = 0.5, c = -1, d = 0), interval = "prediction")
  alarms <- function(fit) stats::setNames(tidy(fit)$p.value[c(2, 3)] < 0.05, c("whole", "sub"))
  c(
    alarms(fit), as_randomized = alarms(update(fit, whole_plot = FALSE)),
    covered = diff(stats::pnorm(c(bounds$lwr, bounds$upr), sd = sqrt(1 + ratio)))
  )
}

for (ratio in c(0, 0.25, 1, 10)) {
  report(paste("Split plot, variance ratio", ratio), function() split_plot(ratio))
}

blends <- fiber_blends
truth <- fit_surface(elongation ~ ., blends, "quadratic")
report("Mixture", function() {
  blends$elongation <- fitted(truth) + stats::rnorm(15)
  fit <- fit_surface(elongation ~ ., blends, "quadratic")
  best <- find_optimum(fit, goal_max())
  runs <- confirmation_runs(best, 3)
  runs$elongation <- predict(truth, runs) + stats::rnorm(3)
  c(
    confirmed = confirm_optimum(best, runs)$confirmed,
    false_blunder = any(grepl("Check run", utils::capture.output(fit)))
  )
})

# Effects are coded coefficients, in standard deviations.
screening <- design_definitive(6)
for (size in c(0, 2, 3)) {
  report(paste("Selection in", nrow(screening), "runs, effects of", size), function() {
    screening$y <- size * with(screening, A + B + C + A * B + C^2) + stats::rnorm(nrow(screening))
    fit <- select_terms(y ~ ., screening)
    found <- names(coef(fit))[-1]
    doubted <- any(grepl("stands out", utils::capture.output(fit)))
    active <- if (size > 0) c("A", "B", "C", "A:B", "C^2")
    c(
      found = sum(active %in% found), false = sum(!found %in% active),
      trusted = length(found) > 0 && !doubted
    )
  })
}
