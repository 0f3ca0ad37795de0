# The words of a report: headers, steps, captions, and what the terms mean.

header_words <- c(
  n = "n", rmse = "RMSE", rmsep = "RMSEP", rmsecv = "RMSECV", mae = "MAE", sep = "SEP", rpd = "RPD",
  r2 = "R\u00b2", max_error = "Largest error", auc = "AUC", ncomp = "Components",
  max_ncomp = "Most components", se = "Standard error", sd = "SD", df = "df", t2 = "T\u00b2",
  q = "Q", vip = "VIP", lwr = "Lower limit", upr = "Upper limit", resid = "Residual",
  observed = "Observed", fault = "In doubt", prep = "Preprocessing", scale = "Autoscaling",
  scale_y = "Responses scaled", p_value = "p", cross_validated = "Cross-validated",
  x = "Predictors", y = "Response", rmse_lwr = "RMSEP, lower limit",
  rmse_upr = "RMSEP, upper limit", term = "Term", bias_p_value = "p of the bias against 0",
  slope_p_value = "p of the slope against 1", expected = "Expected error",
  sep_p_value = "p of the SEP against the expected error",
  coverage = "Share within the intervals", accuracy_lwr = "Accuracy, lower limit",
  accuracy_upr = "Accuracy, upper limit", sumsq = "Sum of squares",
  std_error = "Standard error", r_squared = "R\u00b2", adj_r_squared = "Adjusted R\u00b2",
  pred_r_squared = "Predicted R\u00b2", ss = "Sum of squares", adj_ss = "Adjusted sum of squares",
  ms = "Mean square", f = "F", p = "p", df_error = "df of the error", t2_limit = "Limit of T\u00b2",
  q_limit = "Limit of Q", std_resid = "Standardized residual", se_fit = "Standard error of the fit",
  cv_r2 = "Cross-validated R\u00b2", cv_rmse = "RMSECV", df_residual = "df of the residual",
  cor2 = "Squared correlation", vif = "VIF", press = "PRESS", k = "k", cooksd = "Cook's distance",
  deleted_resid = "Deleted residual", t2_mean = "T\u00b2 mean", t2_df = "T\u00b2 df",
  lower_5 = "5% quantile", upper_5 = "95% quantile", brier = "Brier score", sigma = "S",
  correlated = "Interactions correlated with it", largest = "Largest correlation",
  score = "Cross-validated error"
)

plain_headers <- function(names) {
  stem <- gsub("^[.]|_sd$", "", names)
  words <- unname(header_words[stem])
  own <- is.na(words) & grepl("^[a-z]+(_[a-z]+)*$", stem)
  words[own] <- sub("^(.)", "\\U\\1", gsub("_", " ", stem[own]), perl = TRUE)
  ifelse(is.na(words), names, paste0(words, ifelse(endsWith(names, "_sd"), " (SD)", "")))
}

headers_apart_from <- function(users) {
  function(names) ifelse(names %in% users, names, plain_headers(names))
}

step_words <- c(
  snv = "standard normal variate", msc = "multiplicative scatter correction",
  emsc = "extended multiplicative scatter correction", savgol = "Savitzky-Golay filter",
  scale = "scaling", window = "range of the axis", baseline = "baseline correction",
  normalize = "normalization", resample = "resampling", bin = "binning", log = "logarithm",
  pca = "principal components", absorbance = "conversion to absorbance",
  despike = "removal of spikes", splice = "joining of detectors", impute = "filling of gaps",
  select = "selection of variables", choice = "a choice",
  transfer = "transfer from the new instrument", epo = "external parameter orthogonalization"
)

# For a part of a headline that only a user of R can follow. A report has the words `instead`.
r_advice <- function(text, instead = NULL) {
  if (isTRUE(getOption("cuvette.reporting"))) instead else text
}

# Steps go by their names in the field. A model stores the chains that it tried as text.
plain_steps <- function(lines) {
  lines <- gsub("prep_scale(method = \"auto\")", "autoscaling", lines, fixed = TRUE)
  lines <- gsub("prep_transfer[(]window = (\\d+)", "prep_transfer(at most \\1 points wide", lines)
  for (kind in names(step_words)) {
    lines <- gsub(paste0("prep_", kind, "()"), step_words[[kind]], lines, fixed = TRUE)
    lines <- gsub(paste0("prep_", kind, "("), paste(step_words[[kind]], "("), lines, fixed = TRUE)
  }
  lines
}

figure_captions <- c(
  predicted = "Predicted against reference values", confusion = "Predicted against true classes",
  validation = "Cross-validated error against the setting that was tuned",
  coefficients = "Regression coefficient of each variable",
  vip = "Importance of each variable in the projection (VIP); above 1 is more than average",
  scores = "Scores of the samples on the first components",
  loadings = "Loadings of the variables on the first components",
  loading_map = "Loadings on one component against those on another",
  influence = "Distance of each sample from the model (Q) and within it (T\u00b2)",
  residuals = "Residuals of the samples", errors = "Error in each split, and overall",
  contributions = "Contributions of the variables to T\u00b2 and Q",
  importance = "Rise of the error when a variable is shuffled",
  dependence = "How the prediction depends on the main variables",
  relative = "Errors as a share of the reference value",
  paired = "Errors of two models, split by split",
  roc = "Sensitivity against specificity (ROC curve)",
  chart = "The samples in order, with their limits",
  calibration = "Stated probabilities against the shares that were found",
  transfer = "Differences of the standards between the instruments, before and after the transfer",
  scree = "Variance that each component describes",
  biplot = "Scores and loadings together",
  outliers = "Distance of each sample from the model against that within it",
  communality = "Share of each variable's variance that the factors describe",
  correlations = "Correlations between the effects of the design",
  shares = "Share of the variation that each term describes",
  permutations = "Each term against its values when the samples are shuffled",
  histogram = "The model's result against those with shuffled responses",
  dendrogram = "Tree of the clusters",
  silhouettes = "How well each member fits its cluster (silhouette)",
  cuts = "Mean silhouette against the number of clusters",
  heatmap = "The values, shown as colors",
  profiles = "Profile of each cluster",
  spectra = "Resolved spectra of the components",
  residual_spectra = "What the model leaves of the spectra",
  rank = "Singular values, from which the number of components is judged",
  candidates = "Errors of the candidates that were tried",
  convergence = "Progress of the search for the settings",
  learning = "Error of the network during its training",
  network = "The network and its weights",
  relevance = "Relevance of each variable",
  covariance = "Covariance of each variable with the predictive scores, against its correlation",
  circles = "The classes along the first discriminant axis",
  axes = "The samples on the discriminant axes",
  distances = "Distances between the classes",
  acceptance = "Q against T\u00b2 for one class, with its limit",
  coomans = "Distances of the samples from two classes (Coomans plot)",
  series = "The series and its forecast",
  lags = "Error against the number of past values in use",
  line = "The standards and the calibration line",
  recovery = "Amount calculated back from each standard, in percent of its known amount",
  contour = "Contours of the fitted response",
  contours = "Contours over each pair of factors",
  surface = "The fitted response in perspective",
  ternary = "Triangle of three components of the mixture",
  trace = "The fitted response as each component of the mixture changes",
  main_effects = "The fitted response along each factor",
  interactions = "The fitted response along pairs of factors",
  pareto = "Standardized effects, with their limit of significance",
  half_normal = "Half-normal plot of the effects",
  residuals_by_factor = "Residuals against each factor",
  box_cox = "The fit against the power of the response (Box-Cox)",
  profile = "The responses along each factor, through the optimum",
  overlay = "Settings at which every response is within its limits",
  power = "Power against the size of the effect",
  variance = "Variance of prediction over shares of the region",
  map = "Map of the standard error of prediction",
  best = "The predictions of the best split",
  bands = "Predictions by the size of their relative error",
  points = "The runs of the design, for each pair of factors",
  runs = "The settings of the factors, run by run", estimates = "Estimated flash points",
  dropped = "How well the kept variables predict each dropped one",
  path = "Share of the variance that is kept as variables are added",
  coverage = "How closely the selected samples cover the others",
  comparison = "Partial and ordinary correlations",
  surface_influence = "Deleted residuals and Cook's distances of the runs",
  sample_selection_scores = "The selected samples among the others, on the principal components",
  cca_correlations = "Canonical correlation of each pair of variates",
  mcr_profiles = "Resolved amounts of the components in each sample",
  line_predicted = "Fitted against measured signals, with the unweighted RMSEC and R\u00b2",
  box_cox_profile = "The fit against the power of the response (Box-Cox)",
  pca_validation = "Wold's criterion against the number of components",
  simca_validation = "The choice of components for each class",
  group_contributions_contributions = "Contributions of the groups of the molecule"
)

# A kind that means something else by a type has a caption named <kind>_<type>.
figure_caption <- function(type, object) {
  observed <- field(object, "predictions")[["observed"]] %||% field(object, "data")[["y"]]
  type <- if (type == "predicted" && is.factor(observed)) "confusion" else type
  known <- intersect(c(paste0(model_kind(object), "_", type), type), names(figure_captions))
  if (length(known) > 0) figure_captions[[known[1]]] else plain_headers(type)
}

error_terms <- paste(
  "Each RMSE is the root mean square of predicted less reference values, in the unit of the",
  "reference method. RMSEC is for the samples that the model was fitted to, and flatters it.",
  "RMSECV is for those samples when each was left out of the fit. RMSEP is for independent",
  "samples. The bias is the mean error, the SEP the standard deviation of the errors, and the RPD",
  "the standard deviation of the reference values over the SEP."
)

test_terms <- paste(
  "The slope is that of the reference values regressed on the predicted ones. The expected error",
  "is the model's own RMSECV, raised to allow for its tuning and for any transfer to another",
  "instrument."
)

tuning_terms <- paste(
  "Cross-validation as tuned used the folds that chose the settings, and flatters them. With the",
  "tuning repeated in each fold, it does not."
)

limit_terms <- paste(
  "A blank exceeds the decision limit with a probability of 5%. A sample at the detection limit",
  "falls below it with a probability of 5%. At the quantification limit, the 95% interval of a",
  "result is plus or minus a third of it. All are for a single reading."
)

surface_flag_terms <- paste(
  "A run is flagged as an outlier if its standardized residual is beyond 2, as that of about one",
  "ordinary run in 20 is. The limit in the plot of deleted residuals is far stricter."
)

class_terms <- paste(
  "The accuracy is the share of samples in the right class. The balanced accuracy is the mean of",
  "that share over the classes. The AUC is 1 if the probabilities part the classes fully, and 0.5",
  "by chance. The figures of the calibration samples flatter the model."
)

flag_terms <- paste(
  "Q is the part of a sample that the model cannot describe, and T\u00b2 its distance from the",
  "center within the model. An outlier has a high Q or, if it is a calibration sample, a large",
  "residual. An extrapolation has a high T\u00b2. Each limit passes 99% of ordinary samples."
)

fault_terms <- paste(
  "The column In doubt says what to check first. It names the spectrum if Q is beyond its limit,",
  "or T\u00b2 beyond twice its limit. Otherwise it names the reference value if the class is",
  "predicted wrongly, or if the error is beyond its 99% limit."
)

member_terms <- paste(
  "The sensitivity is the share of its own members that a class accepts, and the specificity the",
  "share of other samples that it rejects. The efficiency is their geometric mean."
)
