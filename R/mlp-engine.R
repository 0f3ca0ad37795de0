#' @export
model_traits.cuvette_mlp <- function(model) {
  c("scales", "probabilities")
}

#' @export
engine_fit.cuvette_mlp <- function(model, data) {
  settings <- model$settings
  problem <- mlp_problem(model, data)
  plan <- list(hidden = list(settings$hidden), decay = settings$decay)
  plans <- lapply(plan, rep, settings$restarts)
  runs <- train_networks(problem, plans, settings, 1e-5, "Training networks")
  restarts <- judge_restarts(runs, settings)
  best <- intersect(order(restarts$objective), which(restarts$used))
  c(settings[c("hidden", "decay")], problem[c("center", "factor", "y_center", "y_scale")], list(
    weights = do.call(cbind, lapply(runs[best], `[[`, "weights")),
    work = list(runs = runs, restarts = restarts)
  ))
}

#' @export
engine_describe.cuvette_mlp <- function(model, data, tuning) {
  warn_constant(data$x, model$factor == 0)
  if (all(model$factor == 0)) {
    abort_input("There is nothing to learn from: every predictor is constant.", "constant")
  }
  list(
    search = if (length(tuning$ranges) > 0) mlp_search_table(model, tuning$candidates),
    restarts = model$work$restarts, history = training_history(model$work$runs),
    variables = variable_names(data$x)
  )
}

# The preprocessed inputs with their scaling, and the targets of the network.
mlp_problem <- function(model, data) {
  settings <- model$settings
  inputs <- column_scaling(data$x)
  problem <- list(
    x = data$x, center = inputs$center, y_center = 0, y_scale = 1, design = mlp_design(model),
    factor = input_factors(inputs$sd, settings),
    held_out = if (settings$early_stopping) stopping_rows(settings$folds, data),
    y = response_matrix(data$y)
  )
  if (!is.factor(data$y)) {
    problem$y_center <- colMeans(data$y)
    problem$y_scale <- response_spread(data$y)
    problem$y <- standardize_cpp(data$y, problem$y_center, 1 / problem$y_scale, runtime())
  }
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

mlp_design <- function(model) {
  list(
    activation = match(model$settings$activation, mlp_activations) - 1L,
    softmax = has_classes(model), outputs = length(model$outcome$names)
  )
}

stopping_rows <- function(folds, data) {
  n <- nrow(data$x)
  if (n < 5) {
    abort_input("Early stopping needs at least 5 samples in every fit; one has {n}.", "size")
  }
  if (is_in_time_order(folds)) {
    return(seq(n - round(n / 5) + 1, n))
  }
  make_splits(folds_split(1, 0.2), data)[[1]]$test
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
train_networks <- function(problem, plans, settings, tolerance, label = NULL) {
  epochs <- mlp_epochs(settings, nrow(problem$x))
  check_mlp_memory(problem, plans$hidden, epochs)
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
check_mlp_memory <- function(problem, hidden, epochs) {
  sizes <- c(ncol(problem$x), hidden[[which.max(vapply(hidden, sum, 1))]], ncol(problem$y))
  weights <- sum((sizes[-length(sizes)] + 1) * sizes[-1])
  working <- min(thread_count(), length(hidden)) * (30 * weights + 2 * 264 * sum(sizes[-1]))
  kept <- length(hidden) * (3 * weights + 4 * epochs)
  held <- 8 * length(problem$x)
  check_memory(3 * held + 8 * (working + kept), "This network", held = held)
}

judge_restarts <- function(runs, settings) {
  field <- function(name, type) vapply(runs, `[[`, type, name)
  diverged <- field("diverged", NA)
  if (all(diverged)) {
    abort_diverged()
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

abort_diverged <- function() {
  abort_input(c(
    "Training diverged: the error grew instead of falling.",
    i = "Lower {.arg learning_rate}, or use {.code optimizer = \"lbfgs\"}."
  ), "diverged")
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
