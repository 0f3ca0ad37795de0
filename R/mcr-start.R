# How many components curve resolution should have, and the spectra that it starts from.

most_suggested <- 15

# The leading singular `values` of x, with `scores` (x loadings), `loadings` and the sum of all
# `squares`.
singular_parts <- function(x, count) {
  if (all_between_cpp(x[1, ], 0, 0) && all_between_cpp(x, 0, 0)) {
    abort_input("There is no component: all values are zero.", "constant")
  }
  fit <- pca_components(x, count, center = FALSE)
  c(fit[c("scores", "loadings")], list(
    values = sqrt(fit$variance * (nrow(x) - 1)), squares = sum(fit$row_squares)
  ))
}

# From up to `most_suggested` + 1 singular values of a matrix of this `size`.
suggested_ncomp <- function(values, size) {
  full <- min(size)
  following <- c(values[-1], if (length(values) < min(full, most_suggested + 1)) 0 else Inf)
  # The later singular values of noise fall steeply too, the more so the squarer the matrix.
  late <- if (max(size) >= 2 * full) 4 else 100
  needed <- ifelse(seq_along(values) > full / 2, late, 1.5)
  max(1L, which(values >= needed * following & values >= 1e-3 * values[1]))
}

# A known spectrum that lies outside the space of the data, as that of an absent substance does,
# must not take the place of a substance that is there.
needed_ncomp <- function(parts, size, known) {
  count <- suggested_ncomp(parts$values, size)
  if (is.null(known)) {
    return(count)
  }
  cosines <- svd(multiply(leading_parts(parts, count)$loadings, qr.Q(qr(known)), "a'b"))$d
  count + ncol(known) - sum(cosines > 0.98)
}

# Noise of size s has singular values up to about s (sqrt(n) + sqrt(p)).
count_above_noise <- function(parts, size) {
  noise <- sqrt(parts$left / max(1, prod(size - length(parts$values))))
  sum(parts$values > 1.2 * noise * sum(sqrt(size)))
}

# Up to `count` rows, each the furthest from the span of those before it and of the rows `beside`.
independent_rows <- function(x, count, beside = NULL) {
  x <- rbind(beside, x)
  rounding <- 1e-20 * row_squares(x)
  chosen <- integer()
  for (i in seq_len(NROW(beside) + count)) {
    squares <- row_squares(x)
    squares[squares <= rounding] <- 0
    row <- if (i <= NROW(beside)) i else which.max(squares)
    if (squares[row] > 0) {
      chosen <- c(chosen, row)
      along <- t(x[row, , drop = FALSE]) / sqrt(squares[row])
      x <- x - multiply(multiply(x, along), along, "ab'")
    }
  }
  chosen[chosen > NROW(beside)] - NROW(beside)
}

# The purest rows point in the most different directions, and so span the largest volume. As in
# SIMPLISMA, an offset to their lengths keeps a row of noise from passing for a pure one.
purest_rows <- function(coordinates, offset = 0.05) {
  lengths <- sqrt(row_squares(coordinates))
  points <- coordinates / (lengths + offset * max(lengths))
  points <- scale_columns(points, 1 / sqrt(colSums(points^2)))
  chosen <- independent_rows(points, ncol(points))
  for (swap in seq_len(5 * length(chosen))) {
    # Putting a row in the place of a chosen one multiplies the volume by its weight on that one.
    weights <- abs(multiply(points, solve(points[chosen, , drop = FALSE])))
    best <- arrayInd(which.max(weights), dim(weights))
    if (weights[best] < 1.001) {
      break
    }
    chosen[best[2]] <- best[1]
  }
  chosen
}

# The `kind` of start and its `spectra`, a column for each. Purity is judged within the `parts`,
# which leave most noise out.
choose_start <- function(parts, settings) {
  if (!is.null(settings$given$start)) {
    return(list(kind = "given", spectra = settings$given$start))
  }
  by_samples <- purest_solution(parts$scores, parts$loadings)
  by_variables <- purest_solution(scale_columns(parts$loadings, parts$values), parts$scores)
  kind <- settings$start
  if (is.null(kind)) {
    open <- !any(settings$unimodal) && "spectra" %in% settings$nonnegative
    # Where bands overlap more, the purest variables are far from pure, and the samples do better.
    kind <- if (open && selective_share(by_variables$weights) > 0.2) "variables" else "samples"
  }
  list(kind = kind, spectra = if (kind == "samples") by_samples$pure else by_variables$weights)
}

# The `pure` rows of a matrix, as columns, and the `weights` by which each row mixes them. The
# matrix is given by the `coordinates` of its rows along orthogonal `axes`.
purest_solution <- function(coordinates, axes) {
  pure <- coordinates[purest_rows(coordinates), , drop = FALSE]
  sizes <- sqrt(colSums(coordinates^2))
  # The sizes may differ by more than solve() allows.
  inverse <- solve(scale_columns(pure, 1 / sizes), tol = 0) / sizes
  list(pure = multiply(axes, pure, "ab'"), weights = multiply(coordinates, inverse))
}

# The share of a spectrum's sum of squares that lies where it is nearly alone, on average.
selective_share <- function(spectra) {
  spectra <- pmax(scale_columns(spectra, 1 / sqrt(colSums(spectra^2))), 0)
  sum(spectra^2 * (spectra > 0.95 * rowSums(spectra))) / ncol(spectra)
}

# With the known spectra in place of their nearest, and in the size that closure needs.
starting_spectra <- function(x, spectra, ncomp, settings) {
  known <- settings$given$known
  if (!is.null(known)) {
    unit <- t(spectra) / sqrt(colSums(spectra^2))
    others <- sort(independent_rows(unit, ncomp - ncol(known), t(known)))
    spectra <- cbind(known, spectra[, others, drop = FALSE])
  }
  free <- seq_len(ncol(spectra)) > known_count(settings)
  if (is.null(settings$closure) || !any(free)) {
    return(spectra)
  }
  # The sizes for which the amounts come nearest to adding up.
  amounts <- least_amounts(x, spectra, list(nonnegative = settings$nonnegative))
  rest <- settings$closure - rowSums(amounts[, !free, drop = FALSE])
  amounts <- amounts[, free, drop = FALSE]
  factors <- drop(least_amounts(t(rest), amounts, list(nonnegative = "amounts")))
  even <- settings$closure / ncol(spectra) / pmax(colMeans(abs(amounts)), 1e-300)
  spectra[, free] <- scale_columns(spectra[, free, drop = FALSE], 1 / pmax(factors, 0.01 * even))
  spectra
}

known_count <- function(settings) {
  ncol(settings$given$known) %||% 0L
}
