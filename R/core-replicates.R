# Which rows are replicates of one sample.

# Adds `groups`, numbered from 1, and the `grouping` that they came from: "given", "names" or
# "response". With `given = FALSE` that is "off", and every row stands alone.
with_groups <- function(data, given, call) {
  if (isFALSE(given)) {
    return(c(data, list(grouping = "off")))
  }
  if (!is.null(given)) {
    return(c(data, list(groups = check_groups(given, nrow(data$x), call), grouping = "given")))
  }
  groups <- if (!is.null(data$samples)) groups_by_name(data$samples, data$y)
  if (!is.null(groups)) {
    return(c(data, list(groups = groups, grouping = "names")))
  }
  if (is.factor(data$y)) {
    warn_if_repeated_scans(data)
  }
  groups <- if (is.matrix(data$y)) groups_by_response(data)
  c(data, if (!is.null(groups)) list(groups = groups, grouping = "response"))
}

check_groups <- function(groups, rows, call) {
  if (!is.atomic(groups) || length(groups) != rows) {
    expected <- paste("a column's name, FALSE, or a value for each of", rows, "rows")
    abort_argument(groups, expected, "groups", call)
  }
  if (anyNA(groups)) {
    abort_input(
      "{.arg groups} is missing in {listing('row', which(is.na(groups)))}.", "missing", call
    )
  }
  numbered(groups)
}

numbered <- function(labels) {
  match(labels, unique(labels))
}

# Equal names, or else names that differ only in a counter. A missing or blank name stands alone.
groups_by_name <- function(samples, y) {
  if (!anyDuplicated(samples)) {
    return(groups_by_stem(samples, y))
  }
  names <- trimws(samples)
  first <- match(names, names, incomparables = c(NA, ""))
  groups <- numbered(ifelse(is.na(first), seq_along(first), first))
  if (is.factor(y) && identical(groups, numbered(y))) {
    warn_fit(c(
      "The sample names are the classes, so they cannot mark replicates.",
      i = "Give {.arg groups} if samples were measured more than once."
    ), "replicates")
  } else if (max(groups) > 1 && max(groups) < length(groups)) {
    return(groups)
  }
  NULL
}

# The endings of s1_2, "s1 (2)", s1-rep2, s1r2 and s1b.
counter_pattern <- paste0(
  "(?<=.)([ _.#-]+(r|rep|scan)?[ _.-]?[(]?[0-9]{1,2}[)]?|[ _.-]+[a-f]|",
  "(?<=[0-9])((r|rep|scan)[0-9]{1,2}|[a-f]))([.][a-z]{2,4})?$"
)

# In "olive_1" to "olive_30" the stem is a class or a study, and not a sample. So the rows of a
# stem must share their response, and unless that is a number, come in small sets throughout.
groups_by_stem <- function(samples, y) {
  strip <- function(names) sub(counter_pattern, "", names, ignore.case = TRUE, perl = TRUE)
  some <- samples[seq_len(min(20, length(samples)))]
  if (!any(grepl("[^0-9]", some)) || identical(strip(some), some)) {
    return(NULL)
  }
  groups <- numbered(strip(samples))
  count <- max(groups)
  size <- length(groups) / count
  enough <- count >= max(5, 2 * nlevels(y)) && (is.matrix(y) || (size >= 1.5 && size <= 10))
  if (enough && count < length(groups) && all(take_rows(y, match(groups, groups)) == y)) groups
}

# Rows with an equal response that lie clearly closer to each other than to the rest. A response
# that was rounded or planned has ties too, and by chance a few of those lie close, so the pattern
# must hold for most tied rows, or be very plain where it holds for few.
groups_by_response <- function(data) {
  n <- nrow(data$x)
  if (ncol(data$x) < 5 || n < 2 * fewest_inferred || !anyDuplicated(data$y[, 1])) {
    return(NULL)
  }
  labels <- first_copies(data$y)
  # A look at a part of the data spares most of them a search among all pairs.
  part <- if (n > 150) sort.list(data$y[, 1], method = "radix")[n %/% 2 + -74:75] else seq_len(n)
  for (by_shape in c(FALSE, if (is_spectrum(data)) TRUE)) {
    if (!is.null(linked_rows(data$x, labels, part, by_shape, probes = 24))) {
      groups <- join_groups(list(linked_rows(data$x, labels, seq_len(n), by_shape)), n)
      if (max(groups) >= fewest_inferred && max(groups) < n) {
        return(groups)
      }
    }
  }
  NULL
}

# Fewer groups than this are the levels of a design.
fewest_inferred <- 8

# For each of the `rows`, the first of its replicates; NULL if they show no such pattern.
linked_rows <- function(x, labels, rows, by_shape, probes = Inf) {
  labels <- labels[rows]
  tied <- which(tabulate(labels)[labels] > 1)
  tied <- tied[even_positions(length(tied), probes)]
  mates <- find_mates(x, rows, labels, tied, by_shape, 2)
  linked <- mates$count > 0
  if (length(tied) > 0 && mean(linked) < 0.7) {
    linked <- mates$gap >= 4
    plain <- sum(linked) >= max(2, min(6, probes / 12), 0.05 * length(tied))
    linked <- linked & plain & mean(mates$company[!linked] > 0) <= 0.25
  }
  if (any(linked)) replace(seq_along(rows), tied[linked], mates$first[linked])
}

# A few dozen columns tell replicates as well as all.
find_mates <- function(x, rows, labels, probes, by_shape, jump) {
  x <- x[rows, even_positions(ncol(x), 24), drop = FALSE]
  find_mates_cpp(x, labels, probes, by_shape, jump, runtime())
}

# Without a numeric response to confirm them, small tight clusters may be scans of one sample, or
# may be real. For the `probes`: the first row of each one's cluster, or NULL unless most have one.
tight_clusters <- function(x, rows, labels, probes) {
  if (ncol(x) < 5 || length(rows) < 2 * fewest_inferred) {
    return(NULL)
  }
  mates <- find_mates(x, rows, labels, probes, FALSE, 2)
  tight <- mates$gap >= 2 & mates$count < length(rows) / fewest_inferred &
    mates$count < tabulate(labels)[labels[probes]] - 1
  # Exact copies stay together in any case.
  if (sum(tight & is.finite(mates$gap)) >= 0.7 * length(probes)) ifelse(tight, mates$first, probes)
}

warn_if_repeated_scans <- function(data) {
  rows <- seq_len(min(300, nrow(data$x)))
  probes <- even_positions(length(rows), 10)
  if (!is.null(tight_clusters(data$x, rows, as.integer(data$y)[rows], probes))) {
    warn_fit(c(
      "The rows come in small tight clusters, as repeated scans of one sample do.",
      i = "If they are replicates, give {.arg groups}, or validation will be far too hopeful. If
           they are not, set {.code groups = FALSE}."
    ), "replicates")
  }
}

# The groups that no split may part, numbered from 1: those of the data, joined by exact copies.
replicate_groups <- function(data) {
  n <- nrow(data$x)
  if (identical(data$grouping, "off")) {
    return(seq_len(n))
  }
  y <- data$y %||% matrix(0, n, 0)
  copies <- first_copies_cpp(data$x, if (is.factor(y)) matrix(as.double(y)) else y)
  join_groups(list(copies, data[["groups"]]), n)
}

join_groups <- function(labelings, n) {
  merge_groups_cpp(lapply(drop_null(labelings), function(labels) match(labels, labels)), n)
}

# How many different samples the data hold.
group_count <- function(data) {
  if (is.null(data[["groups"]])) nrow(data$x) else length(unique(data$groups))
}
