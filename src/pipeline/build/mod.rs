//! Plans builds, paints them and checks them.
