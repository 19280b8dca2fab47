// Everyone who holds a ball.
MATCH (thread:Thread) WHERE thread.unmerged IS NULL
RETURN collect(DISTINCT thread.ball)
