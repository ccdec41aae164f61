//! Pixels with their description: the length of a JSON head in four bytes, the head, and then the rest.

use axum::response::{IntoResponse, Response};
use serde_json::Value;

pub struct Packet {
    pub head: Value,
    pub body: Vec<u8>,
}

impl Packet {
    pub fn into_bytes(self) -> Vec<u8> {
        let mut head = self.head.to_string().into_bytes();
        // The page reads the body in place, as numbers of more than a byte.
        head.resize(head.len().next_multiple_of(4), b' ');
        [&(head.len() as u32).to_le_bytes()[..], &head, &self.body].concat()
    }
}

impl IntoResponse for Packet {
    fn into_response(self) -> Response {
        self.into_bytes().into_response()
    }
}
