// Dog World, after Taylor and Padgham. Every dog runs these plans.
// A personality in world.toml only moves the starts, rates and thresholds.

emotion hunger {
    start 0.4.
    rate 0.02.
    hungry above 0.25 until 0.05.
    starving above 0.75.
}

emotion aggression {
    rate 0.06 while starving.           // hunger breeds aggression
    rate -0.03.
    aggressive above 0.5 until 0.4.
}

emotion fear {
    rate -0.04.
    frightened above 0.5 until 0.4.
}

// Left to itself, a dog looks for food.

!live.

+!live <- !find_food; !live.

dinner_near :- hungry & not frightened & smell(_, food).

+!find_food : dinner_near <- .sense(scent(Food, _)); !dine(Food).
+!find_food <: dinner_near <- wander.   // until food comes into range

// Another dog got there first, or barked. Catch breath, then look again.
-!find_food <- .wait(700ms).

+!dine(Food) <- move_to(Food); !eat_up(Food).

+!eat_up(Food) : hungry & smell(Food, food) <- eat(Food); .feel(hunger, -0.2); !eat_up(Food).
+!eat_up(_).

// A newcomer gets a bark or a wag. The tail is a channel of its own, so a dog wags as it walks.

+smell(Dog, dog) : aggressive & not frightened <- !!bark_at(Dog).
+smell(_, dog) <- !!greet.

@greet[single, maintain(not aggressive & not frightened)]
+!greet <: not smell(_, dog) <- wag.
-!greet.

// Being barked at is frightening, and barking is enraging. So two aggressive dogs
// go on until one of them is frightened, while a calm dog takes no notice.

+barked_at(Dog) <- .feel(fear, 0.18); !answer(Dog).

+!answer(Dog) : frightened <- !!flee(Dog).
+!answer(Dog) : aggressive <- !!bark_at(Dog).
+!answer(_).

@bark[priority(20), single]
+!bark_at(Dog) <- bark(Dog); .feel(aggression, 0.08).
-!bark_at(_).

@flee[priority(50), single]
+!flee(Dog) <- run_from(Dog); .feel(aggression, -0.4).
-!flee(_).
