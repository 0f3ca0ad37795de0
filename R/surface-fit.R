#' Fit a response surface
#'
#' Fits a polynomial in the factors by least squares, to find which effects are real and where the
#' response is best. You work in natural units; the fit is made in coded units, where coefficients
#' can be compared. Continue with [reduce_terms()] and [find_optimum()].
#'
#' @section Coding:
#' A [design][as_design] is coded by its low and high levels. Any other data frame is coded by the
#' range of each column, which puts axial points at -1 and 1. An *effect* is twice a coded
#' coefficient: the change from low to high. A categorical factor has a coefficient for each level
#' but the first: that level's difference from the average of all. Blocks are fitted in the same
#' way, and left out of `coef()`.
#'
#' @section Failed runs and aliased terms:
#' A run without a result is left out, with a warning. A term that the runs cannot estimate is an
#' error that names it. There is one exception: if `model` is `"interactions"` or `"full"`, an
#' interaction that is completely aliased with an earlier term or with blocks is left out with a
#' warning, and `tidy()` shows it beside the term that now stands for both.
#'
#' @section Tests:
#' Terms are tested against the residual. In a Plackett-Burman design with all its factors fitted,
#' that is the same as testing them against the dummy factors. A saturated model has no residual: it
#' is judged by any dummy factors in it, or else by Lenth's method, which assumes that most effects
#' are noise and that their estimates are nearly uncorrelated.
#'
#' Pure error comes from runs with the same settings in the same block, and lack of fit is tested
#' against it. If the model has no squares, the part of the lack of fit that they would explain is
#' split off as curvature; in a two-level design that is the center against the corners. It is
#' tested against pure error or, without any, against the rest of the lack of fit. Curvature is
#' part of the residual and can hide real effects, so `print()` also names the terms that are
#' significant once it is set aside.
#'
#' @section Canonical analysis:
#' A second-order model with squares has a stationary point. Its eigenvalues, in coded units, are
#' all negative at a maximum, all positive at a minimum, and mixed at a saddle. One that is under 5%
#' of the largest makes a *near ridge*, along which the response hardly changes; the point is
#' reported where it is. The surface is called a ridge if that point is outside the studied region
#' (see [find_optimum()]), or if an eigenvalue is zero.
#'
#' @param formula A formula such as `yield ~ ph + time`. The response may be transformed. `.` stands
#'   for the factors of a design, or for the other columns of a data frame but `run`, `std_order`,
#'   `sample` and the [planned settings][write_runs]. Without `model` the terms are those written:
#'   products such as `ph * time` or `(ph + time)^2`, and powers such as `I(ph^2)` or `ph^2`. A
#'   product is one of *coded* factors, so without its main effects it is not that of [lm()].
#' @param data A design or a data frame. The blocks of a design are always fitted; in another data
#'   frame, call their column `block` and put it in the formula.
#' @param model String, or `NULL`. `"linear"` has the main effects of the factors in the formula,
#'   `"interactions"` adds their two-factor interactions, `"full"` has all interactions, and
#'   `"quadratic"` has squares and two-factor interactions.
#' @param transform `"log"`, `"sqrt"`, `"inverse"`, a power, or `"box-cox"` for the power from -2 to
#'   2 with the highest likelihood. Coefficients and tests then belong to that scale. Predictions,
#'   optima and plots of the response are in the original units; see [cuvette_model].
#' @param groups A vector, or the name of a column, that marks runs which [cross_validate()] must
#'   keep together. It does not change the fit.
#' @returns A [model][cuvette_model] of class `cuvette_surface`, with
#'   [its own methods][anova.cuvette_surface] and the fields:
#' * `coefficients`: in coded units, the intercept first.
#' * `error`: the `method` by which terms are tested, with its `sigma` and `df`.
#' * `lenth`: if that is Lenth's, the pseudo standard error `pse` of an effect, the 95% `margin`,
#'   the `simultaneous_margin` and `df`.
#' * `canonical`: the `kind` (`"maximum"`, `"minimum"`, `"saddle"` or `"ridge"`), the `stationary`
#'   point in natural units and `coded`, the response `predicted` there, whether it is `inside` the
#'   studied region, `near_ridge`, `eigenvalues` and `eigenvectors`.
#' * `aliases`: a data frame of each `term` that was left out, and its `alias`.
#' * `failed`: the runs without a result.
#'
#' Plot types:
#' * `"pareto"` and `"half_normal"`: the standardized effects, with the limit for `alpha = 0.05`.
#' * `"main_effects"` and `"interactions"`: the fitted response along one or two `factors`.
#' * `"contour"` and `"surface"`: the response over two numeric `factors`. A perspective is turned
#'   and tilted by `azimuth` and `elevation`, in degrees.
#' * `"predicted"`: measured against fitted. `"residuals"`: their four usual panels.
#'
#' Other factors stay at their centers, or averaged over their categories, unless you give values
#' such as `hold = list(time = 30)`.
#' @references Lenth RV (1989). Quick and easy analysis of unreplicated factorials.
#'   *Technometrics* 31, 469-473.
#' @examples
#' fit <- fit_surface(yield ~ ph + catalyst, ph_catalyst, model = "quadratic")
#' fit
#' coef(fit, units = "natural")
#' plot(fit)
#'
#' plot(fit_surface(activity ~ ., enzyme, model = "interactions"), type = "half_normal")
#' @export
fit_surface <- function(formula, data, model = NULL, transform = NULL, groups = NULL) {
  call <- rlang::current_env()
  if (!missing(data) && inherits(data, "formula")) {
    return(fit_surface(data, formula, model, transform, {{ groups }}))
  }
  if (!rlang::is_formula(formula, lhs = TRUE)) {
    abort_argument(formula, "a formula such as yield ~ ph + time", "formula", call)
  }
  rlang::check_required(data)
  data <- if (is.matrix(data)) as.data.frame(data) else data
  if (!is.data.frame(data)) {
    abort_argument(data, "a design or a data frame", "data", call)
  }
  if (!is.null(model)) {
    check_choice(model, surface_models)
  }
  groups <- evaluate_column(rlang::enquo(groups), data, "groups", call)
  settings <- surface_settings(formula, data, model, groups$column, call)
  input <- surface_input(formula, data, settings, groups, call)
  settings[c("factors", "failed", "scale")] <- list(input$factors, input$failed, FALSE)
  settings$transform <- check_transform(transform, input$data$y, call)
  fit <- train_model("surface", input, settings)
  warn_aliases(fit)
  fit
}

surface_settings <- function(formula, data, model, skip, call) {
  known <- if (is_design(data)) design_factors(data) else list()
  dot <- if (is_design(data)) names(known)[!is_dummy(known)] else names(data)
  records <- c("run", "std_order", name_column(data), skip, plan_column, planned_names(data))
  dot <- setdiff(dot, c(all.vars(formula[[2]]), records))
  terms <- formula_terms(formula, dot, call)
  blocks <- colnames(terms) == "block"
  if (all(blocks) || any(terms[, blocks] > 0 & rowSums(terms) > 1)) {
    abort_input("{.var block} can only be added to a model of other factors.", "formula", call)
  }
  terms <- terms[rowSums(terms[, blocks, drop = FALSE]) == 0, !blocks, drop = FALSE]
  columns <- evaluate_terms(list(labels = colnames(terms)), data, call = call)
  factors <- Map(function(column, name) {
    known[[name]] %||% observed_factor(column, name, call)
  }, columns, names(columns))
  raised <- names(factors)[is_categorical(factors) & colSums(terms > 1) > 0]
  if (length(raised) > 0) {
    abort_input("A categorical factor has no powers: {.val {raised}}.", "formula", call)
  }
  list(
    model = model, factors = factors, blocked = any(blocks) || is_design(data),
    terms = sort_terms(if (is.null(model)) terms else model_terms(model, factors, call)),
    dummies = sum(is_dummy(known))
  )
}

# The runs that have a result. Blocks join `factors`, and the columns of `x`, as the last.
surface_input <- function(formula, data, settings, groups, call) {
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
  planned <- if (any(planned_names(factors) %in% names(data))) planned_settings(data, factors, call)
  # Runs that differ in a factor outside the model are no replicates.
  every <- if (is_design(data)) cbind(x, as_settings(data, design_factors(data))) else x
  runs <- list(
    x = x, y = y, samples = run_names(data, names(factors)), run = run, planned = planned,
    point = first_copies(every)
  )
  runs <- if (all(done)) runs else lapply(runs, take_rows, done)
  runs$y <- as_response(runs$y, response$labels, sum(done), "numeric", call)
  given <- groups$values %||% FALSE
  given <- if (isFALSE(given)) given else check_groups(given, nrow(data), call)[done]
  runs <- with_groups(c(runs, list(table = data)), given, call)
  blueprint <- list(response = response, columns = colnames(x), width = length(settings$factors))
  blueprint$by_column$groups <- groups$column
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

#' @export
formula_sides.cuvette_surface <- function(model) {
  terms <- model$terms
  powers <- function(row) {
    used <- which(row > 0)
    parts <- Map(function(name, power) {
      if (power == 1) as.name(name) else call("I", call("^", as.name(name), as.double(power)))
    }, colnames(terms)[used], row[used])
    Reduce(function(a, b) call(":", a, b), parts)
  }
  blocks <- if (!is.null(model$settings$factors[["block"]])) list(quote(block))
  right <- c(blocks, lapply(seq_len(nrow(terms)), function(i) powers(terms[i, ])))
  list(left = term_expressions(model$blueprint$response)[[1]], right = sum_of_terms(right))
}

# The formula has the terms written out, so it needs no `model`.
#' @export
fit_arguments.cuvette_surface <- function(model, known) {
  arguments <- NextMethod()
  arguments[names(arguments) != "model"]
}
