# Errors, warnings and messages.

# `message` is a cli template: put users' text in through {braces}, never by paste().
abort_input <- function(message, class, call = rlang::caller_env(), envir = parent.frame()) {
  classes <- c(paste0("cuvette_error_", class), "cuvette_error")
  cli::cli_abort(message, class = classes, call = call, .envir = envir)
}

# Warnings and messages about a fit are for the fit the user asked for; a fold stays quiet.
warn_fit <- function(message, class, envir = parent.frame()) {
  if (!is_in_fold()) {
    classes <- c(paste0("cuvette_warning_", class), "cuvette_warning")
    cli::cli_warn(message, class = classes, .envir = envir)
  }
}

inform_fit <- function(message, class, envir = parent.frame()) {
  if (!is_in_fold()) {
    classes <- c(paste0("cuvette_message_", class), "cuvette_message")
    cli::cli_inform(message, class = classes, .envir = envir)
  }
}

is_in_fold <- function() {
  isTRUE(package_state$in_fold)
}

in_fold <- function(code) {
  before <- package_state$in_fold
  package_state$in_fold <- TRUE
  on.exit(package_state$in_fold <- before)
  code
}

# "row 3", or "rows 1, 2, 3, 4, 5 and 12 more".
listing <- function(noun, items, most = 5) {
  shown <- utils::head(items, most)
  if (is.character(items)) {
    shown <- encodeString(shown, quote = "\"")
  }
  if (length(items) > most) {
    shown <- c(shown, paste(length(items) - most, "more"))
  }
  last <- length(shown)
  if (last == 1) {
    return(paste(noun, shown))
  }
  paste0(noun, "s ", paste(shown[-last], collapse = ", "), " and ", shown[last])
}

describe_value <- function(x) {
  if (is.null(x)) {
    return("NULL")
  }
  if (is.atomic(x) && length(x) == 1 && !is.object(x)) {
    return(if (is.character(x)) encodeString(x, quote = "\"") else format(x))
  }
  paste0("<", class(x)[1], "> of length ", length(x))
}

abort_argument <- function(x, expected, arg, call) {
  abort_input("{.arg {arg}} must be {expected}, not {describe_value(x)}.", "argument", call)
}

warn_constant <- function(x, constant) {
  if (any(constant)) {
    warn_fit("Ignoring constant {listing('column', variable_names(x)[constant], 10)}.", "constant")
  }
}

warn_edge <- function(setting, value, remedy) {
  warn_fit(c(
    "The chosen {.arg {setting}}, {format_number(value)}, is at the edge of its search range.",
    i = remedy
  ), "edge")
}
