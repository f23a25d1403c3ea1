emotion boredom { start 0.5. bored above 0.8 until 0.2. }

desk(oak).
letter(tax, 2).
!work.

behavior work {
    execute {
        desk(D) & letter(L, Pages) & Pages > 3 & ink(full) -> scribble.
        true -> doze.
    }
}

+!greet(Whom) : friend(Whom) <- say(hello).
+!greet(Whom) <- say(Whom); +greeted(Whom).
+!file(Letter) <- !find(Letter).
+!find(Letter) <- ?drawer(Letter, _).
+!linger <- .wait(home_time).
+!hire(Name) <- .create_agent(Name, "temp.asl").
+!fire(Name) <- .kill_agent(Name).
