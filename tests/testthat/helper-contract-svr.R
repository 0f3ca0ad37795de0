contract_svr <- function() {
  list(
    fitter = fit_svr, response = "numeric", fixed = list(cost = 10, epsilon = 0.1, gamma = 0.02),
    tuned = list(search = swarm(particles = 6, iterations = 5))
  )
}
