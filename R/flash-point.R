#' Estimate flash points from structure
#'
#' Estimates the flash point of a pure organic compound from its SMILES, with an interval, and
#' says whether the molecule is of a kind that the model knows. **An estimate does not replace a
#' measurement for safety classification.**
#'
#' The model takes for granted that the compound burns: it gives a number for dichloromethane,
#' which has no flash point in the standard tests. It knows nothing of decomposition or explosion.
#' Isotopes and stereochemistry are ignored.
#'
#' @section Model:
#' A Gaussian process fitted to [flash_points], on the columns of [count_groups()] and
#' [describe_molecules()]. It adds a Matern kernel to a linear trend in size and groups. Its scales
#' are tuned by marginal likelihood, and compounds that disagree with the rest get less weight.
#'
#' The trend keeps estimates rising along an alkyl chain, far past the longest in the data. For
#' oligomers, such as polyethers, polyols and siloxanes, they level off and can fall beyond some
#' 15 repeat units, which is well outside the domain.
#'
#' An interval is the standard deviation of the process and the noise, times the factor that
#' covered the share `level` of the compounds in five-fold cross-validation. It is wider for
#' unfamiliar molecules and high flash points.
#'
#' A molecule is `in_domain` if each group count, the weight, the number of atoms, the share of
#' hydrogens replaced by halogen and the estimate all lie within the ranges of [flash_points], and
#' the variance of the process is at most its 95th percentile among held-out compounds. Outside the
#' domain, take the estimate as a rough guide and do not rely on the interval.
#'
#' @section Accuracy:
#' Over 100 random splits of [flash_points] into 80% for training and 20% for testing, with all
#' tuning and calibration redone inside each split, the mean absolute test error was 8.1 K and the
#' root mean square error 14.0 K. The 90% intervals covered 89.7% of the test compounds. The mean
#' error was 6.9 K for the 93% inside the domain, and 23 K for the rest.
#'
#' With the heaviest 15% held out, the mean error was 12.9 K, against 23.9 K for PLS and 33.5 K for
#' SVR on group counts and log weight. The error on these compounds helped to choose the kernel, so
#' 12.9 K is not an independent test.
#'
#' The recipe was chosen on other splits, but of the same cleaned compounds, so expect somewhat
#' larger errors on your own. The script that measures all this is
#' `system.file("bench", "flash-point-accuracy.R", package = "cuvette")`.
#'
#' @inheritParams count_groups
#' @param level Number from 0.5 to 0.99: the share of measurements that the interval should cover.
#' @returns A data frame of class `cuvette_flash_points`, with a row for each string: `smiles`; the
#'   estimate `flash_point` and the limits `lower` and `upper`, in K; and `in_domain`. A string that
#'   [count_groups()] refuses gives `NA`, with its warning and the attribute `"problems"`.
#'
#' `summary()` gives the table `estimates` in degrees Celsius. Plot type: `"estimates"`.
#' @references Rasmussen CE, Williams CKI (2006). *Gaussian Processes for Machine Learning*. MIT
#'   Press.
#' @family molecules
#' @examples
#' estimates <- predict_flash_point(c(
#'   "ethyl hexanoate" = "CCCCCC(=O)OCC", carvone = "CC1=CCC(CC1=O)C(C)=C",
#'   triacontane = strrep("C", 30)
#' ))
#' estimates
#' summary(estimates)
#' plot(estimates)
#' @export
predict_flash_point <- function(smiles, level = 0.9) {
  smiles <- check_smiles(smiles)
  level <- check_number(level, 0.5, 0.99)
  table <- molecule_table(smiles, groups = TRUE, descriptors = TRUE)
  columns <- list(flash_point = NA_real_, lower = NA_real_, upper = NA_real_, in_domain = NA)
  columns <- lapply(columns, rep, length(smiles))
  read <- which(!is.na(table$mw))
  table$mw[read] <- unlabeled_weights(smiles[read], table$mw[read])
  # In batches, since the features of a molecule take several kilobytes.
  batches <- split(read, (seq_along(read) - 1L) %/% 5000L)
  for (i in cli::cli_progress_along(batches, "Estimating flash points")) {
    rows <- batches[[i]]
    found <- estimate_flash_points(shipped_flash_model(), lapply(table, `[`, rows), level)
    for (name in names(columns)) columns[[name]][rows] <- found[[name]]
  }
  structure(
    new_table(c(list(smiles = as.vector(smiles)), columns), names(smiles)),
    level = level, problems = attr(table, "problems"),
    class = c("cuvette_flash_points", "cuvette_result", "data.frame")
  )
}

# To the model, weight stands for size, which a heavier isotope does not add to: hexane-d14 would
# come out 9 K above hexane.
unlabeled_weights <- function(smiles, mw) {
  mass_number <- "\\[[0-9]+"
  labeled <- grepl(mass_number, smiles, perl = TRUE)
  if (any(labeled)) mw[labeled] <- count_groups(gsub(mass_number, "[", smiles[labeled]))$mw
  mw
}

#' @export
headline.cuvette_flash_points <- function(x) {
  outside <- sum(!x$in_domain, na.rm = TRUE)
  refused <- sum(is.na(x$in_domain))
  c(
    paste0("Estimated flash points of ", counted(nrow(x), "molecule"), with_intervals(x)),
    if (outside > 0) {
      paste0("Outside the model's domain, and so unreliable: ", counted(outside, "estimate"), ".")
    },
    if (refused > 0) paste0("Invalid or not covered: ", counted(refused, "string"), "."),
    "An estimate does not replace a measurement for safety classification."
  )
}

with_intervals <- function(x) {
  paste0(", with ", 100 * attr(x, "level"), "% intervals")
}

#' @export
print.cuvette_flash_points <- function(x, ..., n = 20) {
  n <- if (identical(n, Inf)) nrow(x) else check_count(n, min = 0)
  write_text(c(headline(x), "Temperatures are in K."))
  shown <- utils::head(as.data.frame(x), n)
  shown[] <- lapply(shown, function(column) if (is.character(column)) shorten(column) else column)
  rounded <- intersect(kelvin_columns, names(shown))
  shown[rounded] <- lapply(shown[rounded], round, 1)
  print(shown, ...)
  if (nrow(x) > n) {
    hidden <- counted(nrow(x) - n, "more row")
    write_text(paste0("... and ", hidden, "; print(x, n = Inf) shows all."))
  }
  invisible(x)
}

#' @export
summary.cuvette_flash_points <- function(object, ...) {
  check_no_dots(...)
  table <- as.data.frame(object)
  celsius <- lapply(table[kelvin_columns], function(kelvin) round(kelvin - 273.15, 1))
  estimates <- new_table(c(list(molecule = molecule_labels(table)), celsius, table["in_domain"]))
  new_summary(object, estimates = captioned("Flash points in degrees Celsius", estimates))
}

# The names that the strings were given, or else the strings.
molecule_labels <- function(x) {
  names <- attr(x, "row.names")
  if (is.character(names)) ifelse(names == "", x$smiles, names) else x$smiles
}
