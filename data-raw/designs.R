# Builds the data of the design vignettes from the tables beside this script. Needs cuvette.
store <- function(name, table = utils::read.csv(file.path("data-raw", paste0(name, ".csv")))) {
  file <- file.path("data", paste0(name, ".rda"))
  tables <- list2env(stats::setNames(list(table), name))
  save(list = name, envir = tables, file = file, compress = "xz", version = 2)
}

for (name in c("catalyst", "enzyme", "ph_catalyst", "sulfur")) {
  store(name)
}

# The table is in coded units.
runs <- utils::read.csv("data-raw/tire_tread.csv")
factors <- list(silica = c(0.7, 1.7), silane = c(40, 60), sulfur = c(1.8, 2.8))
runs[names(factors)] <- Map(function(coded, levels) {
  round(mean(levels) + coded * diff(levels) / 2, 4)
}, runs[names(factors)], factors)
store("tire_tread", cuvette::as_design(runs, factors))
