# The permutation tests of ASCA. A stratum is a set of rows that may change places within `blocks`:
# its responses `y`, the `columns` of the terms, and the degrees of freedom `used` before those.

asca_tests <- function(work, data, times) {
  rows <- mean_of_repeats(list(y = compact_rows(work$z), columns = work$columns), data)
  strata <- asca_strata(rows, work$layout$others)
  seeds <- new_seed(length(work$columns))
  tests <- lapply(seq_along(work$columns), function(j) {
    stratum <- strata[[if (strata$between[j]) "groups" else "rows"]]
    test_term(stratum, j, work$layout$others[[j]], times, seeds[j])
  })
  part <- function(name) vapply(tests, `[[`, 1, name)
  list(
    statistic = part("statistic"), df = part("df"), p_value = part("p_value"),
    between = strata$between, within = !is.null(rows$groups) & !strata$between,
    rotated = part("rotated") == 1,
    permuted = matrix(
      unlist(lapply(tests, `[[`, "permuted")), times, length(tests),
      dimnames = list(NULL, names(work$columns))
    )
  )
}

# Rows with the same products among them, in no more columns than there are rows.
compact_rows <- function(z) {
  if (ncol(z) < 1.5 * nrow(z)) {
    return(z)
  }
  # Centered rows are dependent, of which chol() would warn.
  root <- suppressWarnings(chol(multiply(z, z, "ab'"), pivot = TRUE))
  t(root[seq_len(attr(root, "rank")), order(attr(root, "pivot")), drop = FALSE])
}

# Rows of one group at the same settings count as one: they share how that group responds. In a
# whole plot each is a run of its own, unless they are `scans` of one sample.
mean_of_repeats <- function(rows, data) {
  groups <- data[["groups"]]
  if (is.null(groups) || max(groups) %in% c(1, length(groups))) {
    return(rows)
  }
  cells <- numbered(first_copies(cbind(data[["scans"]], groups, data$settings)))
  list(
    y = cluster_means(rows$y, cells), columns = lapply(rows$columns, cluster_means, cells),
    groups = groups[!duplicated(cells)]
  )
}

# The strata of the `rows` and of the means of their `groups`, and which terms lie `between` those.
asca_strata <- function(rows, others) {
  groups <- rows$groups
  n <- nrow(rows$y)
  terms <- seq_along(rows$columns)
  if (is.null(groups)) {
    return(list(rows = c(rows, list(blocks = list(seq_len(n)), used = 0)), between = terms == 0))
  }
  deviations <- function(x) x - cluster_means(x, groups)[groups, , drop = FALSE]
  inner <- lapply(rows$columns, function(x) {
    left <- deviations(x)
    scale_columns(left, colSums(left^2) > 1e-20 * colSums(x^2))
  })
  added <- function(columns, j) ncol(term_bases(columns, j, others[[j]], n)$term)
  between <- vapply(terms, function(j) added(inner, j) < added(rows$columns, j), NA)
  within <- deviations(rows$y)
  # Groups that lack some rows would otherwise differ by the effects within groups.
  adjusted <- rows$y
  if (!all(between)) {
    slopes <- least_coefficients(do.call(cbind, inner[!between]), within)
    adjusted <- adjusted - multiply(do.call(cbind, rows$columns[!between]), slopes)
  }
  list(
    rows = list(
      y = within, columns = inner, blocks = split(seq_len(n), groups), used = max(groups) - 1
    ),
    groups = list(
      y = cluster_means(adjusted, groups), blocks = list(seq_len(max(groups))), used = 0,
      columns = Map(function(x, kept) kept * cluster_means(x, groups), rows$columns, between)
    ),
    between = between
  )
}

test_term <- function(stratum, j, others, times, seed) {
  n <- nrow(stratum$y)
  bases <- term_bases(stratum$columns, j, others, n)
  # The residuals of a model with an intercept have none of it, in any order.
  basis <- cbind(bases$term, bases$others[, -1, drop = FALSE], bases$rest)
  df <- c(ncol(bases$term), n - stratum$used - 1 - ncol(basis))
  if (min(df) < 1) {
    abort_input(c(
      "Term {.var {names(stratum$columns)[j]}} has no replicates: the groups of rows leave no
       residuals to test it against.",
      i = "Leave a term out, or give {.code groups = FALSE} if every row is a sample of its own."
    ), "replicates")
  }
  # Taking out the interactions too keeps a large one from swelling the shuffled residuals.
  left <- without_basis(stratum$y, cbind(bases$others, bases$rest))
  rounding <- 1e-13 * sum(left^2) + 1e-26 * sum(stratum$y^2) + 1e-300
  test <- list(basis = basis, df = df, blocks = stratum$blocks)
  rotated <- times > 0 && has_few_shuffles(test)
  f <- (if (rotated) rotated_statistics else shuffled_statistics)(test, left, rounding, times, seed)
  list(
    statistic = f[[1]], df = df[2], permuted = f[-1], rotated = rotated,
    p_value = if (times > 0) share_reaching_first(f) else NA_real_
  )
}

share_reaching_first <- function(f) {
  mean(f >= f[1] * (1 - 1e-9), na.rm = TRUE)
}

# Whether so many shuffles keep the smallest level together that no effect of it, however large,
# could reach p = 0.005. The design alone decides, so the choice does not bias the test.
has_few_shuffles <- function(test) {
  term <- test$basis[, seq_len(test$df[1]), drop = FALSE]
  effect <- multiply(term, term[which.max(row_squares(term)), , drop = FALSE], "ab'")
  share_reaching_first(shuffled_statistics(test, effect, 1e-9 * sum(effect^2), 999, 1)) > 0.005
}

# The F of x, and then that of each shuffle.
shuffled_statistics <- function(test, x, rounding, times, seed) {
  split_squares <- function(x) {
    squares <- permuted_squares_cpp(
      x, test$basis, test$df[1], test$blocks, times, seed, runtime("Permuting")
    )
    cbind(term = squares[, 1], residual = sum(x^2) - squares[, 2])
  }
  # Residuals lack the directions of the other terms, and a shuffle moves these holes into the term
  # or the error. With many variables, that would vary F more than the noise does, and the test
  # would be far too strict. So each shuffle has its own degrees of freedom.
  holes <- split_squares(cbind(test$basis[, -seq_len(test$df[1]), drop = FALSE], 0))
  df <- shift_columns(-holes, test$df)
  squares <- split_squares(x)
  f <- mean_square_ratio(squares[, 1], squares[, 2], df[, 1], df[, 2], rounding)
  replace(f, pmin(df[, 1], df[, 2]) < 1e-6, NA)
}

# The F of x, and then that of each rotation in the space of the term and the error.
rotated_statistics <- function(test, x, rounding, times, seed) {
  df <- test$df
  axes <- c(svd(x, 0, 0)$d^2, numeric(sum(df)))[seq_len(sum(df))]
  term <- c(
    sum(multiply(test$basis[, seq_len(df[1]), drop = FALSE], x, "a'b")^2),
    rotated_squares_cpp(axes, df[1], times, seed, runtime("Rotating"))
  )
  mean_square_ratio(term, sum(x^2) - term, df[1], df[2], rounding)
}

mean_square_ratio <- function(term, residual, df_term, df_residual, rounding) {
  (term > rounding) * (term / df_term) / (pmax(residual, rounding) / df_residual)
}
