# The peer for a PERMANOVA of several terms: `Rscript adonis.R TERMS METADATA INPUT OUTPUT`.
arguments <- commandArgs(trailingOnly = TRUE)
metadata <- read.csv(arguments[2], stringsAsFactors = TRUE)
table <- read.csv(arguments[3])
distances <- vegan::vegdist(table[, -ncol(table)], "bray")
result <- vegan::adonis2(as.formula(paste("distances ~", arguments[1])), metadata, by = "margin")
write.csv(data.frame(f = result$F, p = result$`Pr(>F)`), arguments[4])
