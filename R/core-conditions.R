# Errors, warnings and messages.

# `message` is a cli template: put users' text in through {braces}, never by paste().
abort_input <- function(message, class, call = rlang::caller_env(), envir = parent.frame()) {
  classes <- c(paste0("cuvette_error_", class), "cuvette_error")
  cli::cli_abort(message, class = classes, call = call, .envir = envir)
}

warn_fit <- function(message, class, envir = parent.frame()) {
  classes <- c(paste0("cuvette_warning_", class), "cuvette_warning")
  cli::cli_warn(message, class = classes, .envir = envir)
}

inform_fit <- function(message, class, envir = parent.frame()) {
  classes <- c(paste0("cuvette_message_", class), "cuvette_message")
  cli::cli_inform(message, class = classes, .envir = envir)
}

# An error from deep in a fit names the function that the user called.
with_user_call <- function(call, code) {
  withCallingHandlers(code, cuvette_error = function(e) signal_from(call, e))
}

signal_from <- function(call, error) {
  error$call <- rlang::error_call(call)
  rlang::cnd_signal(error)
}

# For the work of a fold: list(value, warnings), with the first message of each class of warning.
# Nothing is shown, not even a progress bar, since that of the whole job is the one to watch.
collect_conditions <- function(code) {
  warnings <- character()
  before <- options(cuvette.progress = FALSE)
  on.exit(options(before))
  value <- withCallingHandlers(
    code,
    warning = function(w) {
      kind <- sub("^cuvette_warning_", "", class(w)[1])
      if (!kind %in% names(warnings)) {
        warnings[[kind]] <<- gsub("\\s+", " ", cli::ansi_strip(w$message[[1]]))
      }
      invokeRestart("muffleWarning")
    },
    cuvette_message = function(m) invokeRestart("muffleMessage")
  )
  list(value = value, warnings = warnings)
}

quietly <- function(code) {
  collect_conditions(code)$value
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
  paste0("<", class(x)[1], ">", if (!inherits(x, "cuvette_model")) paste(" of length", length(x)))
}

abort_argument <- function(x, expected, arg, call) {
  abort_input("{.arg {arg}} must be {expected}, not {describe_value(x)}.", "argument", call)
}

warn_constant <- function(x, constant) {
  if (any(constant)) {
    warn_fit("Ignoring constant {listing('column', variable_names(x)[constant], 10)}.", "constant")
  }
}

warn_rank <- function(found, asked) {
  if (found < (asked %||% 0)) {
    warn_fit("{.arg ncomp} is {asked}, but the data hold only {found} component{?s}.", "rank")
  }
}
