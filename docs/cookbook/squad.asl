remember enemy(_) for 5s.

!guard.

behavior guard {
    persistent.
    execute {
        enemy(E) -> !attack(E).
        enemy(E) -> circle(E).
        true     -> stand(post).
    }
}

behavior attack(E) {
    claims token(attack(E), 2).
    execute { true -> strike(E); .done. }
}
