# Builds the four small tables that the PCA and clustering examples use.
wines <- utils::read.csv("data-raw/wines.csv", stringsAsFactors = TRUE)
olive_oils <- utils::read.csv("data-raw/olive_oils.csv")
olive_oils$area <- factor(olive_oils$area, unique(olive_oils$area))
blood <- data.frame(
  calcium = c(8, 8.25, 8.7, 10, 10.25, 9.75),
  phosphate = c(5.5, 5.75, 6.3, 3, 4, 3.5)
)
five_points <- data.frame(x1 = c(2, 3, 4, 10, 11), x2 = c(10, 8, 9, 4, 5))
for (name in c("wines", "olive_oils", "blood", "five_points")) {
  save(list = name, file = paste0("data/", name, ".rda"), compress = "xz", version = 2)
}
