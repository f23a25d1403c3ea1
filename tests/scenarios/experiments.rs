//! `--set`, `--until`, `--summary`, `--samples` and `mindwire sweep`.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{self, Finished, Process};
use crate::play::folder;

/// A miner digs one lump in each `time`, and grows tired at a steady rate. A ghost comes after 3 s.
const WORLD: &str = r#"version = 1
size = [20, 10]
tick_rate = 10
values = { gold = 0, oil = { start = 10, rate = -1 } }
rules = [{ at = 3, do = "add ghost" }]
[bodies.miner]
actions = ["dig", "wander"]
values = { lumps = 0 }
[bodies.ghost]
[kinds.seam]
values = { left = 100 }
[actions.dig]
time = 1
channels = "hands"
do = ["Self.lumps += 1", "World.gold += 2", "seam1.left -= 1"]
[personalities.keen]
fatigue.rate = 0.1
[[agents]]
name = "ann"
body = "miner"
personality = "keen"
[[agents]]
name = "bob"
body = "miner"
[[objects]]
kind = "seam"
"#;
const MINER: &str =
    "emotion fatigue { rate 0.01. } !dig. !roam. +!dig <- dig; !dig. -!dig <- !dig. +!roam <- wander. -!roam.";

struct Mine(TempDir);

type Row = BTreeMap<String, String>;

fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row.get(name).unwrap_or_else(|| panic!("no {name} in {row:?}")).as_str()).collect()
}

impl Mine {
    fn new() -> Mine {
        let mine = Mine(TempDir::new().unwrap());
        for (name, text) in [("world.toml", WORLD), ("miner.asl", MINER), ("ghost.asl", "emotion spite { start 0.5. }")]
        {
            fs::write(mine.0.path().join(name), text).unwrap();
        }
        mine
    }

    fn start(&self, line: &str) -> Process {
        Process::start(common::command("mindwire").current_dir(&self.0).args(line.split_whitespace()))
    }

    fn sweep(&self, flags: &str) -> Finished {
        self.start(&format!("sweep . {flags}")).finish()
    }

    fn run(&self, flags: &str) -> Finished {
        self.start(&format!("run . --headless {flags}")).finish()
    }

    fn summary(&self, flags: &str) -> Value {
        self.run(&format!("--summary - {flags}")).succeeded().stdout.parse().unwrap()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }
}

#[test]
fn a_summary_has_the_values_and_emotions() {
    let mine = Mine::new();
    let run = mine.run("--ticks 40 --set actions.dig.time=0.5 --summary it.json").succeeded();
    assert!(
        run.stdout.starts_with("ticks taken: 40\n") && run.stdout.ends_with("World.gold: 32\nWorld.oil: 6\n"),
        "{run:?}"
    );
    let summary: Value = mine.read("it.json").parse().unwrap();
    assert_eq!(summary["set"], json!({"actions.dig.time": 0.5}));
    assert_eq!([&summary["ended_by"], &summary["seconds"]], [&json!("ticks"), &json!(4.0)]);
    assert_eq!(summary["counts"], json!({"miner": 2, "ghost": 1, "seam": 1}));
    let ann = &summary["agents"]["ann"];
    assert_eq!([&ann["values"], &ann["emotions"]], [&json!({"lumps": 8.0}), &json!({"fatigue": 0.4})]);
    assert_eq!(summary["agents"]["ghost1"]["emotions"]["spite"], 0.5);
    assert_eq!(summary["objects"]["seam1"]["values"]["left"], 84.0);
}

#[test]
fn a_run_ends_in_the_first_tick_in_which_its_condition_holds() {
    let mine = Mine::new();
    for (condition, tick) in [
        ("World.gold>=12", 30),
        ("ann.fatigue>=0.25", 25),
        ("count(ghost)>0&bob.lumps>4", 50),
        ("1<2", 0),
        ("1>2|World.gold>3 --until 3<1", 10),
    ] {
        let summary = mine.summary(&format!("--until {condition}"));
        assert_eq!([&summary["ended_by"], &summary["ticks"]], [&json!("until"), &json!(tick)], "{condition}");
    }
    assert_eq!(mine.summary("--until World.gold<0 --ticks 5")["ended_by"], "ticks");
    mine.run("--until World.glod>1").failed_with(&["did you mean `gold`?"]);
    mine.run("--until ann.fatige>1").failed_with(&["did you mean `fatigue`?"]);
    mine.run("--until ann.lump>1").failed_with(&["did you mean `lumps`?"]);
}

#[test]
fn a_save_keeps_what_was_set() {
    let mine = Mine::new();
    let whole = mine.summary("--ticks 60 --set actions.dig.time=0.5");
    mine.run("--until World.gold>=12 --set actions.dig.time=0.5 --save half").succeeded();
    assert_eq!(mine.summary("--load half --ticks 45"), whole);
    assert_eq!(mine.summary("--load half --ticks 1 --set actions.dig.time=2")["set"], json!({"actions.dig.time": 2}));
}

#[test]
fn what_is_set_at_a_load_takes_effect_or_is_refused() {
    let mine = Mine::new();
    let saved = mine.summary("--ticks 15 --set values.gold=1 --save half");
    let gold = |flags: &str| mine.summary(&format!("--load half --ticks 10 {flags}"))["values"]["gold"].clone();
    assert_eq!([gold(""), gold("--set values.gold=1"), gold("--set values.gold=100")], [9.0, 9.0, 104.0]);
    for key in ["bodies.miner.speed", "agents.*.speed"] {
        let walked = mine.summary(&format!("--load half --ticks 10 --set {key}=0.01"))["distance_walked"].as_f64();
        assert!(walked.unwrap() - saved["distance_walked"].as_f64().unwrap() < 0.03, "{key}");
    }
    for late in [
        "agents.bob.count=3",
        "bodies.miner.mind=ghost",
        "personalities.keen.fatigue.rate=1",
        "kinds.seam.values.left=1",
    ] {
        mine.run(&format!("--load half --ticks 1 --set {late}")).failed_with(&["too late", late]);
    }
    assert!(mine.run("--load half --ticks 1 --seed 9").succeeded().stderr.contains("--seed changes nothing"));
}

#[test]
fn samples_follow_the_figures_of_all_who_come() {
    let mine = Mine::new();
    mine.run("--ticks 45 --samples it.csv --sample-every 20").succeeded();
    let samples = rows(&mine.read("it.csv"));
    let course = |who: &str, figure: &str| -> Vec<String> {
        let own = samples.iter().filter(|row| row["who"] == who && row["figure"] == figure);
        own.map(|row| format!("{}:{}", row["tick"], row["value"])).collect()
    };
    assert_eq!(course("ann", "fatigue"), ["0:0.0", "20:0.2", "40:0.4", "45:0.45"]);
    assert_eq!(course("World", "gold"), ["0:0.0", "20:8.0", "40:16.0", "45:16.0"]);
    assert_eq!(course("ghost1", "spite"), ["40:0.5", "45:0.5"]);
    mine.run("--until ann.fatige>1 --samples it.csv").failed_with(&["`ann` has no value or emotion `fatige`"]);
    assert_eq!(mine.run("--ticks 45 --samples - --sample-every 20").succeeded().stdout, mine.read("it.csv"));
    mine.run("--ticks 1 --samples it.csv --summary ./it.csv").failed_with(&["would overwrite"]);
}

#[test]
fn a_sweep_is_the_same_on_any_threads_and_has_what_single_runs_give() {
    let mine = Mine::new();
    let flags =
        "--set actions.dig.time=0.5,2 --set bodies.miner.speed=1..3 --mishaps 0,0.5 --seeds 2 --seed 7 --ticks 60";
    let alone = mine.sweep(&format!("{flags} --threads 1")).succeeded().stdout;
    mine.sweep(&format!("{flags} --threads 5 --out runs.csv")).succeeded();
    assert_eq!(mine.read("runs.csv"), alone);
    assert!(alone.starts_with("actions.dig.time,bodies.miner.speed,mishaps,seed,ended_by,ticks,"), "{alone}");
    let table = rows(&alone);
    assert_eq!((table.len(), &column(&table, "seed")[..3]), (24, &["7", "8", "7"][..]));
    assert_eq!(
        [&table[0]["World.gold"], &table[12]["mean(miner.lumps)"], &table[12]["mean(ghost.spite)"]],
        ["48", "3", "0.5"]
    );

    let single = mine.summary("--set actions.dig.time=2 --set bodies.miner.speed=3 --mishaps 0.5 --seed 8 --ticks 60");
    let figure = |name: &str| table[23][name].parse::<f64>().unwrap();
    assert!(figure("distance_walked") > 0.0);
    assert_eq!(single["distance_walked"], figure("distance_walked"));
    assert_eq!(single["agents"]["bob"]["values"]["lumps"], figure("bob.lumps"));
}

#[test]
fn a_wrong_sweep_is_refused_before_it_touches_the_table() {
    let mine = Mine::new();
    fs::write(mine.0.path().join("runs.csv"), "earlier").unwrap();
    for (flags, message) in [
        ("--ticks 9 --set bodies.miner.sped=1,2", "did you mean `speed`?"),
        ("--ticks 9 --set bodies.miner.speed=1,2,500", "cannot set `bodies.miner.speed=500`"),
        ("--ticks 9 --set personalities.keen.fatige.start=0,1", "did you mean `fatigue.start`?"),
        ("--ticks 9 --set agents.bob.mind=miner,minor", "`miner`"),
        ("--ticks 9 --set tick_rate=5 --set tick_rate=6", "set twice"),
        ("--ticks 9 --plot it.svg --figure ann.lump", "did you mean `ann.lumps`?"),
        ("--ticks 9 --set values.gold=1,2 --set values.gold.start=3", "are the same world"),
        (
            "--ticks 9 --set actions.dig.time=0.1,0.2,0.21",
            "`actions.dig.time=0.2` and `actions.dig.time=0.21` are the same",
        ),
        ("--ticks 9 --plot it.png", "must end in .svg"),
        ("--ticks 9 --plot no/it.svg", "there is no folder"),
        ("--until ann.fatige>0.5", "did you mean `fatigue`?"),
        ("--seeds 2", "give --ticks"),
    ] {
        mine.sweep(&format!("{flags} --out runs.csv")).failed_with(&[message]);
        assert_eq!(mine.read("runs.csv"), "earlier");
    }
}

#[test]
fn text_stays_text_and_a_figure_that_a_run_lacks_is_empty() {
    let table = rows(&Mine::new().sweep("--set about==1+1,@a --set rules.1.at=9,1 --ticks 20").succeeded().stdout);
    assert_eq!(column(&table, "about"), ["'=1+1", "'=1+1", "'@a", "'@a"]);
    assert_eq!(column(&table, "mean(ghost.spite)"), ["", "0.5", "", "0.5"]);
}

#[test]
fn a_run_that_fails_or_has_faults_is_told_and_the_others_go_on() {
    let mine = Mine::new();
    let sweep = mine.sweep("--set bodies.ghost.mind=nobody,ghost --ticks 40");
    let sweep = sweep.failed_with(&["failed in 1 run, first with bodies.ghost.mind=nobody, seed 1", "`nobody`"]);
    assert_eq!(column(&rows(&sweep.stdout), "ended_by"), ["error", "ticks"]);
    fs::write(mine.0.path().join("ghost.asl"), "!haunt. +!haunt <- ?victim(_).").unwrap();
    assert!(mine.sweep("--ticks 40").succeeded().stderr.contains("programs had faults in 1 run"));
}

#[cfg(unix)]
#[test]
fn a_sweep_that_is_interrupted_or_killed_keeps_its_rows() {
    for (signal, code) in [("INT", Some(130)), ("KILL", None)] {
        let mine = Mine::new();
        // The run with no dig never ends.
        let endless = "--until World.gold>3 --ticks 99999999999 --set actions.dig.time=1,1e9,2,3 --threads 2";
        let sweep = mine.start(&format!("sweep . {endless} --out runs.csv"));
        common::repeat_until(|| mine.read("runs.csv").matches('\n').count() == 4);
        sweep.signal(signal);
        assert_eq!(sweep.finish().code, code);
        let mut ticks: Vec<_> = rows(&mine.read("runs.csv")).iter().map(|row| row["ticks"].clone()).collect();
        ticks.sort();
        assert_eq!(ticks, ["10", "20", "30"]);
    }
}

#[test]
fn a_plot_names_its_axes_and_its_lines() {
    let mine = Mine::new();
    for (flags, words) in [
        (
            "--set actions.dig.time=1,2 --plain-hrp=false,true",
            &["actions.dig.time", "distance_walked", "plain_hrp = true"][..],
        ),
        ("--set about=a<b,c&d --figure ann.lumps,World.gold", &["a&lt;b", "c&amp;d", "ann.lumps", "World.gold"]),
        ("--sample-every 10 --figure mean(ghost.spite)", &["seconds", "mean(ghost.spite)"]),
        ("--figure faults", &["of 2 runs"]),
        ("--until World.gold>3 --set actions.dig.time=1,9 --figure ticks", &["2 of 4 runs were cut short"]),
    ] {
        mine.sweep(&format!("--ticks 40 --seeds 2 --plot it.svg {flags}")).succeeded();
        let svg = mine.read("it.svg");
        assert!(svg.starts_with("<svg") && words.iter().all(|word| svg.contains(word)), "{flags}: {svg}");
    }
}

#[test]
fn the_commands_and_keys_of_the_manual_work() {
    let (page, mine) =
        (include_str!("../../docs/experiments.md").replace("\r\n", "\n").replace("\\\n", ""), Mine::new());
    let commands: Vec<_> = page.lines().filter_map(|line| shlex::split(line.strip_prefix("mindwire ")?)).collect();
    assert!(commands.len() >= 5);
    for mut args in commands {
        let ticks = args.iter().position(|arg| arg == "--ticks").unwrap();
        args[ticks + 1] = "2".into();
        Process::start(common::command("mindwire").current_dir(&mine.0).args(args)).finish().succeeded();
    }
    let dogs =
        sim_world::Scenario::parse("it", "it", &fs::read(folder("dog-world").join("world.toml")).unwrap()).unwrap();
    let table =
        page.split("| `--set` | Changes |\n|---|---|\n").nth(1).unwrap().lines().take_while(|row| !row.is_empty());
    for edit in table.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)) {
        let edited = dogs.with_edits(&[edit.trim_matches('\'').parse().unwrap()]).unwrap();
        assert_ne!(edited.fingerprint(), dogs.fingerprint(), "{edit}");
    }
}
