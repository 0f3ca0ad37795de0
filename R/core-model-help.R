#' What every model does
#'
#' The `fit_*()` models share their input, their tuning, their validation and their methods. This
#' page describes what is common to them, and the page of each says where it differs.
#'
#' @section Input:
#' Give a matrix or data frame `x` and a response `y`, or a formula and a data frame, in either
#' order: `data |> fit_pls(y ~ x)` works. A term may be a matrix column (`fat ~ spectra`), a factor,
#' a transformation (`log(weight)`) or an interaction. It must depend on its own row only, so
#' `scale(a)` and `poly(a, 2)` are refused. A factor becomes a column of 0 and 1 for each level but
#' the first; a method without a response takes factors only through a formula. `.` stands for all
#' other columns but those that hold sample names, `groups` or `folds`.
#'
#' Infinite values and missing responses are errors: no row is ever dropped. A constant column that
#' cannot be scaled is ignored, with a warning. An argument that would have no effect is an error.
#'
#' @section Samples and replicates:
#' A column `sample`, of any type and in any letter case, names the rows, and is a predictor only
#' if a formula names it. So does the first column `X` that [write.csv()] and [read.csv()] leave.
#' Without such a column, row names other than 1, 2, 3 and so on are the names. Results keep them.
#' If `y` has the same names as `x` in another order, the two are paired by name, with a message.
#' Names that are numbers, or that agree only in part, are then an error.
#'
#' Replicates are repeated measurements of one sample. No validation parts them, and limits and
#' intervals count them once. Unless you give `groups`, these rows are replicates:
#'
#' 1. Rows with the same name. A missing or blank name stands alone.
#' 2. If few names repeat, rows whose names differ only in a counter, as `s1_1` and `s1_2` do, and
#'    whose response is the same or whose values lie close together. There must be at least five
#'    such samples, and two to a class.
#' 3. If the names leave most rows alone, rows with the same numeric response that lie clearly
#'    closer to each other than to the rest. This needs at least five variables and eight samples.
#'    Where only the distances or only the response suggest replicates, a warning asks for
#'    `groups`.
#' 4. In every case, rows that are exact copies in `x` and `y`.
#'
#' `print()` says what was found. Nothing is inferred in a design or a series, or with
#' `groups = FALSE`.
#'
#' @section Tuning and validation:
#' A model with a response chooses a setting left `NULL` by cross-validation, and keeps one that is
#' given. If the best value lies at the edge of the search, the search is widened. `print()` leads
#' with the error of the held-out samples (RMSECV, or for classes the balanced accuracy). That
#' error also guided the choice, so it is a little too hopeful, and `print()` adds an estimate that
#' allows for this. [cross_validate()] repeats the preprocessing and the choice inside each fold,
#' and gives the error to expect of new samples.
#'
#' @section Transformed responses:
#' With `transform`, the model is fitted to a power of the response. Predictions, intervals, errors
#' and plots are still in the original units. A prediction is then a median, and a limit past the
#' range of the inverse is 0 or `Inf`. Coefficients belong to the transformed response. The field
#' `lambda` has the power, with 0 for the logarithm. `"box-cox"` chooses it among -1, -0.5, 0, 0.5,
#' 1 and 2 by the likelihood of the held-out samples, and again in each fold of a validation. A
#' near tie goes to the milder power, and a power is passed over if its error in the original units
#' is a quarter above the lowest. The field `choices` has the `score` of each: its RMSECV, brought
#' to the original units at the geometric mean of the response. The field `validation` and its plot
#' stay on the transformed scale.
#'
#' A response written as `log(y) ~` stays on that scale, as in [lm()], and is labeled `log(y)`.
#'
#' @section Classes:
#' By default every class counts alike, however few samples it has: the rules use equal priors, and
#' error rates are averaged over the classes. Another `prior` changes the probabilities, the classes
#' that follow from them, and the weights of the classes in the error that tuning lowers. A class
#' that lies in one group or one fold cannot be validated, and gets a warning. All classifiers share
#' [these plots][classifier_plots].
#'
#' @section Methods:
#' `print()` gives the answer and `summary()` the tables. [predict()][predict.cuvette_model],
#' [augment()][augment.cuvette_model], `tidy()` and `glance()` give values by sample, by variable
#' and for the whole model. [autoplot()][autoplot.cuvette_model] returns a ggplot, and `plot()`
#' draws it. [update()][update.cuvette_model], `nobs()` and `formula()` work as for [lm()]. Models
#' with scores have [more in common][latent_models]. The plot `"predicted"` shows the training
#' samples, beside their held-out predictions if the model was tuned, and beside `newdata` if that
#' is given.
#'
#' `tidy()` and `glance()` name their columns as the broom package does, such as `term`, `p.value`
#' and `nobs`. Other tables use lower case with underscores, such as `p_value`.
#'
#' @section Storage and reproducibility:
#' A model is a plain list, which [saveRDS()] stores for later versions of the package.
#' [strip_data()] removes the training data. [set.seed()] fixes every result, whatever the number
#' of threads or the future plan.
#'
#' @param x A numeric matrix or data frame, one row a sample; or a formula. Of a data frame with a
#'   matrix column `spectra`, that column is used.
#' @param y The response, one value or row for each sample; after a formula, the data frame.
#' @param data A data frame, if `x` is a formula.
#' @param ... Only `formula`, another name for `x`; and `seed`, a whole number, to repeat a fit
#'   whose `seed` field or report gives it. An unknown argument is an error.
#' @param prep A step such as [prep_snv()], or a list of steps. They are learned on the training
#'   rows and repeated on new ones.
#' @param scale Logical: autoscale the variables after `prep`?
#' @param groups A vector that marks replicates, or the name of a column that does, quoted or not.
#'   By default they are found as [cuvette_model] describes; `FALSE` says that there are none.
#' @param folds The splits for tuning and for intervals: a number of random folds, a scheme such as
#'   [folds_loo()], or the fold of each row, as a vector or the name of a column. The default is
#'   [folds_stratified()], which does not depend on the seed.
#' @param transform For a numeric response: `"log"`, `"sqrt"`, `"inverse"`, a power between -5 and
#'   5, or `"box-cox"` to choose the power. See [cuvette_model].
#' @param prior For classes: how common each is among the samples to come. `NULL` or `"equal"`
#'   makes them count alike, `"proportional"` takes their shares in the training data, and positive
#'   numbers, named or in the order of the levels, are scaled to add up to 1.
#' @name cuvette_model
#' @aliases models
NULL
