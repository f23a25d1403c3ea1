//! Listens in on the wire between the two processes.

use mindwire_proto::v1::{AttachRequest, attach_request::Payload};
use prost::Message;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread::{self, JoinHandle};

const HTTP2_PREFACE: usize = 24;

/// Passes one connection on to the mind server. Gives its own URL and, at the end, all that the body sent.
pub fn tap(server_url: &str) -> (String, JoinHandle<Vec<Payload>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let mut server = TcpStream::connect(server_url.trim_start_matches("http://")).unwrap();
    let heard = thread::spawn(move || {
        let (mut body, _) = listener.accept().unwrap();
        [&body, &server].into_iter().for_each(|stream| stream.set_nodelay(true).unwrap());
        let mut back = (server.try_clone().unwrap(), body.try_clone().unwrap());
        thread::spawn(move || io::copy(&mut back.0, &mut back.1));
        let (mut heard, mut buffer) = (Vec::new(), [0; 4096]);
        while let Ok(length @ 1..) = body.read(&mut buffer) {
            heard.extend(&buffer[..length]);
            let _ = server.write_all(&buffer[..length]);
        }
        let _ = server.shutdown(Shutdown::Both);
        messages(&data(&heard[HTTP2_PREFACE..]))
    });
    (url, heard)
}

/// The payloads of HTTP/2's DATA frames, joined.
fn data(mut bytes: &[u8]) -> Vec<u8> {
    let mut data = Vec::new();
    while let Some((&[a, b, c, sort, ..], rest)) = bytes.split_first_chunk::<9>() {
        let payload;
        (payload, bytes) = rest.split_at(u32::from_be_bytes([0, a, b, c]) as usize);
        if sort == 0 {
            data.extend(payload);
        }
    }
    data
}

fn messages(mut bytes: &[u8]) -> Vec<Payload> {
    let mut messages = Vec::new();
    while let Some((&[_compressed, a, b, c, d], rest)) = bytes.split_first_chunk() {
        let message;
        (message, bytes) = rest.split_at(u32::from_be_bytes([a, b, c, d]) as usize);
        messages.extend(AttachRequest::decode(message).unwrap().payload);
    }
    messages
}
