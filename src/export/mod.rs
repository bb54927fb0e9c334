//! Writes a board as a model in an outside tool's language.
