#' Fit a neural network
#'
#' A multilayer perceptron follows curved relations and interactions that PLS cannot, and suits
#' many samples better than [fit_svr()]. It predicts one or several numeric responses, or classes
#' if the response is a factor. For spectra, [prep_pca()] gives it a few informative inputs.
#'
#' Inputs are centered and scaled, and each numeric response is standardized. Outputs are linear,
#' or softmax for classes. Training minimizes the *objective*: the sum of squared errors (or the
#' cross-entropy) plus `decay` times the sum of squared weights, all divided by the number of
#' samples. Biases do not decay.
#'
#' Each restart trains a network from its own random weights, and the model predicts with their
#' mean. A network that got stuck, with more than 1.5 times the lowest objective, is left out.
#'
#' Tuning tries one hidden layer of 1, 3, 8 or 20 units with decays from 0.0001 to 10, and goes on
#' to 120 units and decays from 0.000001 to 100 while the best is at the edge. Candidates that fall
#' behind are dropped along the folds, and tuning ends once 5,000 samples have been tested. Of
#' candidates within 0.5% of the lowest loss, the smallest network with the most decay wins; a more
#' flexible one from beyond the first grid must gain 10%.
#'
#' Training that diverges is an error. Training that runs out of epochs while the objective still
#' moves gives a warning: if the last tenth of them changed it by 2%, or made 5% of its whole fall.
#' So does training that hardly moved it at all.
#'
#' @inheritParams cuvette_model
#' @param hidden Whole numbers: the units in each hidden layer, such as `8` or `c(3, 3)`, at most
#'   100,000 each. `NULL` chooses the size of one layer by cross-validation.
#' @param activation String: `"tanh"`, `"sigmoid"` or `"relu"`, for all hidden layers.
#' @param optimizer String. `"lbfgs"` needs no rate and fits most closely. `"adam"` takes steps on
#'   batches of up to 256 rows, and is quicker on tens of thousands. `"gradient_descent"` is
#'   classical back-propagation on all rows at once with a fixed rate, for repeating older work.
#' @param epochs Whole number: the most passes over the data, up to 10 million. The default is
#'   1,000 for L-BFGS, which stops when it no longer gains; 10,000 for gradient descent; and for
#'   Adam, 30 or enough for 4,000 steps.
#' @param decay Number, at least 0: the penalty on large weights, which smooths the fit. `NULL`
#'   chooses it by cross-validation.
#' @param restarts Whole number of networks to train, in parallel; at most 1,000.
#' @param learning_rate Positive number. The default is 0.02 for gradient descent, and 0.01 for
#'   Adam, whose rate falls to zero over the epochs. L-BFGS takes none.
#' @param early_stopping Logical: hold out 20% of the samples, and keep the weights of the epoch
#'   that predicted them best? Replicates stay together, and with [folds_time()] the last rows
#'   are held out. Decay does the same job without giving up samples.
#' @param patience Whole number of epochs without a gain after which early stopping ends. The
#'   default is a tenth of `epochs`, and at least 10.
#' @param scale Logical: autoscale the predictors after `prep`? If not, they are centered and all
#'   divided by one number, which keeps their relative sizes. Autoscaling would blow up the noise
#'   in minor components, so the scores of a final [prep_pca()] are Pareto scaled instead: divided
#'   by the square root of their standard deviation, and then all by one number.
#' @returns A [model][cuvette_model] of class `cuvette_mlp`:
#' * `hidden`, `decay`: the values in use.
#' * `search`: `hidden`, `decay` and `score` of each candidate, if any was tuned. The score is the
#'   cross-validated RMSE (in standard deviations, for several responses) or cross-entropy, and
#'   `NA` for a candidate that was dropped.
#' * `weights`: a column for each network in use, the best first. `coef()` gives one as a matrix
#'   for each layer, with the biases in the first row. They apply to `(x - center) * factor`, and
#'   outputs become `y_center + y_scale * output`.
#' * `restarts`: `restart`, `epochs`, the `objective`, `converged` and `used`.
#' * `history`: `restart`, `epoch`, `objective` and, with early stopping, the `held_out` loss, at
#'   up to 200 epochs of each restart.
#'
#' `tidy()` gives the [permutation importance][effects_plots] of the variables. `augment()` adds
#' `.distance`, the root mean square of a sample's standardized inputs, with its limit, which is
#' from a chi-squared distribution matched to the training values. A sample beyond it, or with an
#' input further outside the training range than half that range, is an `.extrapolation`.
#' `predict(type = "scores")` gives class probabilities.
#'
#' Plot types: `"predicted"`, the `"learning"` curve, the `"network"` diagram (takes `network`,
#' a column of `weights`), `"importance"` and `"dependence"` (see [effects_plots]).
#' @references Bishop CM (1995). *Neural Networks for Pattern Recognition*. Oxford University Press.
#'
#'   Nocedal J, Wright SJ (2006). *Numerical Optimization*, 2nd edition. Springer.
#'
#'   Kingma DP, Ba J (2015). Adam: a method for stochastic optimization. arXiv:1412.6980.
#' @family predictive models
#' @examples
#' set.seed(1)
#' fit <- fit_mlp(fat ~ spectra, meat[1:150, ], hidden = 3, prep = list(prep_snv(), prep_pca(10)))
#' fit
#' plot(fit, type = "network")
#' predict(fit, meat[151:153, ], interval = "prediction")
#'
#' flowers <- fit_mlp(Species ~ ., iris, hidden = 3, decay = 0.1)
#' predict(flowers, iris[c(1, 71), ], type = "scores")
#' @export
fit_mlp <- function(x, y = NULL, hidden = NULL, activation = "tanh", optimizer = "lbfgs",
                    epochs = NULL, decay = NULL, restarts = 5, ..., data = NULL,
                    learning_rate = NULL, early_stopping = FALSE, patience = NULL, prep = NULL,
                    scale = TRUE, groups = NULL, folds = NULL) {
  input <- training_input(x, y, data, ..., groups = rlang::enquo(groups))
  settings <- list(
    hidden = check_hidden(hidden), activation = check_choice(activation, mlp_activations),
    optimizer = check_choice(optimizer, names(mlp_optimizers)),
    epochs = check_count(epochs, max = 1e7, null = TRUE),
    decay = check_number(decay, 0, null = TRUE), restarts = check_count(restarts, max = 1000),
    learning_rate = check_number(learning_rate, 0, open = TRUE, null = TRUE),
    early_stopping = check_flag(early_stopping), patience = check_count(patience, null = TRUE),
    prep = prep, scale = scale, folds = folds
  )
  if (optimizer == "lbfgs" && !is.null(learning_rate)) {
    abort_input(c(
      "L-BFGS takes no {.arg learning_rate}.",
      i = "Set {.arg optimizer} to {.val adam} or {.val gradient_descent}."
    ), "argument")
  }
  if (!early_stopping && !is.null(patience)) {
    abort_input("{.arg patience} needs {.code early_stopping = TRUE}.", "argument")
  }
  fit_model("mlp", input, settings)
}

# In the order of their C++ enumerations.
mlp_activations <- c("sigmoid", "tanh", "relu")
mlp_optimizers <- c(lbfgs = "L-BFGS", adam = "Adam", gradient_descent = "gradient descent")

check_hidden <- function(hidden, call = rlang::caller_env()) {
  if (is.null(hidden)) {
    return(NULL)
  }
  if (!is.numeric(hidden) || length(hidden) == 0) {
    abort_argument(hidden, "the number of units in each layer, such as c(3, 3)", "hidden", call)
  }
  vapply(unname(hidden), check_count, 1L, max = 1e5, arg = "hidden", call = call)
}

#' @export
train_model.cuvette_mlp <- function(model, data, call) {
  settings <- model$settings
  problem <- mlp_problem(model, data, call)
  warn_constant(problem$x, problem$factor == 0)
  if (all(problem$factor == 0) && !is_in_fold()) {
    abort_input("There is nothing to learn from: every predictor is constant.", "constant", call)
  }
  choice <- list(hidden = settings$hidden, decay = settings$decay)
  if (is.null(choice$hidden) || is.null(choice$decay)) {
    choice <- tune_mlp(model, data, call)
  }
  plans <- lapply(list(hidden = list(choice$hidden), decay = choice$decay), rep, settings$restarts)
  runs <- train_networks(problem, plans, settings, 1e-5, "Training networks", call)
  restarts <- judge_restarts(runs, settings, call)
  report_mlp_edges(choice, settings)
  best <- intersect(order(restarts$objective), which(restarts$used))
  weights <- do.call(cbind, lapply(runs[best], `[[`, "weights"))
  c(
    choice, problem[c("center", "factor", "y_center", "y_scale", "prep")],
    list(weights = weights, restarts = restarts),
    # A fold only predicts.
    if (!is_in_fold()) {
      list(history = training_history(runs), domain = input_domain(problem))
    }
  )
}

# The preprocessed inputs with their scaling, and the targets of the network.
mlp_problem <- function(model, data, call) {
  settings <- model$settings
  learned <- learn_prep(settings$prep, data$x, call)
  inputs <- column_moments_cpp(learned$x, runtime())
  problem <- list(
    x = learned$x, prep = learned$steps, center = inputs$mean,
    factor = input_factors(inputs$sd, settings), y_center = 0, y_scale = 1,
    design = mlp_design(model), held_out = if (settings$early_stopping) {
      stopping_rows(settings$folds, data, call)
    }
  )
  if (!is.factor(data$y)) {
    problem$y_center <- colMeans(data$y)
    problem$y_scale <- response_spread(data$y)
  }
  problem$y <- mlp_targets(problem, data$y)
  problem
}

# What each input is multiplied by: 0 if it is constant. The mean variance of the others becomes 1.
input_factors <- function(sd, settings) {
  power <- if (has_pareto_scores(settings)) 0.5 else if (settings$scale) 1 else 0
  varies <- sd > 0
  ifelse(varies, sd^-power / sqrt(mean(sd[varies]^(2 - 2 * power))), 0)
}

has_pareto_scores <- function(settings) {
  settings$scale && inherits(rev(settings$prep)[1][[1]], "cuvette_prep_pca")
}

mlp_targets <- function(problem, y) {
  if (is.factor(y)) {
    return(response_matrix(y))
  }
  standardize_cpp(y, problem$y_center, 1 / problem$y_scale, runtime())
}

mlp_design <- function(model) {
  list(
    activation = match(model$settings$activation, mlp_activations) - 1L,
    softmax = has_classes(model), outputs = length(mlp_outputs(model))
  )
}

mlp_outputs <- function(model) {
  model$blueprint$classes %||% model$blueprint$responses
}

stopping_rows <- function(folds, data, call) {
  n <- nrow(data$x)
  if (n < 5) {
    abort_input(c(
      "Early stopping needs at least 5 samples; there are {n}.",
      i = if (is_in_fold()) "These are the training rows of one fold."
    ), "size", call)
  }
  if (identical(folds$scheme, "time")) {
    return(seq(n - round(n / 5) + 1, n))
  }
  make_splits(folds_split(1, 0.2), data, call)[[1]]$test
}

mlp_epochs <- function(settings, rows) {
  settings$epochs %||% switch(settings$optimizer,
    lbfgs = 1000L,
    adam = max(30L, as.integer(4000 / ceiling(rows / 256))),
    gradient_descent = 10000L
  )
}

# `plans` has a list `hidden` and a vector `decay`, an entry for each network. L-BFGS stops when
# ten epochs gain less than the share `tolerance`.
train_networks <- function(problem, plans, settings, tolerance, label, call) {
  epochs <- mlp_epochs(settings, nrow(problem$x))
  check_mlp_memory(problem, plans$hidden, epochs, call)
  training <- list(
    optimizer = match(settings$optimizer, names(mlp_optimizers)) - 1L,
    rate = settings$learning_rate %||% if (settings$optimizer == "adam") 0.01 else 0.02,
    epochs = epochs, tolerance = if (settings$optimizer == "lbfgs") tolerance else 0,
    patience = settings$patience %||% max(10L, epochs %/% 10L), held_out = problem$held_out,
    seed = new_seed()
  )
  mlp_train_cpp(
    problem$x, problem$center, problem$factor, problem$y, plans$hidden, plans$decay,
    problem$design, training, runtime(label)
  )
}

# A network in training holds about 30 vectors of weights, and two blocks of each layer.
check_mlp_memory <- function(problem, hidden, epochs, call) {
  sizes <- c(ncol(problem$x), hidden[[which.max(vapply(hidden, sum, 1))]], ncol(problem$y))
  weights <- sum((sizes[-length(sizes)] + 1) * sizes[-1])
  working <- min(thread_count(), length(hidden)) * (30 * weights + 2 * 264 * sum(sizes[-1]))
  kept <- length(hidden) * (3 * weights + 4 * epochs)
  held <- 8 * length(problem$x)
  check_memory(3 * held + 8 * (working + kept), "This network", call = call, held = held)
}

judge_restarts <- function(runs, settings, call) {
  field <- function(name, type) vapply(runs, `[[`, type, name)
  diverged <- field("diverged", NA)
  if (all(diverged)) {
    abort_input(c(
      "Training diverged: the error grew instead of falling.",
      i = "Lower {.arg learning_rate}, or use {.code optimizer = \"lbfgs\"}."
    ), "diverged", call)
  }
  objective <- vapply(runs, function(run) run$training[run$epoch + 1], 1)
  # Early stopping leaves objectives that differ by when it stopped.
  sound <- settings$early_stopping | objective <= 1.5 * min(objective[!diverged])
  restarts <- new_table(list(
    restart = seq_along(runs), epochs = field("epoch", 1L), objective = objective,
    converged = field("converged", NA), used = !diverged & sound
  ))
  if (mean(restarts$converged[restarts$used]) < 0.5) {
    warn_fit(c(
      "Training did not converge in {max(restarts$epochs)} epoch{?s}.",
      i = if (settings$optimizer == "lbfgs") {
        "Raise {.arg epochs} or {.arg decay}."
      } else {
        "Raise {.arg epochs}, or change {.arg learning_rate}."
      }
    ), "convergence")
  }
  restarts
}

# Epochs are thinned evenly on the logarithmic axis of the learning curve.
training_history <- function(runs) {
  epochs <- lapply(runs, function(run) {
    last <- max(1, length(run$training) - 1)
    sort(unique(c(run$epoch, as.integer(round(last^seq(0, 1, length.out = 199))))))
  })
  values <- function(name) unlist(Map(function(run, at) run[[name]][at + 1], runs, epochs))
  new_table(c(
    list(restart = rep(seq_along(runs), lengths(epochs)), epoch = unlist(epochs)),
    list(objective = values("training")),
    if (length(runs[[1]]$held_out) > 0) list(held_out = values("held_out"))
  ))
}
