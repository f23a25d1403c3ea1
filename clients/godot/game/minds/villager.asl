// Every villager runs this program. Beliefs from world.toml give each a trade, a home and a temper.

emotion hunger { start 0.2. rate 0.007 while daylight. hungry above 0.7 until 0.3. }
emotion joy    { rate -0.02. happy above 0.4. }

!live.

has_work :- lumberjack | thirsty(_) | choked(_).

// Lunch comes before work, so work is switched out for it and goes on afterwards.
// At dusk work is dropped instead, and so the tools go back.
behavior live {
    persistent.

    execute {
        daylight & hungry          -> !have_lunch.
        daylight & has_work        -> !work.
        daylight                   -> stroll.
        not daylight & home(House) -> move_to(House); sleep.
    }
}

// Bread advertises more than an apple does.
behavior have_lunch {
    needs offering(food)[40s].

    execute { carrying(Meal) & is_a(Meal, meal) -> eat(Meal); .feel(hunger, -0.7); .done. }
}

// Gardeners. Each tends one crop, and there is one hoe for two.

thirsty(Plant) :- tends(Crop) & dry(Plant, Crop).
choked(Plant)  :- tends(Crop) & weedy(Plant, Crop).

behavior work : tends(_) {
    until not has_work.

    execute {
        thirsty(_) -> !water_beds.
        choked(_)  -> !weed_beds.
    }
}

// The other gardener may have the tool for a while.
-!work : tends(_) <- stroll.

behavior water_beds {
    needs can[60s].
    until not thirsty(_).

    execute { thirsty(Plant) -> move_to(Plant); water(Plant). }
    terminate success { .feel(joy, 0.5) }
}

behavior weed_beds {
    needs hoe[60s].
    until not choked(_).

    execute { choked(Plant) -> move_to(Plant); weed(Plant). }
    terminate success { .feel(joy, 0.5) }
}

// Lumberjacks. There is one whetstone for two, and whoever lacks it walks to the grindstone.

behavior work : lumberjack {
    needs axe[45s].

    execute {
        [sticky] laden              -> move_to(woodpile); stack(woodpile); .feel(joy, 0.5).
        blunt(Axe)                  -> !sharpen(Axe).
        blunt(_)                    -> move_to(grindstone); grind(grindstone).
        [sticky, min(D)] tree(T, D) -> move_to(T); chop(T).
        true                        -> move_to(forest); look_around; stroll.
    }
    switch_out to have_lunch { say("Lunch!") }
}

behavior sharpen(Axe) {
    needs whetstone[5s].
    until not blunt(Axe).

    execute { true -> hone(Axe). }
}

// A stumble on the way to the shed is no reason to keep a tool overnight.

-!put_back(Tool)[reason(mishap)] <- !put_back(Tool).

// Mia and Kit garden by the same rules, and differ in this alone.

+!search(Class) : methodical(Round) <-
    for (.member(Place, Round)) { move_to(Place); look_around };
    !search(Class).
+!search(_) <- wander.
