# In fit_pca(~ a + b, table, 2) and table |> fit_pca(~ a + b, 2), a function without `y` gets the
# table or the formula in the argument meant for the 2. Returns the same call with that argument
# named and the later ones in their places, to evaluate in the function's frame; or NULL.
formula_call <- function(x, name, frame = parent.frame(), caller = parent.frame(2)) {
  if (missing(x) || !(is.data.frame(x) || inherits(x, "formula"))) {
    return(NULL)
  }
  fitter <- sys.function(sys.parent())
  formals <- names(formals(fitter))
  call <- sys.call(sys.parent())
  places <- formals[seq_len(match("...", formals) - 1)][-1]
  named <- names(match.call(function(...) NULL, call, envir = caller))
  places <- places[!seq_along(places) %in% pmatch(named, places)]
  first <- if (length(places) > 0) frame[[places[1]]]
  if (!(if (is.data.frame(x)) inherits(first, "formula") else length(dim(first)) == 2)) {
    return(NULL)
  }
  given <- intersect(formals, names(match.call(fitter, call, envir = caller)))
  arguments <- lapply(stats::setNames(nm = given), function(argument) {
    if (argument == "groups") eval(quote(rlang::enquo(groups)), frame) else as.name(argument)
  })
  moved <- match(given, places)
  places <- c(if (is.data.frame(x)) "formula" else "data", places)
  if (places[1] %in% named) {
    abort_input("With a formula and {.arg data}, name all other arguments.", "argument", frame)
  }
  names(arguments)[!is.na(moved)] <- places[stats::na.omit(moved)]
  as.call(c(as.name(name), arguments, quote(...)))
}
