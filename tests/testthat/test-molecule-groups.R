test_that("the counts and weights of all shipped compounds are the expected ones", {
  expected <- read_counted("flash-point-groups.csv")
  expect_identical(flash_points$smiles, expected$smiles)
  counts <- expect_silent(count_groups(expected$smiles))
  expect_named(counts, c(functional_groups$code, "mw"))
  expect_identical(spell_counts(counts), expected$counts)
  expect_equal(counts$mw, expected$mw, tolerance = 1e-12)
})

test_that("awkward spellings are counted, or refused for the right kind of reason", {
  cases <- read_counted("smiles-spellings.csv")
  expect_warning(counts <- count_groups(cases$smiles), class = "cuvette_warning_smiles")
  ok <- cases$outcome == "ok"
  expect_identical(spell_counts(counts[ok, ]), cases$counts[ok])
  expect_equal(counts$mw, cases$mw, tolerance = 1e-12)
  expect_true(all(is.na(counts[!ok, ])))
  expect_identical(attr(counts, "problems")$row, which(!ok))
  expect_identical(attr(counts, "problems")$outcome, cases$outcome[!ok])
})

test_that("random respellings of a molecule give the same counts and descriptors", {
  withr::local_seed(1)
  cases <- read_counted("smiles-spellings.csv")
  # Odd rings make the search for a Kekule structure depend most on the order of the atoms.
  odd_rings <- c(fullerene, "c1cc2cccc3ccc(c1)c23", "c1cc2ccc3ccc4ccc5ccc1c1c2c3c4c51")
  smiles <- c(cases$smiles[cases$outcome == "ok"], sample(flash_points$smiles, 150), odd_rings)
  times <- ifelse(smiles %in% odd_rings, 40, 5)
  spellings <- unlist(Map(function(graph, n) {
    replicate(n, respell(graph))
  }, lapply(smiles, smiles_graph), times))
  expect_gt(length(setdiff(spellings, smiles)), 800)
  found <- expect_silent(describe_molecules(spellings, groups = TRUE))
  expected <- describe_molecules(rep(smiles, times), groups = TRUE)
  expect_identical(found[c(group_codes, "mw")], expected[c(group_codes, "mw")])
  expect_equal(found, expected, tolerance = 1e-12)
})

test_that("rules that the tables of cases do not reach hold too", {
  expected <- c(
    "OC(=O)O" = "E13:1 E15:1",
    "COC(=O)O" = "E1:1 E13:1 M11:1",
    "O=CC=O" = "E12:2",
    "ClC=O" = "E10:1 E18:1 M13:1",
    "CC(=O)OOC(C)=O" = "E1:2 M14:2",
    "C=C=O" = "E2:1 E14:1 M3:1",
    "ClC#C" = "E3:1 E10:1 M4:1",
    "C1CC[SiH2]C1" = "E18:2 R1:4 R13:1",
    "O=S1(=O)C=CC=C1" = "E14:2 R2:4 R12:1",
    "C1=CC=CC=CC=C1" = "R2:8",
    "C/N=C1\\CCCC1" = "E1:1 M9:1 R1:4 R11:1",
    "C(CC1)(C)1" = "E1:1 R1:2 R3:1",
    "F[C@TH2](Cl)(Br)[013CH3]" = "E1:1 E8:1 E9:1 E10:1 M19:1",
    "C[S++]([O-])([O-])C" = "E1:2 M15:1"
  )
  expect_identical(spell_counts(count_groups(names(expected))), unname(expected))
})

test_that("deep nesting, long chains and cages are counted exactly", {
  nested <- paste0(strrep("C(", 3000), "C", strrep(")", 3000))
  polyphenyl <- strrep("c1ccc(cc1)", 1000)
  expect_identical(
    spell_counts(count_groups(c(nested, strrep("C", 10000), fullerene, polyphenyl))),
    c("E1:2 M5:2999", "E1:2 M5:9998", "A2:60", "A1:4002 A2:1998 A8:998")
  )
})

test_that("a double bond written between lower-case atoms is the one that they get", {
  benzene <- c("c1ccccc=1", "c=1ccccc1", "c1cc=ccc1", "c1=cc=cc=c1", "c=%10ccccc=%10")
  expect_identical(spell_counts(count_groups(benzene)), rep("A1:6", 5))
  expect_identical(count_groups(c("c1ccccn=1", "c1=cocc1")), count_groups(c("c1ccncc1", "c1ccoc1")))
  expect_identical(smiles_problems("c1=cc[nH]c1")$outcome, "invalid")
})

test_that("fused and bridged rings are aromatic one ring at a time", {
  expected <- c(
    "c1ccn2cccc2c1" = "R2:4 A1:3 A2:1 A4:1",
    "c1ccc2nonc2c1" = "A1:4 A2:2 A4:2 A6:1",
    "C1=CC2=C3C=CC=CC3=C2C=C1" = "A1:8 A2:4 A8:2",
    "c1cc2ccc1CCc1ccc(cc1)CC2" = "R1:4 A1:8 A2:4 A8:2",
    "O=S1(=O)c2ccccc2-c2ccccc12" = "E14:2 R12:1 A1:8 A2:4 A8:2"
  )
  expect_identical(spell_counts(count_groups(names(expected))), unname(expected))
})
