//! A proxy on loopback that holds bytes back in both directions.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// Gives the `http://` address at which the server at `url` is `round_trip` away. It serves until this process ends.
pub fn delay(url: &str, round_trip: Duration) -> io::Result<String> {
    let (listener, server) = (TcpListener::bind("127.0.0.1:0")?, url.trim_start_matches("http://").to_owned());
    let address = listener.local_addr()?;
    thread::spawn(move || {
        listener.incoming().try_for_each(|near| {
            let (near, far) = (near?, TcpStream::connect(&server)?);
            carry(near.try_clone()?, far.try_clone()?, round_trip / 2)?;
            carry(far, near, round_trip / 2)
        })
    });
    Ok(format!("http://{address}"))
}

fn carry(mut from: TcpStream, mut to: TcpStream, delay: Duration) -> io::Result<()> {
    to.set_nodelay(true)?;
    let (sender, held) = mpsc::channel();
    thread::spawn(move || {
        let mut buffer = [0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            _ = sender.send((Instant::now() + delay, buffer[..length].to_vec()));
        }
    });
    thread::spawn(move || {
        for (due, bytes) in held {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            to.write_all(&bytes)?;
        }
        to.shutdown(Shutdown::Write)
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_takes_the_round_trip() {
        let (server, round_trip) = (TcpListener::bind("127.0.0.1:0").unwrap(), Duration::from_millis(20));
        let url = delay(&format!("http://{}", server.local_addr().unwrap()), round_trip).unwrap();
        let (mut near, began) = (TcpStream::connect(url.trim_start_matches("http://")).unwrap(), Instant::now());
        near.write_all(b"hi").unwrap();
        near.shutdown(Shutdown::Write).unwrap();
        let (far, _) = server.accept().unwrap();
        io::copy(&mut &far, &mut &far).unwrap();
        drop(far);
        assert_eq!(io::read_to_string(near).unwrap(), "hi");
        assert!(began.elapsed() >= round_trip);
    }
}
