# Canonical analysis: the shape of a second-order surface, and its stationary point.

# An eigenvalue under this share of the largest makes a near ridge.
ridge_share <- 0.05

# NULL unless the model is of second order, with a square, and has one shape in all categories.
# `scale` is the size of the response.
canonical_analysis <- function(fit, factors, scale) {
  numeric <- !is_categorical(factors)
  powers <- fit$solution$powers
  degree <- rowSums(powers[, numeric, drop = FALSE])
  mixed <- degree > 0 & rowSums(powers[, !numeric, drop = FALSE]) > 0
  curved <- max(degree) == 2 && any(powers[, numeric] == 2)
  if (!curved || any(mixed) || any(is_component(factors))) {
    return(NULL)
  }
  covariate <- numeric & is_covariate(factors)
  if (any(powers[degree == 2, covariate] > 0)) {
    return(NULL)
  }
  active <- numeric & !covariate & colSums(powers) > 0
  powers <- powers[, active, drop = FALSE]
  estimates <- fit$solution$estimates
  # The second derivatives of b z^p are b (p p' - diag(p)).
  second <- powers * estimates * (degree == 2)
  hessian <- crossprod(second, powers) - diag(colSums(second), sum(active))
  form <- canonical_form_cpp(colSums(powers * estimates * (degree == 1)), hessian / 2, scale)
  z <- code_settings(t(middle_settings(fit, factors)), factors)
  z[active] <- form$stationary
  z[is.nan(z)] <- NA
  inside <- isFALSE(is_outside(z, fit$region, factors))
  near_ridge <- min(abs(form$values)) <= ridge_share * max(abs(form$values))
  names <- names(factors)[active]
  list(
    kind = surface_kind(response_direction(fit) * form$values, near_ridge && !inside),
    stationary = decode_settings(z, factors)[1, ][active],
    coded = stats::setNames(z[active], names),
    predicted = outcome_values(fit$outcome, surface_at(fit, z, factors)),
    inside = inside, near_ridge = near_ridge, eigenvalues = form$values,
    eigenvectors = structure(form$vectors, dimnames = list(names, NULL))
  )
}

# -1 if the response falls as the polynomial rises.
response_direction <- function(fit) {
  if (isTRUE(fit$outcome[["power"]] < 0)) -1 else 1
}

surface_kind <- function(eigenvalues, rising_ridge) {
  if (rising_ridge || any(eigenvalues == 0)) {
    return("ridge")
  }
  if (all(eigenvalues < 0)) "maximum" else if (all(eigenvalues > 0)) "minimum" else "saddle"
}

describe_canonical <- function(fit) {
  found <- fit$canonical
  if (is.null(found)) {
    return(NULL)
  }
  advice <- r_advice(
    "find_optimum() gives the best settings within the studied region.",
    "The best settings within the studied region lie on its boundary."
  )
  if (anyNA(found$stationary)) {
    return(c("The surface is a sloping ridge, with no stationary point.", advice))
  }
  c(
    paste0(
      "The surface has a ", found$kind,
      switch(found$kind, ridge = " with a stationary value", saddle = " point with a value"),
      " of ", format_number(found$predicted), " at ",
      describe_settings(found$stationary, fit$settings$factors[names(found$stationary)]), ", ",
      if (found$inside) "inside" else "outside", " the studied region."
    ),
    if (found$near_ridge && found$kind != "ridge") {
      "It is nearly a ridge: settings along its flattest axis give almost the same response."
    },
    if (!found$inside || found$kind == "saddle") advice
  )
}

canonical_table <- function(fit) {
  found <- fit$canonical
  if (!is.null(found)) {
    axes <- matrix_columns(t(found$eigenvectors))
    new_table(c(list(eigenvalue = found$eigenvalues), axes))
  }
}
