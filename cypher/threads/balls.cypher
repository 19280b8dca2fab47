// Everyone who holds a ball.
MATCH (thread:Thread)
RETURN collect(DISTINCT thread.ball)
