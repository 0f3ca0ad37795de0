# Puts the sections of a report together, as lines of Markdown. `validation` is from
# cross_validate() and `test` from validate_model(); either may be NULL.

report_body <- function(object, validation, test, save) {
  withr::local_options(cuvette.reporting = TRUE)
  if (!inherits(object, "cuvette_surfaces")) {
    return(with_numbered_captions(report_sections(object, validation, test, save)))
  }
  parts <- lapply(seq_along(object), function(i) {
    sections <- report_sections(open_model(object[[i]]), validation, test, save, paste0("part-", i))
    c(paste("#", escape_markdown(names(object)[i])), "", sections)
  })
  with_numbered_captions(unlist(parts))
}

report_sections <- function(object, validation, test, save, id = "section") {
  page <- report_page(object, save)
  figures <- report_figures(object, page)
  own <- names(figures) %in% c("residuals", "influence", "contributions")
  flags <- c(report_flags(object, page), unlist(figures[own], use.names = FALSE))
  model <- inherits(object, "cuvette_model")
  results <- c(page$summary(report_summary(object)), unlist(figures[!own], use.names = FALSE))
  sections <- list(
    Data = report_data(object, page),
    Preprocessing = if (model) report_steps(object, page),
    Model = if (model) c(report_model(object, page), results), Results = if (!model) results,
    "Limits of the method" = if (inherits(object, "cuvette_line")) report_limits(object, page),
    Transfer = if (model) report_transfer(object[["transfer"]], page),
    "Cross-validation" = if (!is.null(validation)) report_cross_validation(validation, page),
    "Test set" = if (!is.null(test)) report_test(test, page),
    "Residuals and flagged samples" = flags,
    "Excluded samples" = if (model) report_exclusions(object, page),
    "Table of samples" = if (model) report_samples(object, validation, test, page),
    "Versions and checksum" = report_provenance(object, validation, page)
  )
  sections <- Filter(length, sections)
  titles <- paste0(seq_along(sections), ". ", names(sections))
  anchors <- paste0("#", id, "-", seq_along(sections))
  titled <- Map(c, paste0("## ", titles, " {", anchors, "}"), "", sections)
  c(
    report_verdict(object, validation, test, page), "## Contents", "",
    paste0(seq_along(sections), ". [", names(sections), "](", anchors, ")"), "",
    unlist(titled, use.names = FALSE)
  )
}

# A list with the lines of each type of plot.
report_figures <- function(object, page, about = NULL) {
  types <- as.character(names(plot_types(object)))
  if (is_stripped(object)) {
    types <- intersect(types, c("transfer", "coefficients", "vip"))
  } else if (inherits(object, "cuvette_model") && has_response(object)) {
    # These would repeat the coefficients, the loadings and the plot "predicted".
    effects <- if (has_trait(object, "linear")) c("importance", "dependence")
    types <- setdiff(types, c(effects, "loading_map", if ("predicted" %in% types) "confusion"))
  } else if ("predicted" %in% types) {
    types <- setdiff(types, "confusion")
  }
  lapply(rlang::set_names(types), function(type) {
    plot <- tryCatch(autoplot(object, type = type), cuvette_error_refit = function(e) NULL)
    page$figure(paste(c(about, figure_caption(type, object)), collapse = ". "), plot)
  })
}

# A result without tables in its summary has at least the one that it prints.
report_summary <- function(object) {
  tables <- summary(object)
  if (inherits(tables, "cuvette_summary") && length(tables) > 0) {
    return(tables)
  }
  new_summary(object, result = captioned("Result", headline_table(object)))
}
