# Builds data/flash_points.rda and data/functional_groups.rda from the tables beside this script.
# ?flash_points says where the values come from and how they were selected.
flash_points <- utils::read.csv("data-raw/flash_points.csv")
save(flash_points, file = "data/flash_points.rda", compress = "xz", version = 2)

functional_groups <- utils::read.csv("data-raw/functional_groups.csv")
save(functional_groups, file = "data/functional_groups.rda", compress = "xz", version = 2)
