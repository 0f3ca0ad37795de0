# `columns` is a list of matrices, one for each term. `others[[j]]` are the terms that term j is
# adjusted for.

#' @export
model_traits.cuvette_asca <- function(model) {
  c("scales", "exact")
}

with_intercept <- function(columns, rows) {
  do.call(cbind, c(list(rep(1, rows)), unname(columns)))
}

# An orthonormal basis for the columns that do not depend on earlier ones, which are `kept`.
column_basis <- function(x) {
  parts <- qr(x)
  kept <- seq_len(parts$rank)
  list(q = qr.qy(parts, diag(1, nrow(x), parts$rank)), kept = parts$pivot[kept])
}

rank_of <- function(columns, rows) {
  qr(with_intercept(columns, rows))$rank
}

# Orthonormal bases for the intercept with the `others` of term j, for what the `term` adds to them,
# and for the `rest` of the model.
term_bases <- function(columns, j, others, rows) {
  before <- with_intercept(columns[others], rows)
  basis <- column_basis(do.call(cbind, c(list(before), columns[j], columns[-c(j, others)])))
  part <- findInterval(basis$kept, ncol(before) + c(1, ncol(columns[[j]]) + 1))
  lapply(c(others = 0, term = 1, rest = 2), function(at) basis$q[, part == at, drop = FALSE])
}

without_basis <- function(y, basis) {
  y - multiply(basis, multiply(basis, y, "a'b"))
}

# The `type` of the sums of squares, and the `others` and `bases` of each term.
asca_layout <- function(columns, coding, type, rows) {
  within <- term_hierarchy(coding$terms)
  terms <- seq_along(columns)
  complete <- rank_of(columns, rows) == 1 + sum(vapply(columns, ncol, 1L))
  used <- type %||% if (complete) "III" else "II"
  others <- lapply(terms, function(j) setdiff(terms[used == "III" | !within[j, ]], j))
  bases <- Map(term_bases, list(columns), terms, others, rows)
  layout <- list(type = used, others = others, bases = bases, within = within, complete = complete)
  check_estimable(layout, columns, rows)
  layout
}

# The highest interaction, or else the term with the most levels.
finest_term <- function(layout, columns) {
  names(columns)[order(-colSums(layout$within), -vapply(columns, ncol, 1L))[1]]
}

check_estimable <- function(layout, columns, rows) {
  names <- names(columns)
  if (sum(vapply(layout$bases[[1]], ncol, 1L)) >= rows) {
    abort_input(c(
      "Term {.var {finest_term(layout, columns)}} has no replicates: the terms take up all {rows}
       rows, and leave no residuals to test them against.",
      i = "Leave it out of the formula, or repeat some runs."
    ), "replicates")
  }
  lost <- which(vapply(layout$bases, function(bases) ncol(bases$term) == 0, NA))
  if (layout$type == "III" && !layout$complete && length(lost) < length(names)) {
    abort_input(c(
      "Sums of squares of type III need every combination of levels, and no aliased terms.",
      i = "Use {.code type = \"II\"}."
    ), "aliased")
  }
  if (length(lost) > 0) {
    abort_input(c(
      "The effect of {listing('term', names[lost])} cannot be told from those of the other terms.",
      i = "Leave an aliased term out. Subjects or batches within a factor go in {.arg groups}."
    ), "aliased")
  }
}

# Where levels are missing, the columns of a term are no longer free of the terms within it. For
# each term, the matrix that takes those out: it multiplies the columns of the whole model.
effect_maps <- function(columns, layout, design) {
  term <- c(0, rep(seq_along(columns), vapply(columns, ncol, 1L)))
  lapply(seq_along(columns), function(j) {
    map <- diag(1, length(term))[, term == j, drop = FALSE]
    if (!layout$complete) {
      lower <- term %in% c(0, which(layout$within[, j]))
      map[lower, ] <- -least_coefficients(design[, lower, drop = FALSE], columns[[j]])
    }
    map
  })
}

# Zero for a column that depends on earlier ones.
least_coefficients <- function(x, y) {
  basis <- column_basis(x)
  triangle <- multiply(basis$q, x[, basis$kept, drop = FALSE], "a'b")
  inverse <- multiply(basis$q, backsolve(triangle, diag(length(basis$kept))), "ab'")
  result <- matrix(0, ncol(x), ncol(y))
  result[basis$kept, ] <- multiply(inverse, y, "a'b")
  result
}

#' @export
engine_fit.cuvette_asca <- function(model, data) {
  n <- nrow(data$x)
  coding <- model$blueprint$design
  columns <- asca_columns(data$settings, coding)
  layout <- asca_layout(columns, coding, model$settings$type, n)
  scaling <- column_scaling(data$x, if (model$settings$scale) "auto" else "none")
  if (all(scaling$factor == 0)) {
    abort_input("There is no effect to find: no variable varies among the samples.", "constant")
  }
  z <- standardized(scaling, data$x)
  design <- with_intercept(columns, n)
  slopes <- least_coefficients(design, z)
  rownames(slopes) <- c("(Intercept)", colnames(design)[-1])
  maps <- effect_maps(columns, layout, design)
  effects <- lapply(seq_along(columns), function(j) {
    own <- if (layout$complete) {
      multiply(maps[[j]], slopes, "a'b")
    } else {
      before <- with_intercept(columns[layout$others[[j]]], n)
      least_coefficients(cbind(before, columns[[j]]), z)[-seq_len(ncol(before)), , drop = FALSE]
    }
    effect_components(design, maps[[j]], own, variable_names(data$x))
  })
  list(
    center = scaling$center, factor = scaling$factor, slopes = slopes, type = layout$type,
    effects = stats::setNames(effects, names(columns)), variables = variable_names(data$x),
    work = list(z = z, columns = columns, design = design, layout = layout)
  )
}

# The PCA of the effect matrix `design map slopes`, from its few independent rows. The scores of the
# effect are `design weights`.
effect_components <- function(design, map, slopes, variables) {
  columns <- multiply(design, map)
  reduced <- multiply(multiply(column_basis(columns)$q, columns, "a'b"), slopes)
  # A row of zeros changes no component, and gives a single row the second that PCA needs.
  fit <- if (any(reduced != 0)) pca_components(rbind(reduced, 0), nrow(reduced), center = FALSE)
  loadings <- fit$loadings %||% matrix(0, length(variables), 1)
  list(
    loadings = with_dimnames(loadings, variables, component_names(ncol(loadings))),
    shares = if (is.null(fit)) 0 else fit$variance / sum(fit$column_variance),
    weights = multiply(map, multiply(slopes, loadings))
  )
}

#' @export
engine_describe.cuvette_asca <- function(model, data, tuning) {
  work <- model$work
  if (model$settings$scale) {
    warn_constant(data$x, model$factor == 0)
  }
  residuals <- work$z - multiply(work$design, model$slopes)
  q <- row_squares(residuals)
  total <- sum(row_squares(work$z))
  tests <- asca_tests(work, data, model$settings$times)
  bases <- work$layout$bases
  whole <- do.call(cbind, bases[[1]])
  squares <- c(vapply(bases, function(own) sum(multiply(own$term, work$z, "a'b")^2), 1), sum(q))
  effect_scores <- lapply(model$effects, function(effect) {
    scores <- multiply(work$design, effect$weights)
    with_dimnames(scores, data$samples, colnames(effect$loadings))
  })
  leverage <- pmin(1, row_squares(whole))
  free <- leverage < 1 - 1e-8
  list(
    anova = new_table(list(
      term = c(names(model$effects), "Residuals"),
      df = c(vapply(bases, function(own) ncol(own$term), 1L), length(q) - ncol(whole)),
      sumsq = squares, share = squares / total, statistic = c(tests$statistic, NA),
      df_residual = c(tests$df, NA), p_value = c(tests$p_value, NA)
    )),
    permuted = tests$permuted, between = names(model$effects)[tests$between],
    within = names(model$effects)[tests$within], rotated = names(model$effects)[tests$rotated],
    root = least_coefficients(work$design, whole),
    q_quantiles = distance_quantiles(
      (q / (1 - leverage))[free], replicate_groups(data)[free], 1e-20 * total
    ),
    by_sample = list(
      effect_scores = effect_scores,
      scores = Map(function(scores, effect) {
        scores + multiply(residuals, effect$loadings)
      }, effect_scores, model$effects)
    )
  )
}
