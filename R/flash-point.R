#' Estimate flash points from structure
#'
#' Estimates the flash point of a pure organic compound from its SMILES, with an interval, and
#' says whether the molecule is of a kind that the model knows. If the compound is one of those that
#' the model learned from, its measured value is given too. **An estimate does not replace a
#' measurement for safety classification.**
#'
#' The model takes for granted that the compound burns: it gives a number for dichloromethane,
#' which has no flash point in the standard tests, though it marks such solvents as outside its
#' domain. It knows nothing of decomposition or explosion.
#' Isotopes and stereochemistry are ignored, also in looking up a measured value. It reads what
#' [count_groups()] reads, and also phosphines, phosphites, phosphates and their kin.
#'
#' @section Data:
#' The model learns from [flash_points] and from part of the public table of Sun et al. (2020). Most
#' of their 6,710 rows repeat a compound: they hold 2,243 that can be read, and 2,011 are used.
#' Adding the others with little weight gave no clear gain in cross-validation.
#'
#' Where the sources of that table differ, the value with the most support is used. Compounds are
#' left out if their sources have no majority and differ by over 20 K, if the value is below 200 K,
#' or if an unconfirmed value looks like a lower limit, such as a catalog's "over 110", or belongs
#' to a halocarbon that may not burn. So is an unconfirmed value that lies far from what all other
#' compounds predict, such as that of a solution. Open and closed cups are mixed, and some wrong
#' values will remain: check a measured value against a safety data sheet before you rely on it.
#'
#' The data hold 35 phosphorus compounds, a dozen lactones and four carbonates, but no
#' sulfoxide. Sulfoxides are estimated through other polar groups, and are outside the domain. They
#' and small lactones can come out 20-30 K too low. Dicarbonates, vinylene carbonate and borates
#' come out 20-50 K too high, which is the unsafe side.
#'
#' @section Model:
#' The Gaussian process of [fit_gp()], with a Matern kernel and a linear trend. It sees the columns
#' of [count_groups()] and [describe_molecules()], the polarity of the groups, and counts of each
#' kind of atom, of bond, and of atom with its neighbors. Its scales are tuned by marginal
#' likelihood. Values from one source, and those that disagree with the rest, get less weight.
#'
#' The trend keeps estimates rising along an alkyl chain, far past the longest in the data. For
#' oligomers, such as polyethers, polyols and siloxanes, they can level off or fall outside the
#' domain.
#'
#' An interval is the standard deviation of the process and the noise, times the factor that
#' covered the share `level` of the confirmed compounds in ten-fold cross-validation. It is wider
#' for unfamiliar molecules and high flash points.
#'
#' A molecule is `in_domain` if each group count, the weight, the number of atoms, the share of
#' hydrogens replaced by halogen and the estimate all lie within the ranges of the data; each kind
#' of atom occurs in five compounds or more; and the variance of the process is at most its 98th
#' percentile among held-out compounds. Likely gases (at most four atoms besides hydrogen, and an
#' estimate below 230 K) are outside, and so are halocarbons with more halogens than carbons and at
#' least as many as hydrogens. Outside the domain, take the estimate as a rough guide and
#' do not rely on the interval.
#'
#' @section Accuracy:
#' Before any modeling, 166 compounds whose sources agree within 5 K were set aside. Built without
#' them, the model had a mean absolute error of 7.1 K on them (standard error 0.7 K), and a root
#' mean square error of 11.0 K. The 90% intervals covered 94%, and 95% of the compounds were inside
#' the domain. This list has been scored twice, each time for a finished model, and decided no
#' choice. The shipped model also learns from these compounds.
#'
#' In ten-fold cross-validation, with isomers held out together and all tuning redone, the mean
#' error of the 1,224 compounds with a confirmed value is 8.0 K. Most of them are common liquids, so
#' expect larger errors for solids and for molecules with many functional groups.
#'
#' @inheritParams count_groups
#' @param level Number from 0.5 to 0.99: the share of measurements that the interval should cover.
#' @param unit String: `"K"` for kelvins, `"C"` for degrees Celsius or `"F"` for Fahrenheit.
#' @returns A data frame of class `cuvette_flash_points`, with a row for each string:
#' * `smiles`, and the `name` that the string had, if any had one.
#' * The estimate `flash_point`, its limits `lower` and `upper`, and `in_domain`.
#' * The `measured` value and its `source`, or `NA`. See [flash_points] for the sources; those of
#'   Sun et al. have the name that they give them in parentheses.
#' * The `unit` of all temperatures.
#'
#' A string that cannot be read gives `NA`, with a warning and the attribute `"problems"`.
#' `summary()` gives the table `estimates` in degrees Celsius. Plot type: `"estimates"`.
#' @references Rasmussen CE, Williams CKI (2006). *Gaussian Processes for Machine Learning*. MIT
#'   Press.
#'
#'   Sun X, Krakauer NJ, Politowicz A, et al. (2020). *Molecular Informatics* 39, 1900101. Their
#'   table is under the MIT license; see `system.file("COPYRIGHTS", package = "cuvette")`.
#' @family molecules
#' @examples
#' estimates <- predict_flash_point(c(
#'   toluene = "Cc1ccccc1", carvone = "CC1=CCC(CC1=O)C(C)=C", pentacontane = strrep("C", 50)
#' ), unit = "C")
#' estimates
#' plot(estimates)
#' @export
predict_flash_point <- function(smiles, level = 0.9, unit = "K") {
  smiles <- check_smiles(smiles)
  level <- check_number(level, 0.5, 0.99)
  unit <- check_temperature_unit(unit)
  table <- flash_molecules(smiles)
  columns <- list(flash_point = NA_real_, lower = NA_real_, upper = NA_real_, in_domain = NA)
  columns <- lapply(columns, rep, length(smiles))
  read <- which(!is.na(table$mw))
  # In batches, since the features of a molecule take many kilobytes.
  batches <- split(read, (seq_along(read) - 1L) %/% 2000L)
  for (i in cli::cli_progress_along(batches, "Estimating flash points")) {
    rows <- batches[[i]]
    found <- estimate_flash_points(shipped_flash_model(), lapply(table, `[`, rows), level)
    for (name in names(columns)) columns[[name]][rows] <- found[[name]]
  }
  known <- flash_model$compounds[match(table$key, shipped_flash_model()$table$key), ]
  columns[c("measured", "source")] <- known[c("flash_point", "source")]
  columns[temperature_columns] <- lapply(columns[temperature_columns], from_kelvin, unit)
  columns <- c(
    list(smiles = as.vector(smiles)), columns, list(unit = rep(unit, length(smiles))),
    drop_null(list(name = names(smiles)))
  )
  structure(
    new_table(columns, names(smiles)),
    level = level, problems = attr(table, "problems"),
    class = c("cuvette_flash_points", "cuvette_result", "data.frame")
  )
}

temperature_columns <- c("flash_point", "lower", "upper", "measured")
temperature_units <- c(K = "K", C = "degrees Celsius", F = "degrees Fahrenheit")

check_temperature_unit <- function(unit, call = rlang::caller_env()) {
  unit <- if (rlang::is_string(unit)) sub("\u00b0", "", unit, fixed = TRUE) else unit
  check_choice(unit, names(temperature_units), "unit", call)
}

absolute_zeros <- c(K = 0, C = -273.15, F = -459.67)
degrees_per_kelvin <- c(K = 1, C = 1, F = 1.8)

from_kelvin <- function(kelvin, unit) {
  kelvin * degrees_per_kelvin[[unit]] + absolute_zeros[[unit]]
}

# The unit in which a result is shown.
flash_unit <- function(x) {
  c(x$unit, "K")[1]
}

# A plain table, all in one unit. Tools that stack tables can keep the class while they mix units.
in_unit <- function(x, unit = flash_unit(x)) {
  table <- as.data.frame(x)
  for (name in intersect(temperature_columns, names(table))) {
    kelvin <- (table[[name]] - absolute_zeros[table$unit]) / degrees_per_kelvin[table$unit]
    table[[name]] <- from_kelvin(unname(kelvin), unit)
  }
  table$unit <- rep(unit, nrow(table))
  table
}

#' @export
headline.cuvette_flash_points <- function(x) {
  outside <- sum(!x$in_domain, na.rm = TRUE)
  refused <- sum(is.na(x$in_domain))
  doubted <- sum(x[["measured"]] < x$lower | x[["measured"]] > x$upper, na.rm = TRUE)
  c(
    paste0(
      "Estimated flash points of ", counted(nrow(x), "molecule"), " in ",
      temperature_units[[flash_unit(x)]], with_intervals(x)
    ),
    if (outside > 0) {
      paste0("Outside the model's domain, and so unreliable: ", counted(outside, "estimate"), ".")
    },
    if (doubted > 0) {
      paste0("Outside the interval, and worth checking: ", counted(doubted, "measured value"), ".")
    },
    if (refused > 0) paste0("Invalid or not covered: ", counted(refused, "string"), "."),
    "An estimate does not replace a measurement for safety classification."
  )
}

with_intervals <- function(x) {
  paste0(", with ", 100 * attr(x, "level"), "% intervals")
}

# For reading: the name first, the unit beside the estimate, and no empty columns of measurements.
shown_flash_points <- function(x) {
  table <- in_unit(x)
  table$name <- table[["name"]] %||% if (is.character(attr(x, "row.names"))) rownames(x)
  rounded <- intersect(temperature_columns, names(table))
  table[rounded] <- lapply(table[rounded], round, 1)
  first <- c("name", "smiles", "flash_point", "unit")
  empty <- if (all(is.na(table[["measured"]]))) c("measured", "source")
  new_table(table[setdiff(union(intersect(first, names(table)), names(table)), empty)])
}

#' @export
print.cuvette_flash_points <- function(x, ..., n = 20) {
  n <- if (identical(n, Inf)) nrow(x) else check_count(n, min = 0)
  write_text(headline(x))
  shown <- utils::head(shown_flash_points(x), n)
  shown[] <- lapply(shown, function(column) if (is.character(column)) shorten(column) else column)
  rownames(shown) <- if (!is.character(attr(x, "row.names"))) utils::head(rownames(x), n)
  print(shown, ...)
  if (nrow(x) > n) {
    hidden <- counted(nrow(x) - n, "more row")
    write_text(paste0("... and ", hidden, "; print(x, n = Inf) shows all."))
  }
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.cuvette_flash_points <- function(x, ...) {
  table <- shown_flash_points(x)
  # One column of labels leaves room on the page for the measured value and its source.
  table <- c(list(molecule = molecule_labels(x)), table[!names(table) %in% c("name", "smiles")])
  as_knit_output(c(markdown_headline(headline(x)), markdown_rows(new_table(table))))
}

#' @export
summary.cuvette_flash_points <- function(object, ...) {
  check_no_dots(...)
  celsius <- structure(in_unit(object, "C"), level = attr(object, "level"), class = class(object))
  table <- shown_flash_points(celsius)
  table <- table[setdiff(names(table), c("name", "smiles", "unit"))]
  estimates <- new_table(c(list(molecule = molecule_labels(object)), table))
  new_summary(celsius, estimates = captioned("Flash points in degrees Celsius", estimates))
}

# The names that the strings were given, or else the strings.
molecule_labels <- function(x) {
  names <- x[["name"]] %||% attr(x, "row.names")
  if (is.character(names)) ifelse(names %in% c("", NA), x$smiles, names) else x$smiles
}
