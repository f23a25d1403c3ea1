//! Real sessions, a real store and body-client's own state machine, on a virtual clock, under seeded faults.
//!
//! Only the network is made up, and the store's moods. One seed is one schedule, the same in every run.

mod cluster;
mod flaky;
mod game;
mod network;
mod ownership;
mod replacing;
mod schedules;
mod upkeep;

use std::cell::Cell;

use mind_host::input::{Change, Input, Operate};
use mindwire_proto::v1::operate_request;

thread_local! {
    static RUNNING: Cell<bool> = const { Cell::new(false) };
}

pub fn is_running() -> bool {
    RUNNING.get()
}

fn simulate<T>(story: impl Future<Output = T>) -> T {
    RUNNING.set(true);
    tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap().block_on(story)
}

/// Lets everything happen that can in this much virtual time.
async fn pass(milliseconds: u64) {
    tokio::time::sleep(std::time::Duration::from_millis(milliseconds)).await;
}

/// An operator's goal, which shows in the action `note(order(N))`.
fn order(number: usize) -> Input {
    let change = Some(operate_request::Change::AddGoal(format!("order({number})")));
    Input { change: Some(Change::Operate(Operate { agent: "ann".into(), change, ..Default::default() })) }
}
