# Fisher's rule on principal components, which LDA and PPF share.

# A fold has fewer samples than the user reckoned with, and makes do with fewer scores.
fisher_on_components <- function(model, data) {
  pca <- pca_components(data$x, model$settings$ncomp, model$settings$scale)
  rule <- fisher_rule(pca$scores, data$y)
  ncomp <- ncol(rule$means)
  used <- take_components(pca, seq_len(ncomp))
  list(
    ncomp = ncomp, rule = rule, sharpness = sharpness_of(model$settings), pca = used[pca_state],
    work = pca
  )
}

# The factor on the log odds. Only a search for `ncomp` sets it.
sharpness_of <- function(fields) {
  fields[["sharpness"]] %||% 1
}

# The rule leaves out the last scores if their scatter is singular.
fisher_rule <- function(scores, y) {
  rule <- fisher_rule_cpp(scores, as.integer(y), nlevels(y), runtime())
  if (ncol(rule$means) == 0) {
    abort_input(c(
      "The samples do not vary within their classes.",
      i = "Fisher's criterion needs several different samples of at least one class."
    ), "singular")
  }
  rule
}

report_fisher_fit <- function(model, data) {
  pca <- model$work
  if (model$ncomp < ncol(pca$scores) && !is.null(model$settings$ncomp)) {
    abort_input(c(
      "With {ncol(pca$scores)} PCA scores, the scatter within classes is singular, and any classes
       would seem to be perfectly separated.",
      i = "These {length(data$y)} samples in {nlevels(data$y)} classes allow an {.arg ncomp} of
           {model$ncomp}."
    ), "singular")
  }
  report_pca_fit(pca, model$settings$ncomp)
  if (model$settings$scale) {
    warn_constant(data$x, pca$factor == 0)
  }
}
