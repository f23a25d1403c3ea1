emotion hope           { halflife 10min. }
emotion fear           { halflife 10min. }
emotion joy            { halflife 10min. }
emotion distress       { halflife 10min. }
emotion anger(Who)     { halflife 10min. }
emotion pity(Who)      { halflife 10min. }
emotion happy_for(Who) { halflife 10min. }

feeling(P, Gain, hope) :- P > 0 & P < 1 & Gain > 0.
feeling(P, _, fear)    :- P > 0 & P < 1.
feeling(_, Gain, joy)  :- Gain > 0.
feeling(_, _, distress).

+news(Goal, Congruence, Likelihood, Cause) : wants(Goal, Utility, Old) <-
    P = (Congruence * Likelihood + 1) / 2;
    Gain = Utility * (P - Old);
    -wants(Goal, _, _);
    +wants(Goal, Utility, P);
    ?feeling(P, Gain, Feeling);
    .feel(Feeling, math.abs(Gain));
    if (Gain < 0 & Cause \== nobody) { .feel(anger(Cause), -Gain) };
    .broadcast(signal, fared(Gain)).

+fared(Gain)[source(Who)] : likes(Who, Liking) <-
    if (Gain > 0) { .feel(happy_for(Who), Gain * Liking) } else { .feel(pity(Who), -Gain * Liking) }.
