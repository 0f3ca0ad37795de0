# Centering and scaling of columns. PCA and PLS apply the same rule in C++, where they need no copy
# of the data for it.

# list(center, factor, sd) for one of the methods of prep_scale(), or "none". A constant column
# gets the factor 0.
column_scaling <- function(x, method = "auto") {
  columns <- column_moments_cpp(x, runtime())
  spread <- switch(method,
    auto = columns$sd,
    pareto = sqrt(columns$sd),
    range = columns$range,
    center = rep(1, ncol(x)),
    none = sign(columns$sd)
  )
  list(center = columns$mean, factor = replace(1 / spread, spread == 0, 0), sd = columns$sd)
}

standardized <- function(scaling, x) {
  standardize_cpp(x, scaling$center, scaling$factor, runtime())
}

# The standard deviation of each response, or 1 for one that a fold left constant.
response_spread <- function(y) {
  spread <- column_moments_cpp(y, runtime())$sd
  replace(spread, spread == 0, 1)
}

check_some_variation <- function(x) {
  varies <- function(x) any(column_moments_cpp(x, runtime())$sd > 0)
  if (!varies(x[, 1, drop = FALSE]) && !varies(x)) {
    abort_input("Every predictor is constant.", "constant")
  }
}

# The sums of squares of the autoscaled rows, without a copy of x.
squares_from_center <- function(x) {
  scaling <- column_scaling(x)
  none <- function(rows) matrix(0, rows, 1)
  residual_squares_cpp(x, scaling$center, scaling$factor, none(nrow(x)), none(ncol(x)), runtime())
}

# The columns of a table may be in any units, unless a step has seen to that.
needs_scaling <- function(input) {
  !looks_like_spectra(input$data) && !has_step(input$settings$prep, c("scale", "pca"))
}

# Positive amounts, whose mean in most columns lies clearly above the median.
is_skewed <- function(x) {
  columns <- column_moments_cpp(x, runtime())
  lean <- (columns$mean - column_medians_cpp(x, runtime())) / columns$sd
  min(x, Inf, na.rm = TRUE) >= 0 && isTRUE(stats::median(lean, na.rm = TRUE) > 0.15)
}
