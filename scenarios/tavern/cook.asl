// Greta cooks to order.

{ include("kitchen.asl") }

counter(hatch).

!live.

+!prepare <- move_to(cauldron); cook(cauldron).

behavior live {
    persistent.

    execute {
        open -> move_to(hatch); wipe(hatch).
        true -> move_to(at(4.4, 3.6)); sleep.
    }
}
