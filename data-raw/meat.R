# Builds data/meat.rda from modeldata 1.1.0.
meats <- as.data.frame(modeldata::meats)
meats <- meats[!duplicated(meats), ]
meat <- data.frame(water = meats$water, fat = meats$fat, protein = meats$protein)
meat$spectra <- as.matrix(meats[1:100])
dimnames(meat$spectra) <- list(NULL, seq(850, by = 2, length.out = 100))
save(meat, file = "data/meat.rda", compress = "xz", version = 2)
