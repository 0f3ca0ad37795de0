# How many components to keep.

wold_limit <- 0.95

choose_components <- function(x, settings, call) {
  decompose <- function(ncomp) {
    pca_components(
      x, ncomp, settings$scale, settings$center, settings$method, settings$max_iterations,
      settings$trace, call
    )
  }
  if (is.null(settings$variance) && is.null(settings$criterion)) {
    return(decompose(settings$ncomp %||% 10))
  }
  # NIPALS pays dearly for each component of noise that it need not have found.
  growth <- if (settings$method == "nipals") 2 else 6
  tried <- if (settings$method == "nipals") 3 else 10
  repeat {
    fit <- decompose(tried)
    found <- length(fit$variance)
    if (is.null(settings$variance)) {
      fit$validation <- wold_validation(fit, x)
      ncomp <- wold_ncomp(fit$validation$ratio)
    } else {
      ncomp <- components_for_share(fit$variance / sum(fit$column_variance), settings$variance)
    }
    if (!is.na(ncomp) || found < tried || tried >= min(dim(x))) {
      break
    }
    tried <- tried * growth
  }
  if (identical(ncomp, 0L)) {
    warn_fit("No component passes Wold's criterion; keeping the first.", "criterion")
  }
  keep <- seq_len(if (is.na(ncomp)) found else max(1, ncomp))
  if (all_finite_cpp(x)) take_components(fit, keep) else with_gaps_scored(fit, x, keep)
}

# NA if the shares do not add up to the one wanted.
components_for_share <- function(shares, wanted) {
  if (wanted < 1) match(TRUE, cumsum(shares) >= wanted - 1e-12) else NA
}

wold_validation <- function(fit, x) {
  z <- standardize_cpp(x, fit$center, fit$factor * (fit$column_variance > 0), runtime())
  curve <- pca_validate_cpp(z, fit$loadings, wold_limit, runtime("Validating components"))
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
