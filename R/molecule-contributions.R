#' Show what each functional group adds to a property
#'
#' For a linear model of structures, gives the change in the property for each further group of a
#' kind. With `smiles`, it splits the prediction for each molecule into the parts of its groups.
#'
#' A contribution holds with the other predictors fixed, and among those is the logarithm of the
#' weight. So it is what a group adds beyond its weight. That of a group which few compounds have
#' is uncertain, and PLS shrinks it toward zero.
#'
#' @param fit A model from [fit_pls()] or [fit_pcr()] with one numeric response and no `prep` or
#'   `transform`, fitted to SMILES (see [group_predictors()]) or to the table of [count_groups()].
#' @param smiles Character vector of SMILES strings, or `NULL`. It needs a model that was fitted to
#'   SMILES alone.
#' @returns A data frame of class `cuvette_group_contributions`. Without `smiles` it has a row for
#'   each group: the `term`, its `contribution` in the units of the response, and the number of
#'   training `compounds` that have it. With `smiles` it has, for each `molecule`, the `term`,
#'   `count` and `contribution` of each of its groups, and a row for the intercept and weight; these
#'   add up to the prediction.
#'
#' Plot type: `"contributions"`, which takes `most`, the number of groups to show.
#' @family molecules
#' @examples
#' fit <- fit_pls(flash_point ~ smiles, flash_points)
#' plot(group_contributions(fit))
#' group_contributions(fit, c(aspirin = "CC(=O)Oc1ccccc1C(=O)O"))
#' @export
group_contributions <- function(fit, smiles = NULL) {
  call <- rlang::current_env()
  model <- open_model(fit)
  codes <- label_codes(model$blueprint$columns)
  plain <- has_trait(model, "linear") && has_numbers(model) && length(model$outcome$names) == 1 &&
    length(model$settings$prep) + length(model[["lambda"]]) == 0
  if (!plain || all(is.na(codes))) {
    abort_input(
      "{.arg fit} must be a linear model of one numeric response on SMILES or group counts, without
       {.arg prep} or {.arg transform}.", "argument"
    )
  }
  slopes <- unname(stats::coef(model))
  table <- if (is.null(smiles)) {
    contributions_by_group(model, codes, slopes[-1])
  } else {
    contributions_by_molecule(model, check_smiles(smiles), codes, slopes, call)
  }
  classes <- c("cuvette_group_contributions", "cuvette_result", "data.frame")
  structure(table, response = model$outcome$names, class = classes)
}

contributions_by_group <- function(model, codes, slopes) {
  compounds <- if (has_data(model)) colSums(model$data$x != 0) else NA * slopes
  kept <- which(!is.na(codes) & !compounds %in% 0)
  kept <- kept[order(-slopes[kept])]
  new_table(list(
    term = group_labels(codes[kept]), contribution = slopes[kept],
    compounds = as.integer(compounds[kept])
  ))
}

contributions_by_molecule <- function(model, smiles, codes, slopes, call) {
  terms <- model$blueprint$terms
  if (length(terms$labels) != 1 || is.null(terms[["molecules"]])) {
    abort_input("{.arg smiles} needs a model that was fitted to SMILES alone.", "argument", call)
  }
  x <- new_rows(model, smiles, call)$x
  labels <- molecule_labels(list(smiles = as.vector(smiles), name = names(smiles)))
  weight <- is.na(codes)
  counts <- t(cbind(1, x[, !weight, drop = FALSE]))
  parts <- counts * slopes[c(TRUE, !weight)]
  parts[1, ] <- parts[1, ] + x[, weight] * slopes[-1][weight]
  shown <- counts > 0 & !is.na(parts)
  new_table(list(
    molecule = distinct_labels(labels)[col(counts)[shown]],
    term = c("Intercept and weight", group_labels(codes[!weight]))[row(counts)[shown]],
    count = replace(counts, row(counts) == 1, NA)[shown], contribution = parts[shown]
  ))
}

#' @export
headline.cuvette_group_contributions <- function(x) {
  paste0("Contributions of functional groups to ", attr(x, "response") %||% "the response")
}

#' @export
headline_table.cuvette_group_contributions <- function(x) {
  as.data.frame(x)
}

#' @export
summary.cuvette_group_contributions <- function(object, ...) {
  check_no_dots(...)
  new_summary(object, contributions = captioned("Contributions", as.data.frame(object)))
}

#' @export
plot_types.cuvette_group_contributions <- function(object) {
  list(contributions = plot_group_contributions)
}

plot_group_contributions <- function(object, most = 30) {
  most <- check_count(most, call = NULL)
  table <- as.data.frame(object)
  by_molecule <- !is.null(table[["molecule"]])
  if (by_molecule) {
    table <- table[!is.na(table$count), ]
    table$molecule <- in_given_order(table$molecule)
  }
  ranked <- unique(table$term[order(-abs(table$contribution))])
  table <- table[table$term %in% utils::head(ranked, most), ]
  table$term <- stats::reorder(table$term, table$contribution)
  ggplot2::ggplot(table, ggplot2::aes(.data$contribution, .data$term)) +
    ggplot2::geom_col(fill = main_color, width = 0.7) +
    geom_guide(ggplot2::geom_vline, xintercept = 0) +
    (if (by_molecule) ggplot2::facet_wrap("molecule", labeller = ggplot2::as_labeller(shorten))) +
    room_for_names(nlevels(table$term)) +
    ggplot2::labs(
      x = paste("Contribution to", attr(object, "response"), if (!by_molecule) "per group"),
      y = NULL, subtitle = "Beyond the effect of weight",
      caption = if (length(ranked) > most) paste("The largest", most, "of", length(ranked))
    )
}
