//! The README, the tutorial and the cookbook, run as they are printed. A code block that nothing here runs is a failure.

use std::fs;
use std::path::Path;

use crate::common::{Process, command, run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PAGES: [&str; 3] = ["README.md", "docs/tutorial.md", "docs/cookbook.md"];

/// Each command that cannot run inside `cargo test`, the file that runs it, and its words there.
const ELSEWHERE: [(&str, &str, &str); 3] = [
    ("cargo test", ".ci/run", "cargo test --locked"),
    ("cargo install --path .", "tests/packaging/test_install.py", r#"run("cargo", "install", "--path""#),
    ("docker compose up", "tests/compose/test_image.py", r#"stack.compose("up""#),
];

/// What the README says that its lumberjack does.
const LUMBERJACK: &str = "
mind lumberjack.asl
action move_to/1 fixed legs
action wander/0 open legs
action chop/1 fixed legs hands
action hone/0 fixed hands
action strike/1 fixed legs hands
action dodge/1 fixed legs
action say/1 atomic mouth
action pick_up/1 atomic hands
action put_down/1 atomic hands
action wield/1 atomic hands
action stow/1 atomic hands

expect start wander
sense +is_a(a1, axe); +place(a1, shed); +is_a(w1, whetstone); +place(w1, shed); +tree(oak, 9)
expect cancel wander
do move_to(a1)
do pick_up(a1) with +carrying(a1)
do move_to(w1)
do pick_up(w1) with +carrying(w1)
do wield(a1) with +in_hand(a1)
do move_to(oak)
expect start chop(oak)

sense +enemy(bandit); +is_a(s1, shield); +carrying(s1)
expect cancel chop(oak)
do say(_)
do wield(s1) with +in_hand(s1)
do strike(bandit) with -enemy(bandit)
do stow(s1) with -in_hand(s1)

do move_to(oak)
do chop(oak) with +fort(built)
do stow(a1) with -in_hand(a1)
do move_to(shed)
do put_down(a1) with -carrying(a1)
do move_to(shed)
do put_down(w1) with -carrying(w1)
";

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap().replace("\r\n", "\n")
}

/// The language and the text of each code block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn written_in<'a>(language: &str, page: &'a str) -> Vec<&'a str> {
    blocks(page).filter(|(own, _)| *own == language).map(|(_, text)| text).collect()
}

/// Runs a page's commands in order, in an empty folder.
fn run_commands(path: &str) {
    let (page, folder) = (read(path), tempfile::tempdir().unwrap());
    let lines: Vec<&str> = written_in("sh", &page).into_iter().flat_map(str::lines).collect();
    assert!(!lines.is_empty(), "{path} has no commands");
    for line in lines.iter().map(|line| line.split('#').next().unwrap().trim()).filter(|line| !line.is_empty()) {
        match ELSEWHERE.iter().find(|(known, ..)| *known == line) {
            Some((_, file, words)) => assert!(read(file).contains(words), "{file} no longer runs `{line}`"),
            None => run_command(line, folder.path()),
        }
    }
}

fn run_command(line: &str, folder: &Path) {
    let words: Vec<&str> = line.split_whitespace().collect();
    let args: &[&str] = match &words[..] {
        ["mindwire", args @ ..] => args,
        ["cargo", "run", "--release"] => {
            assert!(read("Cargo.toml").contains(r#"default-run = "mindwire""#));
            &[]
        }
        _ => panic!("no test runs `{line}`"),
    };
    let mut mindwire = command("mindwire");
    // A world with a viewer would run for ever, on the usual port.
    mindwire.current_dir(folder).env("MINDWIRE_TICKS", "10").env("MINDWIRE_VIEWER", "0");
    for arg in args {
        mindwire.arg(if arg.contains('/') { Path::new(ROOT).join(arg) } else { Path::new(arg).to_owned() });
    }
    let printed = match args.first().copied() {
        None | Some("run") => "viewer: http://",
        Some("new") => "wrote ",
        Some("check") => " 0 errors, 0 warnings\n",
        Some("test") => " passed, 0 failed\n",
        Some(_) => panic!("say what `{line}` must print"),
    };
    let ran = Process::start(&mut mindwire).finish();
    assert!(ran.code == Some(0) && ran.stdout.contains(printed), "`{line}`: {ran:?}");
}

#[test]
fn the_commands_of_the_readme_run() {
    run_commands("README.md");
}

#[test]
fn the_commands_of_the_tutorial_run() {
    run_commands("docs/tutorial.md");
}

#[test]
fn the_commands_of_the_cookbook_run() {
    run_commands("docs/cookbook.md");
}

#[test]
fn the_lumberjack_of_the_readme_does_what_it_says() {
    let (page, folder) = (read("README.md"), tempfile::tempdir().unwrap());
    let programs = written_in("asl", &page);
    assert_eq!(programs.len(), 1, "each program of the README needs a story here");
    fs::write(folder.path().join("lumberjack.asl"), programs[0]).unwrap();
    fs::write(folder.path().join("lumberjack.story"), LUMBERJACK).unwrap();
    let tested = run("mindwire", &["test", "--strict", folder.path().to_str().unwrap()]);
    assert!(tested.stdout.ends_with("1 passed, 0 failed\n"), "{tested:?}");
}

#[test]
fn each_program_and_story_on_a_page_is_one_that_the_page_tests() {
    for folder in ["docs/tutorial", "docs/cookbook"] {
        let page = read(format!("{folder}.md"));
        assert!(written_in("sh", &page).contains(&format!("mindwire test {folder}\n").as_str()));
        let (mut stories, mut programs) = (Vec::new(), Vec::new());
        for path in fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path()) {
            if path.extension().is_some_and(|ending| ending == "story") {
                let story = read(&path);
                let mind = story.lines().find_map(|line| line.strip_prefix("mind ")).unwrap();
                programs.push(read(path.with_file_name(mind)));
                stories.push(story);
            }
        }
        for shown in written_in("asl", &page) {
            assert!(programs.iter().any(|program| program == shown), "no story in {folder} runs:\n{shown}");
        }
        // A page leaves out a story's header.
        for shown in written_in("story", &page) {
            assert!(stories.iter().any(|story| story.ends_with(shown)), "{folder} lacks this story:\n{shown}");
        }
    }
}

#[test]
fn no_command_or_program_stands_where_these_tests_would_miss_it() {
    for path in PAGES {
        let page = read(path);
        for (language, text) in blocks(&page) {
            let is_run = matches!(language, "sh" | "asl") || (language == "story" && path != "README.md");
            assert!(is_run, "{path}: no test runs this `{language}` block:\n{text}");
        }
        // A sentence may name a command, as in `mindwire check`, but one with arguments belongs in a block.
        for code in page.split("```").step_by(2).flat_map(|prose| prose.split('`').skip(1).step_by(2)) {
            let words: Vec<&str> = code.split_whitespace().collect();
            let is_command =
                matches!(words[..], ["mindwire" | "mind-server" | "sim-world" | "cargo" | "docker", _, _, ..]);
            assert!(!is_command, "{path}: put `{code}` in an `sh` block");
        }
    }
}

/// There a block that begins with `// PATH` is a file, and a `console` block is a command with its output.
#[test]
fn the_examples_of_the_language_page_print_what_it_shows() {
    let (page, folder) = (read("docs/language.md"), tempfile::tempdir().unwrap());
    for (name, text) in blocks(&page).filter_map(|(_, text)| text.strip_prefix("// ")?.split_once('\n')) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let sessions = written_in("console", &page);
    assert!(sessions.len() >= 2);
    for session in sessions {
        let (args, shown) = session.strip_prefix("$ mindwire ").unwrap().split_once('\n').unwrap();
        let ran = Process::start(command("mindwire").current_dir(folder.path()).args(args.split(' '))).finish();
        assert_eq!(ran.succeeded().stdout, shown);
    }
}
