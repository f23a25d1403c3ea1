behavior outer {
    execute { true -> !inner. }
    emergency +incoming(X) { dodge(X) }
    emergency : fire(Where) { run_from(Where) }
    terminate { trim(box) }
}
behavior inner { execute { true -> move_to(oak); chop(oak). } switch_out { say(never) } }
