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
  lengths(lapply(factors, `[[`, "blend")) > 0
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
  some <- x[even_positions(nrow(x), 500), , drop = FALSE]
  amounts <- colSums(some < -1e-9 * max(some)) == 0
  if (sum(amounts) < 2 || !any(some > 0)) {
    return(NULL)
  }
  some <- some[, amounts, drop = FALSE]
  fit <- least_squares_cpp(some / max(some), rep(1, nrow(some)), runtime())
  weights <- replace(numeric(ncol(some)), fit$kept, fit$coefficients)
  main <- weights[which.max(weights * colMeans(some))]
  sets <- list(colnames(some)[which(abs(weights / main - 1) < 0.5)], colnames(some))
  for (own in if (mean(fit$residuals^2) <= recipe_rounding^2) unique(sets)) {
    if (is_recipe(x[, own, drop = FALSE])) {
      return(list(components = own, total = usual_total(rowSums(x[, own]))))
    }
  }
  check_not_mistyped(x[, amounts], rows, call)
}

# Two factors at two levels that move against each other are aliased, and no mixture.
is_recipe <- function(x) {
  if (ncol(x) < 2 || ncol(x) == 2 && length(unique(x[, 1])) < 3) {
    return(FALSE)
  }
  sums <- rowSums(x)
  spans <- apply(x, 2, max) - apply(x, 2, min)
  off <- max(abs(sums - stats::median(sums)))
  off <= min(recipe_rounding * stats::median(sums), 0.05 * sort(spans, decreasing = TRUE)[2])
}

# One wrong digit must not turn a mixture into an ordinary model that rests on that digit.
check_not_mistyped <- function(x, rows, call) {
  sums <- rowSums(x)
  total <- Find(function(total) {
    off <- abs(sums / total - 1)
    rounded <- off <= recipe_rounding
    mean(off <= 0.002) >= 0.8 || mean(rounded) >= 0.8 && is_recipe(x[rounded, , drop = FALSE])
  }, c(1, 100))
  if (!is.null(total)) {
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

# Every component has its linear term. A term that is crossed with all the components is their sum.
scheffe_terms <- function(terms, factors) {
  if (!any(is_component(factors))) {
    return(terms)
  }
  units <- diag(1L, length(factors))[is_component(factors), , drop = FALSE]
  terms <- `colnames<-`(unique(rbind(units, terms)), names(factors))
  terms[!is_sum_of_blends(terms, terms, is_component(factors)), , drop = FALSE]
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
