# `scaling` has the `center` and `factor` of the inputs.
network_outputs <- function(scaling, x, weights, hidden, design) {
  mlp_predict_cpp(x, scaling$center, scaling$factor, weights, hidden, design, runtime())
}

#' @export
predict_rows.cuvette_mlp <- function(model, x) {
  outputs <- network_outputs(model, x, model$weights, model$hidden, mlp_design(model))
  outputs * rep(model$y_scale, each = nrow(x)) + rep(unname(model$y_center), each = nrow(x))
}

#' @export
chosen_settings.cuvette_mlp <- function(model) {
  list(hidden = model$hidden, decay = model$decay)
}

# What the flags need to know of the training inputs.
input_domain <- function(problem) {
  extent <- mlp_extent_cpp(problem$x, problem$center, problem$factor)
  list(
    variables = variable_names(problem$x), low = extent$low, high = extent$high,
    mean = mean(extent$squares), variance = stats::var(extent$squares)
  )
}

#' @export
diagnose_rows.cuvette_mlp <- function(model, x, training, level) {
  domain <- model$domain
  z <- standardize_cpp(x, model$center, model$factor, runtime())
  distance <- sqrt(rowSums(z^2) / ncol(z))
  # In a two-level design all samples are equally far out, and the variance is zero.
  df <- min(2 * domain$mean^2 / domain$variance, 1000)
  limit <- sqrt(domain$mean * stats::qchisq(level, df) / df / ncol(z))
  off_middle <- abs(t(z) - (domain$low + domain$high) / 2)
  outside <- colSums(off_middle > domain$high - domain$low) > 0
  list(
    .distance = distance, .distance_limit = rep(limit, nrow(x)), .outlier = logical(nrow(x)),
    .extrapolation = distance > limit | outside
  )
}

mlp_sizes <- function(model) {
  c(length(model$center), model$hidden, length(mlp_outputs(model)))
}

#' @export
coef.cuvette_mlp <- function(object, network = 1, ...) {
  check_no_dots(...)
  check_model(object)
  weights <- object$weights[, check_count(network, max = ncol(object$weights))]
  hidden <- Map(function(layer, units) {
    paste0("H", layer, ".", seq_len(units))
  }, seq_along(object$hidden), object$hidden)
  units <- c(list(object$domain$variables), hidden, list(mlp_outputs(object)))
  from <- lapply(units[-length(units)], function(names) c("(Bias)", names))
  layer <- rep(seq_along(from), lengths(from) * lengths(units[-1]))
  layers <- Map(function(values, from, to) {
    matrix(values, length(from), dimnames = list(from, to))
  }, split(weights, layer), from, units[-1])
  stats::setNames(layers, c(paste0("hidden", seq_along(hidden)), "output"))
}

#' @export
tidy.cuvette_mlp <- function(x, ...) {
  check_model(x)
  importance_table(x)
}

describe_network <- function(model) {
  paste(paste(mlp_sizes(model), collapse = "-"), model$settings$activation, "network")
}

#' @export
headline.cuvette_mlp <- function(x) {
  settings <- x$settings
  tuned <- c("size", "decay")[c(is.null(settings$hidden), is.null(settings$decay))]
  c(
    paste0(
      "Neural network model of ", describe_response(x), ": a ", describe_network(x),
      " with decay ", format_number(x$decay),
      if (length(tuned) > 0) {
        paste0(", ", paste(tuned, collapse = " and "), " chosen by cross-validation")
      }
    ),
    describe_training(x),
    if (has_pareto_scores(settings)) "Minor components are damped by Pareto scaling.",
    paste0(
      "Trained by ", mlp_optimizers[[settings$optimizer]],
      if (settings$early_stopping) " with early stopping",
      if (settings$restarts > 1) {
        paste("; predicts with the mean of", ncol(x$weights), "of", settings$restarts, "restarts")
      }, "."
    ),
    describe_training_error(x)
  )
}

#' @export
summary.cuvette_mlp <- function(object, ...) {
  check_model(object)
  search <- object[["search"]]
  new_summary(
    object,
    training = captioned_training_errors(object),
    restarts = captioned("Restarts", object$restarts),
    search = captioned(
      "Candidates that finished the search (scores rank them, and are too hopeful)",
      search[!is.na(search$score), ]
    )
  )
}
