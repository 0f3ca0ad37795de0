# Builds R/sysdata.rda, the model of predict_flash_point(), with the installed package. Run it
# after any change to the data, the descriptors or R/flash-point-*.R, then install again. The
# figures on the help page are the one printed here and those of flash-point-test.R.
source("data-raw/flash-point-compounds.R")
set.seed(1)
flash_model <- cuvette:::fit_flash_model(compounds[names(compounds) != "held_back"])
save(flash_model, file = "R/sysdata.rda", compress = "xz", version = 2)
print(table(flash_model$compounds$grade))
cat("Mean error of the confirmed compounds, isomers held out together:", flash_model$held_out_error)
