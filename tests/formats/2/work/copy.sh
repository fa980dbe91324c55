cat maps/a.txt - tail.raw
