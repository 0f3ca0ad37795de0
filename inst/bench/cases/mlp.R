# Friedman's first problem, with further columns of noise. Everything is standardized, since the
# peers do not scale.
friedman <- function(d) {
  x <- matrix(stats::runif(length(d$x)), nrow(d$x))
  d$y <- 10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 + 10 * x[, 4] + 5 * x[, 5] +
    stats::rnorm(nrow(x))
  d$x <- x
  standardized(d)
}

standardized <- function(d) {
  d$x <- scale(d$x)[, ]
  d$y <- as.vector(scale(d$y))
  d$frame <- as.data.frame(d$x)
  d$table$y <- d$y
  d$table$spectra <- d$x
  d
}

network_ways <- function(..., response = "y") {
  fit <- function(x, y) suppressWarnings(fit_mlp(x, y, ..., restarts = 1))
  list(
    matrix = function(d) fit(d$x, d[[response]]),
    frame = function(d) fit(d$frame, d[[response]]),
    formula = function(d) fit(stats::reformulate("spectra", response), d$table)
  )
}

nnet_fit <- function(x, y, size, ...) {
  nnet::nnet(x, y, size = size, decay = 0.01, maxit = 200, MaxNWts = 1e6, trace = FALSE, ...)
}

sklearn_network <- function(size, solver = "lbfgs", epochs = 200) {
  sprintf("
import warnings
from sklearn.neural_network import MLPRegressor
warnings.simplefilter('ignore')
def run(x, y):
    return MLPRegressor(hidden_layer_sizes=(%d,), activation='logistic', solver='%s', max_iter=%d,
                        batch_size=min(256, len(y)), learning_rate_init=0.01, tol=0, alpha=0.01,
                        n_iter_no_change=1000, random_state=1).fit(x, y).predict(x)
", size, solver, epochs)
}

# Optimizers end in different minima, so the same answer is one that fits no worse. nnet gives its
# objective. Of the others only the error is known, which falls below that of the true minimum in
# a network whose weights are still too large; 1% of the variance is allowed for that.
no_worse <- function(ours, theirs, d, peer) {
  if (peer == "nnet") {
    return(ours$restarts$objective <= theirs$value / nrow(d$x))
  }
  mean(residuals(ours)^2) <= mean((theirs - d$y)^2) + 0.01
}

bench_case("Network, 20 units, 200 iterations, against nnet",
  shapes = list(c(2000, 20), c(5000, 10)), setup = friedman, goal = 10,
  ours = network_ways(hidden = 20, activation = "sigmoid", epochs = 200, decay = 0.01),
  peers = list(nnet = function(d) nnet_fit(d$x, d$y, 20, linout = TRUE)), agree = no_worse
)

# nnet keeps a square matrix of all weights, which rules it out for spectra.
bench_case("Network, 8 units, 200 iterations",
  setup = standardized,
  ours = network_ways(hidden = 8, activation = "sigmoid", epochs = 200, decay = 0.01),
  python = sklearn_network(8), agree = no_worse
)

bench_case("Network, 20 units, 10 epochs of Adam",
  shapes = "tall", setup = standardized,
  ours = network_ways(
    hidden = 20, activation = "sigmoid", optimizer = "adam", epochs = 10, decay = 0.01
  ),
  python = sklearn_network(20, "adam", 10), agree = no_worse
)

bench_case("Network of 5 classes, 10 units, 200 iterations",
  shapes = list(c(2000, 20)), setup = standardized, goal = 10,
  ours = network_ways(
    hidden = 10, activation = "sigmoid", epochs = 200, decay = 0.01, response = "classes"
  ),
  peers = list(nnet = function(d) nnet_fit(d$x, nnet::class.ind(d$classes), 10, softmax = TRUE)),
  agree = no_worse
)

bench_case("Network with size and decay tuned",
  shapes = list("small", c(2000, 20)),
  ours = list(matrix = function(d) suppressWarnings(fit_mlp(d$x, d$y))),
  methods = list(
    importance = function(fit, d) autoplot(fit, "importance"),
    dependence = function(fit, d) autoplot(fit, "dependence")
  )
)

# The goal is 2 s.
bench_case("The dust study's 20 networks, 10,000 epochs each",
  shapes = list(c(197, 3)),
  ours = list(formula = function(d) {
    days <- chicago[chicago$date >= "1995-01-01", ][1:197, ]
    inputs <- c(
      pm10 ~ so2 + temperature + ozone, pm10 ~ so2 + temperature, pm10 ~ so2 + ozone,
      pm10 ~ temperature + ozone, pm10 ~ so2
    )
    plan <- expand.grid(input = 1:5, layers = 1:2, activation = c("sigmoid", "tanh"))
    Map(function(input, layers, activation) {
      suppressWarnings(fit_mlp(inputs[[input]], days, rep(3, layers), activation,
        optimizer = "gradient_descent", epochs = 10000, decay = 0, restarts = 1
      ))
    }, plan$input, plan$layers, as.character(plan$activation))
  })
)

bench_case("Forecast with the window chosen",
  shapes = list(c(273, 2), c(5000, 2)),
  setup = function(d) {
    d$y <- as.vector(stats::arima.sim(list(ar = c(0.6, 0, 0.2)), nrow(d$x)))
    d$days <- data.frame(date = as.Date("2000-01-01") + seq_along(d$y), y = d$y, wind = d$x[, 1])
    d
  },
  ours = list(
    series = function(d) suppressWarnings(fit_forecast(d$y)),
    frame = function(d) suppressWarnings(fit_forecast(d$days[1:2])),
    formula = function(d) suppressWarnings(fit_forecast(y ~ wind, d$days)),
    pls = function(d) suppressWarnings(fit_forecast(d$y, method = "pls"))
  ),
  methods = list(
    predict = function(fit, d) predict(fit, horizon = 7),
    interval = function(fit, d) predict(fit, horizon = 7, interval = "prediction"),
    summary = function(fit, d) summary(fit),
    plot = function(fit, d) withr::with_pdf(NULL, plot(fit))
  )
)
