contract_svr <- function() {
  list(
    fitter = fit_svr, response = "numeric", fixed = list(cost = 10, epsilon = 0.1, gamma = 0.02),
    tuned = list(search = swarm(particles = 6, iterations = 5))
  )
}

contract_svr_linear <- function() {
  list(
    fitter = fit_svr, response = "numeric", tolerance = 1e-6,
    fixed = list(cost = 1, epsilon = 0.1, kernel = "linear"),
    tuned = list(kernel = "linear", search = swarm(particles = 6, iterations = 5))
  )
}
