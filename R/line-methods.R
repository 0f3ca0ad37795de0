# The tables and the text of a calibration line.

#' @export
model_coefficients.cuvette_line <- function(model) {
  model$coefficients
}

#' @export
vcov.cuvette_line <- function(object, ...) {
  check_no_dots(...)
  fit <- open_model(object)
  tcrossprod(fit$error$sigma * natural_line(fit)$root)
}

#' @export
sigma.cuvette_line <- function(object, ...) {
  sigma.cuvette_surface(object, ...)
}

#' @export
tidy.cuvette_line <- function(x, level = 0.95, ...) {
  check_no_dots(...)
  fit <- open_model(x)
  se <- sqrt(diag(stats::vcov(fit)))
  ratio <- test_ratio(fit$coefficients, se)
  limits <- stats::confint(fit, level = level)
  new_table(list(
    term = names(se), estimate = fit$coefficients, std.error = se, statistic = ratio,
    p.value = stats::pf(ratio^2, 1, fit$error$df, lower.tail = FALSE),
    conf.low = limits[, 1], conf.high = limits[, 2]
  ))
}

#' @export
confint.cuvette_line <- function(object, parm = NULL, level = 0.95, ...) {
  check_no_dots(...)
  fit <- open_model(object)
  level <- check_number(level, 0, 1, open = TRUE)
  terms <- names(fit$coefficients)
  parm <- if (is.numeric(parm)) terms[parm] else parm %||% terms
  for (term in parm) check_choice(term, terms, "parm")
  fit$df.residual <- fit$error$df
  stats::confint.lm(fit, parm, level)
}

#' @export
model_statistics.cuvette_line <- function(model) {
  model$statistics
}

line_statistics <- function(model, sources) {
  unexplained <- sources$Residual / sources$Total
  list(
    r.squared = 1 - unexplained[["ss"]], adj.r.squared = 1 - unexplained[["ms"]],
    sigma = model$error$sigma, statistic = sources$Regression[["f"]],
    p.value = sources$Regression[["p"]], df.residual = model$error$df
  )
}

#' @export
headline.cuvette_line <- function(x) {
  odd <- if (has_data(x)) augment(x)
  odd <- odd$sample[odd$.outlier]
  c(
    if (x$settings$addition) describe_addition(x),
    paste0("Calibration line: ", line_equation(x)),
    paste0(
      "From ", counted(x$samples, "standard"), " at ", counted(x$amounts, "amount"),
      ", ", paste(format_number(unique(x$range)), collapse = " to "), "."
    ),
    describe_exclusions(x), describe_weights(x),
    paste0(
      "Residual standard deviation ", format_number(x$error$sigma),
      if (!is.null(x$settings$weights)) " at a weight of 1,", " on ", x$error$df, " df; R2 ",
      sprintf("%.5f", x$statistics$r.squared), if (!0 %in% x$curve$powers) ", about zero", "."
    ),
    if (is_flat(x, 0.95)) "The slope does not differ from zero.",
    describe_line_tests(x),
    if (length(odd) > 0) paste0("Far from the line of the others: ", listing("standard", odd), ".")
  )
}

line_equation <- function(fit) {
  b <- fit$coefficients
  name <- amount_name(fit)
  terms <- paste0(
    ifelse(b < 0, "- ", "+ "), format_number(abs(b), 6),
    c("", paste0(" ", name, c("", "^2")))[fit$curve$powers + 1],
    collapse = " "
  )
  paste(describe_response(fit), "=", sub("^- ", "-", sub("^[+] ", "", terms)))
}

describe_addition <- function(fit) {
  found <- format_number(unlist(amount_before_addition(fit, 0.95)))
  if (turns_within_range(fit) || found[1] == "NA") {
    return("Standard addition: this curve gives no amount.")
  }
  sprintf(
    "Standard addition: the sample holds %s (95%% interval %s to %s).", found[1], found[2], found[3]
  )
}

describe_line_tests <- function(fit) {
  p <- stats::setNames(as.double(fit$tests$p_value), fit$tests$test)
  found <- p[which(p < 0.05)]
  quadratic <- r_advice(paste0("add I(", amount_name(fit), "^2)"), "fit a quadratic")
  weights <- r_advice(", such as weights = \"estimated\"")
  advice <- c(
    "Lack of fit" = "the line misses the standards by more than their noise",
    Curvature = paste("narrow the range, or", quadratic),
    "Unequal scatter" = paste0("the intervals need other weights", weights)
  )
  passed <- tolower(names(p)[which(p >= 0.05)])
  c(
    sprintf(
      "%s is significant (p = %s): %s.", names(found), format_number(found, 2), advice[names(found)]
    ),
    if (length(passed) > 0) paste0("Tested and not significant at 5%: ", toString(passed), ".")
  )
}

#' @export
summary_tables.cuvette_line <- function(model) {
  coefficients <- tidy(model)
  names(coefficients)[startsWith(names(coefficients), "conf.")] <- c("lwr", "upr")
  new_summary(model,
    coefficients = captioned("Coefficients, with 95% limits", coefficients),
    anova = captioned("Analysis of variance", if (has_data(model)) anova(model)),
    tests = captioned("Tests of the line", model[["tests"]]),
    standards = captioned("Standards, calculated back (recovery in %)", standards_table(model))
  )
}

standards_table <- function(fit) {
  if (has_data(fit)) {
    rows <- augment(fit)
    new_table(c(
      rows["sample"], list(amount = fit$data$x[, 1], signal = rows$.observed),
      if (!is.null(fit$settings$weights)) list(weight = fit$weights),
      list(std_resid = rows$.std_resid, found = rows$.amount, recovery = rows$.recovery)
    ))
  }
}
