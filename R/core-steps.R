# Preprocessing steps, and chains of them. A step is its settings; learn_step() adds what
# apply_step() needs from the training rows. ?cuvette_steps describes the fields.

step_of <- function(kind, settings = list(), learns = "nothing", spectral = TRUE,
                    shared = learns != "y", tune = NULL) {
  step <- list(
    settings = settings, learns = learns, spectral = spectral, shared = shared,
    tune = if (!is.null(tune)) tune[vapply(settings[names(tune)], is.null, NA)]
  )
  `class<-`(step, c(paste0("cuvette_prep_", kind), "cuvette_prep"))
}

#' @rdname cuvette_steps
#' @export
learn_step <- function(step, data) {
  UseMethod("learn_step")
}

#' @export
learn_step.cuvette_prep <- function(step, data) {
  step
}

#' @rdname cuvette_steps
#' @export
apply_step <- function(step, data) {
  UseMethod("apply_step")
}

# For apply_step(): the data with other values, and on another `axis` if that is given.
with_values <- function(data, x, axis = data$axis) {
  data$x <- x
  data$axis <- axis
  data
}

# An error in training, and a warning at prediction, where the other rows are still wanted. The
# step gives such rows as NA.
reject_rows <- function(step, rows, reason) {
  if (length(rows) > 0) {
    warn_fit("{format(step)} cannot process {listing('row', rows)}: {reason}.", "rows")
  }
}

as_steps <- function(prep, call = rlang::caller_env()) {
  if (inherits(prep, "cuvette_prep")) {
    return(list(prep))
  }
  if (!is.null(prep) && (!is.list(prep) || !all(vapply(prep, inherits, NA, "cuvette_prep")))) {
    abort_argument(prep, "a step such as prep_snv(), or a list of steps", "prep", call)
  }
  steps <- unname(as.list(prep))
  for (i in seq_along(steps)[-1]) {
    if (fills_gaps(steps[i])) {
      steps[seq_len(i - 1)] <- lapply(steps[seq_len(i - 1)], with_gaps_kept)
    }
  }
  steps
}

# Whether every chain that the steps stand for leaves no missing cell.
fills_gaps <- function(steps) {
  in_all_choices <- function(step) {
    chains <- step$tune[["chain"]]
    length(chains) > 0 && all(vapply(chains, fills_gaps, NA))
  }
  has_step(steps, "impute") || any(vapply(steps, in_all_choices, NA))
}

# A step that would refuse a row with gaps is told that a later one fills them.
with_gaps_kept <- function(step) {
  step$keeps_gaps <- TRUE
  if (!is.null(step$tune[["chain"]])) {
    step$tune$chain <- lapply(step$tune$chain, lapply, with_gaps_kept)
  }
  step
}

check_spectrum <- function(step, data) {
  if (anyNA(data$axis)) {
    abort_input(c(
      "{format(step)} would treat the spectra and the other predictors as one spectrum.",
      x = "Not on the axis: {listing('column', variable_names(data$x)[is.na(data$axis)])}.",
      i = "Use the spectra alone, or process them first with {.fn preprocess}."
    ), "prep")
  }
  if (identical(data$units[["x"]], "component")) {
    abort_input(c(
      "{format(step)} needs spectra, but the columns are scores.",
      i = "Put it before the step that makes the components."
    ), "prep")
  }
}

# Returns the learned `steps` and the processed `data`. Only a step that says so is shown y.
learn_prep <- function(steps, data, call = NULL) {
  if (length(steps) == 0) {
    return(list(steps = steps, data = data))
  }
  y <- data[["y"]]
  data$y <- NULL
  withCallingHandlers(
    for (i in seq_along(steps)) {
      step <- steps[[i]]
      if (step$spectral) {
        check_spectrum(step, data)
      }
      steps[[i]] <- learn_step(step, if (step$learns == "y") c(data, list(y = y)) else data)
      result <- run_step(steps[[i]], data)
      if (isTRUE(step$external)) {
        check_row_by_row(steps[[i]], data, result)
      }
      data <- result
    },
    cuvette_warning_rows = function(w) abort_input("{conditionMessage(w)}", "prep", call),
    cuvette_error = function(e) if (!is.null(call)) signal_from(call, e)
  )
  data$y <- y
  list(steps = steps, data = data)
}

apply_prep <- function(steps, data) {
  if (length(steps) == 0) {
    return(data)
  }
  y <- data[["y"]]
  data$y <- NULL
  for (step in steps) {
    data <- run_step(step, data)
  }
  data$y <- y
  data
}

run_step <- function(step, data) {
  result <- apply_step(step, data)
  if (isTRUE(step$external)) checked_step_result(step, data, result) else result
}

# Which steps at the start of a chain pass the `test`.
leading_steps <- function(steps, test) {
  if (length(steps) == 0) logical() else cumsum(!vapply(steps, test, NA)) == 0
}

has_step <- function(steps, kinds) {
  any(vapply(steps, inherits, NA, paste0("cuvette_prep_", kinds)))
}

# The model with its row-by-row steps already applied to its data, to spare each fold that work.
with_fixed_steps_done <- function(model) {
  steps <- model$settings$prep
  fixed <- leading_steps(steps, function(step) step$learns == "nothing" && length(step$tune) == 0)
  model$data <- learn_prep(steps[fixed], model$data)$data
  model$settings$prep <- steps[!fixed]
  model
}

# What the first of the learned steps allows new data: another axis, or to lack some columns.
with_first_step <- function(blueprint, steps) {
  first <- if (length(steps) > 0) steps[[1]]
  blueprint$resampled <- inherits(first, "cuvette_prep_resample")
  blueprint$needed <- if (inherits(first, "cuvette_prep_window")) first$keep
  blueprint
}

#' @export
format.cuvette_prep <- function(x, ...) {
  settings <- vapply(drop_null(x$settings), function(value) {
    if (length(value) > 4) paste(length(value), "values") else deparse1(value, control = NULL)
  }, "")
  arguments <- if (length(settings) > 0) paste(names(settings), "=", settings, collapse = ", ")
  paste0(sub("^cuvette_", "", class(x)[1]), "(", arguments, ")")
}

#' @export
print.cuvette_prep <- function(x, ...) {
  check_print_dots(...)
  writeLines(format(x))
  invisible(x)
}

format_chain <- function(steps) {
  if (length(steps) == 0) "none" else paste(vapply(steps, format, ""), collapse = ", then ")
}
