// Chaining. By priority the order is roses, yard, beans.
// The beans need the can that she still carries, and are within their slack of the yard.

behavior water_roses {
    priority 30.
    needs can.
    until not dry(_, rose).

    execute { dry(Rose, rose) -> move_to(Rose); water(Rose). }
}

behavior sweep_yard {
    priority 20.
    needs broom.

    execute { true -> move_to(yard); sweep(yard); .done. }
}

behavior water_beans {
    priority 18.
    slack 5.
    needs can.
    until not dry(_, bean).

    execute { dry(Bean, bean) -> move_to(Bean); water(Bean). }
}

// Tools are kept in the shed, so that is where a search begins.
+!search(_) <- move_to(shed); wander.
