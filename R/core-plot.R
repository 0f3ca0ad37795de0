#' Plot a model or result
#'
#' `autoplot()` returns a ggplot, which you can change with `+`, and `plot()` draws it.
#'
#' @param object,x A model or another result of this package.
#' @param type String: which plot. The help page of the function that made `object` lists the
#'   types, and the first is the default.
#' @param ... Arguments of that type of plot.
#' @returns A ggplot; invisibly, for `plot()`.
#' @examples
#' fit <- fit_pls(fat ~ spectra, meat, prep = prep_snv())
#' plot(fit)
#' autoplot(fit, type = "coefficients") + ggplot2::labs(x = "Wavelength (nm)")
#' @export
autoplot.cuvette_model <- function(object, type = NULL, ...) {
  object <- open_stored(object)
  types <- plot_types(object)
  type <- check_choice(type %||% names(types)[1], names(types), "type")
  check_plot_arguments(names(formals(types[[type]]))[-1], type, ...names(), ...length())
  types[[type]](object, ...) + theme_cuvette()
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
    label <- "Coefficient"
    # Those of two classes mirror each other.
    if (has_classes(object) && ncol(slopes) == 2) {
      label <- paste("Coefficient toward", shorten(colnames(slopes)[2]))
      slopes <- slopes[, 2, drop = FALSE]
    }
    plot_by_variable(slopes, label, 0, object)
  }
  curve <- object[["validation"]]
  searched <- sum(names(object$chosen) %in% names(curve))
  list(
    validation = if (searched <= 1 && NROW(curve) > 1) plot_tuning_curve,
    predicted = plot_fitted, coefficients = if (has_trait(object, "linear")) coefficients
  )
}

# Added last, and not complete, so that a plot's own theme() settings would be lost only where
# they name the same element.
theme_cuvette <- function() {
  line <- ggplot2::element_line
  ggplot2::theme(
    panel.background = ggplot2::element_rect(fill = "white", color = NA),
    panel.border = ggplot2::element_rect(fill = NA, color = "gray75"),
    panel.grid = line(color = "gray93"),
    panel.grid.minor = ggplot2::element_blank(),
    axis.ticks = line(color = "gray75"),
    legend.key = ggplot2::element_blank(),
    strip.background = ggplot2::element_rect(fill = "gray93", color = NA),
    plot.title.position = "plot"
  )
}

# Okabe and Ito's colors, which stay apart under the common kinds of color blindness.
palette_colors <- c(
  "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"
)
main_color <- palette_colors[1]
accent_color <- palette_colors[2]
guide_color <- "gray45"

# Colors follow the levels, used or not, so that a group looks the same in every plot.
group_colors <- function(levels) {
  n <- length(levels)
  colors <- if (n <= 8) palette_colors[seq_len(n)] else grDevices::hcl.colors(n + 1)[-(n + 1)]
  stats::setNames(colors, levels)
}

# The color (or fill) scale for a vector that a plot maps to it.
scale_groups <- function(values, aesthetics = "color") {
  if (is.numeric(values)) {
    return(ggplot2::scale_color_viridis_c(aesthetics = aesthetics, end = 0.92))
  }
  if (length(values) == 0) {
    return(NULL)
  }
  ggplot2::scale_color_manual(
    values = group_colors(levels(as.factor(values))), labels = shorten, aesthetics = aesthetics
  )
}

# Points that get smaller and fainter as they get more.
geom_samples <- function(n, mapping = NULL, ...) {
  color <- if (!"colour" %in% names(mapping)) list(color = main_color)
  style <- list(size = if (n > 1000) 0.7 else 1.7, alpha = if (n > 1000) 0.45 else 0.8)
  do.call(ggplot2::geom_point, c(list(mapping, na.rm = TRUE, ...), color, style))
}

# Labels that keep clear of each other and of their points; crowded ones are left out.
geom_labels <- function(mapping, data = NULL, ...) {
  ggrepel::geom_text_repel(
    mapping, data, ...,
    size = 3, seed = 1, max.time = 0.3, show.legend = FALSE, na.rm = TRUE
  )
}

geom_guide <- function(geom, ...) {
  geom(..., color = guide_color, linetype = "dashed")
}

scale_x_counts <- function() {
  ggplot2::scale_x_continuous(breaks = whole_breaks)
}

whole_breaks <- function(limits) {
  unique(round(pretty(limits)))
}

# A line with points, through a value for each of `n` counts.
geom_by_count <- function(n) {
  list(
    if (n > 1) ggplot2::geom_line(color = main_color),
    ggplot2::geom_point(color = main_color),
    scale_x_counts()
  )
}

# Panels by a column of the plot's data, if it has more than one value.
facet_if_several <- function(values, column, ...) {
  if (length(unique(values)) > 1) {
    ggplot2::facet_wrap(column, labeller = ggplot2::as_labeller(shorten), ...)
  }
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
