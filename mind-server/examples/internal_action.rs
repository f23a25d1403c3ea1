//! A mind server with an internal action of its own, and a one-frame world that shows it at work.
//!
//! `cargo run -p mind-server --example internal_action`

use body_client::{AgentId, Body, Connection, Layer, Notice, Options, Progress, Spawn};
use mind_server::{Loader, Settings, Term, View};

const SCOUT: &str = r#"!survey. +!survey <- geo.distance(3, 4, D); .print("the tower is ", D, " m away")."#;

/// `geo.distance(X, Y, D)` has one solution: its arguments, with the last filled in.
fn distance(args: &[Term]) -> Result<Vec<Vec<Term>>, String> {
    let views: Vec<View> = args.iter().map(Term::view).collect();
    let [View::Number(x), View::Number(y), _] = views[..] else {
        return Err("expected two numbers and a result".into());
    };
    Ok(vec![[x, y, (x * x + y * y).sqrt()].map(Term::number).into()])
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A real server would call `load` with a folder, and serve until it is stopped.
    let loader = Loader::default().internal_action("geo.distance", distance);
    let minds = loader.compile("minds".as_ref(), ["scout.asl"], &|_| Ok(SCOUT.into()))?;
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    tokio::spawn(mind_server::serve(listener, minds, Settings::default(), std::future::pending()));

    let mut layer = Layer::new([]);
    layer.spawn(Spawn::new("ada", "scout", ""));
    let mut connection = Connection::open(Options::new(address.to_string(), "example"), &layer)?;
    Ok(connection.lockstep(&mut layer, &mut Listener, 0, 0).await?)
}

/// A game with no actions, which only shows what agents print.
struct Listener;

impl Body for Listener {
    type Tokens = ();
    type Token = ();

    fn parse(&mut self, _: AgentId, _: &body_client::Term) -> Result<(), body_client::Term> {
        Ok(())
    }

    fn next_token(&mut self, _: AgentId, (): &mut ()) -> Result<Option<()>, body_client::Term> {
        Ok(None)
    }

    fn execute(&mut self, _: AgentId, (): ()) -> Progress {
        Progress::Done
    }

    fn notice(&mut self, notice: Notice) {
        if let Notice::Printed { agent, text } = notice {
            println!("[{agent}] {text}");
        }
    }
}
