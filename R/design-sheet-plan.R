# The plan of a design as text, which a run sheet holds.
#
# It is a list of records, each a vector of fields. The first has the kind of design and the numbers
# of its runs. Each other has a name, a type, and then
#   number, discrete, dummy, text   a factor's two limits and its levels
#   constraint                      b and the row of a, over the numeric factors
#   mixture                         the total and the components
#   hard                            the factors that are hard to change
#   model                           for each term, the positions of the factors that it multiplies
#
# A workbook has the records on a worksheet of their own. A CSV file has nowhere else to keep them,
# so each row ends in the cell "cuvette-runs-<format>/<planned settings>/<record>/<record>/...",
# with "&" between fields, and sorting or deleting rows loses nothing. There the fields are
# percent-encoded, the decimal point included, so that no separator, decimal mark or encoding can
# change them. Format 1 knows only the factors of the types number, dummy and text.

plan_column <- "cuvette_plan"
sheet_version <- 2L
factor_types <- c("number", "discrete", "dummy", "text")

# Text that gives the same number back.
exact_text <- function(x) {
  if (!is.numeric(x)) {
    return(x)
  }
  short <- sprintf("%.15g", x)
  ifelse(is.na(x) | suppressWarnings(as.numeric(short)) == x, short, sprintf("%.17g", x))
}

plan_records <- function(design) {
  plan <- attr(design, "plan")
  record <- function(...) as_utf8(unlist(lapply(list(...), exact_text), use.names = FALSE))
  types <- ifelse(is_categorical(plan$factors), "text", "number")
  types[is_discrete(plan$factors)] <- "discrete"
  types[is_dummy(plan$factors)] <- "dummy"
  rules <- plan[["constraints"]]
  numeric <- names(plan$factors)[types != "text"]
  mixture <- plan[["mixture"]]
  product <- function(powers) paste(rep(seq_along(powers), powers), collapse = "-")
  drop_null(c(
    list(record(plan$kind, number_ranges(design[["run"]]))),
    unname(Map(function(name, type, factor) record(name, type, factor$limits, factor$levels),
      names(plan$factors), types, plan$factors
    )),
    lapply(seq_along(rules$b), function(i) {
      a <- replace(numeric(length(numeric)), match(colnames(rules$a), numeric), rules$a[i, ])
      record(describe_constraints(rules)[i], "constraint", rules$b[i], a)
    }),
    list(
      if (!is.null(mixture)) record("Total", "mixture", mixture$total, mixture$components),
      if (!is.null(plan[["hard_to_change"]])) record("Hard to change", "hard", plan$hard_to_change),
      if (!is.null(plan[["terms"]])) record("Terms", "model", apply(plan$terms, 1, product))
    )
  ))
}

# "1-8_10-12" for whole numbers above 0, and otherwise nothing.
number_ranges <- function(numbers) {
  if (!is.numeric(numbers) || length(numbers) == 0 || !all(numbers %in% seq_len(max_runs))) {
    return(NULL)
  }
  numbers <- as.integer(sort(unique(numbers)))
  starts <- c(TRUE, diff(numbers) > 1)
  paste(numbers[starts], numbers[c(starts[-1], TRUE)], sep = "-", collapse = "_")
}

# The inverse of plan_records(), with the numbers of the `runs`. Damage gives an error or a warning.
records_as_plan <- function(records) {
  types <- vapply(records, `[`, "", 2)[-1]
  fields <- stats::setNames(lapply(records[-1], `[`, -(1:2)), vapply(records[-1], `[`, "", 1))
  stopifnot(types %in% c(factor_types, "constraint", "mixture", "hard", "model"))
  own <- types %in% factor_types
  factors <- records_as_factors(fields[own], types[own])
  numeric <- names(factors)[!is_categorical(factors)]
  one <- function(type) unlist(fields[types == type], use.names = FALSE)
  plan <- list(kind = records[[1]][1], factors = factors, hard_to_change = one("hard"))
  if ("constraint" %in% types) {
    rows <- vapply(unname(fields[types == "constraint"]), as.numeric, numeric(length(numeric) + 1))
    a <- with_dimnames(t(rows[-1, , drop = FALSE]), NULL, numeric)
    stopifnot(is.finite(rows), rowSums(a != 0) > 0)
    plan$constraints <- list(a = a, b = rows[1, ])
  }
  if ("mixture" %in% types) {
    mixture <- one("mixture")
    plan$mixture <- as_region(factors, NULL, mixture[-1], as.numeric(mixture[1]), NULL)$mixture
  }
  if ("model" %in% types) {
    products <- lapply(strsplit(one("model"), "-"), as.integer)
    stopifnot(unlist(products) %in% seq_along(factors))
    plan$terms <- do.call(rbind, lapply(products, tabulate, length(factors)))
    colnames(plan$terms) <- names(factors)
  }
  stopifnot(plan$hard_to_change %in% names(factors))
  c(plan, list(runs = if (length(records[[1]]) > 1) range_numbers(records[[1]][2])))
}

records_as_factors <- function(fields, types) {
  factors <- as_factors(Map(function(field, type) {
    if (type == "text") field[-(1:2)] else as.numeric(field[-(1:2)])
  }, fields, types))
  Map(function(factor, field, type) {
    limits <- as.numeric(field[1:2])
    stopifnot(limits[1] <= limits[2])
    factor <- new_factor(factor$levels, limits, type == "dummy")
    c(factor, if (type == "discrete") list(discrete = TRUE))
  }, factors, fields, types)
}

range_numbers <- function(text) {
  ends <- matrix(as.integer(strsplit(text, "[-_]")[[1]]), 2)
  counts <- ends[2, ] - ends[1, ] + 1L
  stopifnot(sum(counts) <= max_runs)
  sequence(counts, ends[1, ])
}

check_sheet_version <- function(version, file, call) {
  if (version > sheet_version) {
    abort_file(file, "it was written by a newer version of cuvette.",
      hint = "Update the package.", call = call
    )
  }
}

encode_fields <- function(fields) {
  fields <- exact_text(fields)
  distinct <- unique(fields)
  encoded <- utils::URLencode(as_utf8(distinct), reserved = TRUE, repeated = TRUE)
  gsub(".", "%2E", encoded, fixed = TRUE)[match(fields, distinct)]
}

# The lowest format that holds the design, so that older versions open what they can.
encode_plans <- function(design) {
  records <- plan_records(design)
  planned <- planned_settings(design, design_factors(design))
  plain <- all(vapply(records[-1], `[`, "", 2) %in% c("number", "dummy", "text"))
  settings <- do.call(paste, c(unname(lapply(asplit(planned, 2), encode_fields)), sep = "&"))
  shared <- vapply(records, function(record) paste(encode_fields(record), collapse = "&"), "")
  sprintf("cuvette-runs-%d/%s/%s", 2L - plain, settings, paste(shared, collapse = "/"))
}

decode_fields <- function(part) {
  fields <- utils::URLdecode(strsplit(part, "&", fixed = TRUE)[[1]])
  Encoding(fields) <- "UTF-8"
  fields
}

# The plan, with the `planned` settings, from the cells on `lines` of `file`.
decode_plans <- function(cells, lines, file, call) {
  damaged <- function(at) {
    abort_file(file, "its {.field {plan_column}} cell is damaged, or from another design.",
      lines[at], "Copy that column from the original sheet.", call
    )
  }
  pattern <- "^cuvette-runs-([0-9]{1,6})/([^/]*)/(.*)$"
  whole <- grepl(pattern, cells)
  if (!all(whole)) damaged(which(!whole)[1])
  check_sheet_version(max(as.integer(sub(pattern, "\\1", cells))), file, call)
  shared <- sub(pattern, "\\3", cells)
  usual <- which.max(tabulate(match(shared, shared)))
  if (any(shared != shared[usual])) damaged(which(shared != shared[usual])[1])
  plan <- tryCatch(condition = function(problem) damaged(1), {
    records_as_plan(lapply(strsplit(shared[1], "/", fixed = TRUE)[[1]], decode_fields))
  })
  settings <- strsplit(gsub("%2E", ".", gsub("%2B", "+", sub(pattern, "\\2", cells))), "&")
  settings <- suppressWarnings(lapply(settings, as.numeric))
  whole <- lengths(settings) == length(plan$factors)
  if (!all(whole)) damaged(which(!whole)[1])
  c(plan, list(planned = do.call(rbind, settings)))
}
