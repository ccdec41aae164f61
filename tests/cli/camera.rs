//! The camera tests.
