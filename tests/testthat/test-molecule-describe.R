test_that("distance and connectivity indices equal their definitions", {
  withr::local_seed(1)
  smiles <- grep("[H]", c(sample(flash_points$smiles, 40), fullerene),
    fixed = TRUE, invert = TRUE, value = TRUE
  )
  expected <- t(vapply(smiles, function(text) {
    graph <- smiles_graph(text)
    n <- length(graph$atoms)
    d <- matrix(Inf, n, n)
    d[cbind(c(graph$from, graph$to), c(graph$to, graph$from))] <- 1
    diag(d) <- 0
    for (k in seq_len(n)) d <- pmin(d, outer(d[, k], d[k, ], "+"))
    pairs <- d[upper.tri(d)]
    over_bonds <- function(v) sum(1 / sqrt(v[graph$from] * v[graph$to]))
    bonds <- length(graph$from)
    c(
      atoms = n, rings = bonds - n + 1, diameter = max(d), polarity = sum(pairs == 3),
      wiener = sum(pairs), harary = sum(1 / pairs), chi0 = sum(rowSums(d == 1)^-0.5),
      chi1 = over_bonds(rowSums(d == 1)), balaban = bonds / (bonds - n + 2) * over_bonds(rowSums(d))
    )
  }, numeric(9)))
  found <- as.matrix(describe_molecules(smiles)[colnames(expected)])
  expect_equal(found, expected, ignore_attr = TRUE)
})

test_that("the other descriptors match values worked out from the structure", {
  salicylic_acid <- c(
    carbon = 7, hydrogen = 6, oxygen = 3, ring_atoms = 6, aromatic_atoms = 6, rotatable = 1,
    conjugated = 1, donors = 2, acceptors = 3, internal_h_bonds = 2,
    exposed_oh = 1 / 2.75 + 1 / 2.5, exposed_nh = 0, exposed_acceptors = 1 / 2.5
  )
  found <- describe_molecules("OC(=O)c1ccccc1O")
  expect_equal(unlist(found[names(salicylic_acid)]), salicylic_acid)
  expect_equal(describe_molecules("CC(C)C")$chi2, sqrt(3))
  expect_equal(describe_molecules("ClCO")$valence_chi1, 1 / sqrt(2 * 7 / 9) + 1 / sqrt(2 * 5))
  elements <- c(nitrogen = 1, sulfur = 1, silicon = 1, fluorine = 1, heavy_halogens = 3)
  expect_equal(unlist(describe_molecules("NS[Si](F)(Cl)C(Br)I")[names(elements)]), elements)
})

test_that("a single atom has finite descriptors, and groups can come along", {
  methane <- describe_molecules("C")
  expect_equal(unlist(methane[unlist(methane) != 0]), c(atoms = 1, carbon = 1, hydrogen = 4))
  expect_identical(describe_molecules("C", groups = TRUE), cbind(count_groups("C"), methane))
  expect_error(describe_molecules("C", groups = NA), class = "cuvette_error_argument")
})
