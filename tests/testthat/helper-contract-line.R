# The example of DIN 32645.
din_standards <- function() {
  data.frame(
    amount = 1:10 / 20,
    signal = c(3060, 3522, 3707, 4280, 5058, 5510, 5703, 6205, 7156, 7178)
  )
}

contract_line <- function() {
  list(
    fitter = fit_line, response = "numeric",
    fit = function() fit_line(signal ~ amount, din_standards(), weights = 1 / amount)
  )
}
