count(0).
behavior muse {
    execute {
        count(N) & N < 3 -> !count_up.
        mood(_) -> !count_up; .print(mused).
        friend -> say(hi).
    }
}
+!count_up : count(N) <- -+count(N + 1).
