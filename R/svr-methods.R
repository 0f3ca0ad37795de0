#' @export
engine_predict.cuvette_svr <- function(model, x) {
  standardized <- if (has_linear_kernel(model)) {
    model$bias + multiply(x, cbind(model$slopes))
  } else {
    svr_predict_cpp(
      x, model$support_vectors, model$beta, model$bias, model$gamma, runtime("Predicting")
    )
  }
  matrix(model$y_center + model$y_scale * standardized)
}

#' @export
chosen_settings.cuvette_svr <- function(model) {
  unclass(model)[kernel_settings(model)]
}

#' @export
chosen_settings.cuvette_svm <- chosen_settings.cuvette_svr

#' @export
diagnose_rows.cuvette_svr <- function(model, data, training, level) {
  distance <- if (training) {
    training_distances(model, data)
  } else {
    known <- rbind(model$support_vectors, model$landmarks)
    nearest_distances_cpp(data$x, known, integer(), integer(), runtime())
  }
  limits <- if (training) own_limits(model) else part_of(model, "limits")
  limit <- at_level(limits$distance, level)
  list(
    .distance = distance, .distance_limit = rep(limit, length(distance)),
    .extrapolation = is.finite(distance) & distance > limit
  )
}

# From each training sample to the nearest support vector or landmark that is not its replicate.
training_distances <- function(model, data) {
  group <- replicate_groups(model$data)
  rows <- c(model$support, landmark_rows(outcome_targets(model$outcome, data$y), model$support))
  nearest_distances_cpp(data$x, data$x[rows, , drop = FALSE], group, group[rows], runtime())
}

#' @export
own_limits.cuvette_svr <- function(model) {
  distances <- training_distances(model, prepared_input(model, NULL))
  # A training sample has no distance if all those rows are its replicates.
  known <- is.finite(distances)
  groups <- replicate_groups(model$data)
  squares <- if (any(known)) distance_quantiles(distances[known]^2, groups[known])
  list(distance = sqrt(squares %||% rep(Inf, length(stored_levels))))
}

# Support vectors can be few, or all in one corner. These other rows, spread over the response,
# mark out the rest of the data, at a size that a stripped model can keep.
landmark_rows <- function(y, support) {
  others <- setdiff(order(y), support)
  others[even_positions(length(others), 32)]
}

# The change in a sum of kernels with the weights `beta`, per standard deviation of each variable: a
# row for each of up to `most` of its support vectors.
kernel_slopes <- function(model, beta, most = 200) {
  used <- which(beta != 0)
  if (length(used) == 0) {
    return(matrix(0, 1, ncol(model$support_vectors)))
  }
  columns <- column_moments_cpp(model$support_vectors, runtime())
  if (has_linear_kernel(model)) {
    return(t(model$slopes * columns$sd))
  }
  centers <- shift_columns(take_rows(model$support_vectors, used), -columns$mean)
  at <- centers[even_positions(length(used), most), , drop = FALSE]
  squared <- outer(rowSums(centers^2), rowSums(at^2), "+") - 2 * multiply(centers, at, "ab'")
  terms <- beta[used] * exp(-model$gamma * pmax(squared, 0))
  gradient <- 2 * model$gamma * (multiply(terms, centers, "a'b") - colSums(terms) * at)
  scale_columns(gradient, columns$sd)
}

#' @export
tidy_tables.cuvette_svr <- function(model) {
  list(terms = function(model) {
    slopes <- model$y_scale * kernel_slopes(model, model$beta)
    new_table(list(
      term = variable_names(model$support_vectors), effect = colMeans(slopes),
      importance = sqrt(colMeans(slopes^2))
    ))
  })
}

#' @export
model_coefficients.cuvette_svr <- function(model) {
  if (has_linear_kernel(model)) {
    own <- list(
      intercept = model$y_center + model$y_scale * model$bias,
      slopes = cbind(model$y_scale * model$slopes)
    )
    return(coefficient_matrix(model, own, variable_names(model$support_vectors))[, 1])
  }
  c("(Bias)" = model$bias, stats::setNames(model$beta, model$support))
}

#' @export
headline.cuvette_svr <- function(x) {
  values <- toString(paste(kernel_settings(x), format_number(unlist(chosen_settings(x)), 3)))
  name <- paste0(if (has_linear_kernel(x)) "Linear ", toupper(model_kind(x)))
  model_headline(x, paste(name, "model of", describe_response(x), "with", values), c(
    if (!is.null(x[["search"]])) {
      paste0(
        "Chosen by ", format(x$settings$search),
        if (x$search_rows < x$samples) paste(", on a subsample of", counted(x$search_rows, "row")),
        ": ", toString(tuned_svr_settings(x)), "."
      )
    },
    if (length(x$support) == 0) {
      "The model is a constant: it has no support vectors."
    } else {
      paste0(counted(length(x$support), "support vector"), ".")
    }
  ))
}

#' @export
headline.cuvette_svm <- headline.cuvette_svr

#' @export
summary_tables.cuvette_svr <- function(model) {
  terms <- tidy(model)
  tuned <- kernel_settings(model) %in% tuned_svr_settings(model)
  settings <- list(setting = kernel_settings(model), value = unlist(chosen_settings(model)))
  if (any(tuned)) {
    settings$searched_from <- ifelse(tuned, model$search_ranges[, 1], NA)
    settings$searched_to <- ifelse(tuned, model$search_ranges[, 2], NA)
  }
  model_summary(
    model,
    settings = captioned("Settings", new_table(settings)),
    variables = captioned(
      "Most important variables", utils::head(terms[order(-terms$importance), ], 15)
    )
  )
}

#' @export
summary_tables.cuvette_svm <- summary_tables.cuvette_svr
