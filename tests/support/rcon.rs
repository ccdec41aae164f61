//! A stand-in for a server's RCON port, on loopback. Like the game, it takes each read for one packet,
//! and hangs up on anything else.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub const PASSWORD: &str = "open sesame";

pub enum Reply {
    Text(String),
    /// With no packet around them.
    Bytes(&'static [u8]),
    Silence,
    HangUp,
}

/// It listens until the tests end.
pub struct StandIn {
    pub port: u16,
    commands: Arc<Mutex<Vec<String>>>,
}

impl StandIn {
    pub fn start(mut answer: impl FnMut(&str) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), commands: Arc::default() };
        let commands = server.commands.clone();
        let mut record = move |command: &str| {
            commands.lock().unwrap().push(command.to_owned());
            answer(command)
        };
        thread::spawn(move || {
            listener.incoming().for_each(|it| _ = serve(it.unwrap(), &mut record))
        });
        server
    }

    /// Those that it got since this was last called.
    pub fn commands(&self) -> Vec<String> {
        std::mem::take(&mut self.commands.lock().unwrap())
    }
}

fn serve(mut link: TcpStream, answer: &mut impl FnMut(&str) -> Reply) -> Option<()> {
    link.set_nodelay(true).ok()?;
    let mut is_logged_in = false;
    loop {
        let mut buffer = [0; 1460];
        let length = link.read(&mut buffer).ok()?;
        let number = |at: usize| i32::from_le_bytes(buffer[at..at + 4].try_into().unwrap());
        if length < 14 || number(0) as usize != length - 4 {
            return None;
        }
        let text = std::str::from_utf8(&buffer[12..length - 2]).unwrap();
        let (id, kind, reply) = match number(8) {
            3 => {
                is_logged_in = text == PASSWORD;
                (if is_logged_in { number(4) } else { -1 }, 2, Reply::Text(String::new()))
            }
            2 if is_logged_in => (number(4), 0, answer(text)),
            2 => (-1, 2, Reply::Text(String::new())),
            other => (number(4), 0, Reply::Text(format!("Unknown request {other:x}"))),
        };
        match reply {
            Reply::Text(text) => send(&mut link, id, kind, &text)?,
            Reply::Bytes(bytes) => link.write_all(bytes).ok()?,
            Reply::Silence => {}
            Reply::HangUp => return None,
        }
    }
}

/// In packets of 4,096 characters, of which there is at least one.
fn send(link: &mut TcpStream, id: i32, kind: i32, text: &str) -> Option<()> {
    let chars: Vec<char> = text.chars().collect();
    for start in (0..chars.len().max(1)).step_by(4096) {
        let part: String = chars.iter().skip(start).take(4096).collect();
        let head = [part.len() as i32 + 10, id, kind].map(i32::to_le_bytes);
        link.write_all(&[head.as_flattened(), part.as_bytes(), &[0, 0]].concat()).ok()?;
    }
    Some(())
}
