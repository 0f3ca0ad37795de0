# The ranges that a search covers, and how they widen.

#' @rdname cuvette_engines
#' @param values The candidates of the first search, from the simplest model to the most flexible.
#' @param more,less Lists of further candidates beyond the flexible and the simple end. The next
#'   element is tried whenever the best so far lies at that end.
#' @param advice Named text for `more` and `less`: what a warning suggests if the best still lies
#'   at that end. Without it, the end is a natural limit and gives no warning.
#' @export
search_range <- function(values, more = list(), less = list(), advice = NULL) {
  if (!is.atomic(values) || length(values) == 0 || !is.list(more) || !is.list(less)) {
    abort_input("{.arg values} is a vector, and {.arg more} and {.arg less} are lists.", "argument")
  }
  new_range(values, more, less, advice)
}

# A `continuous` range holds the ends of an interval. The best lies at an end if it is within the
# share `near` of the range from it.
new_range <- function(values, more = list(), less = list(), advice = NULL, near = 0,
                      continuous = FALSE) {
  range <- list(
    values = values, more = more, less = less, advice = advice, near = near, continuous = continuous
  )
  `class<-`(range, "cuvette_range")
}

# The simplest candidate within `tolerance` of the best score wins, or with the `rule` "one_se" the
# simplest within a standard error. Each widening of a range must do better by `gain`.
new_search <- function(ranges, metric = NULL, rule = "min", tolerance = 0, gain = 0) {
  search <- list(ranges = ranges, metric = metric, rule = rule, tolerance = tolerance, gain = gain)
  `class<-`(search, "cuvette_search")
}

# For an engine that finds its settings in a way of its own, in try_candidates().
own_search <- function() {
  replace(new_search(list()), "own", TRUE)
}

# A search that needs only enough splits to test 2,000 rows; and only ten, if each is `slow` to fit.
with_fewer_splits <- function(search, slow = FALSE) {
  replace(search, "most_splits", if (slow) 10 else Inf)
}

# An engine's plain list of candidates leaves the settings that the user gave alone.
as_search <- function(search, model) {
  if (inherits(search, "cuvette_search")) {
    return(search)
  }
  open <- Filter(function(name) is.null(model$settings[[name]]), names(search))
  new_search(lapply(search[open], function(range) {
    if (inherits(range, "cuvette_range")) range else search_range(range)
  }))
}

# From 0 at the simple end of what has been tried to 1 at the flexible end.
range_position <- function(range, values) {
  tried <- range$values
  if (range$continuous) {
    return(log(values / tried[1]) / log(tried[length(tried)] / tried[1]))
  }
  1 - (length(tried) - match(values, tried)) / max(1, length(tried) - 1)
}

# "more", "less" or NULL.
range_edge <- function(range, value, near = if (range$continuous) 0.01 else 0) {
  position <- range_position(range, value)
  if (position >= 1 - near) "more" else if (position <= near) "less"
}

# The range with its next stage added, and the values of the `next_round` of the search.
widen_range <- function(range, best) {
  side <- range_edge(range, best, range$near)
  stage <- if (!is.null(side) && length(range[[side]]) > 0) range[[side]][[1]]
  if (!is.null(stage)) {
    range[[side]] <- range[[side]][-1]
    range$values <- if (side == "more") c(range$values, stage) else c(rev(stage), range$values)
  }
  range$widened <- !is.null(stage)
  range$next_round <- c(best, stage)
  if (range$continuous) {
    around <- pmin(pmax(best * c(0.1, 10), min(range$values)), max(range$values))
    range$next_round <- base::range(around, stage)
  }
  range
}

# The advice for each setting whose chosen value lies at an end that is no natural limit.
edge_advice <- function(ranges, chosen) {
  advice <- list()
  for (name in names(ranges)) {
    side <- range_edge(ranges[[name]], chosen[[name]])
    if (any(side == names(ranges[[name]]$advice))) {
      advice[[name]] <- ranges[[name]]$advice[[side]]
    }
  }
  advice
}

# The search for a number of components: up to 20, then 40, then 80. A given number is searched
# only to draw the `curve` of errors, or where a class rule needs held-out predictions.
ncomp_search <- function(model, data, size, stages = c(20, 40, 80)) {
  settings <- model$settings
  if (!is.null(settings$ncomp) && !isTRUE(settings$curve) && !learns_from_held_out(model)) {
    return(NULL)
  }
  possible <- max(1, min(ncol(data$x), size - 1))
  given <- c(settings$max_ncomp, settings$ncomp)
  ends <- unique.default(pmin.int(if (length(given) > 0) max(given) else stages, possible))
  counts <- lapply(seq_along(ends), function(i) (c(0, ends)[i] + 1):ends[i])
  advice <- if (max(ends) < possible) c(more = "Raise {.arg max_ncomp}.")
  # A curve is rough, so a best count near its end may well be beaten beyond it.
  range <- new_range(counts[[1]], counts[-1], advice = advice, near = 0.24)
  new_search(list(ncomp = range), rule = settings$rule %||% "min", gain = 0.02)
}

# The settings that every model with a number of components has.
ncomp_settings <- function(ncomp, max_ncomp, rule, input, call = rlang::caller_env()) {
  rule <- check_choice(rule, c("min", "one_se"), call = call)
  check_unused(c(rule = rule != "min" && !is.null(ncomp)), "`ncomp` is given", call)
  list(
    ncomp = check_count(ncomp, null = TRUE, call = call),
    max_ncomp = check_count(max_ncomp, null = TRUE, call = call),
    rule = rule, curve = !is.null(max_ncomp) || !is.null(input$settings$folds)
  )
}
