// A commit counts half after each $half_life, and for less with each other file that it changed.
// A passer-by counts for less too: a third after one commit, and a half after two.
     sum(0.5 ^ (abs(timestamp() - commit.instant / 1000) / 86400000.0 / $half_life)
         / sqrt(coalesce(commit.file_count, 1))) * count(commit) / (count(commit) + 2) AS work
