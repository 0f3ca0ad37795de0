# What an optimum says about itself.

# A sentence for each response whose ideal no setting reaches, even with the others ignored.
describe_unreachable <- function(optimum, kinds = c("max", "min", "target", "range")) {
  table <- optimum$responses
  rows <- which(!table$reachable & vapply(optimum$goals, `[[`, "", "kind") %in% kinds)
  vapply(rows, function(i) {
    goal <- optimum$goals[[i]]
    ideal <- goal_ideal(goal)
    wanted <- if (goal$kind == "range") c(goal$low, goal$high) else ideal
    side <- if (ideal > table$highest[i]) "highest" else "lowest"
    paste0(
      if (goal$kind == "range") "The range of " else "The target of ",
      paste(format_number(wanted, 7), collapse = " to "), " for ", table$response[i],
      " cannot be reached: its ", side, " fitted value is ", format_number(table[[side]][i]), "."
    )
  }, "", USE.NAMES = FALSE)
}

describe_failure <- function(optimum) {
  failed <- optimum$responses$response[optimum$responses$desirability == 0]
  if (length(failed) > 0) {
    paste0(
      "No settings meet every limit, so the desirability is 0. The nearest leave ",
      toString(failed), " unacceptable."
    )
  }
}

describe_outside <- function(optimum) {
  if (!optimum$inside) "These settings are outside the studied region, where a model may fail."
}

describe_failed_nearby <- function(optimum) {
  if (length(optimum[["failed"]]) > 0) {
    paste0(
      "These settings are nearest to ", listing("run", optimum$failed),
      ", which gave no result. Unless that was an accident, they may fail too."
    )
  }
}

describe_rough <- function(optimum) {
  if (length(optimum[["misfit"]]) > 0) {
    paste0(
      "The model of ", toString(optimum$misfit), " has significant curvature or lack of fit, ",
      "so the true optimum may lie elsewhere."
    )
  }
}

warn_optimum <- function(optimum) {
  # Among several goals, the ideal of a maximum or minimum is often set beyond reach on purpose.
  strict <- length(optimum$goals) == 1 || optimum$desirability == 0
  kinds <- c("target", "range", if (strict) c("max", "min"))
  lines <- c(describe_failure(optimum), describe_unreachable(optimum, kinds))
  if (length(lines) > 0) {
    warn_fit(sprintf("{lines[%d]}", seq_along(lines)), "unreachable")
  }
  if (!optimum$inside) {
    warn_fit(describe_outside(optimum), "extrapolation")
  }
  if (length(optimum[["failed"]]) > 0) {
    warn_fit(describe_failed_nearby(optimum), "failed_nearby")
  }
}

# The factors that the search would have taken further.
at_bound <- function(optimum) {
  ends <- optimum$box$ends
  room <- pmin(optimum$position - ends[1, ], ends[2, ] - optimum$position)
  !is_categorical(optimum$factors) & ends[2, ] > ends[1, ] & room <= 1e-6 * (ends[2, ] - ends[1, ])
}

#' @export
headline.cuvette_optimum <- function(x) {
  edge <- names(x$factors)[at_bound(x)]
  set <- !is_covariate(x$factors)
  active <- if (!is.null(x[["constraints"]])) {
    active_constraints(x$constraints, x$position, x$factors)
  }
  c(
    paste0("Best settings: ", describe_settings(x$position[set], x$factors[set]), "."),
    if (!all(set)) {
      paste0("For the covariates ", describe_settings(x$position[!set], x$factors[!set]), ".")
    },
    if (length(x$goals) > 1 && is_scored(x)) {
      paste0("Overall desirability ", format_number(x$desirability, 3), ".")
    },
    describe_failure(x), describe_unreachable(x), describe_outside(x), describe_failed_nearby(x),
    if (length(edge) > 0) paste0("At the edge of the search: ", toString(edge, width = 100), "."),
    if (length(active) > 0) paste0("At the limit of: ", toString(active, width = 200), "."),
    if (isTRUE(x$on_boundary)) {
      advice <- r_advice("; region = \"box\" also searches the corners beyond it")
      paste0("On the boundary of the studied region", advice, ".")
    },
    describe_rough(x),
    if (!all(is.na(x$responses$lwr))) "The table gives the 95% prediction interval of one new run."
  )
}

#' @export
headline_table.cuvette_optimum <- function(x) {
  x$responses[c("response", "goal", "predicted", "lwr", "upr", if (is_scored(x)) "desirability")]
}

# A desirability means something only between limits that the user gave.
is_scored <- function(optimum) {
  all(vapply(optimum$goals, has_limits, NA))
}

#' @export
summary.cuvette_optimum <- function(object, ...) {
  check_no_dots(...)
  as_text <- function(x) unlist(Map(format_setting, x, object$factors))
  new_summary(object,
    settings = captioned("Settings, and the range searched", new_table(list(
      factor = names(object$factors), setting = as_text(object$position),
      from = as_text(object$box$ends[1, ]), to = as_text(object$box$ends[2, ])
    ))),
    responses = captioned("Responses, with 95% prediction intervals", headline_table(object)),
    reach = captioned(
      "What each response can reach on its own",
      object$responses[c("response", "lowest", "highest", "reachable")]
    )
  )
}

#' @export
tidy.cuvette_optimum <- function(x, ...) {
  check_no_dots(...)
  x$responses
}
