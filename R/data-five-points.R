#' Five points in a plane
#'
#' An exercise in clustering by hand, with a tie: points 2 and 3 are as close as points 4 and 5.
#'
#' The coordinates are reconstructed. The available copy of the exercise has lost the digits 0, 1
#' and 2, and these are the only whole numbers that fit what is left of its points and distances.
#'
#' @format A data frame with 5 rows and the coordinates `x1` and `x2`.
#' @source Coursework on latent-variable and classification methods by Roman Slavik, Department
#'   of Analytical Chemistry, University of Pardubice.
#' @examples
#' dist(five_points)
"five_points"
