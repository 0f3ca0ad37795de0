# Arguments that follow a formula without their names.

# A fitter without `y` gets the table of fit_*(~ a + b, table, 2) in the argument meant for the 2.
# Returns that table, and moves each later unnamed argument up by one place in the fitter's frame.
positional_data <- function(frame = parent.frame(), fitter = sys.function(sys.parent()),
                            call = sys.call(sys.parent()), caller = parent.frame(2)) {
  if (!inherits(frame$x, "formula")) {
    return(NULL)
  }
  defaults <- formals(fitter)
  places <- names(defaults)[seq_len(match("...", names(defaults)) - 1)][-1]
  named <- names(match.call(function(...) NULL, call, envir = caller))
  places <- places[!seq_along(places) %in% pmatch(named, places)]
  values <- mget(places, frame)
  if (length(places) == 0 || length(dim(values[[1]])) != 2) {
    return(NULL)
  }
  given <- !vapply(places, function(name) eval(rlang::call2("missing", as.name(name)), frame), NA)
  dots <- eval(quote(list(...)), frame)
  spilled <- utils::head(which(rlang::names2(dots) == ""), 1)
  later <- c(values[-1], dots[spilled])
  moved <- c(given[-1], length(spilled) > 0)
  for (i in seq_along(places)) {
    frame[[places[i]]] <- if (moved[i]) later[[i]] else eval(defaults[[places[i]]], frame)
  }
  if (length(spilled) > 0) {
    list2env(do.call(function(...) mget("..."), dots[-spilled], quote = TRUE), frame)
  }
  values[[1]]
}
