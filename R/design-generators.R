# Generators as users write them: "E = ABCD", "-ABC" or "time = ph * dose * flow".

generated_cube <- function(generators, names, call) {
  parsed <- parse_generators(generators, names, "generators", call)
  targets <- parsed$targets
  free <- setdiff(seq_along(names), targets)
  if (anyDuplicated(targets[!is.na(targets)]) || length(generators) > length(names) - 2) {
    abort_input(c(
      "{.arg generators} must each define another factor, and leave at least two undefined.",
      x = "There {cli::qty(length(generators))}{?is/are} {length(generators)} for
           {counted(length(names), 'factor')}."
    ), "generators", call)
  }
  targets[is.na(targets)] <- utils::tail(free, sum(is.na(targets)))
  base <- setdiff(seq_along(names), targets)
  check_run_count(2^length(base), "Give more generators.", call)
  columns <- replace(rep(NA_integer_, length(names)), base, as.integer(2^(seq_along(base) - 1)))
  signs <- rep(1, length(names))
  for (i in seq_along(targets)) {
    column <- Reduce(bitwXor, columns[parsed$words[[i]]])
    check_generated_column(column, columns, generators[[i]], names, targets[i], call)
    columns[targets[i]] <- column
    signs[targets[i]] <- parsed$signs[i] * prod(signs[parsed$words[[i]]])
  }
  new_cube(length(base), columns, signs)
}

check_generated_column <- function(column, columns, generator, names, target, call) {
  problem <- if (is.na(column)) {
    "uses a factor that is itself generated, and not before it"
  } else if (column == 0) {
    "makes {.val {names[target]}} constant"
  } else if (column %in% columns) {
    "makes {.val {names[target]}} a copy of {.val {names[match(column, columns)]}}"
  }
  if (!is.null(problem)) {
    abort_input(c(
      paste0("The generator {.val {generator}} ", problem, "."),
      i = "Give {.arg runs} alone for the best design of that size."
    ), "generators", call)
  }
}

given_block_columns <- function(blocks, cube, names, call) {
  words <- parse_generators(blocks, names, "blocks", call)$words
  columns <- vapply(words, function(word) Reduce(bitwXor, cube$columns[word]), 1L)
  products <- Reduce(function(known, column) union(known, bitwXor(known, column)), columns, 0L)
  if (length(products) < 2^length(columns)) {
    abort_input(c(
      "The generators in {.arg blocks} depend on each other: they make
       {counted(length(products), 'block')}, not {2^length(columns)}.",
      i = "Leave out any that is a product of others, or give the number of blocks."
    ), "blocks", call)
  }
  lost <- names[cube$columns %in% products]
  if (length(lost) > 0) {
    abort_input(c(
      "These blocks would be confounded with {listing('factor', lost)}.",
      i = "Give the number of blocks to have the generators chosen."
    ), "blocks", call)
  }
  columns
}

# list(targets, signs, words), with factors by position; a target is NA if there is no left side.
parse_generators <- function(generators, names, arg, call) {
  if (!is.character(generators) || length(generators) == 0 || anyNA(generators)) {
    abort_argument(generators, "strings such as \"ABC\"", arg, call)
  }
  left <- trimws(ifelse(
    grepl("=", generators, fixed = TRUE), sub("=.*", "", generators), rlang::names2(generators)
  ))
  right <- trimws(sub("^[^=]*=", "", unname(generators)))
  tokens <- lapply(strsplit(trimws(sub("^[-+]", "", right)), "\\s*[*:]\\s*"), function(parts) {
    if (length(parts) == 1 && !parts %in% names) strsplit(gsub(" ", "", parts), "")[[1]] else parts
  })
  used <- c(unlist(tokens), left[left != ""])
  known <- if (all(used %in% names)) names else factor_letters(min(length(names), 25))
  if (!all(used %in% known) || any(lengths(tokens) == 0)) {
    abort_input(c(
      "{.arg {arg}} must be products of factors, but has {.val {c(setdiff(used, c(names, known)),
       generators)[1]}}.",
      i = "Use either the names of the factors, joined by {.code *}, or the letters {known[1]} to
           {known[length(known)]}, without I."
    ), "generators", call)
  }
  list(
    targets = match(left, known), signs = ifelse(startsWith(right, "-"), -1, 1),
    words = lapply(tokens, match, known)
  )
}
