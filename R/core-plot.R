#' Plot a model or result
#'
#' `plot()` draws a figure of a model or of another result. `autoplot()` returns the same figure
#' without drawing it. It is a ggplot, so you can add titles or a theme with `+`, and save it with
#' [ggplot2::ggsave()].
#'
#' @section Predicted against measured:
#' The plot `"predicted"` has a square panel for the training samples, one for the same samples
#' under cross-validation if the model was tuned, and one for `newdata` if you give it. The heading
#' of each panel states its error: the RMSEC, the RMSECV or the RMSEP. Up to three samples whose
#' error is more than 2.5 times that figure are named, unless you give `labels = FALSE`.
#'
#' @section Loadings, coefficients, VIP and contributions:
#' The values of a spectrum are drawn as a line along its axis, and the line is broken where a
#' region was cut out. Other variables are drawn as bars, which are named and sorted. Of more than
#' 30 such variables the plot shows the largest, and its caption says so. [tidy()][generics::tidy]
#' gives all the values.
#'
#' The title of the axis comes from the unit that [read_spectra()] found, or from column names such
#' as `"900 nm"`. If your data hold no unit, add the title with [ggplot2::labs()].
#'
#' @section Influence:
#' The plot `"influence"` shows each sample's Q, its distance from the model, against its
#' Hotelling's T², its distance from the center within the model. Dashed lines mark the limits, and
#' the samples furthest beyond them are named. The samples of `newdata` are drawn as crosses among
#' the training samples. The axes are logarithmic if a sample is more than 5 times beyond a limit.
#' Give `log = TRUE` or `log = FALSE` to choose for yourself. If the components describe the samples
#' fully, so that Q is 0, the plot shows T² against the number of the sample.
#'
#' @param object,x A model or another result of this package.
#' @param type String: the plot to draw. The help page of the function that made `object` lists its
#'   types, and the first of them is the default.
#' @param ... Arguments of that type of plot, such as `newdata`, `components`, `color` or `labels`.
#' @param colour Another spelling of `color`, for the plots that take it.
#' @returns A ggplot. `plot()` returns it invisibly.
#' @examples
#' fit <- fit_pls(fat ~ spectra, meat, prep = prep_snv())
#' plot(fit, type = "predicted")
#' autoplot(fit, type = "coefficients") + ggplot2::labs(x = "Wavelength (nm)")
#' @export
autoplot.cuvette_model <- function(object, type = NULL, ..., colour) {
  if (!missing(colour)) {
    return(autoplot(object, type, ..., color = {{ colour }}))
  }
  object <- open_stored(object)
  types <- plot_types(object)
  type <- check_choice(type %||% names(types)[1], names(types), "type")
  check_plot_arguments(names(formals(types[[type]]))[-1], type, ...names(), ...length())
  finish_plot(types[[type]](object, ...))
}

check_plot_arguments <- function(known, type, given, count, call = rlang::caller_env()) {
  given <- given[!is.na(given) & given != ""]
  unknown <- given[is.na(pmatch(given, known))]
  if (length(unknown) > 0 || count > length(known)) {
    abort_input(c(
      if (length(unknown) > 0) "Unknown {listing('argument', unknown)}." else "Too many arguments.",
      i = "The plot {.val {type}} takes {if (length(known) == 0) 'none' else toString(known)}."
    ), "argument", call)
  }
}

#' @export
autoplot.cuvette_result <- autoplot.cuvette_model

#' @rdname autoplot.cuvette_model
#' @export
plot.cuvette_model <- function(x, type = NULL, ...) {
  invisible(print(autoplot(x, type = type, ...)))
}

#' @export
plot.cuvette_result <- plot.cuvette_model

# A named list of function(object, ...), the default first. Each must work with no argument but
# the object, since reports draw them all; leave out those that do not apply to it.
# Methods give the types of their kind; those that models share are added here, unless the method
# gives NULL under their name.
plot_types <- function(object) {
  of_kind <- function(object) UseMethod("plot_types")
  types <- c(of_kind(object), if (inherits(object, "cuvette_model")) shared_plot_types(object))
  types <- c(if (!is.null(field(object, "transfer"))) list(transfer = plot_transfer), types)
  drop_null(types[!duplicated(names(types))])
}

#' @export
plot_types.default <- function(object) {
  list()
}

shared_plot_types <- function(object) {
  latent <- list(
    scores = plot_latent_scores, loadings = plot_loadings, influence = plot_influence,
    residuals = plot_residuals, contributions = plot_contributions,
    loading_map = if (has_loading_pair(object)) plot_loading_map
  )
  effects <- list(importance = plot_importance, dependence = plot_dependence)
  c(
    if (has_response(object)) response_plot_types(object),
    if (has_trait(object, "latent")) latent,
    if (has_response(object)) latent[c("influence", if (has_numbers(object)) "residuals")],
    if (has_numbers(object)) effects,
    if (has_classes(object)) class_plot_types(object)
  )
}

response_plot_types <- function(object) {
  coefficients <- function(object) {
    slopes <- coefficient_matrix(object)[-1, , drop = FALSE]
    label <- "Regression coefficient"
    # Those of two classes mirror each other.
    if (has_classes(object) && ncol(slopes) == 2) {
      label <- paste("Coefficient toward", shorten(colnames(slopes)[2]))
      slopes <- slopes[, 2, drop = FALSE]
    }
    # A long bar may belong to a variable in small units, and not to an important one.
    plot_by_variable(slopes, label, 0, object) +
      ggplot2::labs(subtitle = if (!is_spectrum(object)) "Per unit of each variable")
  }
  curve <- object[["validation"]]
  searched <- sum(names(object$chosen) %in% names(curve))
  list(
    validation = if (searched <= 1 && NROW(curve) > 1) plot_tuning_curve,
    predicted = plot_fitted, coefficients = if (has_trait(object, "linear")) coefficients
  )
}

# One or two of `ncomp` components to draw; by default the first.
check_components <- function(components, ncomp) {
  components <- components %||% seq_len(min(2, ncomp))
  if (!is.numeric(components) || !length(components) %in% 1:2 || !all(components %in% 1:ncomp)) {
    abort_argument(components, paste("one or two numbers from 1 to", ncomp), "components", NULL)
  }
  components
}

# list(values, label) for the quosure of `color`, which takes a value for each of `rows`, or the
# name of a column of `table`; or NULL.
evaluate_color <- function(color, table, rows, x = NULL) {
  found <- evaluate_column(color, table, "color", NULL, x)
  values <- found$values
  if (is.null(values)) {
    return(NULL)
  }
  if (!is.atomic(values) || length(values) != rows) {
    expected <- paste("a column's name, or a value for each of", rows, "samples")
    abort_argument(values, expected, "color", NULL)
  }
  list(values = if (is.numeric(values)) values else as.factor(values), label = found$column)
}
