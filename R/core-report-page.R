# The parts of a report's page, in the words of a reader who does not use R.

# Functions that give lines of Markdown. `save` takes a plot, and gives the name of its file.
report_page <- function(object, save) {
  users <- users_names(object)
  table <- function(caption, table) {
    if (NROW(table) > 0 && length(table) > 0) {
      c(caption_line("Table", caption), markdown_table(readable_table(table, users)))
    }
  }
  list(
    plain = plain_steps, headers = headers_apart_from(users), table = table,
    text = function(lines) markdown_paragraph(sub("([^.])$", "\\1.", plain_steps(lines))),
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
  text <- escape_markdown(sub("[.]?$", ".", plain_steps(caption)))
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

# The columns of the `users` keep their names and their values.
readable_table <- function(table, users) {
  if (!is.data.frame(table)) {
    return(table)
  }
  headers <- headers_apart_from(users)
  own <- setdiff(names(table), users)
  table <- new_table(as.list(table)[!names(table) %in% intersect(own, c("cor2", "mae_sd"))])
  table <- with_rounded_bias(table)
  for (j in which(vapply(table, function(column) is.logical(column) && !is.matrix(column), NA))) {
    table[[j]] <- c("no", "yes")[table[[j]] + 1]
  }
  for (j in which(names(table) %in% intersect(own, chain_columns(table)))) {
    table[[j]] <- plain_steps(as.character(table[[j]]))
  }
  if ("fault" %in% own) {
    table$fault <- sub("^none$", "", table$fault)
  }
  # The setting of a factor is one of its levels, and that of a model the name of an argument.
  if ("setting" %in% own && is.character(table$setting) && is.null(table[["factor"]])) {
    table$setting <- headers(table$setting)
  }
  stats::setNames(table, headers(names(table)))
}

# The columns that may hold chains of steps as text.
chain_columns <- function(table) {
  c("prep", "chain", if ("prep" %in% table[["setting"]]) c("lowest", "median", "highest"))
}
