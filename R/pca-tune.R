# How many components to keep.

wold_limit <- 0.95

choose_components <- function(x, samples, settings) {
  decompose <- function(ncomp) {
    pca_components(
      x, ncomp, settings$scale, settings$center, settings$method == "nipals" || settings$trace,
      settings$max_iterations, settings$trace,
      samples = samples
    )
  }
  if (!is.null(settings$ncomp) || is.null(c(settings$variance, settings$criterion))) {
    return(decompose(settings$ncomp %||% 10))
  }
  fit <- enough_components(decompose, x, settings)
  if (identical(fit$wanted, 0L)) {
    warn_fit("No component passes Wold's criterion; keeping the first.", "criterion")
  }
  keep <- seq_len(if (is.na(fit$wanted)) length(fit$variance) else max(1, fit$wanted))
  if (anyNA(fit$row_squares)) with_gaps_scored(fit, x, keep) else take_components(fit, keep)
}

# Computes ever more components until the rule gives the number `wanted`, or there are no more.
enough_components <- function(decompose, x, settings) {
  # NIPALS pays dearly for each component of noise that it need not have found.
  cautious <- settings$method == "nipals" || settings$trace || !all_finite_cpp(x)
  tried <- if (cautious) 3 else 10
  repeat {
    fit <- apply_component_rule(decompose(tried), x, settings$variance)
    if (!is.na(fit$wanted) || length(fit$variance) < tried || tried >= min(dim(x))) {
      return(fit)
    }
    tried <- tried * if (cautious) 2 else 6
  }
}

apply_component_rule <- function(fit, x, share) {
  if (is.null(share)) {
    fit$validation <- wold_validation(fit, x)
    fit$wanted <- wold_ncomp(fit$validation$ratio)
    # What all but the last possible component leave has rank 1, so that one would always pass.
    possible <- min(nrow(x) - 1, sum(fit$column_variance > 0))
    if (is.na(fit$wanted) && length(fit$variance) >= possible) {
      fit$wanted <- max(1L, length(fit$variance) - 1L)
      fit$validation <- fit$validation[seq_len(fit$wanted), ]
    }
  } else {
    fit$wanted <- components_for_share(fit$variance / sum(fit$column_variance), share)
  }
  fit
}

wold_validation <- function(fit, x) {
  curve <- pca_validate_cpp(
    x, fit$center, fit$factor * (fit$column_variance > 0), fit$loadings, wold_limit,
    runtime("Validating components")
  )
  wold_table(curve$press, curve$rss)
}

# `press` is for 1, 2, ... components, and `rss` for 0, 1, 2, ...
wold_table <- function(press, rss) {
  new_table(list(
    ncomp = seq_along(press), press = press, rss = rss[-1], ratio = press / rss[-length(rss)]
  ))
}

# A ratio above the limit rejects its own component. NA if none is rejected.
wold_ncomp <- function(ratio) {
  match(TRUE, ratio > wold_limit) - 1L
}
