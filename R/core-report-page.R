# The parts of a report's page, in the words of a reader who does not use R.

# Functions that give lines of Markdown. `save` takes a plot, and gives the name of its file.
report_page <- function(object, save) {
  data <- field(object, "data")
  users <- c(
    field(object, "outcome")$names, field(object, "responses"), field(object, "blueprint")$columns,
    colnames(data[["x"]]), levels(field(object, "predictions")$observed)
  )
  headers <- function(names) ifelse(names %in% users, names, plain_headers(names))
  table <- function(caption, table) {
    if (NROW(table) > 0 && length(table) > 0) {
      c(caption_line("Table", caption), markdown_table(readable_table(table, headers)))
    }
  }
  list(
    plain = plain_sentences, headers = headers, table = table,
    text = function(lines) markdown_paragraph(sub("([^.])$", "\\1.", plain_sentences(lines))),
    summary = function(tables) unname(unlist(Map(table, attr(tables, "captions"), tables))),
    figure = function(caption, plot) {
      if (is.null(plot)) {
        return(NULL)
      }
      # The closing backslash keeps a plot in its place, where a figure would float.
      image <- sprintf("![%s](%s){width=6.5in}\\", escape_markdown(caption), save(plot))
      c(image, "", caption_line("Figure", caption))
    }
  )
}

save_figure <- function(plot, folder) {
  file <- paste0("figure-", length(list.files(folder)), ".png")
  # Panels that stand one above another need more room.
  height <- if (isTRUE(plot$facet$params$ncol == 1)) 6.5 else 4
  ggplot2::ggsave(file.path(folder, file), plot, width = 6.5, height = height, dpi = 130)
  file
}

# Users' text has no braces left, so it cannot be taken for the place of a number.
caption_line <- function(kind, caption) {
  text <- escape_markdown(sub("[.]?$", ".", plain_sentences(caption)))
  c(paste0("**", kind, " {n}.** ", text), "")
}

with_numbered_captions <- function(lines) {
  for (kind in c("Table", "Figure")) {
    start <- paste0("**", kind, " {n}")
    at <- which(startsWith(lines, start))
    lines[at] <- paste0("**", kind, " ", seq_along(at), substring(lines[at], nchar(start) + 1))
  }
  lines
}

readable_table <- function(table, headers) {
  if (!is.data.frame(table)) {
    return(table)
  }
  table <- new_table(as.list(table)[!names(table) %in% c("cor2", "mae_sd")])
  # The bias of a least-squares fit is zero, but for rounding.
  if (is.numeric(table[["bias"]]) && is.numeric(table[["rmse"]])) {
    table$bias[abs(table$bias) < 1e-8 * table$rmse] <- 0
  }
  for (j in which(vapply(table, function(column) is.logical(column) && !is.matrix(column), NA))) {
    table[[j]] <- c("no", "yes")[table[[j]] + 1]
  }
  for (j in which(names(table) %in% c("prep", "chain"))) {
    table[[j]] <- plain_sentences(as.character(table[[j]]))
  }
  if (!is.null(table[["fault"]])) {
    table$fault <- sub("^none$", "", table$fault)
  }
  if (is.character(table[["setting"]])) {
    table$setting <- headers(table$setting)
  }
  stats::setNames(table, headers(names(table)))
}

header_words <- c(
  n = "n", rmse = "RMSE", rmsep = "RMSEP", rmsecv = "RMSECV", mae = "MAE", sep = "SEP", rpd = "RPD",
  r2 = "R\u00b2", max_error = "Largest error", auc = "AUC", ncomp = "Components",
  max_ncomp = "Most components", se = "Standard error", sd = "SD", df = "df", t2 = "T\u00b2",
  q = "Q", vip = "VIP", lwr = "Lower limit", upr = "Upper limit", resid = "Residual",
  observed = "Reference", fault = "In doubt", prep = "Preprocessing", scale = "Autoscaling",
  scale_y = "Responses scaled", p_value = "p", cross_validated = "Cross-validated",
  x = "Predictors", y = "Response", rmse_lwr = "RMSEP, lower limit",
  rmse_upr = "RMSEP, upper limit", term = "Term", bias_p_value = "p of the bias against 0",
  slope_p_value = "p of the slope against 1", sep_p_value = "p of the SEP against the RMSECV",
  coverage = "Share within the intervals", accuracy_lwr = "Accuracy, lower limit",
  accuracy_upr = "Accuracy, upper limit", sumsq = "Sum of squares", meansq = "Mean square",
  std_error = "Standard error", r_squared = "R\u00b2", adj_r_squared = "Adjusted R\u00b2",
  pred_r_squared = "Predicted R\u00b2"
)

plain_headers <- function(names) {
  stem <- sub("_sd$", "", names)
  words <- unname(header_words[stem])
  own <- is.na(words) & grepl("^[a-z]+(_[a-z]+)*$", stem)
  words[own] <- sub("^(.)", "\\U\\1", gsub("_", " ", stem[own]), perl = TRUE)
  ifelse(is.na(words), names, paste0(words, ifelse(stem == names, "", " (SD)")))
}

step_words <- c(
  snv = "standard normal variate", msc = "multiplicative scatter correction",
  emsc = "extended multiplicative scatter correction", savgol = "Savitzky-Golay filter",
  scale = "scaling", window = "range of the axis", baseline = "baseline correction",
  normalize = "normalization", resample = "resampling", bin = "binning", log = "logarithm",
  pca = "principal components", absorbance = "conversion to absorbance",
  despike = "removal of spikes", splice = "joining of detectors", impute = "filling of gaps",
  select = "selection of variables", choice = "a choice",
  transfer = "transfer from the new instrument", epo = "external parameter orthogonalization"
)

# Steps go by their names in the field, and advice to call a function is left out.
plain_sentences <- function(lines) {
  for (kind in names(step_words)) {
    lines <- gsub(paste0("prep_", kind, "()"), step_words[[kind]], lines, fixed = TRUE)
    lines <- gsub(paste0("prep_", kind, "("), paste(step_words[[kind]], "("), lines, fixed = TRUE)
  }
  lines <- gsub("= NULL", "chosen", lines, fixed = TRUE)
  sub("; ([a-z_]+[(][)]|groups = FALSE) [^.]*", "", lines)
}

figure_captions <- c(
  predicted = "Predicted against reference values", confusion = "Predicted against true classes",
  validation = "Cross-validated error against the setting that was tuned",
  coefficients = "Regression coefficient of each variable",
  vip = "Importance of each variable in the projection (VIP); the average is 1",
  scores = "Scores of the samples on the first components",
  loadings = "Loadings of the variables on the first components",
  loading_map = "Loadings on one component against those on another",
  influence = "Distance of each sample from the model (Q) and within it (T\u00b2)",
  residuals = "Residuals of the samples", errors = "Error in each split, and overall",
  contributions = "Contributions of the variables to T\u00b2 and Q",
  importance = "Rise of the error when a variable is shuffled",
  dependence = "How the prediction depends on the main variables",
  relative = "Errors as a share of the reference value",
  paired = "Errors of two models, split by split",
  roc = "Sensitivity against specificity (ROC curve)", chart = "Control charts",
  calibration = "Stated probabilities against the shares that were found",
  transfer = "Differences of the standards between the instruments, before and after the transfer"
)

figure_caption <- function(type) {
  if (type %in% names(figure_captions)) figure_captions[[type]] else plain_headers(type)
}

error_terms <- paste(
  "Each RMSE is the root mean square of predicted less reference values, in the unit of the",
  "reference method. RMSEC is for the samples that the model was fitted to, and flatters it.",
  "RMSECV is for those samples when each was left out of the fit. RMSEP is for independent",
  "samples. The bias is the mean error, the SEP the standard deviation of the errors, and the RPD",
  "the standard deviation of the reference values over the SEP."
)

class_terms <- paste(
  "The accuracy is the share of samples in the right class. The balanced accuracy is the mean of",
  "that share over the classes. The AUC is 1 if the probabilities part the classes fully, and 0.5",
  "by chance. The figures of the calibration samples flatter the model."
)

flag_terms <- paste(
  "Q is the part of a sample that the model cannot describe, and T\u00b2 its distance from the",
  "center within the model. An outlier has a high Q or a large residual, and an extrapolation a",
  "high T\u00b2. Each limit passes 99% of ordinary samples."
)

member_terms <- paste(
  "The sensitivity is the share of its own members that a class accepts, and the specificity the",
  "share of other samples that it rejects. The efficiency is their geometric mean."
)
