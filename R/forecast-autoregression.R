# The model inside a forecast that has a linear path. A network or SVR, the `curve`, may be fitted
# to what that path leaves. The columns of x are those of window_inputs(), with the time last.

fit_autoregression <- function(x, y, settings, curve = NULL) {
  input <- model_input(
    x, y,
    scale = TRUE, transform = settings$arguments[["transform"]], groups = FALSE,
    folds = settings$folds
  )
  train_model("autoregression", input, list(layout = settings$layout, curve_plan = curve))
}

#' @export
model_traits.cuvette_autoregression <- function(model) {
  "scales"
}

# The time of every forecast lies past that of the training data, which is no cause for alarm.
#' @export
watched_rows.cuvette_autoregression <- function(model, data) {
  without_time(data$x)
}

without_time <- function(x) {
  x[, -ncol(x), drop = FALSE]
}

# What each column of linear_inputs() holds, for inputs of this `width`.
input_roles <- function(layout, width) {
  known <- length(layout$known)
  lagged <- seq_len(width - known - 1) - 1
  role <- c(
    "constant", ifelse(lagged %% layout$variables == 0, "own", "covariate"), rep("known", known),
    "time"
  )
  names <- stats::setNames(nm = c("constant", "own", "covariate", "known", "time"))
  c(lapply(names, `==`, role), list(lag = c(0, lagged %/% layout$variables + 1, rep(0, known + 1))))
}

# The series' own past is on the scale of the fit, like the value that it predicts.
on_fitted_scale <- function(model, x) {
  if (!is.null(model$outcome[["power"]])) {
    own <- which(model$roles$own[-1])
    x[, own] <- outcome_targets(model$outcome, x[, own])
  }
  x
}

linear_inputs <- function(model, x) {
  cbind(1, shift_columns(on_fitted_scale(model, x), -model$center))
}

# The outputs are measured from the center of the latest value, so that a change is y - z[, 2].
linear_outputs <- function(model, x) {
  model$center[[1]] + drop(linear_inputs(model, x) %*% model$linear$coefficients)
}

#' @export
engine_fit.cuvette_autoregression <- function(model, data) {
  model$roles <- input_roles(model$settings$layout, ncol(data$x))
  model$center <- colMeans(on_fitted_scale(model, data$x))
  z <- linear_inputs(model, data$x)
  model$linear <- average_autoregressions(z, data$y[, 1] - model$center[[1]], model$roles)
  state <- unclass(model)[c("roles", "center", "linear")]
  curve <- model$settings[["curve_plan"]]
  if (!is.null(curve)) {
    state$curve <- fit_curve(model, data$x, data$y, curve$method, curve$arguments)
  }
  state
}

fit_curve <- function(model, x, targets, method, arguments) {
  left <- targets - linear_outputs(model, x)
  # After an exact linear fit, a learner would refuse the constant that is left.
  left[1] <- left[1] + 1e-12 * stats::sd(targets)
  fit_plain(method, without_time(on_fitted_scale(model, x)), left, arguments, model$settings$folds)
}

#' @export
engine_predict.cuvette_autoregression <- function(model, x) {
  outputs <- linear_outputs(model, x)
  if (is.null(model[["curve"]])) {
    return(outputs)
  }
  outputs + predict_matrix(model$curve, without_time(on_fitted_scale(model, x)))
}

#' @export
chosen_settings.cuvette_autoregression <- function(model) {
  if (is.null(model[["curve"]])) list() else chosen_settings(model$curve)
}

#' @export
strip_model.cuvette_autoregression <- function(model) {
  if (!is.null(model[["curve"]])) {
    model$curve[model$curve$parts$by_sample] <- NULL
  }
  NextMethod()
}

#' @export
model_coefficients.cuvette_autoregression <- function(model) {
  all <- model$linear$coefficients
  intercept <- model$center[[1]] + all[1] - sum(all[-1] * model$center)
  stats::setNames(c(intercept, all[-1]), c("(Intercept)", names(model$center)))
}

#' @export
tidy_tables.cuvette_autoregression <- function(model) {
  coefficients <- function(model) {
    found <- model_coefficients(model)
    new_table(list(term = names(found), estimate = unname(found)))
  }
  tables <- list(coefficients = coefficients, importance = importance_table)
  if (is.null(model[["curve"]])) tables else rev(tables)
}

# The linear model with a curve, whose settings are tuned once and then held.
with_curve <- function(linear, settings) {
  data <- linear$data
  method <- if (settings$method == "svr") "svr" else "mlp"
  arguments <- settings$arguments[names(settings$arguments) != "transform"]
  targets <- outcome_targets(linear$outcome, data$y)
  # The most decay is the right answer where nothing is left to learn, and no edge to warn of.
  tuned <- with_choices_made(quietly(fit_curve(linear, data$x, targets, method, arguments)))
  held <- intersect(c(names(chosen_settings(tuned)), "prep"), names(tuned$settings))
  arguments[held] <- tuned$settings[held]
  arguments$search <- NULL
  settings$arguments$transform <- linear[["lambda"]]
  fit_autoregression(data$x, data$y, settings, list(method = method, arguments = arguments))
}

# Whether the errors of the linear model go with any square, cube or product of its inputs, after
# Terasvirta, Lin and Granger (1993). It spares most series the search for a network.
shows_curvature <- function(linear) {
  data <- linear$data
  z <- linear_inputs(linear, data$x)
  errors <- outcome_targets(linear$outcome, data$y)[, 1] - linear_outputs(linear, data$x)
  if (nrow(z) < 30 + ncol(z) || stats::sd(errors) <= 1e-8 * stats::sd(z[, 2])) {
    return(FALSE)
  }
  lag <- linear$roles$lag
  inputs <- which(!linear$roles$constant & !linear$roles$time)
  inputs <- utils::head(inputs[order(lag[inputs])], 40)
  pairs <- which(upper.tri(diag(min(8, length(inputs))), diag = TRUE), arr.ind = TRUE)
  terms <- cbind(z[, inputs]^2, z[, inputs]^3, z[, inputs[pairs[, 1]]] * z[, inputs[pairs[, 2]]])
  plane <- qr(z)
  products <- qr.resid(plane, terms) * qr.resid(plane, errors)
  # In this form, the test is not misled by errors that grow with the level.
  statistics <- colSums(products)^2 / colSums(products^2)
  any(statistics > stats::qchisq(1 - 0.1 / ncol(terms), 1), na.rm = TRUE)
}

# On the days of the rolling origin, a curve must save 3% of the RMSE, and more than chance would.
curve_is_better <- function(curved, linear) {
  squares <- lapply(list(curved, linear), function(model) {
    held <- part_of(model, "held_out")
    (outcome_values(model$outcome, held$outputs) - model$data$y[held$rows])^2
  })
  saved <- squares[[2]] - squares[[1]]
  isTRUE(mean(saved) > max(2 * stats::sd(saved) / sqrt(length(saved)), 0.06 * mean(squares[[2]])))
}

describe_forms <- function(model) {
  names <- c("returns to a level", "follows a trend", "wanders", "wanders with a drift")
  shares <- model$linear$forms
  shown <- order(-shares)[sort(shares, decreasing = TRUE) >= 0.05]
  paste0(
    "Weight of evidence that the series ",
    paste0(names[shown], ": ", round(100 * shares[shown]), "%", collapse = "; "), "."
  )
}
