//! Students checking their own work.
