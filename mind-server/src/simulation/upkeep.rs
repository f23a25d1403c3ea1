//! What a world without its body asks of the store.

use super::cluster::Cluster;
use super::game::{Game, WORLD};
use super::{order, pass, simulate};

#[test]
fn a_deserted_world_leaves_the_store_alone_until_it_changes() {
    simulate(async {
        let cluster = Cluster::new(1, 1, |_| ());
        let (mut game, host) = (Game::new(1, |_| ()), &cluster.servers[0]);
        game.play_ticks(host, 5).await;
        game.hang_up();
        pass(2000).await;
        let resident = host.worlds.get(WORLD).unwrap().clone();
        cluster.flaky.mood().is_down = true;
        pass(60_000).await;
        assert!(!resident.tenancy().failing, "a call would have failed");

        cluster.flaky.mood().is_down = false;
        assert!(cluster.store().delete(WORLD).await.unwrap());
        assert!(resident.submit(order(0)).await.is_err());
        assert!(host.worlds.is_empty());
    });
}
