//! A mind server on a free loopback port, in this process, with one mind that does what it is told.

use std::path::Path;

use mind_server::{Minds, Settings};
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::common::DEADLINE;

pub const DOG: &str = r#"
emotion fear { start 0.2. rate -0.1. frightened above 0.5. }

+echo(X) <- bark(X).
+smell(X)[source(Source)] <- bark(smelled(X, Source)).
-smell(X) <- bark(lost(X)).
+leave <- !go(9).
+boo <- .feel(fear, 0.6).
+stop <- .drop_intention(go(_)).
+ask(Name) <- .send(Name, tell, fine).
+greet(X) <- .print(hello, " ", X).
+look <- .sense(see(_), All); bark(All).
+roll <- .random(R); bark(R).

+!go(Steps) <- walk(Steps); bark(arrived).
-!go(_)[reason(R)] <- bark(gave_up(R)).
+!must_go(Steps) <- walk(Steps).
+!thrice <- bark(1); bark(2); bark(3).
+!for_ever <- bark(again); !for_ever.
+!nest(0, X) <- bark(X).
+!nest(N, X) <- !nest(N - 1, f(X)).
+!spin <- while (true) { .my_name(_) }.
"#;

const TYPO: &str = "+!greet <- bark(hello).\n+!growl <- bakr(hello).\n";

pub fn minds() -> Minds {
    let read = |path: &str| Ok(if path.ends_with("dog.asl") { DOG } else { TYPO }.into());
    Minds::compile(Path::new("minds"), ["dog.asl", "typo.asl"], &read).unwrap_or_else(|error| panic!("{error}"))
}

pub struct Server {
    pub url: String,
    stop: oneshot::Sender<()>,
    task: JoinHandle<std::io::Result<()>>,
}

impl Server {
    pub async fn start() -> Server {
        Server::start_with("127.0.0.1:0", |_| {}).await
    }

    pub async fn start_with(address: &str, change: impl FnOnce(&mut Settings)) -> Server {
        Server::serve(address, minds(), change).await
    }

    pub async fn serve(address: &str, minds: Minds, change: impl FnOnce(&mut Settings)) -> Server {
        let listener = TcpListener::bind(address).await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let mut settings = Settings::default();
        change(&mut settings);
        let (stop, stopped) = oneshot::channel();
        let task = tokio::spawn(mind_server::serve(listener, minds, settings, async { _ = stopped.await }));
        Server { url, stop, task }
    }

    pub async fn stop(self) {
        drop(self.stop);
        soon(self.task).await.unwrap().unwrap();
    }
}

pub async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(DEADLINE, future).await.expect("it hangs")
}
