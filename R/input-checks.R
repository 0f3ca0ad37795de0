# Conditions, and checks of single arguments. Each check returns the value in its proper type.

# `message` is a cli template: put users' text in through {braces}, never by paste().
abort_input <- function(message, class, call = rlang::caller_env(), envir = parent.frame()) {
  classes <- c(paste0("cuvette_error_", class), "cuvette_error")
  cli::cli_abort(message, class = classes, call = call, .envir = envir)
}

# Warnings and messages about a fit are for the fit the user asked for; a fold stays quiet.
warn_fit <- function(message, class, envir = parent.frame()) {
  if (!isTRUE(session$in_fold)) {
    classes <- c(paste0("cuvette_warning_", class), "cuvette_warning")
    cli::cli_warn(message, class = classes, .envir = envir)
  }
}

inform_fit <- function(message, class, envir = parent.frame()) {
  if (!isTRUE(session$in_fold)) {
    classes <- c(paste0("cuvette_message_", class), "cuvette_message")
    cli::cli_inform(message, class = classes, .envir = envir)
  }
}

in_fold <- function(code) {
  before <- session$in_fold
  session$in_fold <- TRUE
  on.exit(session$in_fold <- before)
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

is_number <- function(x) {
  is.numeric(x) && length(x) == 1 && is.finite(x)
}

describe_range <- function(min, max, open = FALSE) {
  words <- if (open) c("above", "below") else c("at least", "at most")
  bounds <- c(min, max)
  shown <- paste(words, vapply(bounds, format, "", big.mark = ",", scientific = FALSE))
  if (any(is.finite(bounds))) paste0(", ", paste(shown[is.finite(bounds)], collapse = " and "))
}

check_count <- function(x, min = 1, max = Inf, null = FALSE, arg = rlang::caller_arg(x),
                        call = rlang::caller_env()) {
  if (null && is.null(x)) {
    return(NULL)
  }
  if (is_number(x) && all(x == round(x), x >= min, x <= max, x <= .Machine$integer.max)) {
    return(as.integer(x))
  }
  abort_argument(x, paste0("a whole number", describe_range(min, max)), arg, call)
}

# With `open`, the bounds themselves are refused.
check_number <- function(x, min = -Inf, max = Inf, open = FALSE, null = FALSE,
                         arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (null && is.null(x)) {
    return(NULL)
  }
  if (is_number(x) && all(x >= min, x <= max, !(open & x %in% c(min, max)))) {
    return(as.double(x))
  }
  abort_argument(x, paste0("a number", describe_range(min, max, open)), arg, call)
}

check_flag <- function(x, arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (!rlang::is_bool(x)) {
    abort_argument(x, "TRUE or FALSE", arg, call)
  }
  x
}

check_string <- function(x, arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (!rlang::is_string(x)) {
    abort_argument(x, "a single string", arg, call)
  }
  x
}

check_choice <- function(x, choices, arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (!rlang::is_string(x, choices)) {
    abort_argument(x, paste("one of", toString(encodeString(choices, quote = "\""))), arg, call)
  }
  x
}

check_no_dots <- function(..., call = rlang::caller_env()) {
  if (...length() > 0) {
    given <- ...names() %||% character(...length())
    given[is.na(given) | given == ""] <- "(unnamed)"
    abort_input("Unknown {listing('argument', given)}.", "argument", call)
  }
}
