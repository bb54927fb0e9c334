//! Counts kings, row by row on the CPU.
