//! Gradle and Maven: running them, wiring the plugins in, reading their reports.
