# Permutation importance and partial dependence, which need only the predictions of a model.

# The columns that move together, named: each by itself, or bands of neighbors.
variable_groups <- function(data) {
  names <- variable_names(data$x)
  p <- length(names)
  if (p <= if (is_spectrum(data)) 40 else 300) {
    return(stats::setNames(as.list(seq_len(p)), names))
  }
  bands <- unname(split(seq_len(p), ceiling(seq_len(p) * 30 / p)))
  stats::setNames(bands, vapply(bands, function(j) {
    paste(unique(names[range(j)]), collapse = " to ")
  }, ""))
}

# list(x, y) for at most `most` rows, with no more than about 300,000 cells.
effect_sample <- function(model, most, newdata = NULL) {
  data <- training_data(model, NULL)
  names <- colnames(data$x)
  if (!is.null(newdata)) {
    data <- new_rows(model, newdata, NULL)
    data$y <- observed_response(model, newdata) %||% abort_input(
      "{.arg newdata} must hold the response, named by the model's formula.", "columns", NULL
    )
  }
  rows <- which(stats::complete.cases(data$y))
  size <- min(length(rows), most, max(20, 3e5 %/% ncol(data$x)))
  rows <- sort(rows[with_seed(model$seed, sample.int(length(rows), size))])
  x <- take_rows(data$x, rows)
  dimnames(x) <- list(NULL, names)
  list(x = x, y = take_rows(data$y, rows))
}

# A value for each response.
effect_error <- function(model, x, y) {
  predicted <- predict_matrix(model, x)
  if (is.factor(y)) {
    wrong <- max.col(predicted, "first") != as.integer(y)
    return(mean(tapply(wrong, y, mean, na.rm = TRUE), na.rm = TRUE))
  }
  sqrt(colMeans((predicted - y)^2, na.rm = TRUE))
}

# The rise in error: a row for each group and a column for each response.
permutation_importance <- function(model, groups, newdata = NULL) {
  data <- effect_sample(model, 1000, newdata)
  n <- nrow(data$x)
  # Few samples are shuffled several times, and all those copies predicted at once.
  times <- max(1, min(20, 1000 %/% n, 3e5 %/% length(data$x)))
  shuffled <- with_seed(model$seed, as.vector(replicate(times, sample.int(n))))
  y <- take_rows(data$y, rep(seq_len(n), times))
  before <- effect_error(model, data$x, data$y)
  rises <- lapply_with_progress(groups, function(columns) {
    x <- take_rows(data$x, rep(seq_len(n), times))
    x[, columns] <- data$x[shuffled, columns]
    effect_error(model, x, y) - before
  }, "Shuffling variables")
  matrix(
    unlist(rises), length(groups),
    byrow = TRUE, dimnames = list(names(groups), if (has_numbers(model)) model$outcome$names)
  )
}

importance_table <- function(model) {
  rises <- permutation_importance(model, variable_groups(training_data(model, NULL)))
  new_table(c(
    if (ncol(rises) > 1) list(response = colnames(rises)[col(rises)]),
    list(term = rownames(rises)[row(rises)], importance = as.vector(rises))
  ))
}

# Positions of the rows, with each response counting alike.
most_important <- function(rises, most) {
  shares <- sweep(rises, 2, pmax(apply(rises, 2, max), .Machine$double.xmin), "/")
  utils::head(order(-rowSums(shares)), most)
}

# The groups that hold the `variables`, or the most important.
dependence_groups <- function(model, variables) {
  x <- training_data(model, NULL)$x
  groups <- variable_groups(model$data)
  if (is.null(variables)) {
    return(groups[most_important(permutation_importance(model, groups), 6)])
  }
  if (!is.atomic(variables) || !length(variables) %in% 1:12) {
    abort_argument(variables, "1 to 12 names or column numbers", "variables", NULL)
  }
  at <- match(variables, if (is.numeric(variables)) seq_len(ncol(x)) else variable_names(x))
  if (anyNA(at)) {
    abort_input("The model has no {listing('variable', variables[is.na(at)])}.", "columns", NULL)
  }
  groups[unique(rep(seq_along(groups), lengths(groups))[at])]
}

partial_dependence <- function(model, groups) {
  x <- effect_sample(model, 200)$x
  outputs <- model$outcome$names
  do.call(rbind, unname(Map(function(columns, name) {
    level <- rowMeans(x[, columns, drop = FALSE], na.rm = TRUE)
    shape <- if (length(columns) > 1) x[, columns] - level else 0
    grid <- dependence_grid(level)
    means <- vapply(grid, function(value) {
      x[, columns] <- shape + value
      colMeans(predict_matrix(model, x), na.rm = TRUE)
    }, numeric(length(outputs)))
    new_table(list(
      variable = rep(name, length(means)), value = rep(grid, each = length(outputs)),
      response = rep(in_given_order(outputs), length(grid)), predicted = as.vector(means)
    ))
  }, groups, names(groups))))
}

# A variable with few values, such as a count, takes only those.
dependence_grid <- function(values) {
  distinct <- sort(unique(values))
  if (length(distinct) <= 10) {
    return(distinct)
  }
  limits <- stats::quantile(distinct, c(0.02, 0.98), names = FALSE)
  seq(limits[1], limits[2], length.out = 15)
}
