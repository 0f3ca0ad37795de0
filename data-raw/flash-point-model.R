# Builds R/sysdata.rda, the model of predict_flash_point(), with the installed package. Run it
# after any change to the data, the descriptors or R/flash-point-*.R, then install again and take
# the figures on the help page from inst/bench/flash-point-accuracy.R.
library(cuvette)
set.seed(1)
flash_model <- cuvette:::fit_flash_model(flash_points$smiles, flash_points$flash_point)
save(flash_model, file = "R/sysdata.rda", compress = "xz", version = 2)
