# The sections of a report that list samples: the flagged, the excluded and all.

report_flags <- function(object, page, most = 100) {
  table <- if (inherits(object, "cuvette_model") && has_data(object)) augment(object)
  flags <- intersect(flag_columns, names(table))
  if (length(flags) == 0) {
    return(NULL)
  }
  flagged <- which(rowSums(table[flags], na.rm = TRUE) > 0)
  shown <- table[utils::head(flagged, most), !grepl("_limit$", names(table))]
  names(shown) <- sub("^[.]", "", names(shown))
  c(
    page$text(c(
      paste("Flagged:", length(flagged), "of", paste0(counted(nrow(table), "sample"), ".")),
      "They are part of the model.",
      if (!is.null(table[[".resid"]])) "A residual is the observed less the fitted value.",
      if (inherits(object, "cuvette_surface")) surface_flag_terms,
      if (!is.null(table[[".q"]])) flag_terms,
      describe_limits(table[[".t2_limit"]], table[[".q_limit"]], "calibration"),
      if (!is.null(table[[".fault"]])) fault_terms
    )),
    page$table(paste(if (length(flagged) > most) "The first" else "The", "flagged samples"), shown)
  )
}

# Nothing where the limits differ between samples, as they do between the classes of SIMCA.
describe_limits <- function(t2, q, whose) {
  limits <- c(unique(t2), unique(q))
  if (length(limits) == 2 && !anyNA(limits)) {
    limits <- paste(format_number(limits), c("for T\u00b2", "for Q"), collapse = " and ")
    paste0("The limits of the ", whose, " samples are ", limits, ".")
  }
}

report_exclusions <- function(model, page) {
  if (!is.null(model[["excluded"]])) {
    return(page$table("Samples that were taken out of the training data", model$excluded))
  }
  if (has_response(model) && !is_of_series(model)) page$text("No exclusion is on record.")
}

report_samples <- function(model, validation, test, page, most = 1000) {
  listed <- function(caption, table) {
    left <- nrow(table) - most
    c(
      page$table(caption, utils::head(table, most)),
      if (left > 0) page$text(paste0("Not shown: ", counted(left, "more row"), "."))
    )
  }
  own <- has_response(model) && has_data(model) && !is_of_series(model)
  c(
    if (!is.null(test)) {
      table <- shown_predictions(test$predictions)
      c(
        listed("Test samples", table[!names(table) %in% c("outlier", "extrapolation")]),
        page$text(describe_limits(test$predictions$t2_limit, test$predictions$q_limit, "test"))
      )
    },
    if (own && inherits(model, "cuvette_surface")) {
      kind <- attr(model$data$table, "plan")$kind
      listed(paste(c(kind, "Settings of the runs"), collapse = ". "), run_settings(model))
    },
    if (own) listed("Calibration samples", calibration_samples(model, validation))
  )
}

calibration_samples <- function(model, validation) {
  found <- augment(model)
  data <- model$data
  table <- prediction_table(data$y, predict_values(model, data), list(sample = found$sample))
  table$prob <- table$accepted <- NULL
  names(table)[names(table) == "predicted"] <- "fitted"
  held <- validation$predictions
  if (length(unique(held$model)) == 1) {
    rows <- rep_len(seq_len(nrow(found)), nrow(table))
    at <- match(paste(rows, table[["response"]]), paste(held$row, held[["response"]]))
    table$cross_validated <- held$predicted[at]
  }
  shown <- intersect(c(".t2", ".q", ".fault"), names(found))
  table[substring(shown, 2)] <- lapply(found[shown], rep_len, nrow(table))
  table
}

# As text, since a table would round the settings to four digits.
run_settings <- function(surface) {
  x <- surface$data$x
  factors <- surface$settings$factors
  columns <- Map(function(values, factor, categorical) {
    if (categorical) factor$levels[values] else format_number(values, 10)
  }, matrix_columns(x), factors, is_categorical(factors))
  new_table(c(list(sample = training_labels(surface$data)), columns))
}
