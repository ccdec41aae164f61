//! Where a server's console listens, and its password.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;

use crate::error::{Error, Result};
use crate::message::message;
use crate::setting::Setting;
use crate::world::Properties;

/// The game's own, for a file that names none.
const USUAL_PORT: u16 = 25_575;

/// For a server whose `server.properties` is out of reach.
const PASSWORD_VARIABLE: &str = "BLOCKCAM_RCON_PASSWORD";

/// `HOST` or `HOST:PORT`, as a user gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Given {
    host: String,
    port: Option<u16>,
}

/// It shows as its host and port. It has no `Debug`, which would show the password.
#[derive(Clone)]
pub(crate) struct Address {
    pub(super) host: String,
    pub(super) port: u16,
    pub(super) password: String,
}

impl Given {
    /// The refusal does not repeat the text, in case a password was put into it.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Ok(address) = text.parse::<SocketAddr>() {
            return Ok(Self { host: address.ip().to_string(), port: Some(address.port()) });
        }
        if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
            return Ok(Self { host: ip.to_string(), port: None });
        }
        let (host, port) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        let is_name = host.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
            && host.contains(|c: char| c.is_ascii_alphabetic());
        match port.map(str::parse).transpose() {
            Ok(port) if is_name => Ok(Self { host: host.to_owned(), port }),
            _ => Err(Error::usage(message![
                Setting::Rcon,
                " takes a host and perhaps a port, as in localhost:25575, and never a password"
            ])),
        }
    }
}

impl Address {
    /// Of the server that runs `world`. `None` if it has no RCON, and the user names none.
    pub fn of(world: &Path, given: Option<&Given>) -> Result<Option<Self>> {
        let properties = Properties::of_server_running(world)?.unwrap_or_default();
        Self::from(&properties, given, std::env::var(PASSWORD_VARIABLE).ok())
    }

    fn from(
        properties: &Properties,
        given: Option<&Given>,
        password: Option<String>,
    ) -> Result<Option<Self>> {
        let value = |key| properties.get(key).map(|value| value.filter(|it| !it.is_empty()));
        let is_enabled = value("enable-rcon")?.is_some_and(|it| it.eq_ignore_ascii_case("true"));
        if !is_enabled && given.is_none() {
            return Ok(None);
        }
        let password = match password.filter(|it| !it.is_empty()) {
            Some(password) => password,
            None => value("rcon.password")?.ok_or_else(|| {
                Error::failure(format!(
                    "RCON needs a password; set rcon.password in server.properties, or the \
                     environment variable {PASSWORD_VARIABLE}"
                ))
            })?,
        };
        let port = match (given.and_then(|given| given.port), value("rcon.port")?) {
            (Some(port), _) => port,
            (None, None) => USUAL_PORT,
            (None, Some(text)) => text.parse().map_err(|_| {
                Error::reading(&properties.path, format!("its rcon.port, \"{text}\", is no port"))
            })?,
        };
        // Paper has an address for RCON alone. A server that listens everywhere does so here too.
        let is_specific = |host: &String| !host.parse().is_ok_and(|ip: IpAddr| ip.is_unspecified());
        let own = value("rcon.ip")?.or(value("server-ip")?).filter(is_specific);
        let host = given.map(|given| given.host.clone()).or(own);
        Ok(Some(Self { host: host.unwrap_or(Ipv4Addr::LOCALHOST.to_string()), port, password }))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port, .. } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

/// None of these connects to anything.
#[cfg(test)]
mod tests {
    use super::*;

    fn found(file: &[u8], given: Option<&str>) -> Result<Option<String>> {
        let given = given.map(|text| Given::parse(text).unwrap());
        let address = Address::from(&Properties::new("file".into(), file), given.as_ref(), None)?;
        Ok(address.map(|address| format!("{address} {}", address.password)))
    }

    #[test]
    fn the_file_is_read_as_the_game_reads_it() {
        for (more, expected) in [
            (&b""[..], "127.0.0.1:25575 x"),
            (b"server-ip=\r\nrcon.port = 7\r\n", "127.0.0.1:7 x"),
            (b"server-ip=0.0.0.0", "127.0.0.1:25575 x"),
            (b"server-ip=\\:\\:1", "[::1]:25575 x"),
            (b"server-ip=a.test\nrcon.ip=b.test", "b.test:25575 x"),
            (b"rcon.password=a\\=b\\:c#d\\\\ ", "127.0.0.1:25575 a=b:c#d\\ "),
            ("rcon.password=pä\u{a0}ss".as_bytes(), "127.0.0.1:25575 pä\u{a0}ss"),
            (b"rcon.password=p\xe4ss", "127.0.0.1:25575 päss"),
            (b"motd=\\uD83D\\uDE00\nrcon.password=p\\u00e4ss", "127.0.0.1:25575 päss"),
        ] {
            let file = [b"enable-rcon=TRUE\nrcon.password=x\n", more].concat();
            assert_eq!(found(&file, None).unwrap().unwrap(), expected);
        }
        assert_eq!(found(b"enable-rcon=false\nrcon.password=x", None).unwrap(), None);
        assert!(found(b"\xef\xbb\xbfenable-rcon=true\nrcon.password=x", None).unwrap().is_some());
    }

    #[test]
    fn a_fault_is_named_without_the_password() {
        for (more, cause) in [
            ("", "needs a password"),
            ("rcon.password=secret\nrcon.port=2557x", "2557x"),
            ("rcon.password=secret\\u12", "line 2"),
        ] {
            let error = found(format!("enable-rcon=true\n{more}").as_bytes(), None).unwrap_err();
            assert!(error.to_string().contains(cause) && !error.to_string().contains("secret"));
        }
    }

    #[test]
    fn a_given_address_comes_first() {
        let file = b"server-ip=a.test\nrcon.port=7\nrcon.password=x";
        for (given, expected) in
            [("b.test", "b.test:7 x"), (" b.test:8", "b.test:8 x"), ("[::1]:8", "[::1]:8 x")]
        {
            assert_eq!(found(file, Some(given)).unwrap().unwrap(), expected);
        }
        for text in ["", "25575", ":8", "secret@b.test", "b.test:secret", "http://b.test"] {
            assert!(!Given::parse(text).unwrap_err().to_string().contains("secret"));
        }
    }
}
