#' Let validation choose the preprocessing
#'
#' Gives a model several ways to preprocess. The model tries each on the same folds, with its own
#' settings tuned anew, and keeps the one with the lowest error. [cross_validate()] repeats that
#' choice inside each of its folds.
#'
#' A choice may stand anywhere in a chain, and several choices are tried in all combinations, of
#' which there may be 1,000. A candidate that cannot be used, such as a window wider than the
#' spectra, is left out. The model's field `choices` has the error of each.
#'
#' @param ... The candidates: each a step, a list of steps, or `NULL` for no step. Of two with the
#'   same error the earlier is taken.
#' @returns A step for the `prep` argument of a model with a response.
#' @family preprocessing
#' @examples
#' derivative <- list(prep_savgol(11, derivative = 2), prep_snv())
#' fit <- fit_pls(fat ~ spectra, meat, prep = prep_choice(NULL, prep_snv(), derivative))
#' fit
#' fit$choices
#' @export
prep_choice <- function(...) {
  chains <- lapply(unname(list(...)), as_steps, call = rlang::current_env())
  if (length(chains) < 2) {
    abort_input("Give at least 2 candidates to choose from.", "argument")
  }
  step <- step_of("choice", spectral = FALSE)
  step$tune <- list(chain = chains)
  step
}

#' @export
step_candidates.cuvette_prep_choice <- function(step) {
  unlist(lapply(step$tune$chain, chain_candidates), recursive = FALSE)
}

#' @export
format.cuvette_prep_choice <- function(x, ...) {
  paste0("prep_choice(", paste(vapply(x$tune$chain, format_chain, ""), collapse = " | "), ")")
}
