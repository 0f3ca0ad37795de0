# Checks of single arguments. Each check returns the value in its proper type.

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
  if (is_number(x) && all(x == floor(x), x >= min, x <= max, x < 2^31)) {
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
  if (!is.logical(x) || length(x) != 1 || is.na(x)) {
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
  if (!is.character(x) || length(x) != 1 || !any(x == choices, na.rm = TRUE)) {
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

# print() hands its own arguments on to the elements of a list.
check_print_dots <- function(..., digits, quote, right, width, max, call = rlang::caller_env()) {
  check_no_dots(..., call = call)
}

# `given` says, by name, which arguments the user gave that have no use when `because`.
check_unused <- function(given, because, call = rlang::caller_env()) {
  if (any(given)) {
    cli::cli_abort(
      "{.arg {names(given)[given]}} {?has/have} no use when {because}.",
      class = c("cuvette_error_unused", "cuvette_error_argument", "cuvette_error"),
      arguments = names(given)[given], call = call
    )
  }
}

check_share <- function(x, arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (!is.null(x) && !(is_number(x) && x > 0 && x <= 1)) {
    abort_argument(x, "a share above 0 and at most 1, such as 0.95", arg, call)
  }
  x
}

check_new_file <- function(file, overwrite, call) {
  if (file.exists(file) && (!overwrite || dir.exists(file))) {
    abort_input("{.file {file}} exists; set {.code overwrite = TRUE} to replace it.", "file", call)
  }
  if (!dir.exists(dirname(file))) {
    abort_input("The folder {.file {dirname(file)}} does not exist.", "file", call)
  }
}
