#' @export
engine_subspace.cuvette_mcr <- function(model) {
  model$subspace
}

#' @export
component_scores.cuvette_mcr <- function(model, x) {
  engine_predict(model, x)
}

#' @export
component_loadings.cuvette_mcr <- function(model) {
  list(loadings = t(model$spectra))
}

#' @export
row_types.cuvette_mcr <- function(model) {
  c(NextMethod(), list(reconstruction = function(model, x) {
    mixtures(model, engine_predict(model, x))
  }))
}

#' @export
new_rows.cuvette_mcr <- function(model, newdata, call) {
  operands <- term_variables(model$blueprint$terms)
  if (!is_list_of_runs(newdata) || any(names(newdata) %in% operands)) {
    return(NextMethod())
  }
  runs <- matched_runs(newdata, model$blueprint, call)
  x <- do.call(rbind, lapply(runs, `[[`, "x"))
  c(list(x = `rownames<-`(x, NULL)), runs[[1]][c("axis", "units")])
}

mixtures <- function(model, amounts) {
  with_dimnames(multiply(amounts, model$spectra), rownames(amounts), colnames(model$spectra))
}

# The training rows have the amounts of the fit, which may be unimodal.
#' @export
predict.cuvette_mcr <- function(object, newdata = NULL, ..., type = "response") {
  predicted <- NextMethod()
  if (!is.null(newdata)) {
    return(predicted)
  }
  if (type == "reconstruction") mixtures(object, object$amounts) else object$amounts
}

#' @rdname reconstruction
#' @export
residuals.cuvette_mcr <- residuals.cuvette_pca

#' @export
fit_arguments.cuvette_mcr <- function(model, known) {
  arguments <- NextMethod()
  arguments[names(arguments) != "scale"]
}

#' @export
chosen_settings.cuvette_mcr <- function(model) {
  list(ncomp = model$ncomp)
}

#' @export
model_coefficients.cuvette_mcr <- function(model) {
  t(model$spectra)
}

#' @export
model_statistics.cuvette_mcr <- function(model) {
  c(NextMethod(), model[c("lack_of_fit", "least_lack_of_fit", "iterations", "converged")])
}

#' @export
tidy_tables.cuvette_mcr <- function(model) {
  drop_null(list(
    terms = loadings_table, components = mcr_components,
    runs = if (!is.null(model$settings$runs)) mcr_areas
  ))
}

mcr_areas <- function(model) {
  runs <- training_data(model, NULL)$runs
  areas <- t(rowsum(model$amounts, runs))
  new_table(list(
    run = colnames(areas)[col(areas)], component = rownames(areas)[row(areas)],
    area = as.vector(areas)
  ))
}

mcr_row_names <- function(data) {
  places <- places_in_run(nrow(data$x), data[["runs"]])
  data$samples %||% if (is.null(data[["runs"]])) places else paste0(data$runs, ", row ", places)
}

mcr_components <- function(model) {
  new_table(list(
    component = rownames(model$spectra), share = model$shares,
    highest_at = colnames(model$spectra)[max.col(abs(model$spectra), "first")],
    most_in = if (has_data(model)) {
      mcr_row_names(model$data)[max.col(t(model$amounts), "first")]
    } else {
      rep(NA, model$ncomp)
    }
  ))
}

#' @export
headline.cuvette_mcr <- function(x) {
  lack <- function(value) paste0(format_number(round(value, 6), 3), "%")
  runs <- nlevels(x$settings$runs)
  c(
    paste0(
      "Curve resolution with ", counted(x$ncomp, "component"),
      if (is.null(x$settings$given$ncomp)) ", chosen from the singular values",
      ": lack of fit ", lack(x$lack_of_fit)
    ),
    describe_training(x),
    if (isTRUE(x[["above_noise"]] < x$ncomp - known_count(x$settings))) {
      paste0(
        "The singular values show only ", counted(x$above_noise, "component"),
        " above the noise. Further ones fit noise, or split a substance."
      )
    },
    if (runs > 1) paste0("The rows are ", runs, " runs, which share their spectra."),
    paste0("Constraints: ", describe_mcr_constraints(x$settings), "."),
    paste0(
      "Without constraints, the lack of fit would be ", lack(x$least_lack_of_fit), ".",
      if (x$lack_of_fit > 1.5 * x$least_lack_of_fit + 0.1) " So a constraint may not hold."
    ),
    paste0(
      if (x$converged) "Converged" else "NOT CONVERGED", " after ", counted(x$iterations, "sweep"),
      ", from the ", sub("^(samples|variables)$", "purest \\1", x$start),
      if (x$start == "given") " spectra", "."
    ),
    if (x$ncomp > max(1, known_count(x$settings))) {
      "The solution need not be unique: other spectra and amounts may fit as well."
    }
  )
}

describe_mcr_constraints <- function(settings) {
  signs <- settings$nonnegative
  known <- known_count(settings)
  toString(c(
    if (length(signs) > 0) paste("non-negative", paste(signs, collapse = " and ")),
    if (any(settings$unimodal)) "unimodal amounts",
    if (!is.null(settings$closure)) paste("amounts that sum to", format_number(settings$closure)),
    if (known > 0) counted(known, "known spectrum", "known spectra")
  ) %||% "none")
}

#' @export
summary_tables.cuvette_mcr <- function(model) {
  whole <- has_data(model)
  new_summary(
    model,
    components = captioned(
      "Each component's share of the signal, and where it is largest",
      without_empty_columns(mcr_components(model))
    ),
    runs = captioned(
      "The sum of each component's amounts in each run",
      if (whole && !is.null(model$settings$runs)) mcr_areas(model)
    ),
    starts = captioned(
      "From other starts: the cosine with each spectrum, which is 1 if they agree",
      if (whole) other_starts(model)
    ),
    rank = captioned("Singular values", if (whole) rank_table(model)),
    flagged = captioned("Samples furthest beyond a 99% limit", flagged_samples(model))
  )
}

rank_table <- function(model) {
  x <- prepared_input(model, NULL, NULL)$x
  parts <- singular_parts(x, max(most_suggested, model$ncomp) + 1)
  suggested <- suggested_ncomp(utils::head(parts$values, most_suggested + 1), dim(x))
  values <- utils::head(parts$values, max(model$ncomp, suggested) + 5)
  new_table(list(
    ncomp = seq_along(values), singular_value = values,
    lack_of_fit = 100 * sqrt(pmax(0, 1 - cumsum(values^2) / parts$squares)),
    suggested = seq_along(values) == suggested
  ))
}

# Spectra that differ between starts, at the same lack of fit, show that the solution is not unique.
other_starts <- function(model) {
  data <- prepared_input(model, NULL, NULL)
  unit <- function(spectra) spectra / pmax(sqrt(rowSums(spectra^2)), 1e-300)
  other <- unfitted(with_choices_made(model))
  other$settings$given$start <- NULL
  starts <- setdiff(c("variables", "samples"), model$start)
  # Unimodality by component means nothing once the components come in another order.
  if (model$ncomp <= max(1, known_count(model$settings)) || length(other$settings$unimodal) > 1) {
    return(NULL)
  }
  do.call(rbind, lapply(starts, function(start) {
    other$settings$start <- start
    fit <- quietly(engine_fit(other, data))$work
    cosines <- apply(unit(model$spectra) %*% t(unit(t(fit$spectra))), 1, max)
    lack <- 100 * sqrt(fit$history[length(fit$history)] / fit$parts$squares)
    new_table(c(list(start = start, lack_of_fit = lack), as.list(cosines)))
  }))
}
