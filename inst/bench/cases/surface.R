# A shape is c(runs, factors), and the first two factors are set once for each plot of four runs.

with_plots <- function(d) {
  runs <- nrow(d$x)
  plot <- ceiling(seq_len(runs) / 4)
  x <- matrix(stats::runif(length(d$x), -1, 1), runs)
  x[, 1:2] <- x[plot, 1:2]
  x <- apply(x, 2, function(column) 2 * (column - min(column)) / diff(range(column)) - 1)
  y <- rowSums(x) + stats::rnorm(max(plot))[plot] + stats::rnorm(runs)
  terms <- sprintf("(%s)^2", paste0("X", seq_len(ncol(x)), collapse = " + "))
  list(table = data.frame(x, y, whole_plot = plot), terms = terms)
}

bench_case("Split plot with its tests",
  list(frame = function(d) stats::anova(fit_surface(y ~ ., d$table, "interactions"))),
  shapes = list(c(32, 4), c(200, 7), c(4000, 8)), setup = with_plots,
  peers = list(lmerTest = function(d) {
    formula <- stats::reformulate(c(d$terms, "(1 | whole_plot)"), "y")
    stats::anova(suppressMessages(lmerTest::lmer(formula, d$table)))
  }),
  agree = function(ours, theirs, ...) is_close(ours[rownames(theirs), "p"], theirs$`Pr(>F)`, 1e-3)
)
