# Refusing a job that is too large for memory, before it starts.

# Smaller jobs are not worth the time that it takes to ask the system.
small_job_bytes <- 2^26

# `what` completes "... needs 12 GB of memory". `held` is the part of `bytes` that is in memory
# already, such as the data, and that a limit on the process would otherwise count twice.
check_memory <- function(bytes, what, hint = NULL, call = rlang::caller_env(), held = 0) {
  room <- memory_for(bytes, held)
  if (bytes > room) {
    abort_input(c(
      "{what} needs {format_bytes(bytes)} of memory; there is {format_bytes(room)}.",
      i = if (rlang::is_named(room)) "That is what is left under {names(room)}.",
      i = hint
    ), "memory", call)
  }
}

fits_in_memory <- function(bytes) {
  bytes <= memory_for(bytes)
}

# Every binding calls this in place of std::bad_alloc; see src/cuvette_types.h.
abort_out_of_memory <- function() {
  abort_input(c(
    "Memory ran out.",
    i = "Use fewer samples or variables, remove large objects, or allow R more memory."
  ), "memory", call = NULL)
}

format_bytes <- function(bytes) {
  format(structure(unname(bytes), class = "object_size"), units = "auto", standard = "SI")
}

# The bytes that a job of this size may take, named by the limit on the process if one decides.
memory_for <- function(bytes, held = 0) {
  chosen <- getOption("cuvette.memory")
  if (!is.null(chosen)) {
    return(unname(chosen))
  }
  if (bytes < small_job_bytes) {
    return(Inf)
  }
  room <- memory_room(held = held)
  if (bytes <= room || !rlang::is_named(room)) {
    return(room)
  }
  # Garbage counts against a limit until it is collected.
  gc()
  memory_room(held = held)
}

# Only Linux has the files that give the limits. `root` is where its file system starts.
memory_room <- function(root = "", held = 0) {
  rooms <- c(ps::ps_system_memory()$total, held + c(ulimit_rooms(root), cgroup_rooms(root)))
  pmax(rooms[which.min(rooms)], 0)
}

ulimit_rooms <- function(root) {
  limits <- read_system_file(root, "proc/self/limits")
  status <- read_system_file(root, "proc/self/status")
  room <- function(limit, used) number_after(limit, limits) - 1024 * number_after(used, status)
  c(
    "`ulimit -v`" = room("Max address space", "VmSize:"),
    "`ulimit -d`" = room("Max data size", "VmData:")
  )
}

# Versions 2 and 1 of control groups. `line` starts the group's entry in /proc/self/cgroup.
cgroup_versions <- list(
  list(
    line = "^0::", mount = "sys/fs/cgroup",
    limit = "memory.max", used = "memory.current", cache = c("active_file", "inactive_file")
  ),
  list(
    line = "^[0-9]+:([^:]*,)?memory(,[^:]*)?:", mount = "sys/fs/cgroup/memory",
    limit = "memory.limit_in_bytes", used = "memory.usage_in_bytes",
    cache = c("total_active_file", "total_inactive_file")
  )
)

# The limits of the groups above the process's own hold too. A container may see only the top one.
cgroup_rooms <- function(root) {
  groups <- read_system_file(root, "proc/self/cgroup")
  rooms <- lapply(cgroup_versions, function(version) {
    own <- sub(version$line, "", grep(version$line, groups, value = TRUE))
    steps <- unlist(strsplit(own, "/", fixed = TRUE))
    folders <- Reduce(file.path, steps[nzchar(steps)], version$mount, accumulate = TRUE)
    vapply(file.path(root, folders), cgroup_room, 0, version)
  })
  rlang::set_names(unlist(rooms), "the container's limit")
}

# What a group uses includes cached files, which the system gives up when memory is wanted.
cgroup_room <- function(folder, version) {
  limit <- number_after("", read_system_file(folder, version$limit))
  # Version 1 writes "no limit" as a number near 2^63.
  if (is.na(limit) || limit > 2^62) {
    return(Inf)
  }
  used <- number_after("", read_system_file(folder, version$used))
  cache <- vapply(version$cache, number_after, 0, read_system_file(folder, "memory.stat"))
  limit - max(0, used - sum(cache, na.rm = TRUE), na.rm = TRUE)
}

read_system_file <- function(folder, name) {
  path <- file.path(folder, name)
  if (file.access(path, 4) == 0) readLines(path, warn = FALSE) else character()
}

# NA if no line starts with `label` and a number, as where a limit is "max" or "unlimited".
# Not by a Perl pattern: R reserves 64 MB of addresses for the first that it runs.
number_after <- function(label, lines) {
  rest <- substring(lines[startsWith(lines, label)][1], nchar(label) + 1)
  suppressWarnings(as.numeric(sub("^\\s*(\\S+).*", "\\1", rest)))
}
