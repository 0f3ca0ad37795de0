# The door of a response surface: its factors, terms and runs.

surface_settings <- function(formula, data, options, call) {
  known <- if (is_design(data)) design_factors(data) else list()
  dot <- if (is_design(data)) names(known)[!is_dummy(known)] else names(data)
  records <- c(
    order_columns[order_columns != "block"], "whole_plot", name_column(data), plan_column,
    planned_names(data), censored_names(names(data)), options$groups$column,
    setdiff(options$whole_plot$column, names(known))
  )
  terms <- formula_terms(formula, setdiff(dot, c(all.vars(formula[[2]]), records)), call, TRUE)
  intercept <- is.null(attr(terms, "no_intercept"))
  blocks <- colnames(terms) == "block"
  if (all(blocks) || any(terms[, blocks] > 0 & rowSums(terms) > 1)) {
    abort_input("{.var block} can only be added to a model of other factors.", "formula", call)
  }
  terms <- terms[rowSums(terms[, blocks, drop = FALSE]) == 0, !blocks, drop = FALSE]
  factors <- model_factors(colnames(terms), data, known, options, call)
  check_written_terms(terms, intercept, factors, call)
  model <- if (!isTRUE(options$unless_written) || all(rowSums(terms) == 1)) options$model
  planned <- if (is.null(c(model, options$covariates, options$mixture))) {
    planned_surface_terms(formula, terms, data, call)
  }
  terms <- planned %||% expand_model(model, terms, factors, data, call)
  terms <- sort_terms(scheffe_terms(terms, factors))
  check_kept_terms(options$select$keep, terms, factors, call)
  settings <- list(
    model = if (is.null(planned)) model else "planned", factors = factors,
    blocked = any(blocks) || is_design(data), terms = terms, dummies = sum(is_dummy(known))
  )
  c(settings, drop_null(list(
    whole_plot = options$whole_plot$column %||% options$whole_plot$values,
    covariates = if (!is.null(options$covariates)) names(factors)[is_covariate(factors)],
    mixture = options$mixture, select = options$select,
    omitted = if (!all(names(known) %in% names(factors))) known[!names(known) %in% names(factors)]
  )))
}

check_written_terms <- function(terms, intercept, factors, call) {
  if (!intercept && !any(is_component(factors))) {
    abort_input("{.arg formula} needs an intercept, unless it is of a mixture.", "formula", call)
  }
  raised <- names(factors)[is_categorical(factors) & colSums(terms > 1) > 0]
  if (length(raised) > 0) {
    abort_input("A categorical factor has no powers: {.val {raised}}.", "formula", call)
  }
}

model_factors <- function(names, data, known, options, call) {
  columns <- evaluate_terms(list(labels = names), data, call = call)
  factors <- Map(function(column, name) {
    known[[name]] %||% observed_factor(column, name, call)
  }, columns, names)
  for (name in covariate_names(options$covariates, columns, data, known, call)) {
    numeric <- is.numeric(factors[[name]]$levels)
    factors[[name]]$usual <- if (numeric) mean(columns[[name]], na.rm = TRUE) else 0
  }
  amounts <- columns[vapply(columns, is.numeric, NA) & !is_covariate(factors)]
  with_components(factors, find_mixture(options$mixture, amounts, data, call))
}

# A covariate is a factor with the setting that is `usual` for it: its mean, or the level number 0.
is_covariate <- function(factors) {
  lengths(lapply(factors, `[[`, "usual")) > 0
}

# What a design did not plan was not set, unless it is one of its factors on another scale.
covariate_names <- function(covariates, columns, data, known, call) {
  if (is.null(covariates)) {
    follows <- function(column) {
      any(vapply(.subset(data, names(known)), function(planned) {
        anyDuplicated(planned) > 0 && identical(numbered(planned), numbered(column))
      }, NA))
    }
    unplanned <- columns[length(known) > 0 & !names(columns) %in% names(known)]
    return(names(Filter(Negate(follows), unplanned)))
  }
  if (!is.character(covariates) && !isFALSE(covariates)) {
    abort_argument(covariates, "FALSE, or names of variables in the formula", "covariates", call)
  }
  if (is.character(covariates) && !inherits(covariates, "AsIs")) {
    check_known_factors(covariates, names(columns), "covariates", call)
  }
  intersect(names(columns), covariates)
}

# The terms of a named `model` in the factors. Covariates keep the `written` terms.
expand_model <- function(model, written, factors, data, call) {
  set <- !is_covariate(factors)
  if (is.null(model) || !any(set)) {
    return(written)
  }
  blended <- any(is_component(factors))
  if (!blended && model %in% mixture_models) {
    abort_input(c(
      "The model {.val {model}} is for mixtures, and no factors add up to a constant.",
      i = "Put every component in the formula, or choose one of {.val {surface_models}}."
    ), "argument", call)
  }
  own <- if (blended && model != "full") {
    blending_terms(model, list(factors = factors[set], mixture = is_component(factors[set])), call)
  } else {
    model_terms(model, factors[set], call)
  }
  # For a mixture the model names the blending, and other factors often have just two levels.
  if (blended) {
    paired <- lengths(lapply(.subset(data, colnames(own)), unique)) < 3
    own <- own[rowSums(own[, paired, drop = FALSE] > 1) == 0, , drop = FALSE]
  }
  terms <- matrix(0L, nrow(own), length(factors), dimnames = list(NULL, names(factors)))
  terms[, set] <- as.integer(own)
  rbind(terms, written[rowSums(written[, !set, drop = FALSE]) > 0, , drop = FALSE])
}

check_kept_terms <- function(keep, terms, factors, call) {
  labels <- if (length(keep) > 0) term_labels(terms, factors)
  if (!all(keep %in% labels)) {
    abort_input(c(
      "{.arg keep} names {.val {setdiff(keep, labels)}}, which the model lacks.",
      i = "It has the {listing('term', labels, 12)}."
    ), "argument", call)
  }
}

# The runs that have a result. Blocks join `factors`, and the columns of `x`, as the last.
surface_input <- function(formula, data, settings, options, call) {
  response <- single_term(formula[[2]])
  y <- evaluate_terms(response, data, environment(formula) %||% globalenv(), call = call)[[1]]
  run <- if (is.numeric(data[["run"]])) data[["run"]] else seq_len(nrow(data))
  done <- finished_runs(y, response$labels, run, call)
  factors <- settings$factors
  blocks <- if (settings$blocked) levels(factor(data[["block"]][done]))
  if (length(blocks) > 1) {
    factors$block <- new_factor(blocks)
    data$block[!done] <- data$block[done][1]
  }
  x <- as_settings(data, factors, call = call)
  check_cells(replace(x, !done, 0), arg = "data", call = call)
  x <- as_recipes(x, factors, call, done)
  planned <- if (any(planned_names(factors) %in% names(data))) planned_settings(data, factors, call)
  # Runs that differ in a factor outside the model are no replicates.
  omitted <- settings[["omitted"]]
  every <- if (!is.null(omitted)) cbind(x, as_settings(data, omitted)) else x
  runs <- list(
    x = x, y = y, samples = run_names(data, names(factors)), run = run, planned = planned,
    point = first_copies(every)
  )
  runs$omitted <- if (!is.null(omitted)) planned_settings(data, omitted, call)
  runs <- if (all(done)) runs else lapply(runs, take_rows, done)
  runs$y <- as_response(runs$y, response$labels, sum(done), "numeric", call)
  plots <- options$whole_plot$values
  runs$plot <- if (length(plots) > 1) number_plots(plots[done], runs$x, runs$run, call)
  given <- options$groups$values
  if (!is.null(given) && !isFALSE(given)) {
    given <- check_groups(given, nrow(data), call)[done]
  }
  runs <- with_groups(c(runs, list(table = data)), given %||% runs[["plot"]] %||% FALSE, call)
  blueprint <- list(response = response, columns = colnames(x), width = length(settings$factors))
  blueprint$by_column$groups <- options$groups$column
  input <- as_input(runs, blueprint)
  replace(input, c("factors", "failed", "call"), list(factors, run[!done], call))
}

# A run's own number says more than its place in some earlier table.
run_names <- function(data, factors) {
  label <- name_column(data)
  label <- if (!any(label == factors)) label
  named <- !is.null(label) || is.character(.row_names_info(data, 0L))
  if (named || !any(names(data) == "run")) sample_names(data, label)
}

finished_runs <- function(y, label, run, call) {
  if (NCOL(y) != 1 || NROW(y) != length(run) || !is.atomic(y)) {
    expected <- paste("one response, with a value for each of", length(run), "runs")
    abort_argument(y, expected, label, call)
  }
  done <- as.vector(!is.na(y))
  if (sum(done) < 2) {
    abort_input("{.var {label}} has {sum(done)} result{?s}: fill it in first.", "missing", call)
  }
  if (is.numeric(y)) {
    check_cells(as.matrix(as.double(y)), gaps = TRUE, label, call)
  }
  if (!all(done)) {
    warn_fit(
      "{.var {label}} has no result in {listing('run', run[!done])}, which the fit leaves out.",
      "failed_runs"
    )
  }
  done
}
