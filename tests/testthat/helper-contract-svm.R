contract_svm <- function() {
  list(
    fitter = fit_svm, response = "classes", fixed = list(cost = 10, gamma = 0.02),
    tuned = list(search = swarm(particles = 6, iterations = 3)), tolerance = 1e-5
  )
}
