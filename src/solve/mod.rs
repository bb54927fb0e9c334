//! Finds placements instead of counting them: exact search, its trace, the nearest miss.
