# The setup that every vignette sources in its first chunk.
#
# Budget: the HTML of a vignette may take 200 kB after gzip (`gzip -c water.html | wc -c`), which
# keeps the tarball under 5 MB. That is about eight figures. Lines, bars or a few hundred points
# take 15 to 30 kB. 200 colored spectra take 80 to 120 kB, so draw fewer with `max_spectra`.
#
# Figures have 144 pixels to the inch. A chunk may set `fig.width` (up to 7) and `fig.height`, and
# should leave the device and the resolution alone.
knitr::opts_chunk$set(
  collapse = TRUE, comment = "#>", fig.width = 6.5, fig.height = 3.8, fig.asp = NULL,
  dpi = 96, fig.retina = 1.5, dev = "png", fig.ext = "png", dev.args = list(bg = "white")
)
options(cuvette.threads = 2, cuvette.progress = FALSE)

# Where R draws with cairo, as on Linux, figures are cut to 256 colors. R then writes a PNG with a
# palette, which takes a third of the bytes, so build a release there. The devices of macOS and
# Windows keep their plain PNG: they need not write BMP files or copy pixels in the same way.
if (.Platform$OS.type == "unix" && identical(getOption("bitmapType"), "cairo")) local({
  # A matrix of colors, as red + 256 * green + 65536 * blue, with a column for each row of the
  # picture. Figures are drawn as BMP because base R can read no other format back.
  read_bmp <- function(path) {
    bytes <- readBin(path, "raw", file.size(path))
    field <- function(offset, size = 4) readBin(bytes[offset + 1:size], "integer", size = size)
    color_at <- function(at) {
      as.integer(bytes[at + 3]) + 256L * as.integer(bytes[at + 2]) +
        65536L * as.integer(bytes[at + 1])
    }
    width <- field(18)
    depth <- field(28, 2) %/% 8L
    stride <- (width * depth + 3L) %/% 4L * 4L
    at <- field(10) + outer(depth * (1:width - 1L), stride * (field(22):1 - 1L), "+")
    if (depth == 1) {
      at <- 14L + field(14) + 4L * as.integer(bytes[at + 1])
    }
    matrix(color_at(at), width)
  }

  # Colors that are nearly equal become the commonest of them, so flat areas keep their own.
  reduce_colors <- function(pixels) {
    colors <- unique(as.vector(pixels))
    index <- match(pixels, colors)
    rgb <- cbind(colors %% 256, colors %/% 256 %% 256, colors %/% 65536)
    common <- order(-tabulate(index))
    cell <- (rgb %/% 16) %*% c(1, 16, 256)
    kept <- utils::head(common[!duplicated(cell[common])], 255)
    palette <- rgb[kept, , drop = FALSE]
    nearness <- cbind(rgb, 1) %*% rbind(2 * t(palette), -rowSums(palette^2))
    colors[kept][max.col(nearness, "first")][index]
  }

  as_palette_png <- function(path) {
    pixels <- read_bmp(path)
    unlink(path)
    opaque <- reduce_colors(pixels) - 16777216L
    picture <- structure(opaque, dim = rev(dim(pixels)), class = "nativeRaster")
    path <- sub("bmp$", "png", path)
    grDevices::png(path, nrow(pixels), ncol(pixels))
    on.exit(grDevices::dev.off())
    grid::grid.raster(picture, width = 1, height = 1, interpolate = FALSE)
    path
  }

  knitr::opts_chunk$set(dev = "bmp", fig.ext = "bmp", fig.process = as_palette_png)
  # knitr would lay a BMP out on a PDF device, whose narrower letters leave legends too little room.
  # It restores the option when it is done.
  if (isTRUE(getOption("knitr.in.progress"))) {
    options(device = function(width = 7, height = 7, ...) {
      grDevices::png(tempfile(), width, height, units = "in", res = 144)
    })
  }
})
