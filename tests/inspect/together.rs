//! Queues, partners, scores and feelings about somebody.

use mind_server::Minds;
use mindwire_proto::v1::{ActionStatus, BehaviorState, BodyFrame, Decay, GetAgentResponse, Verdict};

use crate::body::{Body, dog};
use crate::client::Client;
use crate::server::Server;

const DOG: &str = "
emotion anger(Who) { halflife 1s. grudge(Who) above 0.5. }
is_a(basket, bed).
!live.
+kicked_by(Who) <- .feel(anger(Who), 0.8).

behavior live {
    execute {
        [score(0.9)] true -> !sleep.
        [score(0.7)] true -> !play.
        [score(0.4)] true -> walk(4).
        [score(0.1)] true -> walk(1).
    }
}
behavior sleep { claims bed. execute { true -> walk(9). } }
joint play { role Lead. role Mate : playful. execute { true -> walk(7). } }
";

/// Rex has the basket, and the inspector looks at fido, who came later.
async fn yard() -> (Server, Body, Client) {
    let minds = Minds::compile("minds".as_ref(), ["dog.asl"], &|_| Ok(DOG.into())).unwrap();
    let server = Server::serve("127.0.0.1:0", minds, |_| {}).await;
    let mut body = Body::with_rex(&server.url, "yard").await;
    body.report(1, ActionStatus::Started).await;
    body.exchange(BodyFrame { spawns: vec![dog(2, "fido")], ..Default::default() }).await;
    let client = Client::new(&server.url, "yard", "fido").await;
    (server, body, client)
}

fn behavior<'a>(agent: &'a GetAgentResponse, name: &str) -> &'a BehaviorState {
    agent.behaviors.iter().find(|behavior| behavior.name == name).unwrap_or_else(|| panic!("no `{name}`"))
}

#[tokio::test]
async fn a_behavior_tells_what_it_holds_where_it_queues_and_who_has_declined() {
    let (server, _body, mut client) = yard().await;
    let fido = client.agent().await.unwrap();
    assert_eq!(behavior(&fido, "sleep").company, ["it is number 1 in the queue for `bed`: `basket` is held by `rex`"]);
    assert_eq!(
        behavior(&fido, "play").company,
        ["`rex` has declined `Mate`, as the role's condition does not hold for it"]
    );
    assert!(behavior(&fido, "live").company.is_empty());

    let rex = Client::new(&server.url, "yard", "rex").await.agent().await.unwrap();
    assert_eq!(behavior(&rex, "sleep").company, ["it holds `basket`"]);
}

#[tokio::test]
async fn rules_that_wait_and_rules_that_are_outscored_have_their_own_verdicts() {
    let (_server, _body, mut client) = yard().await;
    let fido = client.agent().await.unwrap();
    let rules = &behavior(&fido, "live").rules.as_ref().unwrap().candidates;
    let verdicts = Vec::from_iter(rules.iter().map(|rule| rule.verdict()));
    assert_eq!(verdicts, [Verdict::Waiting, Verdict::Waiting, Verdict::Chosen, Verdict::Outscored]);
    assert!(rules[2].reason.contains("0.4") && rules[3].reason.contains("0.1"), "{rules:?}");
}

#[tokio::test]
async fn a_feeling_about_somebody_is_a_curve_until_it_is_over() {
    let (server, mut body, _) = yard().await;
    let mut client = Client::new(&server.url, "yard", "rex").await;
    assert_eq!(client.agent().await.unwrap().emotions, []);
    let decay = Some(Decay { halflife_ms: 1000.0, rest: 0.0 });
    assert_eq!(body.sense("kicked_by(bob)").await.emotions[0].decay, decay);

    body.exchange(BodyFrame { time_ms: 2000, ..Default::default() }).await;
    let anger = client.agent().await.unwrap().emotions.remove(0);
    assert_eq!((anger.name.as_str(), anger.level, anger.decay), ("anger(bob)", 0.2, decay));
    assert_eq!((anger.thresholds[0].belief.as_str(), anger.thresholds[0].holds), ("grudge(bob)", false));
    assert!(anger.points.iter().any(|point| (point.time_ms, point.level) == (1000, 0.4)), "{:?}", anger.points);

    let answer = body.exchange(BodyFrame { time_ms: 20_000, ..Default::default() }).await;
    assert_eq!(Vec::from_iter(answer.emotions.iter().map(|it| (it.name.as_str(), it.over))), [("anger(bob)", true)]);
    assert_eq!(client.agent().await.unwrap().emotions, []);
}
