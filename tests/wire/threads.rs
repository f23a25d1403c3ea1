//! A server with several threads, which then answers brief frames on the one that has read them.

use mindwire_proto::v1 as proto;

use crate::body::{event, hello};
use crate::line::{CARRIERS, Line};
use crate::server::Server;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn each_frame_gets_one_answer_in_lockstep_and_with_frames_in_flight() {
    for frames_in_flight in [1, 8] {
        let server = Server::start_with("127.0.0.1:0", |settings| settings.frames_in_flight = frames_in_flight).await;
        for carrier in CARRIERS {
            let mut line = Line::with_rex(carrier, &server.url, hello("park")).await;
            for burst in [1, 1, 1, 8, 1, 30, 1, 1] {
                for number in 0..burst {
                    let events = vec![event(1, &format!("greet({number})"))];
                    let envelope = line.numbered(proto::BodyFrame { events, ..Default::default() });
                    line.send(envelope);
                }
                for number in 0..burst {
                    assert_eq!(line.answer().await.printed[0].text, format!("hello {number}"));
                }
            }
        }
    }
}
