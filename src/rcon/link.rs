//! The RCON protocol, as the game speaks it.
//!
//! The game takes each read for one whole packet, and hangs up otherwise. So a packet is one write, and
//! none is sent before the last has been answered.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use crate::context::Context;

const LOG_IN: i32 = 3;
const COMMAND: i32 = 2;

/// No kind of request at all. Replies have no end, so the game's complaint of this one marks it.
const UNKNOWN: i32 = 100;

/// The id of the reply to a wrong password.
const REFUSED: i32 = -1;

/// An id, a kind and two zeros.
const OVERHEAD: usize = 10;

const MAX_REQUEST_BYTES: usize = 1446;

/// The game cuts a reply every 4,096 characters.
const MAX_PACKET_BYTES: usize = OVERHEAD + 4 * 4096;
const MAX_REPLY_BYTES: usize = 1 << 20;

/// How often a wait looks whether its job is cancelled.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("nothing answers there ({})", .0.kind())]
    Unreachable(io::Error),
    #[error("it refused the password")]
    WrongPassword,
    #[error("it gave no answer within {} seconds", .0.as_secs_f32())]
    Silent(Duration),
    #[error("it closed the connection")]
    Dropped,
    #[error("what answers there does not speak RCON")]
    Garbled,
    #[error("RCON takes {MAX_REQUEST_BYTES} bytes at most")]
    TooLong,
    #[error("cancelled")]
    Cancelled,
}

pub(super) struct Link<'a> {
    stream: TcpStream,
    last_id: i32,
    cx: &'a Context,
}

/// When to give up waiting.
#[derive(Clone, Copy)]
struct Deadline {
    start: Instant,
    patience: Duration,
}

impl<'a> Link<'a> {
    pub fn open(
        address: (&str, u16),
        password: &str,
        patience: Duration,
        cx: &'a Context,
    ) -> Result<Self, Fault> {
        let stream = connect(address, patience).map_err(Fault::Unreachable)?;
        let mut link = Self { stream, last_id: 0, cx };
        let id = link.send(LOG_IN, password)?;
        match link.receive(Deadline { start: Instant::now(), patience })? {
            (REFUSED, _) => Err(Fault::WrongPassword),
            (answered, _) if answered == id => Ok(link),
            _ => Err(Fault::Garbled),
        }
    }

    /// Runs a command, and returns all that it said.
    pub fn run(&mut self, command: &str, patience: Duration) -> Result<String, Fault> {
        let deadline = Deadline { start: Instant::now(), patience };
        let id = self.send(COMMAND, command)?;
        let mut end = None;
        let mut reply = Vec::new();
        loop {
            match self.receive(deadline)? {
                (answered, part) if answered == id && reply.len() < MAX_REPLY_BYTES => {
                    reply.extend(part);
                }
                (answered, _) if Some(answered) == end => {
                    return Ok(String::from_utf8_lossy(&reply).into_owned());
                }
                _ => return Err(Fault::Garbled),
            }
            if end.is_none() {
                end = Some(self.send(UNKNOWN, "")?);
            }
        }
    }

    /// Returns the packet's id.
    fn send(&mut self, kind: i32, text: &str) -> Result<i32, Fault> {
        if text.len() > MAX_REQUEST_BYTES {
            return Err(Fault::TooLong);
        }
        self.last_id += 1;
        let head = [(OVERHEAD + text.len()) as i32, self.last_id, kind].map(i32::to_le_bytes);
        let packet = [head.as_flattened(), text.as_bytes(), &[0, 0]].concat();
        self.stream.write_all(&packet).map_err(|_| Fault::Dropped)?;
        Ok(self.last_id)
    }

    /// A packet's id and its text.
    fn receive(&mut self, deadline: Deadline) -> Result<(i32, Vec<u8>), Fault> {
        let mut length = [0; 4];
        self.fill(&mut length, deadline)?;
        let length = u32::from_le_bytes(length) as usize;
        if !(OVERHEAD..=MAX_PACKET_BYTES).contains(&length) {
            return Err(Fault::Garbled);
        }
        let mut packet = vec![0; length];
        self.fill(&mut packet, deadline)?;
        let id = i32::from_le_bytes([packet[0], packet[1], packet[2], packet[3]]);
        Ok((id, packet[8..length - 2].to_vec()))
    }

    fn fill(&mut self, mut rest: &mut [u8], deadline: Deadline) -> Result<(), Fault> {
        use ErrorKind::{Interrupted, TimedOut, WouldBlock};
        while !rest.is_empty() {
            if self.cx.is_cancelled() {
                return Err(Fault::Cancelled);
            }
            if deadline.start.elapsed() > deadline.patience {
                return Err(Fault::Silent(deadline.patience));
            }
            match self.stream.read(rest) {
                Err(cause) if matches!(cause.kind(), WouldBlock | TimedOut | Interrupted) => {}
                Ok(0) | Err(_) => return Err(Fault::Dropped),
                Ok(count) => rest = &mut rest[count..],
            }
        }
        Ok(())
    }
}

fn connect(address: (&str, u16), patience: Duration) -> io::Result<TcpStream> {
    let mut outcome = Err(ErrorKind::NotFound.into());
    for address in address.to_socket_addrs()? {
        outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, patience));
    }
    let stream = outcome?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(POLL_INTERVAL))?;
    stream.set_write_timeout(Some(patience))?;
    Ok(stream)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rcon::{PASSWORD, Reply, StandIn};

    const AMPLE: Duration = Duration::from_secs(60);

    fn run(password: &str, command: &str, patience: Duration) -> Result<String, Fault> {
        let server = StandIn::start(|command| match command {
            "sleep" => Reply::Silence,
            "leave" => Reply::HangUp,
            "web" => Reply::Bytes(b"HTTP/1.1 400 Bad Request\r\n"),
            count => Reply::Text("é".repeat(count.parse().unwrap())),
        });
        let cx = Context::new();
        Link::open(("127.0.0.1", server.port), password, AMPLE, &cx)?.run(command, patience)
    }

    #[test]
    fn a_reply_is_whole_at_any_length() {
        for count in [0, 1, 4095, 4096, 4097, 3 * 4096] {
            assert_eq!(run(PASSWORD, &count.to_string(), AMPLE).unwrap(), "é".repeat(count));
        }
    }

    #[test]
    fn each_fault_is_told_apart() {
        assert!(matches!(run("guess", "1", AMPLE), Err(Fault::WrongPassword)));
        assert!(matches!(run(PASSWORD, "leave", AMPLE), Err(Fault::Dropped)));
        assert!(matches!(run(PASSWORD, "web", AMPLE), Err(Fault::Garbled)));
        assert!(matches!(run(PASSWORD, "sleep", POLL_INTERVAL), Err(Fault::Silent(_))));
        assert!(matches!(run(PASSWORD, &"0".repeat(1447), AMPLE), Err(Fault::TooLong)));
        assert_eq!(run(PASSWORD, &"0".repeat(1446), AMPLE).unwrap(), "");
    }
}
