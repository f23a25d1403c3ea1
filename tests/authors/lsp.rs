use serde_json::{Value, json};

use crate::editor::{Editor, range};

const BODY: &str = "action bark/1 atomic mouth\naction move_to/1 fixed legs\npercept smell/2\n";
const MANNERS: &str = "// Says hello.\n// Politely.\n+!greet(Dog) : friend(Dog) <- !roam(Dog).\n+!greet(_).\n";
const DOG: &str = r#"{ include("lib/manières.asl") }
emotion fear {
    rate -0.1.
    frightened above 0.5 until 0.2.
}
friend(rex).
friend(Dog) :- met(Dog).

@hello[priority(5)]
+smell(Dog, dog) : not frightened <- +met(Dog); !greet(Dog); .feel(fear, 0.1).

/** Walks about. */
behavior roam(Near) {
    uses legs.
    until frightened.
    execute {
        smell(It, food)         -> move_to(It).
        [sticky] smell(It, dog) -> bark(It); .print(Near).
    }
    switch_out to hello { bark(Near) }
}
"#;

fn editor(text: &str) -> Editor {
    let mut editor = Editor::with(&[("dog.asl", DOG), ("dog.body", BODY), ("lib/manières.asl", MANNERS)]);
    editor.open("dog.asl", text);
    editor
}

/// Each as `file line:column`.
#[track_caller]
fn definitions(editor: &mut Editor, name: &str, marked: &str) -> Vec<String> {
    let found = editor.ask("definition", name, marked);
    let place = |location: &Value| {
        let file =
            ["dog.asl", "lib/manières.asl"].into_iter().find(|file| location["uri"] == editor.uri(file)).unwrap();
        format!("{} {}", &file[..3], range(&location["range"]).split('-').next().unwrap())
    };
    found.as_array().unwrap().iter().map(place).collect()
}

/// What is offered at the `‸` of a last declaration that is still being typed.
fn offered(marked: &str) -> Vec<String> {
    let items =
        editor(&format!("{DOG}{}", marked.replace('‸', ""))).ask("completion", "dog.asl", &format!("}}\n}}\n{marked}"));
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn diagnostics_follow_the_unsaved_text() {
    let mut editor = editor(DOG);
    assert_eq!(editor.next()["params"], json!({ "uri": editor.uri("dog.asl"), "version": 0, "diagnostics": [] }));
    editor.change("dog.asl", &DOG.replace("bark(It)", "bakr(It)").replace("!greet", "!gret"));
    let expected = [
        "9:49-9:58 there is no plan for the goal `gret/1` hint: did you mean `greet/1`?",
        "17:35-17:43 the body `dog` has no action `bakr/1` hint: did you mean `bark/1`?",
    ];
    assert_eq!(editor.diagnostics("dog.asl"), expected);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("dog.asl") } }));
    assert_eq!(editor.diagnostics("dog.asl"), [""; 0]);
}

#[test]
fn a_warning_has_its_name_as_its_code_and_a_comment_turns_it_off() {
    let mut editor = editor("!gone.");
    assert_eq!(editor.next()["params"]["diagnostics"][0]["code"], "no-plan");
    editor.change("dog.asl", "// no-warn-file[no-plan]\n!gone.");
    assert_eq!(editor.diagnostics("dog.asl"), [""; 0]);
}

#[test]
fn a_program_is_seen_with_its_projects_source_path() {
    let (bob, project) = ("{ include(\"go.asl\") } !go.", "MAS p { agents: bob; aslSourcePath: \"agt\"; \"lib\"; }");
    let mut editor = Editor::with(&[("p.mas2j", project), ("agt/bob.asl", bob), ("lib/go.asl", "+!go.")]);
    editor.open("agt/bob.asl", bob);
    assert_eq!(editor.diagnostics("agt/bob.asl"), [""; 0]);
    editor.save("p.mas2j", &project.replace("lib", "old"));
    assert!(editor.diagnostics("agt/bob.asl")[0].contains("cannot include go.asl"));
}

#[test]
fn positions_count_utf16_whatever_the_line_ends_and_marks() {
    let mut editor = editor("\u{feff}/* 🐕é */ !a.\r\n+!b <- .print(\"🐕🐕\");\t!c; !b.\r\n");
    let places: Vec<String> =
        editor.diagnostics("dog.asl").iter().map(|one| one.split(' ').next().unwrap().into()).collect();
    assert_eq!(places, ["0:12-0:13", "1:24-1:25"]);
    assert_eq!(definitions(&mut editor, "dog.asl", "; !‸b"), ["dog 1:2"]);
    let (document, at) = (
        json!({ "uri": editor.uri("dog.asl"), "version": 2 }),
        |line, character| json!({ "line": line, "character": character }),
    );
    let edit =
        |line, from: u32| json!({ "range": { "start": at(line, from), "end": at(line, from + 1) }, "text": "b" });
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": [edit(0, 12), edit(1, 24)] }),
    );
    assert_eq!(editor.diagnostics("dog.asl"), [""; 0]);
}

#[test]
fn an_included_file_is_seen_through_its_includer() {
    let mut editor = Editor::with(&[("dog.asl", DOG), ("dog.body", BODY), ("lib/manières.asl", MANNERS)]);
    editor.open("lib/manières.asl", MANNERS);
    assert_eq!(editor.diagnostics("lib/manières.asl"), [""; 0]);
    assert_eq!(definitions(&mut editor, "lib/manières.asl", "!ro‸am"), ["dog 12:9"]);

    editor.open("dog.asl", DOG);
    editor.change("lib/manières.asl", "+!greet(_) <- fly.");
    assert!(editor.diagnostics("lib/manières.asl")[0].starts_with("0:14-0:17 the body `dog` has no action `fly/0`"));
    assert_eq!(editor.diagnostics("dog.asl"), ["0:0-0:31 manières.asl has an error"]);
    editor.save("dog.body", &format!("{BODY}action fly/0 open wings"));
    assert_eq!(editor.diagnostics("dog.asl"), [""; 0]);
    editor.save("dog.body", "action fly");
    assert!(editor.diagnostics("dog.asl")[0].contains("not checked against its body"));
}

#[test]
fn definitions_are_found_also_among_errors() {
    let broken = DOG.replace("0.1).", "0.1").replace("uses legs.", "uses (").replace("friend(rex).", "friend(rex)");
    for text in [DOG, &broken] {
        let mut editor = editor(text);
        for (marked, expected) in [
            ("!gr‸eet", &["lib 2:2", "lib 3:2"][..]),
            ("‸!greet", &["lib 2:2", "lib 3:2"]),
            ("lib/man‸i", &["lib 0:0"]),
            ("not frightened‸", &["dog 3:4"]),
            (".feel(f‸ear", &["dog 1:8"]),
            ("‸friend(Dog) :-", &["dog 5:0", "dog 6:0"]),
            ("!greet(D‸og", &["dog 9:7"]),
            ("bark(I‸t", &["dog 17:23"]),
            (".print(‸Near", &["dog 12:14"]),
            ("food)‸   ", &[]),
        ] {
            assert_eq!(definitions(&mut editor, "dog.asl", marked), expected, "{marked} in {text}");
        }
    }
    let mut editor = editor(DOG);
    assert_eq!(definitions(&mut editor, "dog.asl", ":- m‸et"), ["dog 9:38"]);
    assert_eq!(definitions(&mut editor, "dog.asl", "to h‸ello"), ["dog 9:1"]);
}

#[test]
fn hover_explains_names_and_words() {
    let mut editor = editor(&format!("{DOG}+!play <- !fetch(stick).\n+!broken <- X = math.abs("));
    for (marked, expected) in [
        (".f‸eel", ".feel(+Emotion, +Change)\n```\nMoves an emotion's level"),
        ("math.a‸bs", "The absolute value."),
        ("!gr‸eet", "+!greet(Dog) : friend(Dog) <- !roam(Dog).\n```\nSays hello.\nPolitely.\n\nmanières.asl:3"),
        ("ro‸am(Near)", "Walks about."),
        ("!fe‸tch", "move_to(Object); pick_up(Object)"),
        ("until fri‸ghtened", "A threshold of the emotion `fear`"),
        ("un‸til frightened", "The behavior succeeds"),
        ("un‸til 0.2", "lets go only at this level"),
        ("beh‸avior", "prioritised rules"),
        ("sw‸itch_out", "takes the body"),
        ("st‸icky", "needed only to start"),
        ("pri‸ority", "takes channels"),
        ("ba‸rk(It)", "takes no world time, and occupies mouth"),
        ("+sm‸ell", "A percept of the body `dog`."),
    ] {
        let hover = editor.ask("hover", "dog.asl", marked);
        assert!(hover["contents"]["value"].as_str().is_some_and(|text| text.contains(expected)), "{marked}: {hover}");
    }
    assert_eq!(editor.ask("hover", "dog.asl", "Walks ab‸out"), Value::Null);
}

#[test]
fn completion_offers_what_fits_the_place() {
    for (marked, wanted, unwanted) in [
        ("+!a <- !‸", &["greet", "roam"][..], &["bark", ".print", "friend"][..]),
        ("+!a(Bone) <- ‸", &["bark", ".wait", "if", "Bone"], &["greet", "Near"]),
        ("+!a <- bark(x); .‸", &[".print"], &["bark"]),
        ("+!a <- X = math.‸", &["math.abs"], &["friend"]),
        (
            "+!a : fr‸ <- bark(x).",
            &["friend", "frightened", "smell", "met", "doing", ".member"],
            &[".wait", "bark", "fr"],
        ),
        ("+!a <- .feel(‸", &["fear"], &["friend"]),
        ("+‸", &["smell"], &["bark"]),
        ("'O\\'Brien'(here).\n+‸", &["'O\\'Brien'"], &["O'Brien"]),
        ("beh‸", &["behavior", "emotion"], &["bark"]),
        ("@b[‸", &["priority", "single", "expires"], &["sticky"]),
        ("behavior b {\n  priority 1.\n  ‸", &["execute", "needs", "switch_in"], &["bark"]),
        ("behavior b {\n  init { bark(x) }\n  ‸\n}", &["execute"], &["bark"]),
        ("behavior b { uses ‸", &["legs", "mouth"], &["execute"]),
        ("behavior b { terminate ‸", &["success", "only"], &["execute"]),
        ("behavior b { execute { [‸", &["sticky", "cooldown", "resume"], &["single"]),
        ("behavior b(A) { execute { p(B) -> q. smell(C, _) -> bark(‸", &["A", "C"], &["B"]),
        ("emotion joy { ‸", &["rate", "start"], &["execute"]),
        ("emotion joy(Who) { ‸", &["halflife"], &["execute"]),
        ("emotion joy(Who) { halflife 1s. rate 1 while ‸", &["Who", "friend"], &["rate"]),
        ("jo‸", &["joint", "remember"], &["role"]),
        ("eff‸", &["effect"], &["bark"]),
        ("effect ‸", &["bark", "roam"], &["smell", "behavior"]),
        ("effect [‸", &["cost"], &["priority"]),
        ("effect [cost(1)] ‸", &["bark", "roam"], &["cost"]),
        ("effect bark(At) : ‸", &["smell", "At"], &["bark"]),
        ("effect bark(At) <- ‸", &["if", "At", ".abolish"], &["move_to", ".send"]),
        ("effect bark(At) <- -+‸", &["smell"], &["move_to"]),
        ("@[look‸", &["lookahead"], &["cost"]),
        ("@[lookahead(‸", &["cheapest"], &["smell"]),
        ("remember ‸", &["smell", "met"], &["bark", "behavior"]),
        ("joint b { ‸", &["role", "gather", "claims", "inertia", "weighted", "rescore"], &["bark"]),
        ("joint b { claims ‸", &["token", "offering"], &["seen", "execute"]),
        ("joint b { role A. role B : ‸", &["friend", "A", "B", "place_in_queue"], &["bark"]),
        ("joint b(C) { role A. role B. execute ‸", &["A", "B"], &["C", "bark"]),
        ("joint b { role A. role B. execute A { [‸", &["score"], &["bark"]),
        ("joint b { role A. role B. execute A { ‸", &["friend", "B"], &["bark"]),
        ("joint b { role A. role B : met(C). terminate A { ‸", &["bark", ".together", "B"], &["friend", "C"]),
    ] {
        let offered = offered(marked);
        let has = |label: &&str| offered.iter().any(|own| own == label);
        assert!(wanted.iter().all(has) && !unwanted.iter().any(has), "{marked}: {offered:?}");
    }
    for marked in
        ["+!a <- bark(x).‸", "+!a <- wander.‸", "// a‸", "/* a‸ */", "+!a <- .print(\"a‸", "p(\"a‸ b\").", "p(0.‸"]
    {
        assert_eq!(offered(marked), [""; 0], "{marked}");
    }
    let items = editor("+!a <- .pri").ask("completion", "dog.asl", ".pri‸");
    assert_eq!(range(&items[0]["textEdit"]["range"]), "0:7-0:11");
}

#[test]
fn the_outline_keeps_what_is_broken() {
    let outline = editor(&DOG.replace("0.1).", "0.1")).ask_at("documentSymbol", "dog.asl", 0, 0);
    let line = |symbol: &Value| {
        let parts = symbol["children"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|part| format!(" / {}", part["name"].as_str().unwrap()));
        format!("{} {}{}", range(&symbol["range"]), symbol["name"].as_str().unwrap(), parts.collect::<String>())
    };
    let expected = [
        "0:0-0:31 { include(\"lib/manières.asl\") }",
        "1:0-4:1 emotion fear / frightened above 0.5 until 0.2",
        "5:0-5:12 friend(rex)",
        "6:0-6:24 friend(Dog)",
        "8:0-9:76 +smell(Dog, dog)",
        "12:0-20:1 behavior roam(Near) / execute / switch_out to hello",
    ];
    assert_eq!(outline.as_array().unwrap().iter().map(line).collect::<Vec<_>>(), expected);
}

const PACK: &str = r#"emotion anger(Who) { halflife 9s. grudge(Who) above 0.5. }
remember smell(_, dog) for 5s.
+!play <- !chase(ball); .feel(anger(rex), 1).
joint chase(Toy) {
    role Lead.
    // Any dog that likes him.
    role Mate : not grudge(Lead).
    claims token(Toy).
    execute Lead { [score(1)] true -> .together; bark(Mate). }
    execute Mate { true -> .together; .done. }
    terminate Mate failure { bark(Lead) }
}
"#;

#[test]
fn joint_behaviors_and_their_kin_are_outlined_found_and_explained() {
    let mut editor = editor(PACK);
    assert_eq!(editor.diagnostics("dog.asl"), [""; 0]);
    let outline = editor.ask_at("documentSymbol", "dog.asl", 0, 0);
    let names = |symbols: &Value| Vec::from_iter(symbols.as_array().unwrap().iter().map(|it| it["name"].clone()));
    assert_eq!(names(&outline), ["emotion anger(Who)", "remember smell(_, dog) for 5s", "+!play", "joint chase(Toy)"]);
    assert_eq!(
        names(&outline[3]["children"]),
        ["role Lead", "role Mate", "execute Lead", "execute Mate", "terminate Mate failure"]
    );
    for (marked, expected) in [
        ("!ch‸ase", "dog 3:6"),
        (".feel(an‸ger", "dog 0:8"),
        ("not gr‸udge", "dog 0:34"),
        ("grudge(W‸ho", "dog 0:14"),
        ("bark(Ma‸te", "dog 6:9"),
        ("execute Le‸ad", "dog 4:9"),
        ("token(T‸oy", "dog 3:12"),
    ] {
        assert_eq!(definitions(&mut editor, "dog.asl", marked), [expected], "{marked}");
    }
    for (marked, expected) in [
        ("jo‸int", "several members"),
        ("ro‸le", "whoever posts the goal"),
        ("bark(Ma‸te", "role Mate : not grudge(Lead)\n```\nAny dog that likes him."),
        ("cl‸aims", "waits without the body"),
        ("to‸ken", "at most N agents"),
        ("sc‸ore", "the highest score runs"),
        (".tog‸ether", "every member"),
        ("fai‸lure", "after the behavior failed"),
        ("half‸life", "back to `start`"),
        ("rem‸ember", "last perceived"),
        ("remember sm‸ell", "A percept of the body `dog`."),
    ] {
        let hover = editor.ask("hover", "dog.asl", marked);
        assert!(hover["contents"]["value"].as_str().is_some_and(|text| text.contains(expected)), "{marked}: {hover}");
    }
}

const AHEAD: &str = "// It scares them off.
effect [cost(Loud)] bark(Dog) : smell(Dog, Loud) <- -smell(Dog, _).
effect nap <- -smell(_, _).
@[lookahead(cheapest)] +!guard <- bark(cat); !nap.
behavior nap { execute { true -> .done. } }
";

#[test]
fn an_action_leads_to_its_effect() {
    let mut editor = editor(AHEAD);
    assert_eq!(editor.diagnostics("dog.asl"), [""; 0]);
    let outline = editor.ask_at("documentSymbol", "dog.asl", 0, 0);
    let names = Vec::from_iter(outline.as_array().unwrap().iter().map(|it| it["name"].clone()));
    assert_eq!(names, ["effect [cost(Loud)] bark(Dog)", "effect nap", "+!guard", "behavior nap"]);
    assert_eq!(definitions(&mut editor, "dog.asl", "ba‸rk(cat)"), ["dog 1:20"]);
    assert_eq!(definitions(&mut editor, "dog.asl", "!n‸ap"), ["dog 4:9", "dog 2:7"]);
    assert_eq!(definitions(&mut editor, "dog.asl", "effect n‸ap"), ["dog 4:9"]);
    assert_eq!(definitions(&mut editor, "dog.asl", "cost(Lo‸ud"), ["dog 1:43"]);
    for (marked, expected) in [
        ("ba‸rk(cat)", "It scares them off."),
        ("ba‸rk(Dog)", "An action of the body `dog`."),
        ("eff‸ect nap", "Percepts stay the truth."),
        ("co‸st", "0 if left out"),
        ("look‸ahead", "a way to its end"),
        ("chea‸pest", "add up to the least"),
    ] {
        let hover = editor.ask("hover", "dog.asl", marked);
        assert!(hover["contents"]["value"].as_str().is_some_and(|text| text.contains(expected)), "{marked}: {hover}");
    }
}

#[test]
fn no_state_of_typing_and_no_position_makes_it_fail() {
    let mut editor = editor("");
    let starts = |text: &'static str| (0..text.len()).step_by(7).filter_map(|end| text.get(..end));
    let texts = starts(DOG).chain(starts(PACK)).chain(starts(AHEAD)).map(str::to_owned);
    let odd = ["\0\0", "@", "{ include(\".\") }", &"(".repeat(100_000), &"{".repeat(1000), "+!a <- \"🐕"];
    for text in texts.chain(odd.map(str::to_owned)) {
        editor.change("dog.asl", &text);
        let last = text.matches('\n').count();
        for (line, character) in [(0, 1), (last, 9), (last, 1 << 30), (1 << 30, 0)] {
            editor.ask_at("definition", "dog.asl", line, character);
            editor.ask_at("hover", "dog.asl", line, character);
            editor.ask_at("completion", "dog.asl", line, character);
        }
        editor.ask_at("documentSymbol", "dog.asl", 0, 0);
    }
    assert_eq!(editor.diagnostics("dog.asl").len(), 1);
}

#[test]
fn a_buffer_that_is_no_file_is_served() {
    let mut editor = Editor::with(&[]);
    editor.notify(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": "untitled:Untitled-1", "version": 1, "text": "!a." } }),
    );
    let published = &editor.next()["params"];
    assert_eq!(
        (&published["uri"], &published["diagnostics"][0]["severity"]),
        (&json!("untitled:Untitled-1"), &json!(2))
    );
}

#[test]
fn the_protocol_is_kept_from_start_to_exit() {
    let mut editor = Editor::start(&[]);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    let watching = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    assert_eq!(
        editor.request("initialize", json!({ "capabilities": watching }))["result"]["capabilities"]["hoverProvider"],
        true
    );
    editor.notify("initialized", json!({}));
    assert_eq!(editor.next()["method"], "client/registerCapability");
    editor.notify("textDocument/didChange", json!({ "textDocument": 7 }));
    editor.write(b"Content-Length: 8\r\n\r\n\"\\ud83d\"Content-Length: 1\r\n\r\n\xff");
    assert_eq!([(); 2].map(|()| editor.next()["error"]["code"].clone()), [-32700; 2]);
    assert_eq!(editor.request("textDocument/rename", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.finish(), Some(0));

    assert_eq!(Editor::with(&[]).finish(), Some(1));
    let mut editor = Editor::with(&[]);
    editor.write(b"this is no header\n");
    assert_eq!(editor.finish(), Some(1));
}
