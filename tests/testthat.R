library(testthat)
library(cuvette)

test_check("cuvette")
