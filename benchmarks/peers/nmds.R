# The peer for non-metric MDS: one start, from the classical map.
paths <- commandArgs(trailingOnly = TRUE)
table <- read.csv(paths[1])
distances <- dist(table[, -ncol(table)])
points <- vegan::monoMDS(distances, cmdscale(distances, 2), k = 2)$points
write.csv(data.frame(MDS1 = points[, 1], MDS2 = points[, 2], label = table$label), paths[2])
