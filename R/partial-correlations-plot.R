#' @export
plot_types.cuvette_partial_correlations <- function(object) {
  list(
    heatmap = function(object) plot_correlation_map(as.matrix(object), "Partial\ncorrelation"),
    comparison = function(object) {
      both <- ifelse(upper.tri(object), attr(object, "ordinary"), object)
      plot_correlation_map(`dimnames<-`(both, dimnames(object)), "Correlation") +
        ggplot2::labs(subtitle = "Below the diagonal: partial. Above it: ordinary.")
    }
  )
}

plot_correlation_map <- function(values, label) {
  diag(values) <- NA
  plot_heat_map(values, label)
}
