"""The graph as a whole: paths, analyses, exports, statistics and health."""
