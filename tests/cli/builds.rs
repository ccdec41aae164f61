//! The builds tests.
