template:
  bootstrap: 5
  includes:
    in_header: '<style>td[align="right"] { white-space: nowrap; }</style>'

news:
  cran_dates: false

reference:
- title: Overview
  contents: [cuvette-package, cuvette_model]
- title: Plan an experiment
  desc: Choose the runs, see what they can show, and take them to the bench.
  contents:
  - starts_with("design_")
  - as_design
  - evaluate_design
  - alias_structure
  - extend_design
  - write_runs
- title: Analyze it and find the optimum
  desc: Fit the results of a design, and find the best settings.
  contents:
  - fit_surface
  - anova.cuvette_surface
  - surface_lm
  - cuvette_surfaces
  - reduce_terms
  - select_terms
  - box_cox
  - find_optimum
  - goal_max
  - confirmation_runs
  - steepest_path
- title: Read and preprocess spectra
  desc: Give the steps to a model as `prep`, so that it repeats them on new samples.
  contents:
  - read_spectra
  - combine_spectra
  - plot_spectra
  - preprocess
  - starts_with("prep_")
- title: Explore a table
  desc: See which samples are alike or unusual, and which variables go together.
  contents:
  - fit_pca
  - variable_contributions
  - reconstruction
  - fit_clusters
  - distances
  - cluster_distances
  - fit_factors
  - fit_cca
  - partial_correlations
  - fit_mcr
  - fit_asca
  - select_samples
  - select_variables
- title: Calibrate
  desc: Predict an amount from a spectrum, a table or a single signal.
  contents:
  - fit_auto
  - fit_pls
  - fit_pcr
  - fit_gp
  - fit_local_pls
  - fit_svr
  - swarm
  - fit_mlp
  - fit_line
  - inverse_predict
  - detection_limits
- title: Classify and authenticate
  desc: "`fit_auto()`, `fit_pls()` and `fit_mlp()` also classify, if the response is a factor."
  contents:
  - fit_lda
  - fit_svm
  - fit_orthogonal_pls
  - fit_simca
  - fit_ppf
  - suggest_blends
  - classifier_plots
- title: Validate
  desc: Find the error to expect of new samples.
  contents:
  - cross_validate
  - folds
  - validate_model
  - prediction_errors
  - permutation_test
  - confint.cuvette_model
- title: Use a model
  desc: These functions take a model of any kind.
  contents:
  - predict.cuvette_model
  - augment.cuvette_model
  - autoplot.cuvette_model
  - update.cuvette_model
  - latent_models
  - effects_plots
  - exclude_samples
  - write_report
  - control_chart
  - transfer_model
  - export_model
  - strip_data
  - model_checksum
  - reexports
- title: Forecasts and molecules
  contents:
  - fit_forecast
  - predict.cuvette_forecast
  - predict_flash_point
  - nearest_flash_points
  - count_groups
  - describe_molecules
  - group_predictors
  - group_contributions
- title: Extend the package
  contents: [cuvette_tidymodels, cuvette_steps, cuvette_engines]
- title: Data sets
  contents:
  - has_keyword("datasets")

articles:
- title: Start here
  navbar: ~
  contents: [cuvette, glossary]
- title: Experiments
  navbar: Experiments
  contents: [screening, optimization, constrained, formulation]
- title: Calibration
  navbar: Calibration
  contents: [calibration, automatic, routine, lines]
- title: Classes
  navbar: Classes
  contents: [authentication, two-classes, blending]
- title: Exploring
  navbar: Exploring
  contents: [exploring, latent-variables, resolving, water]
- title: Forecasts and molecules
  navbar: Forecasts and molecules
  contents: [forecasts, flash-points]
- title: About the package
  navbar: About the package
  contents: [speed, errata]
