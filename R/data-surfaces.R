#' A split plot: the corrosion of coated steel
#'
#' Steel bars with four coatings were baked at three temperatures. The furnace was hard to reset, so
#' each of six heats held one bar of each coating. The heats are the whole plots.
#'
#' @format A data frame of 24 bars: the `heat` in the order of running, its `temperature` (a factor,
#'   in degrees C), the `coating`, and the corrosion `resistance`.
#' @source Box GEP, Hunter JS, Hunter WG (2005). *Statistics for Experimenters*, 2nd edition. Wiley.
#'   Only its measured values are reproduced.
#' @examples
#' fit <- fit_surface(resistance ~ temperature * coating, corrosion, whole_plot = heat)
#' anova(fit)
"corrosion"

#' A mixture: the elongation of yarn
#'
#' Yarn was spun from three polymers, alone and in equal parts of two: a simplex lattice with
#' replicates.
#'
#' @format A data frame of 15 yarns: the proportions of `polyethylene`, `polystyrene` and
#'   `polypropylene`, and the `elongation` (as kilograms of force applied).
#' @source Cornell JA (2002). *Experiments with Mixtures*, 3rd edition. Wiley. Only its measured
#'   values are reproduced.
#' @examples
#' fit <- fit_surface(elongation ~ ., fiber_blends, model = "quadratic")
#' coef(fit)
#' find_optimum(fit, goal_max())
"fiber_blends"
