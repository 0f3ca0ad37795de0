# The whole chain of a model as flows, checked against the model itself.

# Returns the `input`, as from export_input(), and the named flows of the `outputs`. The last probe
# is a row of zeros, at which a linear chain gives its intercept. A `sheet` has no use for distances
# or gaps. `siblings` are surfaces of further responses on the same factors.
trace_model <- function(model, sheet = FALSE, siblings = list()) {
  if (model_kind(model) %in% names(kind_stand_ins)) {
    abort_kind(model)
  }
  input <- export_input(model)
  data <- probe_data(model, input)
  x <- columns_flow(model, input_flow(rbind(input$probes, 0), sheet), input)
  prepared <- prepared_flows(model[["prep"]], x, data)
  subspace <- if (!sheet) subspace_of(model)
  outputs <- c(
    list(prediction = values_flow(model, prepared)),
    if (!is.null(subspace)) flow_distances(subspace, watched_rows(model, prepared))
  )
  check_flows(model, prepared$data, outputs)
  for (sibling in siblings) {
    own <- list(prediction = values_flow(sibling, prepared))
    check_flows(sibling, probe_data(sibling, input), own)
    outputs$prediction <- flow_bind(list(outputs$prediction, own$prediction))
  }
  list(input = input, outputs = outputs)
}

# The flows `x` and `unreduced` as a data object would hold them, and the probes as `data`.
prepared_flows <- function(steps, x, data) {
  flows <- list(x = x)
  for (step in steps) {
    x$graph$part <- format(step)
    before <- flows$x
    flows$x <- step_flow(step, before, data)
    x$graph$gaps <- x$graph$gaps && step_kind(step) %in% cellwise_steps
    data <- quietly(apply_prep(list(step), data))
    flows$unreduced <- flows[["unreduced"]] %||% if (!is.null(data[["unreduced"]])) before
  }
  c(flows, list(data = data))
}

# What predict_values() gives.
values_flow <- function(model, prepared) {
  graph <- prepared$x$graph
  model$settings[names(model[["chosen"]])] <- model[["chosen"]]
  graph$part <- paste0("this model from fit_", model_kind(model), "()")
  outputs <- engine_flow(model, prepared$x)
  if (!is.null(model[["correction"]])) {
    outputs <- outputs * model$correction$slope + model$correction$intercept
  }
  graph$part <- if (has_classes(model)) "the probability of a class" else "the response's transform"
  flow_if_complete(prepared$x, outcome_flow(model$outcome, outputs))
}

# A description that has drifted from its step or engine must never reach an instrument.
check_flows <- function(model, data, outputs) {
  rows <- which(is.finite(rowSums(data$x)) & is.finite(rowSums(watched_rows(model, data))))
  data <- data_rows(data, rows)
  expected <- list(prediction = outcome_values(model$outcome, predict_prepared(model, data$x)))
  if (length(outputs) > 1 && length(rows) > 0) {
    subspace <- subspace_of(model)
    expected[c("t2", "q")] <- subspace_distances(subspace, watched_rows(model, data))
    rounding <- 1e6 * q_rounding(subspace) * max(1, expected$t2)
  }
  for (name in names(expected)) {
    found <- outputs[[name]]$value[rows, ]
    wanted <- expected[[name]]
    slack <- 1e-5 * max(0, abs(wanted[is.finite(wanted)])) + if (name == "q") rounding else 0
    alike <- length(found) == length(wanted) && all(found == wanted | abs(found - wanted) <= slack)
    if (!isTRUE(alike)) {
      abort_export("this model", paste(
        "The exported", name, "would differ from that in R. Please report this as a fault."
      ))
    }
  }
}

# `what` may hold a user's text; `advice` is a cli template.
abort_export <- function(what, advice) {
  abort_input(c("Cannot export {what}.", rlang::set_names(advice, "i")), "export", NULL)
}
