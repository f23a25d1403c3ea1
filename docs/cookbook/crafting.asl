recipe(plank, [log]).
recipe(stick, [plank]).
recipe(torch, [stick, coal]).
recipe(torch, [stick, resin]).
recipe(coal, [log]).

effect craft(Item, Parts) <-
    for (.member(Part, Parts)) { ?has(Part, N); N > 0; -has(Part, N); +has(Part, N - 1) };
    ?has(Item, Had); -has(Item, Had); +has(Item, Had + 1).

+!get(Item) : has(Item, N) & N > 0.
+!get(Item) : recipe(Item, Parts) <- for (.member(Part, Parts)) { !get(Part) }; craft(Item, Parts).

@[lookahead] +!make(Item) <- !get(Item).
-!make(_)[reason(no_way)] <- say("I lack the makings.").
