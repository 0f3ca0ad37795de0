#' @export
predict_rows.cuvette_svr <- function(model, x) {
  standardized <- svr_predict_cpp(
    x, model$support_vectors, model$beta, model$bias, model$gamma, runtime("Predicting")
  )
  matrix(model$y_center + model$y_scale * standardized)
}

#' @export
chosen_settings.cuvette_svr <- function(model) {
  unclass(model)[svr_settings]
}

#' @export
diagnose_rows.cuvette_svr <- function(model, x, training, level) {
  usual <- training_distances(model)
  distance <- usual
  if (!training) {
    known <- rbind(model$support_vectors, model$landmarks)
    distance <- nearest_distances_cpp(x, known, integer(), integer(), runtime())
  }
  # A training sample has no distance if all those rows are its replicates.
  usual <- usual[is.finite(usual)]
  share <- min(1, level * (length(usual) + 1) / length(usual))
  limit <- if (length(usual) > 0) stats::quantile(usual, share, type = 1, names = FALSE) else Inf
  list(
    .distance = distance, .distance_limit = rep(limit, nrow(x)), .outlier = logical(nrow(x)),
    .extrapolation = is.finite(distance) & distance > limit
  )
}

# From each training sample to the nearest support vector or landmark that is not its replicate.
training_distances <- function(model) {
  if (!is.null(model[["training_distances"]])) {
    return(model[["training_distances"]])
  }
  group <- replicate_groups(model$data)
  x <- apply_prep(model$prep, model$data$x)
  rows <- c(model$support, landmark_rows(model$data$y, model$support))
  nearest_distances_cpp(x, x[rows, , drop = FALSE], group, group[rows], runtime())
}

# Support vectors can be few, or all in one corner. These other rows, spread over the response,
# mark out the rest of the data, at a size that a stripped model can keep.
landmark_rows <- function(y, support) {
  others <- setdiff(order(y), support)
  others[even_positions(length(others), 32)]
}

#' @export
strip_model.cuvette_svr <- function(model) {
  model <- NextMethod()
  model$training_distances <- sort(training_distances(model))
  model
}

# The change in the prediction per standard deviation of each variable: a row for each of up to
# 200 support vectors.
svr_slopes <- function(model) {
  count <- length(model$beta)
  if (count == 0) {
    return(matrix(0, 1, ncol(model$support_vectors)))
  }
  columns <- column_moments_cpp(model$support_vectors, runtime())
  centers <- standardize_cpp(
    model$support_vectors, columns$mean, rep(1, length(columns$mean)), runtime()
  )
  at <- centers[even_positions(count, 200), , drop = FALSE]
  squared <- outer(rowSums(centers^2), rowSums(at^2), "+") - 2 * multiply(centers, at, "ab'")
  terms <- model$beta * exp(-model$gamma * pmax(squared, 0))
  gradient <- 2 * model$gamma * (multiply(terms, centers, "a'b") - colSums(terms) * at)
  gradient * rep(model$y_scale * columns$sd, each = nrow(at))
}

#' @export
tidy.cuvette_svr <- function(x, ...) {
  check_model(x)
  slopes <- svr_slopes(x)
  new_table(list(
    term = variable_names(x$support_vectors), effect = colMeans(slopes),
    importance = sqrt(colMeans(slopes^2))
  ))
}

#' @export
headline.cuvette_svr <- function(x) {
  values <- paste(svr_settings, format_number(unlist(chosen_settings(x)), 3))
  c(
    paste0("SVR model of ", describe_response(x), " with ", toString(values)),
    describe_search(x),
    describe_training(x),
    if (length(x$beta) == 0) {
      "The model is a constant: it has no support vectors."
    } else {
      paste0(counted(length(x$beta), "support vector"), ".")
    },
    describe_training_error(x)
  )
}

describe_search <- function(model) {
  if (is.null(model[["search"]])) {
    return(NULL)
  }
  edges <- svr_edges(model)
  c(
    paste0(
      "Chosen by ", format(model$settings$search),
      if (model$search_rows < model$samples) {
        paste(", on a subsample of", counted(model$search_rows, "row"))
      },
      ": ", toString(tuned_svr_settings(model)), "."
    ),
    if (length(edges) > 0) paste0("At the edge of the search range: ", toString(edges), ".")
  )
}

#' @export
summary.cuvette_svr <- function(object, ...) {
  terms <- tidy(object)
  tuned <- svr_settings %in% tuned_svr_settings(object)
  settings <- list(setting = svr_settings, value = unlist(chosen_settings(object)))
  if (any(tuned)) {
    settings$searched_from <- ifelse(tuned, object$search_ranges[, 1], NA)
    settings$searched_to <- ifelse(tuned, object$search_ranges[, 2], NA)
  }
  new_summary(
    object,
    training = captioned_training_errors(object),
    settings = captioned("Settings", new_table(settings)),
    variables = captioned(
      "Most important variables", utils::head(terms[order(-terms$importance), ], 15)
    )
  )
}
