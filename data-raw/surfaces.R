# A split plot from Box, Hunter and Hunter (2005), and a mixture from Cornell (2002).

corrosion <- data.frame(
  heat = rep(1:6, each = 4),
  temperature = factor(rep(c(360, 370, 380, 380, 370, 360), each = 4)),
  coating = factor(rep(paste0("C", 1:4), 6)),
  resistance = c(
    67, 73, 83, 89, 65, 91, 87, 86, 155, 127, 147, 212,
    108, 100, 90, 153, 140, 142, 121, 150, 33, 8, 46, 54
  )
)
save(corrosion, file = "data/corrosion.rda", compress = "xz")

replicates <- c(2, 2, 2, 3, 3, 3)
fiber_blends <- data.frame(
  polyethylene = rep(c(1, 0, 0, 0.5, 0.5, 0), replicates),
  polystyrene = rep(c(0, 1, 0, 0.5, 0, 0.5), replicates),
  polypropylene = rep(c(0, 0, 1, 0, 0.5, 0.5), replicates),
  elongation = c(11, 12.4, 8.8, 10, 16.8, 16, 15, 14.8, 16.1, 17.7, 16.4, 16.6, 10, 9.7, 11.8)
)
save(fiber_blends, file = "data/fiber_blends.rda", compress = "xz")
