!start.

+!start <- wield(axe1); !hone.

behavior hone {
    execute { true -> sharpen. }
}
