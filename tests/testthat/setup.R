withr::local_options(cuvette.threads = 2, .local_envir = teardown_env())
withr::local_pdf(NULL, .local_envir = teardown_env())
