# The moves of a sequential simplex. A design stores no state, so its runs are replayed from the
# start until the rules ask for one that has not been made.
#
# A vertex is list(point, score, born), in coded units and with higher scores better.

# list(point, age, width): the next run; the moves that the best vertex has survived; and the
# largest range of a factor in the simplex. `allowed` has the lowest and the highest settings as its
# rows.
replay_simplex <- function(z, scores, allowed, variable, call) {
  used <- ncol(z) + 1
  simplex <- lapply(seq_len(used), function(i) list(point = z[i, ], score = scores[i], born = 0))
  move <- 0
  # The vertex of the next run in the table, or NULL if there is none.
  wanted <- NULL
  try_point <- function(point) {
    if (any(point < allowed[1, ] - 1e-9, point > allowed[2, ] + 1e-9)) {
      return(list(point = point, score = -Inf, born = move))
    }
    used <<- used + 1
    wanted <<- point
    if (used <= nrow(z)) list(point = z[used, ], score = scores[used], born = move)
  }
  while (move < 100 * (nrow(z) + 10)) {
    move <- move + 1
    born <- vapply(simplex, `[[`, 1, "born")
    # Of equal results, the older is the worse.
    ranked <- order(vapply(simplex, `[[`, 1, "score"), born)
    leaving <- ranked[born[ranked] != move - 1 | move == 1][1]
    kept <- simplex[setdiff(ranked, leaving)]
    vertex <- move_vertex(simplex[[leaving]], kept, try_point, variable, allowed)
    if (is.null(vertex)) {
      points <- vapply(simplex, `[[`, z[1, ], "point")
      width <- max(apply(points, 1, function(own) diff(range(own))))
      return(list(point = wanted, age = move - born[ranked[length(ranked)]], width = width))
    }
    simplex[[leaving]] <- vertex
  }
  abort_input(c(
    "The simplex finds no further run within the limits.",
    i = "Start a smaller one from the best run."
  ), "limits", call)
}

# The point `step` times as far beyond the middle of a `face` as `from` is before it. Cutting a step
# off at a limit lets a variable simplex slide along that limit, but must not flatten it.
step_across <- function(face, from, step, variable, allowed) {
  point <- rowMeans(face) + step * (rowMeans(face) - from)
  cut <- pmin(pmax(point, allowed[1, ]), allowed[2, ])
  if (variable && abs(det(face - cut)) > 0.3 * abs(det(face - point))) cut else point
}

# What takes the place of the vertex `leaving`; NULL if that needs a new run. The vertices that are
# `kept` go from worst to best.
move_vertex <- function(leaving, kept, try_point, variable, allowed) {
  face <- vapply(kept, `[[`, leaving$point, "point")
  beyond <- function(step) try_point(step_across(face, leaving$point, step, variable, allowed))
  reflected <- beyond(1)
  if (is.null(reflected) || !variable) {
    return(reflected)
  }
  if (reflected$score > kept[[length(kept)]]$score) {
    expanded <- beyond(2)
    return(if (is.null(expanded) || expanded$score >= reflected$score) expanded else reflected)
  }
  if (reflected$score <= leaving$score) {
    return(beyond(-0.5))
  }
  if (reflected$score >= kept[[1]]$score) reflected else beyond(0.5)
}
