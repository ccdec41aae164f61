//! Resource packs: the built-in one, client jars, packs and mod jars.
