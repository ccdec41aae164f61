//! The look tests.
