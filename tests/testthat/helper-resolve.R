# Spectra from a 3 x 2 design, with effects of `a` and `b` of these sizes beside noise of size 1.
two_factor_data <- function(sizes = c(3, 1), replicates = 4, p = 20) {
  table <- expand.grid(a = c("a1", "a2", "a3"), b = c("b1", "b2"), copy = seq_len(replicates))
  effect <- function(factor, size) size * random_matrix(nlevels(factor), p)[factor, ]
  table$y <- effect(table$a, sizes[1]) + effect(table$b, sizes[2]) + random_matrix(nrow(table), p)
  table
}

bell <- function(at, center, width) exp(-((at - center) / width)^2)

# Three substances with bands of their own, in the given amounts.
three_substances <- function(amounts, noise = 0.002) {
  at <- 1:80
  spectra <- rbind(
    bell(at, 12, 4) + 0.5 * bell(at, 45, 5), bell(at, 30, 4) + 0.7 * bell(at, 50, 5),
    bell(at, 68, 4) + 0.4 * bell(at, 40, 6)
  )
  colnames(spectra) <- 400 + 2 * at
  x <- amounts %*% spectra + noise * random_matrix(nrow(amounts), 80)
  list(x = x, spectra = spectra, amounts = amounts)
}

elution <- function(heights = c(1, 0.7, 0.9)) {
  sapply(1:3, function(j) heights[j] * bell(1:40, 8 + 6 * j, 5))
}

# For each true row, the cosine with the nearest row found.
best_cosines <- function(found, truth) {
  unit <- function(x) x / sqrt(rowSums(x^2))
  unname(apply(unit(found) %*% t(unit(truth)), 2, max))
}

package_data <- function(name, package) {
  testthat::skip_if(!nzchar(system.file(package = package)), paste(package, "is not installed"))
  get(utils::data(list = name, package = package, envir = environment()))
}
