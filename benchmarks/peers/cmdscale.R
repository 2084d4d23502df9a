# The quickest peer to start: base R, on the headerless iris file.
paths <- commandArgs(trailingOnly = TRUE)
table <- read.csv(paths[1], header = FALSE)
points <- cmdscale(dist(table[, 1:4]), 2)
write.csv(data.frame(MDS1 = points[, 1], MDS2 = points[, 2], label = table[, 5]), paths[2])
