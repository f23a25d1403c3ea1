//! The viewer as the world and a page see it, over loopback.

use std::net::SocketAddr;
use std::time::Duration;

use futures_util::{FutureExt, SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{Instant, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use super::pace::{Metronome, Pace};
use super::scene::{Layout, Look, Offer, Scene};
use super::{Event, Site, Viewer};

const PATIENCE: Duration = Duration::from_secs(30);
/// A tick so long that only steps move the world.
const NEVER: f64 = 1e6;

async fn serve(tick_seconds: f64) -> (Viewer, SocketAddr) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let offer = |kind: &str| vec![Offer { kind: kind.into(), look: Look::default() }];
    let (droppable, addable) = (offer("food"), offer("dog"));
    let layout = Layout { size: [10.0, 5.0], tick_seconds, droppable, addable, ..Layout::default() };
    (Viewer::serve(listener, layout, Site { hosts: vec!["World".into()], ..Site::default() }), address)
}

fn scene(tick: u64) -> Scene {
    Scene { tick, ..Scene::default() }
}

async fn next(viewer: &mut Viewer) -> Event {
    timeout(PATIENCE, viewer.next()).await.unwrap()
}

async fn get(address: SocketAddr, path: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(address).await.unwrap();
    stream
        .write_all(format!("GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").as_bytes())
        .await
        .unwrap();
    let mut response = String::new();
    timeout(PATIENCE, stream.read_to_string(&mut response)).await.unwrap().unwrap();
    response
}

struct Page(WebSocketStream<TcpStream>);

impl Page {
    async fn open(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).await.unwrap();
        Self(tokio_tungstenite::client_async(format!("ws://{address}/socket"), stream).await.unwrap().0)
    }

    async fn send(&mut self, control: Value) {
        self.0.send(Message::text(control.to_string())).await.unwrap();
    }

    /// The next update of this sort.
    async fn expect(&mut self, sort: &str) -> Value {
        loop {
            let message = timeout(PATIENCE, self.0.next()).await.unwrap().unwrap().unwrap();
            if let Some(update) = serde_json::from_slice::<Value>(&message.into_data()).unwrap().get(sort) {
                return update.clone();
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn ticks_follow_speed_and_pause_and_never_rush_after_a_stall() {
    let pace = watch::Sender::new(Pace::default());
    let mut metronome = Metronome::new(0.1, pace.subscribe());
    let mut ten_ticks = async || {
        let start = Instant::now();
        for _ in 0..10 {
            metronome.tick().await;
        }
        start.elapsed().as_millis()
    };
    assert_eq!(ten_ticks().await, 1000);
    pace.send_modify(|pace| pace.speed = 4.0);
    assert_eq!(ten_ticks().await, 250);
    pace.send_modify(|pace| pace.paused = true);
    assert!(timeout(Duration::from_secs(3600), ten_ticks()).await.is_err());
    pace.send_modify(|pace| pace.paused = false);
    assert_eq!(ten_ticks().await, 225);
}

#[tokio::test]
async fn only_the_first_scene_is_built_while_nobody_watches() {
    let (mut viewer, _) = serve(0.0001).await;
    viewer.show(|| scene(0));
    for _ in 0..100 {
        assert_eq!(next(&mut viewer).await, Event::Tick);
        viewer.show(|| panic!("nobody is watching"));
    }
}

#[tokio::test]
async fn a_page_that_stops_reading_costs_the_world_nothing() {
    let (mut viewer, address) = serve(0.0001).await;
    let mut page = Page::open(address).await;
    page.send(json!({"type": "ready"})).await;
    let mut built = 0;
    for tick in 0..2000 {
        next(&mut viewer).await;
        viewer.show(|| {
            built += 1;
            scene(tick)
        });
    }
    assert!(built <= 2, "{built} scenes were built for one request");
    assert!(page.expect("scene").await["tick"].is_u64());
}

#[tokio::test]
async fn a_page_catches_up_with_a_world_that_stands_still() {
    let (mut viewer, address) = serve(NEVER).await;
    viewer.show(|| scene(0));
    let mut page = Page::open(address).await;
    page.send(json!({"type": "step"})).await;
    assert_eq!(next(&mut viewer).await, Event::Tick);
    viewer.show(|| panic!("the page has not asked"));
    page.send(json!({"type": "ready"})).await;
    assert_eq!(next(&mut viewer).await, Event::Look);
    viewer.show(|| scene(1));
    while page.expect("scene").await["tick"] != 1 {
        page.send(json!({"type": "ready"})).await;
    }
}

#[tokio::test]
async fn pages_share_pace_status_and_notices() {
    let (viewer, address) = serve(NEVER).await;
    viewer.set_status(Some("waiting".into()));
    let (mut first, mut second) = (Page::open(address).await, Page::open(address).await);
    assert_eq!(second.expect("status").await, "waiting");
    first.send(json!({"type": "speed", "speed": 4})).await;
    while second.expect("pace").await != json!({"paused": false, "speed": 4.0}) {}
    viewer.tell("no room");
    assert_eq!(second.expect("notice").await, "no room");
}

#[tokio::test]
async fn bad_controls_are_refused_with_the_cause_and_good_ones_still_arrive() {
    let (mut viewer, address) = serve(NEVER).await;
    let mut page = Page::open(address).await;
    for (control, cause) in [
        (json!("step"), "does not understand"),
        (json!({"type": "explode"}), "unknown variant `explode`"),
        (json!({"type": "drop", "kind": "food"}), "missing field `at`"),
        (json!({"type": "speed", "speed": 0}), "from 0.1 to 64, not 0"),
        (json!({"type": "speed", "speed": 1000}), "from 0.1 to 64, not 1000"),
        (json!({"type": "drop", "kind": "dog", "at": [1, 1]}), "does not offer `dog`"),
        (json!({"type": "add", "kind": "food", "at": [1, 1]}), "does not offer `food`"),
        (json!({"type": "add", "kind": "dog", "at": [1, 6]}), "(1, 6) is outside"),
        (json!({"type": "drop", "kind": "food", "at": [-1, 1]}), "(-1, 1) is outside"),
    ] {
        page.send(control).await;
        let notice = page.expect("notice").await;
        assert!(notice.as_str().unwrap().contains(cause), "{notice} should say {cause}");
    }
    assert_eq!(viewer.next().now_or_never(), None);
    page.send(json!({"type": "drop", "kind": "food", "at": [1, 2]})).await;
    page.send(json!({"type": "add", "kind": "dog", "at": [10, 5]})).await;
    assert_eq!(next(&mut viewer).await, Event::Drop { kind: "food".into(), at: [1.0, 2.0] });
    assert_eq!(next(&mut viewer).await, Event::Add { kind: "dog".into(), at: [10.0, 5.0] });
}

#[tokio::test]
async fn clicks_beyond_what_a_busy_world_can_queue_are_refused() {
    let (_viewer, address) = serve(NEVER).await;
    let mut page = Page::open(address).await;
    for _ in 0..=super::WAITING_CLICKS {
        page.send(json!({"type": "step"})).await;
    }
    assert_eq!(page.expect("notice").await, "the world is busy: try again");
}

#[tokio::test]
async fn only_the_viewers_own_page_is_answered() {
    let (_viewer, address) = serve(NEVER).await;
    for (headers, admitted) in [
        ("Host: 127.0.0.1:80", true),
        ("Host: [::1]:9000\r\nOrigin: http://[::1]:9000", true),
        ("Host: LocalHost:9000\r\nOrigin: http://localhost:9000", true),
        ("Host: world.localhost", true),
        ("Host: world:7700\r\nOrigin: http://world:7700", true),
        ("Host: world.other.test", false),
        ("Host: other.test:9000\r\nOrigin: http://other.test:9000", false),
        ("Host: localhost.other.test", false),
        ("Host: 127.0.0.1.other.test", false),
        ("Host: other.test@localhost", false),
        ("Accept: */*", false),
        ("Host: localhost:9000\r\nOrigin: http://other.test", false),
        ("Host: localhost:9000\r\nOrigin: http://localhost:9001", false),
        ("Host: localhost:9000\r\nOrigin: null", false),
    ] {
        for path in ["/", "/socket"] {
            let response = get(address, path, headers).await;
            assert_eq!(!response.starts_with("HTTP/1.1 403"), admitted, "{path} with {headers}: {response}");
        }
    }
}

#[tokio::test]
async fn the_page_is_served_and_nothing_beside_it() {
    let (_viewer, address) = serve(NEVER).await;
    let page = get(address, "/", "Host: localhost").await;
    assert!(page.contains("content-security-policy: default-src 'self'") && page.contains("<canvas"), "{page}");
    for path in ["/missing.js", "/../Cargo.toml", "/../viewer/index.html"] {
        assert!(get(address, path, "Host: localhost").await.starts_with("HTTP/1.1 404"), "{path}");
    }
}

#[tokio::test]
async fn sockets_close_when_the_world_ends() {
    let (viewer, address) = serve(NEVER).await;
    let mut page = Page::open(address).await;
    page.expect("layout").await;
    drop(viewer);
    while let Some(Ok(_)) = timeout(PATIENCE, page.0.next()).await.expect("the socket stayed open") {}
}
