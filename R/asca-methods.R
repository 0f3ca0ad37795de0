# The columns of the whole model, for the training rows or for `newdata`.
asca_rows <- function(model, newdata, call = rlang::caller_env()) {
  coding <- model$blueprint$design
  data <- if (is.null(newdata)) {
    training_data(model, call)
  } else {
    table <- as_table(newdata, call)
    operands <- evaluate_operands(coding$terms, coding$powers, table, NULL, "newdata", call)
    list(
      settings = operand_settings(operands, coding, call),
      samples = if (is.data.frame(table)) sample_names(table)
    )
  }
  design <- with_intercept(asca_columns(data$settings, coding), nrow(data$settings))
  `rownames<-`(design, data$samples)
}

# From scaled values to the units of the responses.
unscaled <- function(model, z) {
  values <- scale_columns(z, ifelse(model$factor > 0, 1 / model$factor, 0))
  `colnames<-`(values, model$variables)
}

#' @export
predict.cuvette_asca <- function(object, newdata = NULL, ..., term = NULL) {
  check_no_dots(...)
  model <- open_model(object)
  design <- asca_rows(model, newdata)
  values <- if (is.null(term)) {
    multiply(design, model_coefficients(model))
  } else {
    effect <- model$effects[[check_choice(term, names(model$effects))]]
    unscaled(model, multiply(multiply(design, effect$weights), effect$loadings, "ab'"))
  }
  with_dimnames(values, rownames(design), model$variables)
}

#' @export
model_coefficients.cuvette_asca <- function(model) {
  coefficients <- unscaled(model, model$slopes)
  coefficients[1, ] <- coefficients[1, ] + model$center
  coefficients
}

#' @export
new_rows.cuvette_asca <- function(model, newdata, call) {
  response <- model$blueprint$design$response
  spectra <- response_table(response, as_table(newdata, call), NULL, "newdata", call)
  match_new_data(model$blueprint, spectra, call)
}

#' @export
residuals.cuvette_asca <- function(object, newdata = NULL, ...) {
  check_no_dots(...)
  model <- open_model(object)
  expected <- predict(model, newdata)
  `dimnames<-`(prepared_input(model, newdata)$x - expected, dimnames(expected))
}

scaled_residuals <- function(model, newdata = NULL) {
  scale_columns(stats::residuals(model, newdata), model$factor)
}

# The residual of a training row is too small by its leverage, and that of a new one too large.
#' @export
augment.cuvette_asca <- function(x, newdata = NULL, level = 0.99, ...) {
  check_no_dots(...)
  model <- open_model(x)
  level <- check_number(level, 0, 1, open = TRUE)
  design <- asca_rows(model, newdata)
  q <- rowSums(scaled_residuals(model, newdata)^2)
  leverage <- rowSums(multiply(design, model$root)^2)
  allowance <- if (is.null(newdata)) pmax(1 - leverage, 1e-8) else 1 + leverage
  limit <- allowance * at_level(model$q_quantiles, level)
  new_table(list(
    sample = rownames(design) %||% seq_along(q), .q = q, .q_limit = limit,
    .outlier = !is.na(q) & q > limit, .extrapolation = !is.na(leverage) & leverage > 1 + 1e-8
  ))
}

#' @export
strip_model.cuvette_asca <- function(model) {
  model
}

#' @export
formula_sides.cuvette_asca <- function(model) {
  design <- model$blueprint$design
  list(
    left = term_expressions(design$response)[[1]],
    right = sum_of_terms(term_expressions(design$terms))
  )
}

#' @export
chosen_settings.cuvette_asca <- function(model) {
  list(type = model$type)
}

#' @export
model_statistics.cuvette_asca <- function(model) {
  residuals <- model$anova[nrow(model$anova), ]
  c(NextMethod(), list(
    terms = length(model$effects), r.squared = 1 - residuals$share, df.residual = residuals$df,
    times = model$settings$times
  ))
}

#' @export
tidy_tables.cuvette_asca <- function(model) {
  terms <- function(model) {
    stats::setNames(model$anova, chartr("_", ".", names(model$anova)))
  }
  list(terms = terms, components = asca_components, loadings = asca_loadings)
}

by_effect <- function(model, columns_of) {
  tables <- Map(function(effect, term) {
    columns <- columns_of(effect)
    new_table(c(list(effect = rep(term, length(columns[[1]]))), columns))
  }, model$effects, names(model$effects))
  do.call(rbind, unname(tables))
}

asca_components <- function(model) {
  by_effect(model, function(effect) {
    list(component = colnames(effect$loadings), share = effect$shares)
  })
}

asca_loadings <- function(model) {
  by_effect(model, function(effect) {
    loadings <- effect$loadings
    list(
      component = colnames(loadings)[col(loadings)], term = rownames(loadings)[row(loadings)],
      loading = as.vector(loadings)
    )
  })
}

describe_tests <- function(model) {
  rotated <- model[["rotated"]]
  only <- length(rotated) == length(model$effects)
  draws <- counted(model$settings$times, if (only) "rotation" else "permutation")
  c(paste0("Each test is from ", draws, "."), if (length(rotated) > 0) {
    paste0(
      "There are too few replicates to permute", if (!only) paste0(" ", toString(rotated, 150)),
      ". Rotations take the place of permutations, and assume normal errors."
    )
  })
}

#' @export
headline.cuvette_asca <- function(x) {
  table <- x$anova
  terms <- utils::head(order(-table$share[-nrow(table)]), 10)
  tested <- x$settings$times > 0
  codes <- x$blueprint$design$codes
  lines <- names(Filter(function(code) is.null(code$levels) && !isTRUE(code$two), codes))
  lines <- setdiff(lines, names(x$blueprint$design$powers))
  c(
    paste0(
      "ASCA of ", counted(length(x$effects), "term"), ": ",
      format_percent(1 - table$share[nrow(table)]), " of the variation"
    ),
    paste0(
      table$term[terms], ": ", format_percent(table$share[terms]),
      if (tested) paste(", p =", format_number(table$p_value[terms], 2)), "."
    ),
    if (length(x$effects) > 10) {
      paste0("These are the ten largest", r_advice("; summary() lists all"), ".")
    },
    describe_training(x),
    if (tested) describe_tests(x),
    if (length(x$between) > 0) paste0("Tested between groups: ", toString(x$between, 150), "."),
    if (length(x[["within"]]) > 0) paste0("Tested within groups: ", toString(x$within, 150), "."),
    if (length(lines) > 0) paste0("Taken as numbers, not levels: ", toString(lines, 150), "."),
    if (abs(sum(table$share) - 1) > 5e-4) {
      paste0(
        "The design is unbalanced, so the shares (type ", x$type, ") add up to ",
        format_percent(sum(table$share)), "."
      )
    }
  )
}

#' @export
summary_tables.cuvette_asca <- function(model) {
  components <- asca_components(model)
  flags <- if (has_data(model)) augment(model)
  new_summary(
    model,
    terms = captioned(paste0("Sums of squares (type ", model$type, ") and tests"), model$anova),
    components = captioned(
      "The first components of each term, and their shares of its effect",
      components[components$component %in% component_names(3), ]
    ),
    flagged = captioned(
      "Samples with residuals beyond the 99% limit",
      utils::head(flags[which(flags$.outlier %in% TRUE), c("sample", ".q", ".q_limit")], 10)
    )
  )
}
