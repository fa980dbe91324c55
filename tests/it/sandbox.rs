//! Programs that misbehave, and runs that are interrupted.
