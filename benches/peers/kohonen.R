# Rscript kohonen.R FOLDER ROWS INPUTS WIDTH HEIGHT EPOCHS SECONDS
# Prints rows a second, the version, and the codebook after EPOCHS, a unit at a time.
library(kohonen)

arguments <- commandArgs(trailingOnly = TRUE)
case <- as.list(as.numeric(arguments[-1]))
names(case) <- c("rows", "inputs", "width", "height", "epochs", "seconds")
values <- readBin(file.path(arguments[1], "x.f32"), "double", case$rows * case$inputs,
                  size = 4, endian = "little")
x <- matrix(values, case$rows, byrow = TRUE)
grid <- somgrid(case$width, case$height, "rectangular", neighbourhood.fct = "gaussian")
units <- case$width * case$height

set.seed(1)
start <- x[sample(case$rows, units, replace = units > case$rows), , drop = FALSE]
# keep.data = FALSE spares it a final pass that maps every row.
train <- function(x, epochs) {
  som(x, grid, rlen = epochs, alpha = c(0.05, 0.01), init = start, mode = "online",
      radius = c(max(case$width, case$height) / 2, 1), keep.data = FALSE)
}

# Enough steps to dwarf the set-up of a call, and few enough to repeat.
steps <- max(ceiling(5e8 / (units * (case$inputs + 16))), 1000)
timed <- x[seq_len(min(case$rows, steps)), , drop = FALSE]
epochs <- steps %/% nrow(timed)
times <- c()
while (length(times) < 3 || sum(times) < case$seconds) {
  times <- c(times, system.time(train(timed, epochs), gcFirst = FALSE)[["elapsed"]])
}

cat(nrow(timed) * epochs / min(times), format(packageVersion("kohonen")), "\n")
if (case$epochs > 0) cat(t(getCodes(train(x, case$epochs))), "\n")
