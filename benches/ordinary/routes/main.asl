// Graph search: the shortest route between towns, by recursive rules, while one town after another is closed.
trips(250).

road(ash, birch, 4).    road(ash, cedar, 7).     road(birch, cedar, 2).  road(birch, dale, 9).
road(cedar, elm, 5).    road(dale, elm, 3).      road(dale, fern, 6).    road(elm, glen, 8).
road(fern, glen, 2).    road(fern, heath, 7).    road(glen, ivy, 4).     road(heath, ivy, 3).
road(heath, juniper, 5). road(ivy, kirk, 6).     road(juniper, kirk, 2). road(juniper, larch, 8).
road(kirk, moor, 5).    road(larch, moor, 3).    road(ash, fern, 16).    road(cedar, ivy, 19).
road(elm, kirk, 15).    road(birch, larch, 30).

towns([ash, birch, cedar, dale, elm, fern, glen, heath, ivy, juniper, kirk, larch, moor]).
travelled(0).
routes_seen(0).

linked(A, B, Km) :- road(A, B, Km) | road(B, A, Km).

route(From, To, Towns, Km) :- walk(From, To, [From], Back, Km) & .reverse(Back, Towns).

walk(To, To, Seen, Seen, 0).
walk(From, To, Seen, Towns, Km)
   :- From \== To & linked(From, Next, Leg) & not closed(Next) & not .member(Next, Seen)
    & walk(Next, To, [Next|Seen], Towns, Rest) & Km = Leg + Rest.

!start.

+!start : trips(N) & towns(Towns)
   <- for (.range(Trip, 1, N)) {
         .nth(Trip mod 13, Towns, From);
         .nth((Trip * 5 + 6) mod 13, Towns, To);
         .nth((Trip div 3) mod 13, Towns, Closed);
         -+closed(Closed);
         !travel(From, To);
      }
      ?travelled(Km); ?routes_seen(Seen);
      .count(cancelled(_, _), Cancelled);
      .print("travelled ", Km, " km, compared ", Seen, " routes, and cancelled ", Cancelled, " connections");
      .stopMAS.

+!travel(From, To) : not route(From, To, _, _)
   <- +cancelled(From, To).
+!travel(From, To) : travelled(Total) & routes_seen(Seen)
   <- .findall(option(Km, Towns), route(From, To, Towns, Km), Options);
      .min(Options, option(Shortest, _));
      -+travelled(Total + Shortest);
      -+routes_seen(Seen + .length(Options)).
