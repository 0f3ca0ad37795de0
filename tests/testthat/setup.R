withr::local_options(
  cuvette.threads = 2, cli.progress_show_after = Inf,
  .local_envir = teardown_env()
)
withr::local_pdf(NULL, .local_envir = teardown_env())
