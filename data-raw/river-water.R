# Builds data/river_water.rda from data/Hydrochem.txt in the sources of compositions 2.0-9:
#   Rscript data-raw/river_water.R path/to/Hydrochem.txt
raw <- utils::read.table(commandArgs(trailingOnly = TRUE)[1], header = TRUE)
rivers <- c(
  UpperLLobregat = "Upper Llobregat", Cardener = "Cardener", Anoia = "Anoia",
  LowerLLobregat = "Lower Llobregat"
)
river_water <- data.frame(
  site = factor(raw$Site, labels = paste0("S", sort(unique(raw$Site)))),
  river = factor(raw$River, names(rivers), unname(rivers)),
  tributary = raw$Location != raw$River,
  date = as.Date(raw$Date, "%d.%m.%Y"),
  pH = round(-log10(raw$H), 4),
  raw[c("Na", "K", "Mg", "Ca", "Sr", "Ba", "NH4", "Cl", "NO3", "PO4", "SO4", "HCO3", "TOC")],
  row.names = NULL
)
save(river_water, file = "data/river_water.rda", compress = "xz", version = 2)
