# Split plots. The runs of a whole plot share a random error, so the responses have the covariance
#
#   V = sigma^2 (I + ratio Z Z'),
#
# where Z marks the plots. `plots` is a vector of plot numbers from 1, or NULL.

# Some of the runs may lack whole plots that all of them had.
plot_numbers <- function(data) {
  if (!is.null(data[["plot"]])) numbered(data$plot)
}

plot_means <- function(x, plots) {
  rowsum(x, plots) / tabulate(plots)
}

# Less `share` of its plot's mean, for each row.
without_plot_means <- function(x, plots, share = rep(1, max(plots))) {
  x - (share * plot_means(x, plots))[plots, , drop = FALSE]
}

# Whether each column is set once for a plot. A missed set-point does not change that.
is_set_by_plot <- function(x, plots) {
  colSums(without_plot_means(x, plots)^2) <= 0.01 * colSums(shift_columns(x, -colMeans(x))^2)
}

# The degrees of freedom that the model leaves in each stratum.
stratum_df <- function(x, plots) {
  within <- without_plot_means(x, plots)[, !is_set_by_plot(x, plots), drop = FALSE]
  rank <- qr(within)$rank
  pmax(c(between = max(plots) - ncol(x) + rank, within = nrow(x) - max(plots) - rank), 0)
}

# The ordinary least-squares `solution` made into that of the split plot, with the `error` of
# contrast_errors() and, for each column, whether it is `between` plots.
solve_split <- function(solution, y, plots) {
  df <- stratum_df(solution$x, plots)
  between <- is_set_by_plot(solution$x, plots)
  within <- sum(without_plot_means(cbind(solution$residuals), plots)^2)
  solution <- if (all(df > 0) && within > 1e-12 * solution$rss) {
    solve_by_reml(solution, y, plots)
  } else {
    replace(solution, "error", list(separate_errors(solution, plots, df, within, between)))
  }
  solution$error[c("strata_df", "size")] <- list(df, length(y) / max(plots))
  replace(solution, "between", list(between))
}

# list(ratio, deviance) at the maximum of the likelihood, `restricted` or not, with the coefficients
# and sigma profiled out. The deviance lacks its constant.
best_variance_ratio <- function(solution, plots, restricted = TRUE) {
  columns <- cbind(multiply(solution$x, solution$root), solution$residuals)
  sizes <- tabulate(plots)
  means <- plot_means(columns, plots)
  within <- crossprod(without_plot_means(columns, plots))
  last <- ncol(columns)
  df <- nrow(columns) - restricted * (last - 1)
  deviance <- function(log_ratio) {
    growth <- 1 + exp(log_ratio) * sizes
    pivots <- 2 * log(diag(chol(within + crossprod(means * sqrt(sizes / growth)))))
    sum(log(growth)) + restricted * sum(pivots[-last]) + df * pivots[[last]]
  }
  # An unbalanced design may have two peaks.
  grid <- seq(-12, 26, 2)
  start <- grid[which.min(vapply(grid, deviance, 1))]
  best <- stats::optimize(deviance, start + c(-2, 2), tol = 1e-9)
  none <- deviance(-Inf)
  list(
    ratio = if (best$objective < none - 1e-10) exp(best$minimum) else 0,
    deviance = min(best$objective, none)
  )
}

solve_by_reml <- function(solution, y, plots) {
  ratio <- best_variance_ratio(solution, plots)$ratio
  share <- 1 - 1 / sqrt(1 + ratio * tabulate(plots))
  # Whitened in the orthonormal basis, so that a large ratio cannot make columns seem dependent.
  white <- without_plot_means(cbind(y, multiply(solution$x, solution$root)), plots, share)
  fit <- least_squares_cpp(white[, -1, drop = FALSE], white[, 1], runtime())
  solution$estimates[] <- solution$root %*% fit$coefficients
  solution$root <- multiply(solution$root, fit$root)
  solution$projections <- fit$projections
  solution$residuals <- y - drop(solution$x %*% solution$estimates)
  solution$rss <- sum(fit$residuals^2)
  solution$error <- c(
    error_from(solution$rss, length(y) - ncol(solution$x), "REML"), list(ratio = ratio)
  )
  solution$error <- c(solution$error, variance_uncertainty(solution, plots))
  solution
}

# What Satterthwaite's degrees of freedom need: the `covariance` of the estimates of (ratio,
# log sigma^2), from the observed information, and the `slope` S, such that a contrast u in the
# whitened basis has a variance that grows with the ratio by sigma^2 u S u'.
variance_uncertainty <- function(solution, plots) {
  error <- solution$error
  weights <- 1 / (1 / tabulate(plots) + error$ratio)
  basis <- weights * multiply(plot_means(solution$x, plots), solution$root)
  e <- weights * drop(plot_means(solution$residuals, plots)) / error$sigma
  slope <- crossprod(basis)
  trace <- sum(weights^2) - 2 * sum(weights * basis^2) + sum(slope^2)
  curvature <- 2 * (sum(weights * e^2) - sum(crossprod(basis, e)^2)) - trace
  hessian <- matrix(c(curvature, sum(e^2), sum(e^2), error$df), 2)
  # A ratio at its bound of 0 is held there.
  free <- error$ratio > 0 && det(hessian) > 0
  list(
    slope = slope, covariance = if (free) 2 * solve(hessian, tol = 0) else diag(c(0, 2 / error$df))
  )
}

# Where a stratum has no residual there is no likelihood to maximize. Each stratum then has an error
# of its own: its residual if it has one, and Lenth's if not. `slope` projects on the plots.
separate_errors <- function(solution, plots, df, within, between) {
  sizes <- abs(solution$estimates) / unit_errors(solution)
  squares <- c(max(0, solution$rss - within), within)
  strata <- Map(function(df, ss, own) {
    own <- own & solution$term > 0
    if (df > 0) {
      return(error_from(ss, df))
    }
    if (sum(own) < 3) no_error else lenth_error(sizes[own], solution$root[own, , drop = FALSE])
  }, df, squares, list(between, !between))
  basis <- sqrt(tabulate(plots)) * multiply(plot_means(solution$x, plots), solution$root)
  known <- vapply(strata, `[[`, "", "method") != "none"
  c(
    replace(strata$within, "method", if (any(known)) "strata" else "none"),
    list(strata = strata, slope = crossprod(basis))
  )
}

is_split <- function(fit) {
  !is.null(fit$solution[["between"]])
}

# For each term, whether it is tested between whole plots.
between_terms <- function(fit) {
  !seq_len(nrow(fit$terms)) %in% fit$solution$term[!fit$solution$between]
}

stratum_names <- function(between) {
  ifelse(between, "whole plot", "subplot")
}

# The variances that the whole plots and the single runs add.
variance_components <- function(error) {
  if (is.null(error[["size"]])) {
    return(NULL)
  }
  plot <- error[["ratio"]] * error$sigma^2
  if (length(plot) == 0) {
    plot <- max(0, (error$strata$between$sigma^2 - error$sigma^2) / error$size)
  }
  c(whole_plot = plot, residual = error$sigma^2)
}

describe_split <- function(fit) {
  if (!is_split(fit)) {
    return(NULL)
  }
  error <- fit$error
  lead <- paste("A split plot with", counted(round(fit$samples / error$size), "whole plot"))
  if (error$method == "REML") {
    spread <- format_number(sqrt(fit$variances))
    return(c(
      paste0(lead, ", by REML: standard deviation ", spread[1], " between plots, ", spread[2],
             " within."),
      if (error$ratio == 0) {
        "The plots vary no more than the runs within them, so the two errors are pooled."
      }
    ))
  }
  how <- vapply(error$strata, function(own) {
    switch(own$method, none = "cannot be tested", paste("are judged by", describe_error(own)))
  }, "")
  if (how[1] == how[2]) {
    return(paste0(lead, ": the terms of each stratum ", how[1], "."))
  }
  paste0(lead, ": terms between plots ", how[1], ", and those within ", how[2], ".")
}

# The whole plot of each run, as list(values, column), or NULL. `quosure` is the user's argument.
find_whole_plots <- function(quosure, data, call) {
  found <- evaluate_column(quosure, data, "whole_plot", call)
  if (is.null(found$values) && "whole_plot" %in% names(data)) {
    found <- list(values = data[["whole_plot"]], column = "whole_plot")
  }
  if (is.null(found$values) || isFALSE(found$values)) {
    return(found)
  }
  if (!is.atomic(found$values) || length(found$values) != nrow(data)) {
    expected <- paste("a column's name, FALSE, or a value for each of", nrow(data), "runs")
    abort_argument(found$values, expected, "whole_plot", call)
  }
  found
}

# Plots lie within blocks, so their labels may start again in each.
number_plots <- function(labels, x, run, call) {
  if (anyNA(labels)) {
    abort_input(
      "{.arg whole_plot} is missing in {listing('run', run[is.na(labels)])}.", "missing", call
    )
  }
  block <- x[, colnames(x) == "block"]
  plots <- numbered(first_copies(cbind(as.double(numbered(labels)), block)))
  if (max(plots) %in% c(1, length(plots))) {
    abort_input(c(
      "{.arg whole_plot} must mark two or more plots, some with several runs.",
      x = "It marks {max(plots)} for {length(plots)} runs.",
      i = "Give {.code whole_plot = FALSE} for runs that were fully randomized."
    ), "argument", call)
  }
  plots
}
