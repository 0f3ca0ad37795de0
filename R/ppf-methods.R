#' @export
predict_rows.cuvette_ppf <- function(model, x) {
  squares <- class_distances_cpp(model$rule, pca_scores(model$pca, x), runtime())
  weights <- exp((squares[lowest_cells(squares)] - squares) / 2)
  weights / rowSums(weights)
}

#' @export
chosen_settings.cuvette_ppf <- function(model) {
  list(ncomp = model$ncomp)
}

#' @export
diagnose_rows.cuvette_ppf <- function(model, x, training, level) {
  scores <- pca_scores(model$pca, x)
  squares <- class_distances_cpp(model$rule, scores, runtime())
  nearest <- lowest_cells(squares)
  distance <- sqrt(squares[nearest])
  limit <- class_limits(model, training, level)[nearest[, 2]]
  axes <- model$axes[, seq_len(min(2, ncol(model$axes))), drop = FALSE]
  measures <- latent_measures(scores, latent_q(model$pca, x, scores), model$spread, training, level)
  measures$.outlier <- distance > limit | (measures$.q > measures$.q_limit) %in% TRUE
  c(
    matrix_columns(`colnames<-`(multiply(scores, axes), colnames(axes)), "."),
    list(.distance = distance, .distance_limit = limit), measures
  )
}

# The Mahalanobis distance from the mean of each class that `level` of its members stay within.
# A new sample follows Hotelling's distribution. A training sample has drawn the mean and the
# scatter toward itself, and follows a beta distribution.
class_limits <- function(model, training, level) {
  counts <- model$rule$counts
  freedom <- sum(counts) - length(counts)
  a <- model$ncomp
  squares <- if (training) {
    (1 - 1 / counts) * freedom * stats::qbeta(level, a / 2, (freedom - a) / 2)
  } else {
    # Replicates count once, as in q_limit().
    share <- min(1, max(model$spread$groups, length(counts) + 2 * (a + 1)) / sum(counts))
    left <- share * sum(counts) - length(counts) - a + 1
    (share + 1 / counts) * a * freedom / left * stats::qf(level, a, left)
  }
  sqrt(squares) + 1e-6
}

#' @export
strip_model.cuvette_ppf <- function(model) {
  model$scores <- NULL
  model
}

#' @export
tidy.cuvette_ppf <- function(x, ...) {
  check_model(x)
  x$classes
}

ppf_name <- function(model) {
  c(pca = "PPF_PCA", eigen = "PPF_Eig")[[model$settings$method]]
}

#' @export
headline.cuvette_ppf <- function(x) {
  order <- shorten(x$classes$class[order(x$classes$center)])
  shown <- cumsum(nchar(order) + 2) <= 240 | seq_along(order) == length(order)
  order <- append(order[shown], if (!all(shown)) paste0("(", sum(!shown), " more)"), sum(shown) - 1)
  c(
    paste0(
      ppf_name(x), " projection of ", describe_response(x), " from ", counted(x$ncomp, "PCA score"),
      if (is.null(x$settings$ncomp)) ", chosen by cross-validation"
    ),
    paste0("Along the first axis: ", toString(order), "."),
    paste0(
      "It contributes ", format_percent(x$contribution[1]), ", with a between-class spread of ",
      format_number(x$between_spread[1]), " and a Fisher ratio of ",
      format_number(x$fisher_ratio[1]), "."
    ),
    describe_training(x),
    describe_training_error(x)
  )
}

#' @export
summary.cuvette_ppf <- function(object, ...) {
  check_model(object)
  axes <- c(
    list(axis = seq_along(object$contribution)),
    object[c("contribution", "between_spread", "fisher_ratio")]
  )
  new_summary(
    object,
    classes = captioned("Classes on the first axis", object$classes),
    axes = captioned("Axes", new_table(axes)),
    distances = captioned("Distances between classes on the first axis", object$distances),
    validation = captioned("Cross-validation by number of scores", object[["validation"]])
  )
}
