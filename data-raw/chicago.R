# Builds data/chicago.rda from gamair 1.0-2, whose rows are the days from 1987 to 2000.
source <- get(utils::data("chicago", package = "gamair"))
chicago <- data.frame(
  date = seq(as.Date("1987-01-01"), as.Date("2000-12-31"), by = "day"),
  pm10 = round(source$pm10median, 2), so2 = round(source$so2median, 2),
  ozone = round(source$o3median, 2), temperature = round((source$tmpd - 32) * 5 / 9, 1)
)
# The deaths of the heat wave of July 1995 confirm the dates.
stopifnot(all(diff(source$time) == 1), chicago$date[which.max(source$death)] == "1995-07-15")
save(chicago, file = "data/chicago.rda", compress = "xz", version = 2)
