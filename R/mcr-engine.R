#' @export
model_traits.cuvette_mcr <- function(model) {
  "latent"
}

#' @export
engine_fit.cuvette_mcr <- function(model, data) {
  settings <- model$settings
  x <- data$x
  asked <- settings$ncomp %||% settings$given$ncomp
  parts <- singular_parts(x, asked %||% (most_suggested + 1))
  ncomp <- min(asked %||% needed_ncomp(parts, dim(x), settings$given$known), length(parts$values))
  ncomp <- max(ncomp, known_count(settings))
  if (ncomp < (asked %||% 0) && has_given_order(settings)) {
    abort_input("{asked} components are asked for, but the data hold only {ncomp}.", "rank")
  }
  parts <- leading_parts(parts, ncomp)
  check_signs(x, parts, settings)
  chosen <- choose_start(parts, settings)
  start <- starting_spectra(x, chosen$spectra, ncomp, settings)
  # Most sweeps over a large table can as well go over its leading singular vectors.
  sketch <- leading_parts(parts, if (length(x) > 1e5 && settings$max_iterations > 100) ncomp else 0)
  fit <- mcr_fit_cpp(
    x, parts$squares, sketch$scores, sketch$loadings, start,
    mcr_options(settings, data, ncol(start)), runtime("Resolving")
  )
  fit <- arrange_components(fit, settings, data)
  fit[c("parts", "asked", "start")] <- list(parts, asked, chosen$kind)
  list(spectra = t(fit$spectra), subspace = spanned_subspace(x, fit$spectra), work = fit)
}

has_given_order <- function(settings) {
  !is.null(settings$given$start) || length(settings$unimodal) > 1
}

leading_parts <- function(parts, count) {
  kept <- seq_len(min(count, length(parts$values)))
  values <- parts$values[kept]
  list(
    scores = parts$scores[, kept, drop = FALSE], loadings = parts$loadings[, kept, drop = FALSE],
    values = values, squares = parts$squares, left = max(0, parts$squares - sum(values^2))
  )
}

mcr_options <- function(settings, data, ncomp) {
  c(settings[c("max_iterations", "tolerance")], list(
    nonnegative_amounts = "amounts" %in% settings$nonnegative,
    nonnegative_spectra = "spectra" %in% settings$nonnegative, total = settings$closure %||% 0,
    known = known_count(settings), unimodal = which(rep_len(settings$unimodal, ncomp)),
    runs = split(seq_len(nrow(data$x)), data[["runs"]] %||% 1L, drop = TRUE)
  ))
}

# Noise about zero puts half of its sum of squares below zero, at the most.
check_signs <- function(x, parts, settings) {
  if (!all(c("amounts", "spectra") %in% settings$nonnegative) || all_between_cpp(x, 0, Inf)) {
    return()
  }
  below <- negative_cells_cpp(x)
  noise <- parts$left / max(1, prod(dim(x) - length(parts$values))) + 1e-20 * parts$squares
  share <- below[2] / parts$squares
  # Too few components leave structure among the residuals, so those cannot excuse any amount.
  systematic <- below[2] > 0.75 * noise * length(x) || share > 0.25
  if (!systematic && below[3]^2 < 64 * noise) {
    return()
  }
  message <- c(
    "The data have negative values beyond their noise, which non-negative amounts and spectra
     cannot fit: {counted(below[1], 'cell')}, the lowest {format_number(below[3], 3)} in
     {describe_cells(x == below[3])}.",
    i = "Remove the baseline, and do not center. For derivatives or differences, set
         {.code nonnegative = \"amounts\"}."
  )
  (if (systematic && share > 0.02) abort_input else warn_fit)(message, "negative")
}

# Gives the components their size, order and names. Those that vanished are left out.
arrange_components <- function(fit, settings, data) {
  lengths <- sqrt(colSums(fit$spectra^2))
  sizes <- lengths * sqrt(colSums(fit$amounts^2))
  if (!isTRUE(max(sizes) > 0)) {
    abort_input("No component fits the data under these constraints.", "constant")
  }
  known <- seq_along(sizes) <= known_count(settings)
  closed <- !is.null(settings$closure)
  kept <- which(known | sizes > 1e-9 * max(sizes) | (closed & colSums(fit$amounts^2) > 0))
  rank <- if (has_given_order(settings)) {
    seq_along(sizes)
  } else if (settings$unimodal) {
    peak_times(fit$amounts, data[["runs"]])
  } else {
    -sizes
  }
  kept <- kept[order(ifelse(known, -Inf, rank)[kept])]
  factors <- ifelse(known | closed, 1, lengths)[kept]
  names <- paste0("C", seq_along(kept))
  given <- colnames(settings$given$known %||% settings$given$start)
  given <- if (!is.null(given) && anyNA(suppressWarnings(as.numeric(given)))) given
  names <- repair_names(replace(names, seq_along(given), given)[seq_along(kept)])
  fit$vanished <- length(sizes) - length(kept)
  spectra <- scale_columns(fit$spectra[, kept, drop = FALSE], 1 / factors)
  amounts <- scale_columns(fit$amounts[, kept, drop = FALSE], factors)
  fit$spectra <- with_dimnames(spectra, variable_names(data$x), names)
  fit$amounts <- with_dimnames(amounts, data$samples, names)
  fit
}

# The place of each row within its run.
places_in_run <- function(rows, runs) {
  if (is.null(runs)) seq_len(rows) else stats::ave(seq_len(rows), runs, FUN = seq_along)
}

peak_times <- function(amounts, runs) {
  places_in_run(nrow(amounts), runs)[max.col(t(amounts), "first")]
}

# The subspace of all combinations of the spectra, along the principal axes of the samples in it.
spanned_subspace <- function(x, spectra) {
  parts <- svd(spectra / rep(pmax(sqrt(colSums(spectra^2)), 1e-300), each = nrow(spectra)))
  basis <- parts$u[, parts$d > 1e-8 * parts$d[1], drop = FALSE]
  scores <- multiply(x, basis)
  axes <- eigen(stats::cov(scores), symmetric = TRUE)
  center <- drop(basis %*% colMeans(scores))
  # Amounts that add up exactly do not vary along one axis.
  least <- 1e-14 * (axes$values[1] + sum(center^2))
  list(
    center = center, factor = rep(1, ncol(x)), loadings = multiply(basis, axes$vectors),
    variance = pmax(axes$values, least)
  )
}

# The amounts of the `spectra`, which are columns, in each row of x.
least_amounts <- function(x, spectra, settings) {
  solve_rows_cpp(
    multiply(spectra, spectra, "a'b"), multiply(x, spectra), "amounts" %in% settings$nonnegative,
    settings[["closure"]] %||% 0, runtime()
  )
}

#' @export
engine_predict.cuvette_mcr <- function(model, x) {
  amounts <- least_amounts(x, t(model$spectra), model$settings)
  with_dimnames(amounts, NULL, rownames(model$spectra))
}

#' @export
engine_describe.cuvette_mcr <- function(model, data, tuning) {
  fit <- model$work
  ncomp <- nrow(model$spectra)
  report_mcr_fit(fit, ncomp)
  lack <- function(squares) 100 * sqrt(squares / fit$parts$squares)
  columns <- ncol(data$x)
  left <- sum(residual_squares_cpp(
    data$x, numeric(columns), rep(1, columns), fit$amounts, fit$spectra, runtime()
  ))
  sizes <- sqrt(colSums(fit$amounts^2) * colSums(fit$spectra^2))
  list(
    ncomp = ncomp, lack_of_fit = lack(left), least_lack_of_fit = lack(min(left, fit$parts$left)),
    converged = fit$converged, iterations = length(fit$history), history = lack(fit$history),
    above_noise = count_above_noise(fit$parts, dim(data$x)), start = fit$start,
    shares = sizes / sum(sizes),
    by_sample = list(amounts = fit$amounts, scores = fit$amounts)
  )
}

report_mcr_fit <- function(fit, ncomp) {
  warn_rank(ncomp + fit$vanished, fit$asked)
  if (fit$vanished > 0) {
    warn_fit(c(
      "{fit$vanished} component{?s} vanished under the constraints, which leaves {ncomp}.",
      i = "Ask for fewer components, or try another {.arg start}."
    ), "rank")
  }
  if (!fit$converged) {
    warn_fit(c(
      "The resolution did not converge in {length(fit$history)} sweep{?s}.",
      i = "Raise {.arg max_iterations}, or ask for fewer components."
    ), "convergence")
  }
}
