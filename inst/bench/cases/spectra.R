example_file <- function(name) system.file("extdata", "spectra", name, package = "cuvette")

one_file <- function(name, file) {
  bench_case(name, list(file = function(d) read_spectra(file)),
    shapes = "small", peers = list(readJDX = function(d) readJDX::readJDX(file)), goal = 20,
    agree = function(ours, theirs, d, peer) is_close(ours$spectra, theirs[[4]]$y)
  )
}

one_file("JCAMP-DX, DIFDUP, 1,801 points", example_file("lot1.jdx"))
one_file("JCAMP-DX, soybean oil", system.file("extdata", "SBO.jdx", package = "readJDX"))

opus <- system.file("extdata", "test_data", "BF_lo_01_soil_cal.1", package = "opusreader2")
if (file.exists(opus)) {
  bench_case("OPUS", list(file = function(d) read_spectra(opus)),
    shapes = "small",
    peers = list(opusreader2 = function(d) opusreader2::read_opus_single(opus, data_only = TRUE)),
    agree = function(ours, theirs, d, peer) is_close(ours$spectra, theirs$ab$data)
  )
}

for (name in c("lot1.jdx", "lot2.spc")) {
  local({
    file <- example_file(name)
    bench_case(paste("Folder of 1,000 files,", tools::file_ext(file)),
      list(folder = function(d) read_spectra(d$folder)),
      shapes = "small",
      setup = function(d) {
        dir.create(folder <- tempfile())
        file.copy(file, file.path(folder, paste0(1:1000, basename(file))))
        list(folder = folder)
      }
    )
  })
}

bench_case("Wide text file", list(file = function(d) read_spectra(d$file)),
  shapes = list(c(1000, 1000), "small", "soil"), goal = 1,
  setup = function(d) {
    file <- tempfile(fileext = ".csv")
    utils::write.csv(round(d$x, 6), file)
    list(file = file)
  },
  peers = list("utils read.csv" = function(d) as.matrix(utils::read.csv(d$file)[-1])),
  agree = function(ours, theirs, d, peer) is_close(ours$spectra, theirs)
)

bench_case("Plot of spectra", shapes = list(c(5000, 2000), "small", "wide", "soil"), list(
  table = function(d) ggplot2::ggplotGrob(plot_spectra(d$table, classes))
))
