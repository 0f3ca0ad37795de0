# What the headlines and summaries of models share.

describe_training <- function(model) {
  steps <- c(vapply(model$settings$prep, format, ""), if (model$settings$scale) "autoscaling")
  c(
    paste0(
      "Fitted to ", counted(model$samples, "sample"), " and ",
      counted(model$blueprint$width, "variable"), "."
    ),
    if (length(steps) > 0) paste0("Preprocessing: ", paste(steps, collapse = ", then "), ".")
  )
}

describe_response <- function(model) {
  if (has_classes(model)) {
    return(counted(length(model$blueprint$classes), "class", "classes"))
  }
  toString(model$blueprint$responses, width = 60)
}

describe_training_error <- function(model) {
  if (!has_data(model)) {
    return("The training data were removed.")
  }
  errors <- training_errors(model)
  figures <- if (has_classes(model)) {
    paste("Training accuracy", format_percent(errors$accuracy))
  } else {
    paste("Training RMSE", toString(format_number(errors$rmse), width = 60))
  }
  paste0(figures, "; cross_validate() gives the figure for new samples.")
}

# For new_summary(); NULL if the data were removed.
captioned_training_errors <- function(model) {
  captioned("Training errors", if (has_data(model)) training_errors(model))
}
