# What the flash-point model sees of a molecule. `table` is from describe_molecules(groups = TRUE).
#
# A flash point follows the boiling point, whose square is nearly a sum over groups. So sizes enter
# as square roots or logarithms, and in the trend a group's count is divided by the root of the
# size: its effect fades in a larger molecule, and the trend keeps rising along a chain.
#
# `trend` and `shape` are lists of blocks, each a matrix or a vector, to which the fit gives one
# scale each. The constant factors bring the blocks to like spreads, so that they can share a prior.
flash_features <- function(table) {
  d <- lapply(table, as.double)
  groups <- do.call(cbind, d[group_codes])
  roots <- sqrt(groups)
  fading <- 3 / sqrt(d$atoms)
  size <- list(
    weight = log(d$mw), wiener = log1p(d$wiener) / 3, atoms = sqrt(d$atoms),
    carbon = sqrt(d$carbon), chi1 = sqrt(d$chi1), valence_chi1 = sqrt(d$valence_chi1)
  )
  structure <- cbind(
    d$exposed_oh, d$exposed_nh, d$exposed_acceptors, d$internal_h_bonds, d$conjugated, d$rings,
    d$polarity / 3, d$chi1, d$chi2, d$valence_chi1
  )
  single <- c(size, skeleton_features(d), polar_features(d))
  list(
    trend = list(
      size = 2 * do.call(cbind, size), groups = fading * groups, structure = fading * structure,
      roots = roots
    ),
    shape = c(list(roots = roots / 2), lapply(single, `*`, 2))
  )
}

skeleton_features <- function(d) {
  shares <- d[c(
    "chi2", "polarity", "diameter", "hydrogen", "ring_atoms", "aromatic_atoms", "rotatable"
  )]
  c(lapply(shares, `/`, d$atoms), list(branching = (d$chi0 - d$chi1 - 1.2) / sqrt(d$atoms)))
}

polar_features <- function(d) {
  d$carbonyls <- d$E12 + d$E13 + d$M13 + d$M14 + d$R9
  d$strong_dipoles <- d$E4 + d$E6 + d$M15 + d$M16 + d$R9
  lapply(d[c(
    "donors", "acceptors", "internal_h_bonds", "exposed_oh", "exposed_nh", "exposed_acceptors",
    "conjugated", "carbonyls", "strong_dipoles", "nitrogen", "oxygen", "sulfur", "silicon",
    "fluorine", "heavy_halogens"
  )], sqrt)
}

# The matrices of src/molecule/process.h: each block times the root of its scale. The trend gets a
# constant too, whose prior is wide because the blocks are not centered.
place_molecules <- function(features, scales) {
  scaled <- function(part) do.call(cbind, Map(`*`, features[[part]], sqrt(scales[[part]])))
  list(trend = cbind(scaled("trend"), 5), shape = scaled("shape"))
}
