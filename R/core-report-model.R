# The sections of a report on the model: its settings, its limits and where it came from.

report_model <- function(model, page) {
  settings <- report_settings(model)
  settings$value <- if (!is.null(settings)) page$plain(settings$value)
  # What the defaults came to is told by the headline and the tables.
  settings <- settings[settings$value != "default", ]
  c(
    if (leads_with_errors(model)) markdown_headline(page$plain(headline(model))),
    page$table("Settings", settings)
  )
}

# The arguments of the fitter; a model's other settings are its own bookkeeping.
report_settings <- function(object) {
  if (!inherits(object, "cuvette_model")) {
    return(NULL)
  }
  fitter <- get0(paste0("fit_", model_kind(object)), topenv(), "function")
  settings <- object$settings
  arguments <- if (is.null(fitter)) setdiff(names(settings), "gaps") else names(formals(fitter))
  settings <- c(settings[names(settings) %in% arguments], settings[["arguments"]])
  settings$scale_y <- if (length(object$outcome$names) > 1) settings[["scale_y"]]
  values <- vapply(settings, describe_setting, "")
  # "Autoscaling: no" would contradict a step that scales.
  scaled <- any(vapply(object[["prep"]], inherits, NA, "cuvette_prep_scale"))
  values <- values[!(scaled & names(values) == "scale" & values == "no")]
  chosen <- chosen_settings(object)
  values[names(values) == "transform" & values == "default"] <- "none"
  automatic <- intersect(names(Filter(is.null, settings)), names(chosen))
  values[automatic] <- sprintf("%s (automatic)", vapply(chosen[automatic], describe_setting, ""))
  if (length(values) > 0) new_table(list(setting = names(values), value = values))
}

describe_setting <- function(value) {
  if (length(value) == 0) {
    return(if (is.null(value)) "default" else "none")
  }
  if (rlang::is_bare_list(value)) {
    return(toString(vapply(value, describe_setting, "")))
  }
  toString(setting_text(value), width = 200)
}

setting_text <- function(value) {
  if (is.language(value)) {
    return(deparse1(value))
  }
  if (!is.null(dim(value)) || is.atomic(value) && length(value) > 20) {
    return("as given")
  }
  if (is.logical(value)) {
    return(c("no", "yes")[value + 1])
  }
  if (is.object(value)) format(value) else format_number(value)
}

report_limits <- function(line, page) {
  limits <- tryCatch(quietly(detection_limits(line)), cuvette_error = function(e) NULL)
  if (!is.null(limits)) {
    amounts <- replace(format_number(limits), is.na(limits), "not reached")
    table <- new_table(list(limit = names(limits), amount = amounts))
    notes <- c(
      if (length(unique(line$scatter[["variance"]])) > 1) {
        "A blank is taken to scatter as much as the lowest standard."
      },
      if (any(limits < line$range[1], na.rm = TRUE)) {
        paste0(
          "A limit below the lowest standard (", format_number(line$range[1]), ") is extrapolated."
        )
      }
    )
    c(
      page$table("Limits by the calibration method of DIN 32645", table),
      page$text(c(limit_terms, notes))
    )
  }
}

report_transfer <- function(record, page) {
  page$table(
    "The standards, and their differences before the transfer and when left out of it",
    record$differences
  )
}

report_provenance <- function(object, validation, page) {
  items <- c(
    "Checksum of the model (MD5)" = if (inherits(object, "cuvette_model")) model_checksum(object),
    Seed = field(object, "seed"), "Seed of the cross-validation" = validation[["seed"]],
    "Package cuvette" = format(utils::packageVersion("cuvette")), R = format(getRversion()),
    Platform = R.version$platform, Written = format(Sys.time(), "%Y-%m-%d %H:%M %Z")
  )
  page$table("Record of the work", new_table(list(item = names(items), value = items)))
}
