//! Real worlds, as two processes with an inspector beside them.

use std::path::{Path, PathBuf};

use mindwire_proto::v1::{Breakpoint, EntryKind, Verdict};

use crate::client::Client;
use crate::common::{Process, command};
use crate::server::soon;

pub fn folder(scenario: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios").join(scenario)
}

pub fn serve(minds: &Path, flags: &[&str]) -> (Process, String) {
    let mut server = command("mind-server");
    let server = Process::start(
        server.env("MINDWIRE_STORE", "none").arg("--minds").arg(minds).args(["--listen", "0"]).args(flags),
    );
    let url = server.stdout.wait_for("listening on ");
    (server, url)
}

/// Starts a headless world, which is paced so that it can be held within its first seconds.
pub async fn held_world(scenario: &Path, url: &str, agent: &str, flags: &[&str]) -> (Process, Client) {
    let mut world = command("sim-world");
    world.arg(scenario).args(["--mind", url, "--world-id", "game", "--headless", "--speed", "5"]).args(flags);
    let (world, mut client) = (Process::start(&mut world), Client::new(url, "game", agent).await);
    soon(async { while client.resume(true).await.is_err() {} }).await;
    client.until_held().await;
    (world, client)
}

#[tokio::test]
async fn the_woodcutter_is_switched_out_by_the_fight_and_says_why() {
    let scenario = folder("woodcutter-warrior");
    let (_server, url) = serve(&scenario, &["--history"]);
    let (_world, mut client) = held_world(&scenario, &url, "ulf", &[]).await;
    let switched = Breakpoint { phase: "switched".into(), behavior: "cut_wood".into(), ..Default::default() };
    client.set_breakpoint(switched).await.unwrap();
    client.resume(false).await.unwrap();
    assert_eq!(client.until_held().await.hits[0].agent, "ulf");

    let mut ulf = client.agent().await.unwrap();
    let cut_wood = ulf.behaviors.remove(0);
    let switch = cut_wood.switched_out.unwrap();
    assert_eq!((cut_wood.name.as_str(), cut_wood.phase.as_str()), ("cut_wood", "switched"));
    assert!(switch.recorded && switch.suspender.starts_with("fight("), "{switch:?}");
    assert!(switch.reason.contains("the whole body, with priority 50 against 10. Its intention began with `+enemy("));
    let axe = &cut_wood.objects[0];
    assert_eq!(
        (axe.role.as_str(), axe.need.as_str(), axe.in_hand, axe.taken_from.as_str()),
        ("needed", "axe", true, "shed")
    );
    assert!(ulf.emotions[0].thresholds[0].holds && ulf.emotions[0].points.len() > 2);

    let entries = client.history("").await.unwrap().entries;
    let search = entries.iter().find(|entry| entry.kind() == EntryKind::Action && entry.text == "move_to(forest)");
    let chain = client.explain(search.unwrap().id).await.unwrap().chain;
    let first_rule = &chain[1].choice.as_ref().unwrap().candidates[0];
    assert_eq!(first_rule.verdict(), Verdict::ConditionFails);
    assert_eq!(first_rule.conjunct.as_ref().unwrap().text, "tree(T, D)");
}

#[tokio::test]
async fn a_village_does_the_same_whether_or_not_it_is_inspected() {
    let (scenario, folder) = (folder("village"), tempfile::tempdir().unwrap());
    let [plain, inspected] = ["plain", "inspected"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let ticks = ["--ticks", "300", "--trace"];
    let (_server, url) = serve(&scenario, &[]);
    let alone = [scenario.to_str().unwrap(), "--mind", &url, "--world-id", "game", "--headless"];
    crate::common::run("sim-world", &[&alone[..], &ticks, &[&plain]].concat()).succeeded();

    let (_server, url) = serve(&scenario, &["--history", "5"]);
    let (world, mut client) = held_world(&scenario, &url, "", &[&ticks[..], &[&inspected]].concat()).await;
    client.set_breakpoint(Breakpoint { phase: "execute".into(), ..Default::default() }).await.unwrap();
    let (agents, mut explained) = (client.agents("", 0, 0).await.agents, 0);
    for turn in 0.. {
        if client.until_held().await.world.unwrap().tick >= 290 {
            break;
        }
        client.agent = agents[turn % agents.len()].name.clone();
        explained += client.agent().await.unwrap().actions.len();
        client.beliefs("a").await.unwrap();
        client.resume(true).await.unwrap();
    }
    let breakpoint = client.world().await.unwrap().breakpoints.remove(0);
    client.clear_breakpoint(breakpoint.id).await.unwrap();
    client.resume(false).await.unwrap();
    world.finish().succeeded();
    assert!(explained > 100, "only {explained} actions were explained");
    assert!(std::fs::read(plain).unwrap() == std::fs::read(inspected).unwrap(), "the traces differ");
}
