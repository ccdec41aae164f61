#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| blockcam::fuzzing::shot_file(bytes));
