// How the cook and the innkeeper fill an order. Each has a `counter` and a plan for `!prepare`.

behavior make(Fare) {
    priority 5.
    persistent.

    execute {
        [sticky] carrying(Thing) & counter(Counter) -> move_to(Counter); let_go(Thing); .done.
        is_a(Thing, Fare) & place(Thing, at(_, _))  -> take(Thing).
        not carrying(_)                             -> !prepare.
    }
    terminate success { .concat("One ", Fare, "!", Call); say(Call) }
}
