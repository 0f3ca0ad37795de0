# Estimates from a model of fit_flash_model(). The shipped one is `flash_model` in R/sysdata.rda.

# How the variance of a measurement grows with the flash point, in K.
noise_growth <- function(flash_point) {
  (pmax(flash_point, 250) / 330)^4
}

# Adds what prediction needs, and is too large to ship but quick to compute.
expand_flash_model <- function(model) {
  table <- describe_molecules(model$smiles, groups = TRUE)
  model$places <- place_molecules(flash_features(table), model$scales)
  signal <- process_covariance_cpp(model$places, model$scales$amplitude, runtime())
  model$whitener <- backsolve(chol(signal + diag(model$noise)), diag(nrow(signal)))
  z <- (model$flash_point - model$center) / model$spread
  model$weights <- drop(model$whitener %*% crossprod(model$whitener, z))
  model$ranges <- lapply(domain_measures(table, model$flash_point), range)
  model
}

shipped_flash_model <- function() {
  package_state$flash_model <- package_state$flash_model %||% expand_flash_model(flash_model)
  package_state$flash_model
}

# Within the domain, each of these lies in the range of the training compounds.
domain_measures <- function(table, flash_point) {
  halogens <- table$fluorine + table$heavy_halogens
  c(
    table[c(group_codes, "mw", "atoms")],
    list(halogenation = halogens / pmax(1, halogens + table$hydrogen), flash_point = flash_point)
  )
}

# `model` is expanded, and `table` has no missing row. `mean` and `sd`, which includes the noise,
# are in K; `variance` is that of the standardized process alone.
flash_posterior <- function(model, table) {
  found <- process_posterior_cpp(
    place_molecules(flash_features(table), model$scales), model$places, model$scales$amplitude,
    model$whitener, model$weights, runtime()
  )
  found$mean <- model$center + model$spread * found$mean
  found$sd <- model$spread * sqrt(found$variance + model$scales$noise * noise_growth(found$mean))
  found
}

# An interval spans as many standard deviations as covered the share `level` of held-out compounds.
estimate_flash_points <- function(model, table, level) {
  found <- flash_posterior(model, table)
  half_width <- found$sd * model$scores[ceiling(level * (length(model$scores) + 1))]
  in_range <- Map(
    function(values, limits) values >= limits[1] & values <= limits[2],
    domain_measures(table, found$mean), model$ranges
  )
  kelvin <- list(
    flash_point = found$mean, lower = found$mean - half_width, upper = found$mean + half_width
  )
  in_domain <- Reduce(`&`, in_range, found$variance <= model$variance_limit)
  c(lapply(kelvin, pmax, 0), list(in_domain = in_domain))
}
