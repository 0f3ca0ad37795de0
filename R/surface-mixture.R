# Mixtures: factors that add up to a fixed total.
#
# A component is a factor with a field `blend`, its lowest and highest amount. Its levels are
# -total and total, so that it is coded as a proportion. Since the proportions add up to 1,
# Scheffe's polynomial is the same model as one with an intercept in place of the first component.
# It is fitted in that form, so that sums of squares are about the mean, and shown in Scheffe's.

mixture_models <- c("special-cubic", "cubic")

# Recipes typed with two digits, such as six parts of 0.17, are off by this much.
recipe_rounding <- 0.0201

is_component <- function(factors) {
  vapply(factors, function(factor) !is.null(factor[["blend"]]), NA)
}

# list(components, total), or NULL.
mixture_of <- function(factors) {
  blended <- factors[is_component(factors)]
  if (length(blended) > 0) list(components = names(blended), total = blended[[1]]$levels[2])
}

with_components <- function(factors, mixture) {
  for (name in mixture$components) {
    factors[[name]]$blend <- range(factors[[name]]$levels)
    factors[[name]]$levels <- c(-1, 1) * mixture$total
    factors[[name]]$limits <- pmin(pmax(factors[[name]]$limits, 0), mixture$total)
  }
  factors
}

# For axes and for the digits of settings, a component spans its bounds.
shown_factors <- function(factors) {
  lapply(factors, function(factor) {
    replace(factor, "levels", list(factor[["blend"]] %||% factor$levels))
  })
}

# The mixture among the numeric `columns` of a model: as the user names it, as the design has it,
# or as the data show it. One that lacks a component in the formula is an ordinary model.
find_mixture <- function(mixture, columns, data, call) {
  if (isFALSE(mixture)) {
    return(NULL)
  }
  declared <- if (is_design(data)) design_region(data)$mixture
  if (is.null(mixture) && !is.null(declared)) {
    return(if (all(declared$components %in% names(columns))) declared)
  }
  x <- matrix(as.double(unlist(columns, use.names = FALSE)), ncol = length(columns))
  colnames(x) <- names(columns)
  rows <- which(is.finite(rowSums(x)))
  if (is.null(mixture)) {
    return(if (length(rows) > 2) recognize_mixture(x[rows, , drop = FALSE], rows, call))
  }
  named_mixture(mixture, x, rows, call)
}

named_mixture <- function(mixture, x, rows, call) {
  if (!is.character(mixture) || length(unique(mixture)) < 2) {
    abort_argument(mixture, "FALSE, or the names of two or more components", "mixture", call)
  }
  check_known_factors(mixture, colnames(x), "mixture", call)
  components <- intersect(colnames(x), mixture)
  list(components = components, total = usual_total(rowSums(x[rows, components, drop = FALSE])))
}

usual_total <- function(sums) {
  total <- signif(stats::median(sums), 10)
  round <- 10^round(log10(max(total, 1e-300)))
  exact <- diff(range(sums)) < 1e-9 * total
  if (abs(total / round - 1) <= if (exact) 0.002 else recipe_rounding / 2) round else total
}

# In a regression of 1 on the amounts, each component has the weight 1 / total, and others none.
recognize_mixture <- function(x, rows, call) {
  ends <- vapply(seq_len(ncol(x)), function(j) range(x[, j]), numeric(2))
  amounts <- ends[1, ] >= -1e-9 * ends[2, ]
  if (sum(amounts) < 2) {
    return(NULL)
  }
  x <- x[, amounts, drop = FALSE]
  spans <- (ends[2, ] - ends[1, ])[amounts]
  some <- x[even_positions(nrow(x), 500), , drop = FALSE]
  fit <- least_squares_cpp(some / max(some), rep(1, nrow(some)), runtime())
  weights <- replace(numeric(ncol(x)), fit$kept, fit$coefficients)
  main <- weights[which.max(weights * colMeans(some))]
  for (own in unique(list(abs(weights / main - 1) < 0.5, rep(TRUE, ncol(x))))) {
    if (is_recipe(x[, own, drop = FALSE], spans[own])) {
      return(list(components = colnames(x)[own], total = usual_total(rowSums(x[, own]))))
    }
  }
  check_not_mistyped(x, rows, call)
}

# Two factors at two levels that move against each other are aliased, and no mixture.
is_recipe <- function(x, spans) {
  if (ncol(x) < 2 || ncol(x) == 2 && length(unique(x[, 1])) < 3) {
    return(FALSE)
  }
  sums <- rowSums(x)
  off <- max(abs(sums - stats::median(sums)))
  off <= min(recipe_rounding * stats::median(sums), 0.05 * sort(spans, decreasing = TRUE)[2])
}

# One wrong digit must not turn a mixture into an ordinary model that rests on that digit.
check_not_mistyped <- function(x, rows, call) {
  sums <- rowSums(x)
  total <- usual_total(sums)
  if (total %in% c(1, 100) && mean(abs(sums / total - 1) <= 0.002) >= 0.8) {
    check_recipes(sums, list(components = colnames(x), total = total), rows, call,
      "Correct the amounts, or give {.code mixture = FALSE} if the total was varied on purpose."
    )
  }
  NULL
}

check_recipes <- function(sums, mixture, rows, call, hint = NULL) {
  wrong <- which(abs(sums / mixture$total - 1) > recipe_rounding)
  if (length(wrong) > 0) {
    abort_input(c(
      "The components {.val {mixture$components}} must add up to {mixture$total}.",
      x = "They do not in {listing('row', rows[wrong])}: the sum is
           {format_number(sums[wrong[1]], 7)}{if (length(wrong) > 1) ' in the first'}.",
      i = hint
    ), "mixture", call)
  }
}

# Settings whose components are scaled to their total, which takes out the rounding of a recipe.
as_recipes <- function(x, factors, call, checked = TRUE) {
  mixture <- mixture_of(factors)
  if (!is.null(mixture)) {
    sums <- rowSums(x[, mixture$components, drop = FALSE])
    check_recipes(replace(sums, !checked, NA), mixture, seq_along(sums), call)
    x[, mixture$components] <- x[, mixture$components] * (mixture$total / sums)
  }
  x
}

# The blending terms, each component with each process factor, and the process factors' own terms:
# the models of Kowalski, Cornell and Vining (2000).
mixture_terms <- function(model, factors, call) {
  blended <- is_component(factors)
  terms <- model_terms(if (model %in% mixture_models) "quadratic" else model, factors, call)
  terms <- terms[rowSums(terms[, blended, drop = FALSE] > 1) == 0, , drop = FALSE]
  if (model %in% mixture_models) {
    check_term_count(nrow(terms) + choose(sum(blended), 3), call, max_terms)
    products <- interaction_powers(sum(blended), min(3, sum(blended)))
    pairs <- products[rowSums(products) == 2 & model == "cubic", , drop = FALSE]
    pairs[cbind(seq_len(nrow(pairs)), max.col(pairs, "first"))] <- 2L
    added <- rbind(products[rowSums(products) == 3, , drop = FALSE], pairs)
    wide <- matrix(0L, nrow(added), length(factors))
    wide[, blended] <- added
    terms <- rbind(terms, wide)
  }
  terms
}

# Every component has its linear term. A term that is crossed with all the components is their sum.
scheffe_terms <- function(terms, factors) {
  units <- diag(1L, length(factors))[is_component(factors), , drop = FALSE]
  if (nrow(units) == 0) {
    return(terms)
  }
  terms <- `colnames<-`(unique(rbind(units, terms)), names(factors))
  keys <- function(rows) do.call(paste, asplit(rows, 2))
  crossed <- lapply(asplit(units, 1), function(unit) {
    keys(shift_columns(terms, as.vector(unit))) %in% keys(terms)
  })
  process <- rowSums(terms[, is_component(factors), drop = FALSE]) == 0
  terms[!(process & Reduce(`&`, crossed)), , drop = FALSE]
}

# Which rows of `terms` are a component alone.
is_linear_blend <- function(terms, factors) {
  blended <- is_component(factors)[seq_len(ncol(terms))]
  rowSums(terms) == 1 & rowSums(terms[, blended, drop = FALSE]) == 1
}

# list(powers, term, estimates, root) of the intercept and the terms, or of Scheffe's polynomial.
shown_columns <- function(solution, terms, factors) {
  own <- which(solution$term >= 0)
  shown <- lapply(solution[c("powers", "term", "estimates", "root")], take_rows, own)
  linear <- which(is_linear_blend(terms, factors))
  if (length(linear) > 0) {
    others <- which(shown$term %in% linear)
    shown$estimates[others] <- shown$estimates[others] + shown$estimates[[1]]
    shown$root[others, ] <- shift_columns(shown$root[others, , drop = FALSE], shown$root[1, ])
    shown$powers[1, seq_len(ncol(terms))] <- terms[linear[1], ]
    shown$term[1] <- linear[1]
    names(shown$estimates) <- term_labels(shown$powers, factors, TRUE)
  }
  shown
}

describe_mixture <- function(fit) {
  mixture <- mixture_of(fit$settings$factors)
  if (!is.null(mixture)) {
    paste0(
      "A mixture model: ", toString(mixture$components, 100), " add up to ",
      format_number(mixture$total, 7), "."
    )
  }
}
