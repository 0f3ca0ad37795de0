# A folder that stands for the root of a file system. The arguments are the lines of its files.
local_system <- function(..., frame = parent.frame()) {
  root <- withr::local_tempdir(.local_envir = frame)
  files <- list(...)
  for (name in names(files)) {
    dir.create(dirname(file.path(root, name)), recursive = TRUE, showWarnings = FALSE)
    writeLines(files[[name]], file.path(root, name))
  }
  root
}

# What `code` prints in a new R process that may have 1 GB of addresses.
run_under_ulimit <- function(code) {
  skip_on_cran()
  skip_on_os(c("windows", "mac", "solaris"))
  skip_if(grepl("lib[at]san", Sys.getenv("LD_PRELOAD")), "a sanitizer needs more addresses")
  script <- withr::local_tempfile(lines = c("library(cuvette)", deparse(substitute(code))))
  # A threaded BLAS reserves addresses for each core.
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = ":"), OMP_NUM_THREADS = 1, OPENBLAS_NUM_THREADS = 1
  )
  rscript <- shQuote(file.path(R.home("bin"), "Rscript"))
  system(paste("ulimit -v 1000000 &&", rscript, shQuote(script)), intern = TRUE)
}

test_that("the option is the limit for a job of any size", {
  withr::local_options(cuvette.memory = 1000)
  expect_silent(check_memory(1000, "This"))
  expect_error(
    check_memory(2000, "This", "Use less."), "This needs 2 kB of memory; there is 1 kB.*Use less",
    class = "cuvette_error_memory"
  )
  withr::local_options(cuvette.memory = Inf)
  expect_true(fits_in_memory(1e18))
})

test_that("without a limit, a job may take the machine's memory", {
  expect_equal(unname(memory_room(local_system())), ps::ps_system_memory()$total)
  expect_error(check_memory(1e18, "This"), "needs 1 EB", class = "cuvette_error_memory")
})

test_that("a limit on the process counts what the process has", {
  system_with <- function(addresses, data) {
    local_system(
      "proc/self/limits" = paste(
        c("Max data size     ", "Max address space "), c(data, addresses), " unlimited  bytes"
      ),
      "proc/self/status" = c("VmPeak:\t  9000 kB", "VmSize:\t  2000 kB", "VmData:\t  1000 kB"),
      frame = parent.frame()
    )
  }
  expect_equal(memory_room(system_with("5048000", "unlimited")), c("`ulimit -v`" = 3e6))
  expect_equal(memory_room(system_with("5048000", "3024000")), c("`ulimit -d`" = 2e6))
  expect_equal(memory_room(system_with("5048000", "unlimited"), held = 1e6), c("`ulimit -v`" = 4e6))
  expect_equal(memory_room(system_with("1000", "unlimited")), c("`ulimit -v`" = 0))
})

test_that("the tightest version 2 group decides, and cached files do not count", {
  root <- local_system(
    "proc/self/cgroup" = "0::/pod/job",
    "sys/fs/cgroup/memory.max" = "90000000",
    "sys/fs/cgroup/pod/memory.max" = "50000000",
    "sys/fs/cgroup/pod/memory.current" = "30000000",
    "sys/fs/cgroup/pod/memory.stat" = c("anon 5", "inactive_file 8000000", "active_file 2000000"),
    "sys/fs/cgroup/pod/job/memory.max" = "max"
  )
  expect_equal(memory_room(root), c("the container's limit" = 3e7))
})

test_that("a version 1 group is found where a container sees it, at the top", {
  root <- local_system(
    "proc/self/cgroup" = c("5:cpu,cpuacct:/other", "4:memory:/docker/abc", "0::/"),
    "sys/fs/cgroup/memory/memory.limit_in_bytes" = "50000000",
    "sys/fs/cgroup/memory/memory.usage_in_bytes" = "30000000",
    "sys/fs/cgroup/memory/memory.stat" = c("inactive_file 1", "total_inactive_file 4000000")
  )
  expect_equal(memory_room(root), c("the container's limit" = 2.4e7))
})

test_that("version 1's number for no limit is no limit", {
  root <- local_system(
    "proc/self/cgroup" = "4:memory:/",
    "sys/fs/cgroup/memory/memory.limit_in_bytes" = "9223372036854771712"
  )
  expect_equal(unname(memory_room(root)), ps::ps_system_memory()$total)
})

test_that("under ulimit -v a job is refused for what is held, and not for garbage", {
  output <- run_under_ulimit({
    x <- matrix(as.double(1:20000), 10000)
    held <- numeric(7e7)
    writeLines(tryCatch(distances(x), cuvette_error_memory = conditionMessage))
    rm(held)
    writeLines(format(length(distances(x))))
  })
  expect_match(paste(output, collapse = " "), "needs 400 MB of memory.*ulimit -v.*49995000$")
})

test_that("an allocation that fails in C++ is a plain error, and R goes on", {
  output <- run_under_ulimit({
    options(cuvette.memory = Inf)
    x <- matrix(sin(1:40000), 20000)
    writeLines(tryCatch(
      fit_clusters(x, linkage = "average"),
      cuvette_error_memory = conditionMessage
    ))
    writeLines(format(length(distances(x[1:10, ]))))
  })
  expect_match(paste(output, collapse = " "), "^Memory ran out.*45$")
})
